// g++-12 -O1 -fno-exceptions -fopenmp -foffload=nvptx-none -no-pie omp-template.cpp -o prog
// A recursive template in a namespace, as deep as the first argument says. Exit 0 when right.
#include <cstdlib>
#pragma omp declare target
namespace series {
template <typename T> __attribute__((noinline)) T horner(T x, int terms) { return terms > 1 ? x * horner(x, terms - 1) + terms : 1; }
}
#pragma omp end declare target
int main(int argc, char **argv) {
  int terms = argc > 1 ? std::atoi(argv[1]) : 1;
  double x = 1, sum = 0;
#pragma omp target map(from : sum)
  sum = series::horner(x, terms);
  return sum != terms * (terms + 1) / 2;
}
