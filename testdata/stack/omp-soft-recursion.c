// gcc-12 -O1 -fopenmp -foffload=nvptx-none -no-pie omp-soft-recursion.c -o prog
// Recursion with 60,000 bytes of soft stack a turn, as deep as the first argument says. Exit 0 when right.
#include <stdlib.h>
#pragma omp declare target
static __attribute__((noinline)) int descend(int depth) {
  volatile int cells[15000];
  for (int i = 0; i < 15000; i++) cells[i] = depth;
  int sum = depth > 1 ? descend(depth - 1) : 0;
  for (int i = 0; i < 15000; i++) sum += cells[i];
  return sum;
}
#pragma omp end declare target
int main(int argc, char **argv) {
  int depth = argc > 1 ? atoi(argv[1]) : 1, sums[512];
#pragma omp target teams distribute parallel for map(from : sums)
  for (int i = 0; i < 512; i++) sums[i] = descend(depth);
  for (int i = 0; i < 512; i++)
    if (sums[i] != 15000 * depth * (depth + 1) / 2) return 1;
  return 0;
}
