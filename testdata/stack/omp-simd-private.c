// gcc-12 -O1 -fopenmp -foffload=nvptx-none -no-pie -DCELLS=32 omp-simd-private.c -o prog
// Each lane of a simd loop with calls has a private array of 4 * CELLS bytes. Exit 0 when right.
#pragma omp declare target
static __attribute__((noinline)) void set(int *cell, int value) { *cell = value; }
static __attribute__((noinline)) void fill(int *cells, int value) {
  for (int i = 0; i < CELLS; i++) set(&cells[i], value);
}
#pragma omp end declare target
int main(void) {
  int sums[4096], cells[CELLS];
#pragma omp target teams distribute parallel for simd private(cells) map(from : sums)
  for (int i = 0; i < 4096; i++) {
    fill(cells, i);
    sums[i] = cells[0] + cells[i % CELLS];
  }
  for (int i = 0; i < 4096; i++)
    if (sums[i] != 2 * i) return 1;
  return 0;
}
