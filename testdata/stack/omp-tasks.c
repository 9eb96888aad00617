// gcc-12 -O1 -fopenmp -foffload=nvptx-none -no-pie omp-tasks.c -o prog
// Each task waits for the next, as deep as the first argument says. Exit 0 when right.
#include <stdlib.h>
#pragma omp declare target
static __attribute__((noinline)) int spawn(int depth) {
  int below = 0;
  if (depth > 1) {
#pragma omp task shared(below)
    below = spawn(depth - 1);
#pragma omp taskwait
  }
  return below + depth;
}
#pragma omp end declare target
int main(int argc, char **argv) {
  int depth = argc > 1 ? atoi(argv[1]) : 1, sum = 0;
#pragma omp target map(from : sum)
  sum = spawn(depth);
  return sum != depth * (depth + 1) / 2;
}
