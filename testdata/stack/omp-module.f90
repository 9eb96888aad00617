! gfortran-12 -O1 -fopenmp -foffload=nvptx-none -fno-pie -no-pie omp-module.f90 -o prog
! A recursive module procedure, as deep as the first argument says. Exit 0 when right.
module sums
contains
  recursive integer function triangle(n) result(total)
    !$omp declare target
    integer, intent(in) :: n
    total = n
    if (n > 1) total = n + triangle(n - 1)
  end function
end module

program main
  use sums
  integer :: depth = 1, total
  character(16) :: argument
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) depth
  !$omp target map(from: total)
  total = triangle(depth)
  !$omp end target
  if (total /= depth * (depth + 1) / 2) stop 1
end program
