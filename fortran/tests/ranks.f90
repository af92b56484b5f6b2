! A chain of springs, held at both ends and spread over the ranks. The first spring of a rank
! reaches into a row of the rank before.
program ranks
    use mpi
    use rapamg
    implicit none
    integer, parameter :: own = 150
    integer, target :: rows(4 * (own + 1)), columns(4 * (own + 1))
    real(c_double), target :: values(4 * (own + 1)), b(own), x(own)
    integer :: rank, rank_count, error, n, springs, k, right
    type(rap_context) :: ctx
    type(rap_assembly) :: assembly
    type(rap_matrix) :: a
    type(rap_vector) :: load, displacement
    type(rap_amg) :: amg
    type(rap_solve_report) :: report

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, rank_count, error)
    call ok(rap_mpi_context_create(MPI_COMM_WORLD, rap_context_options(threads=1), ctx))
    n = own * rank_count
    springs = merge(own + 1, own, rank == rank_count - 1)
    do k = 1, springs
        right = rank * own + k
        rows(4 * k - 3:4 * k) = [node(right - 1), node(right - 1), node(right), node(right)]
        columns(4 * k - 3:4 * k) = [node(right - 1), node(right), node(right - 1), node(right)]
        values(4 * k - 3:4 * k) = [1, -1, -1, 1]
    end do
    call ok(rap_assembly_create(ctx, &
        rap_triplets_of(own, rows(:4 * springs), columns(:4 * springs)), assembly))
    call ok(rap_assembly_compute(assembly, c_loc(values)))
    call ok(rap_assembly_get_matrix(assembly, a))

    b = 2
    call ok(rap_dense_wrap(ctx, rap_array_of(b), load))
    call ok(rap_dense_wrap(ctx, rap_array_of(x), displacement))
    call ok(rap_amg_setup(ctx, a, rap_amg_options(), amg))
    call ok(rap_amg_solve(amg, load, displacement, rap_solve_options(tolerance=1d-10), report))
    if (maxval(abs(x - [(k * (n + 1 - k), k=rank * own + 1, (rank + 1) * own)])) > 1d-2) error stop 1

    call check_own_rows()
    call rap_amg_destroy(amg)
    call rap_vector_destroy(displacement)
    call rap_vector_destroy(load)
    call rap_assembly_destroy(assembly)
    call rap_context_destroy(ctx)
    call MPI_Finalize(error)

contains

    integer function node(i)
        integer, intent(in) :: i
        node = merge(i, -1, i >= 1 .and. i <= n)
    end function

    subroutine ok(status)
        integer(c_int), intent(in) :: status
        if (status == RAP_SUCCESS) return
        print '(a)', rap_context_message(ctx)
        error stop 1
    end subroutine

    subroutine check_own_rows()
        integer, target :: offsets(2), diagonal(1)
        type(rap_matrix) :: one_row_each
        type(rap_rows_report) :: spread
        offsets = [1, 2]
        diagonal = rank + 1
        call ok(rap_matrix_wrap_rows(ctx, rap_rows_of(rap_csr_of(offsets, diagonal, values)), &
            one_row_each))
        call ok(rap_matrix_get_rows_report(one_row_each, spread))
        if (spread%first_row /= rank .or. spread%global_cols /= rank_count) error stop 1
        call rap_matrix_destroy(one_row_each)
    end subroutine
end program
