#include "coupled/schur/second_field.h"

#include "amg/operator/kinds.h"

/* Each kind costs a pass over the rows and two reductions. */
enum { MOST_KINDS = 1024 };

static double count_equal(const uint8_t *items, int64_t count, uint8_t wanted)
{
    int64_t found = 0;
    for (int64_t i = 0; i < count; i++)
        found += items[i] == wanted;
    return (double)found;
}

rap_status rap_classify_rows(rap_arena *scratch, const rap_dist_matrix *a, rap_row_classes *classes)
{
    rap_context *ctx = scratch->ctx;
    uint64_t cells[RAP_ROW_CLASSES];
    uint8_t *items = rap_allocate(scratch, a->rows.count, 1);
    RAP_TRY(scratch->status);
    rap_schur_values(ctx, a->csr)
        ->classify_rows(&ctx->queue, a->csr, a->columns.lower, items, rap_clear_cells(ctx));
    rap_read_cells(ctx, cells, RAP_ROW_CLASSES);
    classes->items = items;
    for (int k = 0; k < RAP_ROW_CLASSES; k++)
        classes->occurs[k] = cells[k] != 0;
    return RAP_SUCCESS;
}

rap_status rap_take_census(rap_arena *scratch, const rap_dist_matrix *a, rap_row_classes classes,
                           rap_row_census *census)
{
    rap_context *ctx = scratch->ctx;
    const int64_t rows = a->rows.count;
    census->classes = rap_read_on_host(scratch, classes.items, rows, 1).items;
    RAP_TRY(rap_check_device(ctx, scratch->status));
    double counts[RAP_ROW_CLASSES] = {0};
    for (int k = 0; k < RAP_ROW_CLASSES; k++)
        counts[k] = classes.occurs[k] ? count_equal(census->classes, rows, (uint8_t)k) : 0;
    rap_sums_of_ranks(ctx, counts, RAP_ROW_CLASSES);
    for (int k = 0; k < RAP_ROW_CLASSES; k++)
        census->counts[k] = (int64_t)counts[k];
    census->has_telling_signs =
        !rap_is_complex(a->csr.value_type) || counts[RAP_ROW_ZERO] + counts[RAP_ROW_MISSING] == 0;
    return ctx->ranks.failure;
}

/* A zero diagonal, or one of the rarer sign. */
static bool looks_second(const rap_row_census *census, int64_t row)
{
    const bool is_negative = census->counts[RAP_ROW_NEGATIVE] > census->counts[RAP_ROW_POSITIVE];
    const uint8_t found = census->classes[row];
    return found == RAP_ROW_ZERO || found == RAP_ROW_MISSING ||
           (census->has_telling_signs &&
            found == (is_negative ? RAP_ROW_POSITIVE : RAP_ROW_NEGATIVE));
}

typedef struct marking {
    rap_context *ctx;
    int64_t rows;
    const rap_amg_options *options;
    const rap_row_census *census;
    uint8_t *marks;
} marking;

/* The greatest kind below `bound` on any rank, or INT64_MIN. */
static int64_t next_kind(const marking *job, int64_t bound)
{
    const int64_t least = (int64_t)INT32_MIN - 1;
    int64_t greatest = least;
    for (int64_t i = 0; i < job->rows; i++) {
        const int64_t kind = rap_kind_of(job->options, i);
        greatest = kind < bound && kind > greatest ? kind : greatest;
    }
    const uint64_t above = rap_max_of_ranks(job->ctx, (uint64_t)(greatest - least));
    return above ? least + (int64_t)above : INT64_MIN;
}

/* Most of a kind's rows decide for all, so that a pressure that is pinned stays in its field. */
static bool is_second_kind(const marking *job, int64_t kind)
{
    int64_t margin = 0;
    for (int64_t i = 0; i < job->rows; i++)
        if (rap_kind_of(job->options, i) == kind && job->census->classes[i] != RAP_ROW_ALONE)
            margin += looks_second(job->census, i) ? 1 : -1;
    return rap_sum_of_ranks(job->ctx, (double)margin) > 0;
}

static void mark_kind(const marking *job, int64_t kind)
{
    for (int64_t i = 0; i < job->rows; i++)
        job->marks[i] |= rap_kind_of(job->options, i) == kind;
}

/* Returns whether the diagonals have shown any kind to be second. */
static rap_status mark_by_kinds(const marking *job, bool *has_found)
{
    int64_t kind = next_kind(job, INT64_MAX);
    for (int count = 0; kind != INT64_MIN; kind = next_kind(job, kind)) {
        if (++count > MOST_KINDS)
            return RAP_FAIL(job->ctx, RAP_ERROR_INVALID_ARGUMENT,
                            "row_kinds has more than %d different kinds", MOST_KINDS);
        if (is_second_kind(job, kind)) {
            mark_kind(job, kind);
            *has_found = true;
        }
    }
    return RAP_SUCCESS;
}

static rap_status mark_rows(const marking *job)
{
    const bool has_kinds = job->options->row_kinds || job->options->block_size > 1;
    const int64_t *counts = job->census->counts;
    bool has_found = false;
    if (has_kinds)
        RAP_TRY(mark_by_kinds(job, &has_found));
    if (has_found)
        return RAP_SUCCESS;
    if (has_kinds && counts[RAP_ROW_ZERO] + counts[RAP_ROW_MISSING] == 0) {
        mark_kind(job, next_kind(job, INT64_MAX));
        return RAP_SUCCESS;
    }
    for (int64_t i = 0; i < job->rows; i++)
        job->marks[i] = looks_second(job->census, i);
    return RAP_SUCCESS;
}

rap_status rap_mark_second_field(rap_arena *scratch, int64_t rows, const rap_amg_options *options,
                                 const rap_row_census *census, uint8_t **marks)
{
    rap_context *ctx = scratch->ctx;
    RAP_TRY(rap_check_block_size(ctx, options->block_size ? options->block_size : 1, rows));
    *marks = rap_allocate_host(scratch, rows, 1);
    RAP_TRY(scratch->status);
    for (int64_t i = 0; i < rows; i++)
        (*marks)[i] = 0;
    RAP_TRY(mark_rows(&(marking){ctx, rows, options, census, *marks}));
    const double second = count_equal(*marks, rows, 1);
    double sizes[] = {(double)rows - second, second};
    rap_sums_of_ranks(ctx, sizes, 2);
    RAP_TRY(ctx->ranks.failure);
    if (sizes[1] == 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "schur finds no second field: no diagonal is zero or has the other sign; "
                        "give row_kinds or a block size");
    if (sizes[0] == 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "schur finds no first field: all rows are of one kind, or have a zero "
                        "diagonal");
    return RAP_SUCCESS;
}
