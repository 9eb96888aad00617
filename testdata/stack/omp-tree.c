// gcc-12 -O1 -g -fopenmp -foffload=nvptx-none -no-pie omp-tree.c -o prog
// Sums a tree that has grown into a list, as long as the first argument says. Exit 0 when right.
#include <stdlib.h>
struct node { int value, left, right; };
#pragma omp declare target
static __attribute__((noinline)) int total(const struct node *tree, int at) {
  int sum = tree[at].value;
  if (tree[at].left) sum += total(tree, tree[at].left);
  if (tree[at].right) sum += total(tree, tree[at].right);
  return sum;
}
#pragma omp end declare target
int main(int argc, char **argv) {
  int height = argc > 1 ? atoi(argv[1]) : 1, sums[64];
  struct node *tree = calloc(height, sizeof *tree);
  for (int i = 0; i < height; i++) tree[i] = (struct node){1, (i + 1) % height, 0};
#pragma omp target teams distribute parallel for map(to : tree[:height]) map(from : sums)
  for (int i = 0; i < 64; i++) sums[i] = total(tree, 0);
  for (int i = 0; i < 64; i++)
    if (sums[i] != height) return 1;
  return 0;
}
