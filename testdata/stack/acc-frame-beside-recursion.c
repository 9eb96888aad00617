// gcc-12 -O1 -fopenacc -foffload=nvptx-none -no-pie -DCELLS=200 acc-frame-beside-recursion.c -o prog
// A frame of 4 * CELLS bytes is under the limit only because the kernel also calls a recursive function. Exit 0 when right.
#pragma acc routine seq
static __attribute__((noinline)) int count(int n) { return n > 1 ? n + count(n - 1) : 1; }
#pragma acc routine seq
static __attribute__((noinline)) int fill(int value) {
  volatile int cells[CELLS];
  for (int i = 0; i < CELLS; i++) cells[i] = value;
  return cells[value % CELLS];
}
int main(int argc, char **argv) {
  int sum = 0;
#pragma acc parallel num_gangs(1) copy(sum)
  sum = count(argc) + fill(argc);
  return sum != argc * (argc + 3) / 2;
}
