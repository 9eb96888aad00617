// gcc-12 -O1 -fopenacc -foffload=nvptx-none -no-pie acc-pointer.c -o prog
// Recursion through a function pointer, as deep as the first argument says. Exit 0 when right.
#include <stdlib.h>
struct walker {
  int (*volatile next)(struct walker *, int);
};
#pragma acc routine seq
static __attribute__((noinline)) int walk(struct walker *w, int depth) {
  volatile int cells[6];
  for (int i = 0; i < 6; i++) cells[i] = depth;
  return (depth > 1 ? w->next(w, depth - 1) : 0) + cells[depth % 6];
}
int main(int argc, char **argv) {
  int depth = argc > 1 ? atoi(argv[1]) : 1, sum = 0;
#pragma acc parallel num_gangs(1) copy(sum)
  {
    struct walker w = {walk};
    sum = walk(&w, depth);
  }
  return sum != depth * (depth + 1) / 2;
}
