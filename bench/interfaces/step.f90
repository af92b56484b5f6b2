! A step through the Fortran module. The benchmark gives it a matrix with indices from 1.
function bench_fortran_step(amg, a, b, x, tolerance, report) result(status) bind(c)
    use rapamg
    implicit none
    type(c_ptr), value :: amg, a, b, x
    real(c_double), value :: tolerance
    type(rap_solve_report), intent(inout) :: report
    integer(c_int) :: status

    status = rap_amg_update(rap_amg(amg), rap_matrix(a), RAP_REUSE_GALERKIN)
    if (status /= RAP_SUCCESS) return
    status = rap_amg_solve(rap_amg(amg), rap_dense(b), rap_dense(x), &
                           rap_solve_options(tolerance=tolerance), report)
end function
