// gcc-12 -O1 -fopenmp -foffload=nvptx-none -no-pie -DCELLS=15800 omp-soft-chain.c -o prog
// Two soft frames of 4 * CELLS bytes each, one on either side of a parallel construct. Exit 0 when right.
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
  int sum = 0;
  for (int i = 0; i < CELLS; i++) cells[i] = value;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 8; i++) sum += inner(value);
  for (int i = 0; i < CELLS; i++) sum += cells[i];
  return sum;
}
#pragma omp end declare target
int main(void) {
  int sums[64];
#pragma omp target teams distribute map(from : sums)
  for (int i = 0; i < 64; i++) sums[i] = outer(i);
  for (int i = 0; i < 64; i++)
    if (sums[i] != 9 * CELLS * i) return 1;
  return 0;
}
