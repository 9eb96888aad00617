// gcc-12 -O1 -fopenmp -foffload=nvptx-none -no-pie -DCELLS=16 omp-simd-chain.c -o prog
// A simd loop calls two functions in a chain, with 4 * CELLS bytes each. Exit 0 when right.
#pragma omp declare target
static __attribute__((noinline)) int inner(int value) {
  volatile int cells[CELLS];
  int sum = 0;
  for (int i = 0; i < CELLS; i++) cells[i] = value;
  for (int i = 0; i < CELLS; i++) sum += cells[i];
  return sum;
}
static __attribute__((noinline)) int outer(int value) {
  volatile int cells[CELLS];
  for (int i = 0; i < CELLS; i++) cells[i] = value;
  int sum = inner(value);
  for (int i = 0; i < CELLS; i++) sum += cells[i];
  return sum;
}
#pragma omp end declare target
int main(void) {
  int sums[4096];
#pragma omp target teams distribute parallel for simd map(from : sums)
  for (int i = 0; i < 4096; i++) sums[i] = outer(i);
  for (int i = 0; i < 4096; i++)
    if (sums[i] != 2 * CELLS * i) return 1;
  return 0;
}
