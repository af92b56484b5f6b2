! Each kind of argument and result crosses the binding: handles, structs, arrays, text, callbacks.
module checks
    use rapamg
    implicit none
    integer, parameter :: n = 200
    type(rap_context) :: ctx

contains

    subroutine require(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (condition) return
        print '(3a)', what, ' ', rap_context_message(ctx)
        error stop 1
    end subroutine

    subroutine ok(status)
        integer(c_int), intent(in) :: status
        call require(status == RAP_SUCCESS, 'a call failed:')
    end subroutine

    pure function laplacian_times(x) result(y)
        real(c_double), intent(in) :: x(:)
        real(c_double) :: y(size(x))
        y = 2 * x - eoshift(x, 1) - eoshift(x, -1)
    end function

    integer(c_int) function shifted_product(user, x, y) bind(c)
        type(c_ptr), value :: user, x, y
        real(c_double), pointer :: shift, from(:), to(:)
        call c_f_pointer(user, shift)
        call c_f_pointer(x, from, [n])
        call c_f_pointer(y, to, [n])
        to = laplacian_times(from) + shift * from
        shifted_product = 0
    end function

    subroutine check_solves(a)
        type(rap_matrix), intent(in) :: a
        real(c_double), target :: b(n, 3), x(n, 3), shift
        type(rap_dense) :: sides, solutions
        type(rap_amg) :: amg
        type(rap_solve_report) :: reports(3)
        procedure(rap_operator_fn), pointer :: product
        integer :: i
        b = reshape([(sin(real(i, c_double)), i=1, size(b))], shape(b))
        call ok(rap_dense_wrap(ctx, rap_array_of(b), sides))
        call ok(rap_dense_wrap(ctx, rap_array_of(x), solutions))
        call ok(rap_amg_setup(ctx, a, rap_amg_options(method=RAP_METHOD_AGGREGATION), amg))
        call ok(rap_amg_solve_many(amg, sides, solutions, rap_solve_options(), reports))
        call require(all(reports%iterations > 0), 'a report is missing')
        call require(norm2(b(:, 3) - laplacian_times(x(:, 3))) < 1d-6, 'wrong solution')

        shift = 1d-3
        product => shifted_product
        call ok(rap_amg_solve_many(amg, sides, solutions, &
            rap_solve_options(function=c_funloc(product), function_user=c_loc(shift)), reports))
        call require(norm2(b(:, 2) - laplacian_times(x(:, 2)) - shift * x(:, 2)) < 1d-6, &
            'wrong solution for a function')

        i = rap_amg_solve_many(amg, sides, solutions, rap_solve_options(max_iterations=1), reports)
        call require(i == RAP_ERROR_NOT_CONVERGED, 'one iteration was enough')
        call require(len(rap_text(reports(1)%advice)) > 0, 'no advice')
        call rap_amg_destroy(amg)
        call rap_dense_destroy(solutions)
        call rap_dense_destroy(sides)
    end subroutine

    subroutine check_csr()
        integer, target :: offsets(n + 1), columns(3 * n)
        real(c_double), target :: values(3 * n)
        type(rap_matrix) :: a
        integer :: i, j, next
        next = 1
        do i = 1, n
            offsets(i) = next
            do j = max(i - 1, 1), min(i + 1, n)
                columns(next) = j
                values(next) = merge(2, -1, i == j)
                next = next + 1
            end do
        end do
        offsets(n + 1) = next
        i = rap_matrix_wrap(ctx, rap_csr_of(offsets, columns, values(:n)), a)
        call require(i == RAP_ERROR_INVALID_STRUCTURE, 'too few values were taken')
        call ok(rap_matrix_wrap(ctx, rap_csr_of(offsets, columns, values), a))
        call check_solves(a)
        call rap_matrix_destroy(a)
    end subroutine

    subroutine check_descriptions()
        integer(c_int64_t), target :: offsets(0:1), wide(2)
        integer, target :: narrow(1)
        complex(c_float_complex), target :: values(1), none(0)
        type(rap_csr) :: csr
        type(rap_array) :: array
        type(rap_triplets) :: triplets
        offsets = [1, 2]
        csr = rap_csr_of(offsets, narrow, values)
        call require(csr%index_type == RAP_INDEX_MIXED .and. csr%nnz == 1, 'wrong indices')
        call require(csr%value_type == RAP_VALUE_COMPLEX_FLOAT, 'wrong value type')
        array = rap_array_of(none)
        call require(array%rows == 0 .and. .not. c_associated(array%values), 'wrong empty array')
        triplets = rap_triplets_of(2_c_int64_t, wide, wide(:1))
        call require(triplets%index_type == RAP_INDEX_64 .and. triplets%count < 0, 'wrong triplets')
    end subroutine

    ! Small local arrays, which an optimiser keeps in registers unless it sees their addresses escape.
    subroutine check_borrowing()
        real(c_double), target :: described(1), addressed(1), given(1)
        type(rap_vector) :: first, second
        described = 1
        addressed = 2
        given = 3
        call ok(rap_dense_wrap(ctx, rap_array_of(described), first))
        call ok(rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, 1_c_int64_t, c_loc(addressed), &
            RAP_MEMORY_HOST, second))
        described = 4
        addressed = 5
        call ok(rap_dense_set_values(first, c_loc(given), RAP_MEMORY_HOST))
        call ok(rap_dense_set_values(second, c_loc(given), RAP_MEMORY_HOST))
        call require(nint(described(1)) == 3 .and. nint(addressed(1)) == 3, 'a write was not seen')
        call rap_vector_destroy(second)
        call rap_vector_destroy(first)
    end subroutine

    subroutine check_text()
        character(40) :: padded
        type(rap_matrix) :: a
        type(rap_csr) :: csr
        padded = 'poisson5:3'
        call ok(rap_problem_generate(ctx, padded, rap_problem_options(), a))
        call ok(rap_matrix_get_csr(a, csr))
        call require(csr%rows == 9, 'wrong problem')
        call rap_matrix_destroy(a)
        call require(rap_matrix_read(ctx, 'absent.mtx', rap_file_options(), a) == RAP_ERROR_FILE, &
            'a missing file was read')
        call require(index(rap_context_message(ctx), 'absent.mtx') > 0, 'no file in the message')
        call require(rap_method_name(RAP_METHOD_AIR) == 'air', 'wrong name')
        call require(len(rap_method_name(99)) == 0, 'a name for no method')
    end subroutine
end module

program calls
    use checks
    implicit none
    call ok(rap_context_create(RAP_BACKEND_CPU, ctx))
    call check_csr()
    call check_descriptions()
    call check_borrowing()
    call check_text()
    call rap_context_destroy(ctx)
end program
