#include "amg/options.h"

#include "amg/defaults.h"
#include "amg/nodes/padded_multigrid.h"
#include "amg/reuse/lag.h"
#include "core/dense.h"
#include "spgemm/spgemm.h"

#include <rapamg/names.h>

enum {
    DEFAULT_LEVELS = 32,
    CPU_RANK_ROWS = 1000,
    GPU_RANK_ROWS = 50000,
    MAX_INTERPOLATION_ENTRIES = 1024,
    MAX_BLOCK_SIZE = 1024
};

static const double DEFAULT_MAX_ROW_SUM = 0.9;

/* This is within the margin of a solve's test on the error of x. */
static const double MOST_DRIFT = 100;

rap_status rap_check_square(rap_context *ctx, const rap_matrix *matrix)
{
    RAP_TRY(rap_check_distributed(ctx, "A", matrix));
    const rap_dist_matrix a = rap_dist_of(matrix);
    if (a.rows.total == a.columns.own.total)
        return rap_check_conform(ctx, "rows of A", a.rows, "columns", a.columns.own);
    return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "the matrix is not square: it is %" PRId64 " x %" PRId64, a.rows.total,
                    a.columns.own.total);
}

static rap_status check_fractions(rap_context *ctx, const rap_amg_options *o)
{
    if (!(o->strength_threshold >= 0 && o->strength_threshold < 1) &&
        o->strength_threshold != RAP_NONE)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "strength_threshold is %g; it must be from 0 to below 1",
                        o->strength_threshold);
    if (o->max_drift != 0 && !(o->max_drift >= RAP_DEFAULT_DRIFT && o->max_drift <= MOST_DRIFT))
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "max_drift is %g; it must be from %g to %g", o->max_drift,
                        RAP_DEFAULT_DRIFT, MOST_DRIFT);
    if (!(o->max_row_sum >= 0 && o->max_row_sum <= 1))
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "max_row_sum is %g; it must be from 0 to 1", o->max_row_sum);
    return RAP_SUCCESS;
}

/* AUTO is 0, and the other values are those that have a table. */
static rap_status check_choice(rap_context *ctx, const char *name, int value, const void *table)
{
    return rap_check_enum(ctx, name, value, table ? value : 0);
}

rap_status rap_check_option_ranges(rap_context *ctx, const rap_amg_options *o)
{
    RAP_TRY(check_choice(ctx, "method", (int)o->method, rap_method_name((int)o->method)));
    RAP_TRY(check_choice(ctx, "smoother", (int)o->smoother, rap_smoother_method_of(o->smoother)));
    RAP_TRY(rap_check_enum(ctx, "cycle", (int)o->cycle, RAP_CYCLE_F));
    RAP_TRY(rap_check_range(ctx, "sweeps", o->sweeps, 0, RAP_MAX_SWEEPS));
    RAP_TRY(rap_check_range(ctx, "max_levels", o->max_levels, 0, RAP_MAX_LEVELS));
    RAP_TRY(rap_check_range(ctx, "coarse_rows", o->coarse_rows, 0, RAP_MOST_FACTORISED_ROWS));
    RAP_TRY(rap_check_range(ctx, "interpolation_entries", o->interpolation_entries, RAP_NONE,
                            MAX_INTERPOLATION_ENTRIES));
    RAP_TRY(rap_check_range(ctx, "block_size", o->block_size, 0, MAX_BLOCK_SIZE));
    RAP_TRY(rap_check_size(ctx, "prolongator_count", o->prolongator_count));
    RAP_TRY(rap_check_range(ctx, "prolongator_count", o->prolongator_count, 0, RAP_MAX_LEVELS - 1));
    RAP_TRY(rap_check_range(ctx, "rank_rows", o->rank_rows, RAP_NONE, INT64_MAX));
    RAP_TRY(
        rap_check_range(ctx, "aggressive_levels", o->aggressive_levels, RAP_NONE, RAP_MAX_LEVELS));
    RAP_TRY(rap_check_enum(ctx, "mixed_precision", (int)o->mixed_precision, RAP_MIXED_SHORT));
    RAP_TRY(
        rap_check_enum(ctx, "schur_approximation", (int)o->schur_approximation, RAP_SCHUR_GIVEN));
    RAP_TRY(rap_check_reserved(ctx, o->reserved));
    if (o->row_kinds && o->block_size > 1)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "row_kinds and a block size both say which unknown a row is; give one");
    return check_fractions(ctx, o);
}

static rap_status check_method_takes(rap_context *ctx, const rap_amg_method *method,
                                     const rap_amg_options *o)
{
    if ((o->block_size > 1 && !method->takes_blocks) || (o->near_nullspace && !method->takes_modes))
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED, "%s uses no %s; use aggregation", method->name,
                        o->near_nullspace ? "near-nullspace" : "block size");
    if (o->row_kinds && !method->takes_kinds)
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED, "%s uses no row_kinds; use classical AMG",
                        method->name);
    return RAP_SUCCESS;
}

static rap_status choose_method(rap_context *ctx, rap_local_csr a, rap_amg_options *o)
{
    const bool is_complex = rap_is_complex(a.value_type);
    if (o->method == RAP_METHOD_AUTO)
        o->method = rap_default_method(o, a.value_type);
    const rap_amg_method *method = rap_amg_method_of(o->method);
    if (is_complex && !method->takes_complex)
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED,
                        "%s needs a real matrix; use aggregation for a complex one", method->name);
    return check_method_takes(ctx, method, o);
}

static int32_t or_default(int32_t value, int32_t fallback)
{
    return value ? value : fallback;
}

static void fill_defaults(rap_amg_options *o)
{
    const rap_amg_method *method = rap_amg_method_of(o->method);
    if (o->smoother == RAP_SMOOTHER_AUTO)
        o->smoother = method->default_smoother ? method->default_smoother : RAP_SMOOTHER_CHEBYSHEV;
    o->sweeps = or_default(o->sweeps, rap_smoother_method_of(o->smoother)->default_sweeps);
    o->max_levels = or_default(o->max_levels, or_default(method->default_levels, DEFAULT_LEVELS));
    o->block_size = or_default(o->block_size, 1);
    if (o->interpolation_entries == RAP_NONE)
        o->interpolation_entries = INT32_MAX;
    if (o->strength_threshold == 0)
        o->strength_threshold = method->default_threshold;
    if (o->strength_threshold == RAP_NONE)
        o->strength_threshold = 0;
    if (o->max_row_sum == 0)
        o->max_row_sum = DEFAULT_MAX_ROW_SUM;
    if (o->max_drift == 0)
        o->max_drift = RAP_DEFAULT_DRIFT;
}

rap_status rap_check_near_nullspace(rap_context *ctx, rap_local_csr a, const rap_dense *modes)
{
    if (!modes)
        return RAP_SUCCESS;
    RAP_TRY(rap_check_handle(ctx, "near_nullspace", modes));
    RAP_TRY(rap_check_value_type(ctx, "near_nullspace", modes->array.value_type, a.value_type));
    if (modes->array.cols == 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_SIZE, "near_nullspace has no columns");
    return RAP_SUCCESS;
}

static rap_status check_operands(rap_context *ctx, rap_local_csr a, const rap_amg_options *o)
{
    RAP_TRY(rap_check_near_nullspace(ctx, a, o->near_nullspace));
    if (o->prolongator_count > 0)
        RAP_TRY(rap_check_pointer(ctx, "prolongators", o->prolongators));
    for (int64_t l = 0; l < o->prolongator_count; l++) {
        RAP_TRY(rap_check_distributed(ctx, "a prolongator", o->prolongators[l]));
        RAP_TRY(rap_check_types(ctx, "a prolongator", o->prolongators[l]->csr, a));
    }
    return RAP_SUCCESS;
}

/* The budget changes no result, and may be each rank's own. */
rap_status rap_check_same_options(rap_context *ctx, const rap_amg_options *o)
{
    const double numbers[] = {o->method,
                              o->smoother,
                              o->cycle,
                              o->sweeps,
                              o->max_levels,
                              o->coarse_rows,
                              o->strength_threshold,
                              o->max_row_sum,
                              o->max_drift,
                              o->interpolation_entries,
                              o->block_size,
                              o->near_nullspace ? (double)o->near_nullspace->array.cols : 0,
                              (double)o->prolongator_count,
                              (double)o->rank_rows,
                              o->aggressive_levels,
                              o->mixed_precision,
                              o->row_kinds != NULL};
    return rap_check_same_numbers(ctx, "the options of the hierarchy", numbers, RAP_COUNT(numbers));
}

static void take_block_size_of(const rap_matrix *matrix, rap_amg_options *o)
{
    const rap_node_shape shape = matrix->blocks.shape;
    const rap_amg_method *method = rap_amg_method_of(o->method);
    if (o->block_size == 0 && shape.rows == shape.cols && !o->row_kinds &&
        (!method || method->takes_blocks))
        o->block_size = shape.rows;
}

rap_status rap_read_amg_options(rap_context *ctx, const rap_amg_options *given,
                                const rap_matrix *matrix, rap_amg_options *options)
{
    const rap_local_csr a = matrix->csr;
    RAP_TRY(rap_read_options(ctx, given, options, sizeof *options));
    RAP_TRY(rap_check_option_ranges(ctx, options));
    take_block_size_of(matrix, options);
    RAP_TRY(choose_method(ctx, a, options));
    RAP_TRY(check_operands(ctx, a, options));
    fill_defaults(options);
    const rap_csrgemm_options budget = {sizeof budget, options->plan_budget};
    RAP_TRY(rap_read_budget(ctx, &budget, &options->plan_budget));
    if (options->rank_rows == 0)
        options->rank_rows = ctx->on_gpu ? GPU_RANK_ROWS : CPU_RANK_ROWS;
    return rap_check_same_options(ctx, options);
}

/* Where the choice of method waits for A's values, the options for the one that was not chosen.
 * Else zeros. */
static rap_status read_other_options(rap_context *ctx, const rap_amg_options *given,
                                     const rap_matrix *a, const rap_amg_options *chosen,
                                     rap_amg_options *other)
{
    rap_amg_options asked;
    *other = (rap_amg_options){0};
    if (!rap_may_prefer_classical(chosen, a->csr.value_type))
        return RAP_SUCCESS;
    RAP_TRY(rap_read_options(ctx, given, &asked, sizeof asked));
    if (rap_on_any_rank(ctx, asked.method != RAP_METHOD_AUTO))
        return RAP_SUCCESS;
    asked.struct_size = sizeof asked;
    asked.method = RAP_METHOD_CLASSICAL;
    asked.near_nullspace = NULL;
    return rap_read_amg_options(ctx, &asked, a, other);
}

rap_status rap_make_amg(const rap_matrix *a, const rap_amg_options *given,
                        rap_shared_buffer *shared, rap_preconditioner *m)
{
    rap_context *ctx = a->ctx;
    rap_amg_options o;
    rap_amg_options other;
    RAP_TRY(rap_read_amg_options(ctx, given, a, &o));
    rap_log(ctx, RAP_LOG_TRACE,
            "rap_amg_setup(rows=%" PRId64 ", nnz=%" PRId64
            ", method=%d, smoother=%d, sweeps=%d, cycle=%d)",
            a->csr.rows, a->csr.nnz, (int)o.method, (int)o.smoother, (int)o.sweeps, (int)o.cycle);
    RAP_TRY(read_other_options(ctx, given, a, &o, &other));
    return rap_make_multigrid_on_nodes(a, &o, &other, shared, m);
}
