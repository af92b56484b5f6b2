#include "core/dense.h"
#include "krylov/krylov.h"

#include <math.h>

enum { DEFAULT_MAX_ITERATIONS = 1000, DEFAULT_RESTART = 30, MAX_RESTART = 1000 };

/* Each vector costs two passes in every iteration, and orthogonalising them their square. */
enum { MAX_NULL_VECTORS = 256 };

static const double DOUBLE_TOLERANCE = 1e-8;
static const double SINGLE_TOLERANCE = 1e-5;

static rap_status check_tolerance(rap_context *ctx, const char *name, double value)
{
    if (isfinite(value) && (value >= 0 || value == RAP_NONE))
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "%s is %g; it must be finite and not negative",
                    name, value);
}

static rap_status check_null_space(rap_context *ctx, const rap_dense *null_space, rap_local_csr a)
{
    RAP_TRY(rap_check_handle(ctx, "null_space", null_space));
    const rap_array *vectors = &null_space->array;
    RAP_TRY(rap_check_value_type(ctx, "null_space", vectors->value_type, a.value_type));
    if (vectors->rows != a.rows)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the null space is %" PRId64 " x %" PRId64
                        "; it must have the matrix's %" PRId64
                        " rows, and a column for each vector",
                        vectors->rows, vectors->cols, a.rows);
    return rap_check_range(ctx, "the number of null vectors", vectors->cols, 0, MAX_NULL_VECTORS);
}

static rap_status check_matrix(rap_context *ctx, const rap_matrix *matrix,
                               const rap_dist_matrix *like)
{
    RAP_TRY(rap_check_distributed(ctx, "the options' matrix", matrix));
    const rap_dist_matrix a = rap_dist_of(matrix);
    RAP_TRY(
        rap_check_value_type(ctx, "the options' matrix", a.csr.value_type, like->csr.value_type));
    RAP_TRY(rap_check_conform(ctx, "rows of the options' matrix", a.rows, "rows of the hierarchy",
                              like->rows));
    return rap_check_conform(ctx, "columns of the options' matrix", a.columns.own,
                             "rows of the hierarchy", like->rows);
}

static rap_status check_operator(rap_context *ctx, const rap_solve_options *o,
                                 const rap_dist_matrix *like)
{
    RAP_TRY(rap_check_enum(ctx, "op", (int)o->op, RAP_OP_CONJUGATE_TRANSPOSE));
    RAP_TRY(rap_check_enum(ctx, "function_memory", (int)o->function_memory, RAP_MEMORY_DEVICE));
    if (o->matrix && o->function)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "the options have both a matrix and a function; give one of them");
    if (o->function && o->function_memory == RAP_MEMORY_DEVICE && !ctx->on_gpu)
        return RAP_FAIL(ctx, RAP_ERROR_MEMORY_MISMATCH,
                        "function_memory is the device's, but the context has the CPU back end");
    return o->matrix ? check_matrix(ctx, o->matrix, like) : RAP_SUCCESS;
}

static int never_stop(void *user, int64_t iteration, double residual)
{
    (void)user, (void)iteration, (void)residual;
    return 0;
}

/* Some ranks alone may have a monitor, but then all must hear its answers. */
static rap_status agree_on(rap_context *ctx, const rap_solver *solver, rap_solve_options *o)
{
    const double numbers[] = {o->krylov,
                              o->norm,
                              o->relative_to,
                              o->tolerance,
                              solver->accepts_rounding,
                              solver->has_default_restart,
                              o->absolute_tolerance,
                              (double)o->max_iterations,
                              (double)o->min_iterations,
                              (double)o->restart,
                              (double)o->guess_history,
                              o->use_initial_guess != 0,
                              o->constant_null_space != 0,
                              o->null_space ? (double)o->null_space->array.cols : 0,
                              o->op,
                              o->matrix != NULL,
                              o->function != NULL};
    RAP_TRY(rap_check_same_numbers(ctx, "the options of the solve", numbers, RAP_COUNT(numbers)));
    if (rap_on_any_rank(ctx, o->monitor || o->column_monitor) && !o->monitor)
        o->monitor = never_stop;
    return RAP_SUCCESS;
}

rap_status rap_read_solve_options(rap_context *ctx, const rap_solve_options *given,
                                  const rap_dist_matrix *a, rap_solve_options *options,
                                  rap_solver *solver)
{
    rap_solve_options *o = options;
    RAP_TRY(rap_read_options(ctx, given, o, sizeof *o));
    RAP_TRY(rap_check_enum(ctx, "krylov", (int)o->krylov, RAP_KRYLOV_NONE));
    RAP_TRY(rap_check_enum(ctx, "norm", (int)o->norm, RAP_NORM_L1));
    RAP_TRY(rap_check_enum(ctx, "relative_to", (int)o->relative_to, RAP_BASELINE_FIRST_RESIDUAL));
    RAP_TRY(check_tolerance(ctx, "tolerance", o->tolerance));
    RAP_TRY(check_tolerance(ctx, "absolute_tolerance", o->absolute_tolerance));
    RAP_TRY(rap_check_range(ctx, "max_iterations", o->max_iterations, RAP_NONE, INT64_MAX));
    RAP_TRY(rap_check_range(ctx, "restart", o->restart, 0, MAX_RESTART));
    RAP_TRY(rap_check_range(ctx, "guess_history", o->guess_history, RAP_NONE, RAP_MAX_SPAN));
    RAP_TRY(rap_check_reserved(ctx, o->reserved));
    if (o->null_space)
        RAP_TRY(check_null_space(ctx, o->null_space, a->csr));
    RAP_TRY(check_operator(ctx, o, a));
    const bool is_single = rap_is_single(a->csr.value_type);
    solver->accepts_rounding = is_single && o->tolerance == 0;
    solver->has_default_restart = o->restart == 0;
    if (o->tolerance == 0)
        o->tolerance = is_single ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE;
    o->tolerance = fmax(o->tolerance, 0);
    o->absolute_tolerance = fmax(o->absolute_tolerance, 0);
    if (o->max_iterations == 0)
        o->max_iterations = DEFAULT_MAX_ITERATIONS;
    if (o->restart == 0)
        o->restart = DEFAULT_RESTART;
    if (o->guess_history == RAP_NONE)
        o->guess_history = 0;
    if (o->min_iterations == RAP_NONE)
        o->min_iterations = 0;
    RAP_TRY(rap_check_range(ctx, "min_iterations", o->min_iterations, 0,
                            o->max_iterations == RAP_NONE ? 0 : o->max_iterations));
    return agree_on(ctx, solver, o);
}
