! Heat in a square with cold walls, whose conductivity grows with the temperature. Each backward
! Euler step solves (I + dt K(u_old)) u = u_old, assembled from triplets on a fixed pattern.
program time_stepping
    use rapamg
    implicit none
    integer, parameter :: side = 100, n = side**2, steps = 10, links = 2 * side * (side + 1)
    real(c_double), parameter :: dt = 1d-3
    integer, parameter :: wall = -1 ! triplets with a negative index are ignored

    ! The library keeps the addresses of u and u_old, so they are targets.
    real(c_double), allocatable, target :: values(:), u(:), u_old(:)
    integer, allocatable, target :: rows(:), columns(:)
    integer, allocatable :: from(:), to(:)
    type(rap_context) :: ctx
    type(rap_assembly) :: assembly
    type(rap_matrix) :: a
    type(rap_vector) :: b, x
    type(rap_amg) :: amg
    type(rap_solve_report) :: report
    integer :: step, i, j

    ! Each link between two neighbours gives four triplets, and each point one more.
    allocate (from(links), to(links), rows(4 * links + n), columns(4 * links + n))
    allocate (values(4 * links + n), u(n), u_old(n))
    from(:) = [((point(i, j), point(j, i), i=0, side), j=1, side)]
    to(:) = [((point(i + 1, j), point(j, i + 1), i=0, side), j=1, side)]
    rows(:) = [from, to, from, to, (i, i=1, n)]
    columns(:) = [from, to, to, from, (i, i=1, n)]
    u(:) = 1

    call check(rap_context_create(RAP_BACKEND_AUTO, ctx))
    call check(rap_assembly_create(ctx, rap_triplets_of(n, rows, columns), assembly))
    call check(rap_assembly_get_matrix(assembly, a))
    call check(rap_dense_wrap(ctx, rap_array_of(u_old), b))
    call check(rap_dense_wrap(ctx, rap_array_of(u), x))

    print '(a)', 'step  iterations  residual  mean temperature'
    do step = 1, steps
        u_old(:) = u
        call fill_values()
        call check(rap_assembly_compute(assembly, c_loc(values)))
        if (step == 1) then
            call check(rap_amg_setup(ctx, a, rap_amg_options(), amg))
        else
            call check(rap_amg_update(amg, a, RAP_REUSE_AUTO))
        end if
        call check(rap_amg_solve(amg, b, x, rap_solve_options(use_initial_guess=1), report))
        print '(i4, i12, es10.1, f18.4)', step, report%iterations, report%residual, sum(u) / n
        if (sum(u) >= sum(u_old) .or. minval(u) < 0) error stop 'the square does not cool'
    end do

    call rap_amg_destroy(amg)
    call rap_vector_destroy(x)
    call rap_vector_destroy(b)
    call rap_assembly_destroy(assembly)
    call rap_context_destroy(ctx)

contains

    integer function point(across, up)
        integer, intent(in) :: across, up
        point = wall
        if (min(across, up) >= 1 .and. max(across, up) <= side) point = across + side * (up - 1)
    end function

    elemental real(c_double) function temperature(k)
        integer, intent(in) :: k
        temperature = 0
        if (k /= wall) temperature = u_old(k)
    end function

    subroutine fill_values()
        associate (link => dt * (side + 1)**2 * (1 + temperature(from) + temperature(to)))
            values(:4 * links) = [link, link, -link, -link]
        end associate
        values(4 * links + 1:) = 1
    end subroutine

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status == RAP_SUCCESS) return
        print '(3a)', rap_status_string(status), ': ', rap_context_message(ctx)
        error stop 1
    end subroutine
end program
