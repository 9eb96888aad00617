// gcc-12 -O1 -fopenacc -foffload=nvptx-none -no-pie -DCELLS=16000 acc-known-total.c -o prog
// Two frames of 4 * CELLS bytes each, without recursion. Exit 0 when right.
#pragma acc routine seq
static __attribute__((noinline)) int inner(int value) {
  volatile int cells[CELLS];
  for (int i = 0; i < CELLS; i++) cells[i] = value;
  return cells[value % CELLS];
}
#pragma acc routine seq
static __attribute__((noinline)) int outer(int value) {
  volatile int cells[CELLS];
  for (int i = 0; i < CELLS; i++) cells[i] = value;
  return inner(value) + cells[value % CELLS];
}
int main(int argc, char **argv) {
  int sum = 0;
#pragma acc parallel num_gangs(1) copy(sum)
  sum = outer(argc);
  return sum != 2 * argc;
}
