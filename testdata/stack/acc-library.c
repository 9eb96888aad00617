// gcc-12 -O1 -fno-builtin -fopenacc -foffload=nvptx-none -foffload-options=-lm -no-pie acc-library.c -o prog -lm
// One kernel for each of some library functions, whose calls cross many modules. Exit 0 when right.
#define FUNCTIONS(X) \
  X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(atanh) X(exp) X(exp2) X(exp10) X(expm1) \
  X(log) X(log2) X(log10) X(log1p) X(sqrt) X(cbrt) X(erf) X(erfc) X(j0) X(j1) X(y0) X(y1) X(lgamma) X(tgamma) X(significand)
#define DECLARE(f) _Pragma("acc routine seq") double f(double);
#define COMPARE(f) \
  _Pragma("acc parallel num_gangs(1) copyout(y)") y = f(x); \
  wrong += y - f(x) > 1e-9 || f(x) - y > 1e-9;
FUNCTIONS(DECLARE)
int main(int argc, char **argv) {
  double x = 0.5 / argc, y;
  int wrong = 0;
  FUNCTIONS(COMPARE)
  return wrong;
}
