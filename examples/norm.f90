! gfortran -O2 -fopenmp -no-pie -foffload-options='-lgfortran -lm' -foffload-options=nvptx-none=-latomic norm.f90
program norm
  implicit none
  integer, parameter :: n = 1000
  real(8) :: x(n), total
  integer :: i

  x = [(real(i, 8), i = 1, n)]
  total = 0
  !$omp target teams distribute parallel do map(to: x) reduction(+: total)
  do i = 1, n
    if (x(i) < 0) error stop 'negative input'
    total = total + exp(2 * log(x(i)))
  end do
  if (abs(total - 333833500) > 1) error stop 'wrong sum'
  print '(a, f0.1)', 'norm = ', sqrt(total)
end program
