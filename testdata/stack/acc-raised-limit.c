// gcc-12 -O1 -fopenacc -foffload=nvptx-none -no-pie acc-raised-limit.c -o prog
// Recursion as deep as the first argument says, with the driver's limit at 4,096 bytes. GCC 15 sets
// it the same way from GOMP_NVPTX_NATIVE_GPU_THREAD_STACK_SIZE. Exit 0 when right.
#include <dlfcn.h>
#include <openacc.h>
#include <stdlib.h>
#pragma acc routine seq
static __attribute__((noinline)) int descend(int depth) {
  volatile int cells[36];
  for (int i = 0; i < 36; i++) cells[i] = depth;
  return (depth > 1 ? descend(depth - 1) : 0) + cells[depth % 36];
}
int main(int argc, char **argv) {
  enum { CU_LIMIT_STACK_SIZE };
  int depth = argc > 1 ? atoi(argv[1]) : 1, sum = 0;
  acc_init(acc_device_nvidia);
  int (*set_limit)(int, size_t) = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxSetLimit");
  if (!set_limit || set_limit(CU_LIMIT_STACK_SIZE, 4096)) return 2;
#pragma acc parallel num_gangs(1) copy(sum)
  sum = descend(depth);
  return sum != depth * (depth + 1) / 2;
}
