#include "coupled/schur/saddle.h"

#include "coupled/schur/diagonal.h"

/* Zeros that are stored on the diagonal of fewer rows than this fraction, or this number, are more
 * likely a fault of the assembly than constraints. */
static const double LEAST_ZERO_FRACTION = 0.01;
enum { LEAST_ZERO_ROWS = 3 };

/* Rows whose signs were merely flipped have none that oppose, and a saddle point has all. */
static const double LEAST_OPPOSING_FRACTION = 0.9;

/* Absorbing layers and high frequencies give a complex diagonal any sign. */
static bool is_unusual(const rap_matrix *a, const bool *occurs)
{
    const rap_reduction any = rap_reduce(
        a->ctx, (rap_reduction){.count = occurs[RAP_ROW_ZERO] || occurs[RAP_ROW_MISSING],
                                .maxima = {occurs[RAP_ROW_POSITIVE], occurs[RAP_ROW_NEGATIVE]}});
    return any.count > 0 || (any.maxima[0] && any.maxima[1] && !rap_is_complex(a->csr.value_type));
}

static bool has_zero_block(const int64_t *counts, int64_t rows)
{
    const int64_t zeros = counts[RAP_ROW_ZERO];
    const bool is_block =
        counts[RAP_ROW_MISSING] > 0 ||
        (zeros >= LEAST_ZERO_ROWS && (double)zeros >= LEAST_ZERO_FRACTION * (double)rows);
    return is_block &&
           zeros + counts[RAP_ROW_MISSING] <= counts[RAP_ROW_POSITIVE] + counts[RAP_ROW_NEGATIVE];
}

/* Fields that only a mass term couples, as in the real form of a complex problem, do better in one
 * hierarchy. */
static rap_status do_signs_oppose(rap_arena *scratch, rap_whole *whole, const rap_matrix *a,
                                  const rap_row_census *census, bool *oppose)
{
    uint8_t *marks = NULL;
    rap_saddle saddle;
    RAP_TRY(rap_mark_second_field(scratch, a->csr.rows, &(rap_amg_options){0}, census, &marks));
    RAP_TRY(rap_plan_whole(whole, a));
    RAP_TRY(rap_take_whole(whole, a));
    RAP_TRY(rap_plan_saddle(scratch, whole, marks, &saddle));
    (void)rap_update_saddle(&saddle);
    const rap_saddle_facts facts = rap_survey_saddle(&saddle);
    *oppose = facts.opposing >= LEAST_OPPOSING_FRACTION && facts.differencing > 0.5;
    return RAP_SUCCESS;
}

static rap_status examine(rap_arena *scratch, rap_whole *whole, const rap_matrix *matrix,
                          rap_diagonal_findings *found)
{
    const rap_dist_matrix a = rap_dist_of(matrix);
    rap_row_classes classes;
    rap_row_census census;
    RAP_TRY(rap_classify_rows(scratch, &a, &classes));
    found->is_unusual = is_unusual(matrix, classes.occurs);
    if (!found->is_unusual)
        return RAP_SUCCESS;
    RAP_TRY(rap_take_census(scratch, &a, classes, &census));
    if (census.counts[RAP_ROW_ZERO] + census.counts[RAP_ROW_MISSING] == 0)
        return do_signs_oppose(scratch, whole, matrix, &census, &found->is_saddle_point);
    found->is_saddle_point = has_zero_block(census.counts, a.rows.total);
    return RAP_SUCCESS;
}

rap_status rap_examine_diagonal(const rap_matrix *a, rap_diagonal_findings *found)
{
    rap_arena scratch = {.ctx = a->ctx};
    rap_whole whole = {0};
    *found = (rap_diagonal_findings){0};
    rap_matrix_fetch_again(a);
    const rap_status status = examine(&scratch, &whole, a, found);
    rap_release_whole(&whole);
    rap_release_all(&scratch);
    return status;
}
