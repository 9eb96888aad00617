// gcc-12 -O1 -fopenacc -foffload=nvptx-none -no-pie acc-mutual.c -o prog
// Two functions call each other; ping is active as often as the first argument says. Exit 0 when right.
#include <stdlib.h>
#pragma acc routine seq
static int pong(int depth);
#pragma acc routine seq
static __attribute__((noinline)) int ping(int depth) {
  volatile int cells[8];
  for (int i = 0; i < 8; i++) cells[i] = depth;
  return pong(depth) + cells[depth % 8];
}
static __attribute__((noinline)) int pong(int depth) {
  volatile int cells[12];
  for (int i = 0; i < 12; i++) cells[i] = depth;
  return (depth > 1 ? ping(depth - 1) : 0) + cells[depth % 12];
}
int main(int argc, char **argv) {
  int depth = argc > 1 ? atoi(argv[1]) : 1, sum = 0;
#pragma acc parallel num_gangs(1) copy(sum)
  sum = ping(depth);
  return sum != depth * (depth + 1);
}
