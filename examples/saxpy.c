// gcc -O2 -fopenmp -no-pie saxpy.c -o prog
#include <stdio.h>

enum { N = 1024 };

int main(void)
{
	static float x[N], y[N];
	for (int i = 0; i < N; i++) {
		x[i] = i;
		y[i] = 1;
	}

#pragma omp target teams distribute parallel for map(to: x) map(tofrom: y)
	for (int i = 0; i < N; i++)
		y[i] += 2 * x[i];

	printf("y[%d] = %g\n", N - 1, y[N - 1]);
	return y[N - 1] != 2 * N - 1;
}
