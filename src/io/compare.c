/* Compares two matrices on the host, merging their sorted rows. */
#include "io/assemble.h"
#include "io/numbers.h"

#include <rapamg/io.h>

#include <math.h>
#include <stdio.h>

enum { NUMBER_TEXT_BYTES = 2 * RAP_REAL_TEXT_BYTES + 4 };

static const double DEFAULT_TOLERANCE = 1e-9;

static rap_status choose_tolerance(rap_context *ctx, const char *name, double *tolerance)
{
    if (*tolerance == 0)
        *tolerance = DEFAULT_TOLERANCE;
    else if (*tolerance == RAP_NONE)
        *tolerance = 0;
    if (*tolerance >= 0 && isfinite(*tolerance))
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "%s is %g; it must be finite and positive, or RAP_NONE", name, *tolerance);
}

static rap_status sorted_on_host(rap_arena *arena, const rap_matrix *matrix, rap_local_csr *sorted)
{
    RAP_TRY(rap_matrix_to_host(arena, matrix, sorted));
    if (sorted->sorted)
        return RAP_SUCCESS;
    rap_entry_list triplets = rap_no_triplets(arena, *sorted);
    triplets.columns.items = sorted->columns;
    triplets.values.items = sorted->values;
    triplets.columns.count = triplets.values.count = sorted->nnz;
    RAP_TRY(rap_expand_rows(&triplets, sorted->offsets, rap_offset_size(sorted->index_type)));
    return rap_assemble_sparse(&triplets, "the matrix", sorted);
}

static bool agree(rap_number a, rap_number b, const rap_compare_options *options)
{
    if (a.re == b.re && a.im == b.im)
        return true;
    const double distance = hypot(a.re - b.re, a.im - b.im);
    const double size = fmax(hypot(a.re, a.im), hypot(b.re, b.im));
    return isfinite(distance) &&
           distance <= options->absolute_tolerance + options->relative_tolerance * size;
}

/* What is left of a row. */
typedef struct row_rest {
    const rap_local_csr *matrix;
    int64_t next, end;
} row_rest;

static row_rest whole_row(const rap_local_csr *a, int64_t row)
{
    return (row_rest){a, rap_offset_at(a, row), rap_offset_at(a, row + 1)};
}

static int64_t next_column(const row_rest *rest)
{
    return rest->next < rest->end ? rap_column_at(rest->matrix, rest->next) : INT64_MAX;
}

static rap_number take(row_rest *rest, int64_t col)
{
    if (next_column(rest) != col)
        return (rap_number){0, 0};
    return rap_value_at(rest->matrix->values, rest->matrix->value_type, rest->next++);
}

static void compare_rows(row_rest a, row_rest b, int64_t row, const rap_compare_options *options,
                         rap_compare_report *report)
{
    while (a.next < a.end || b.next < b.end) {
        const int64_t col = next_column(&a) < next_column(&b) ? next_column(&a) : next_column(&b);
        const rap_number in_a = take(&a, col);
        const rap_number in_b = take(&b, col);
        if (!agree(in_a, in_b, options) && report->differences++ == 0)
            *report = (rap_compare_report){.differences = 1,
                                           .row = row,
                                           .col = col,
                                           .a = {in_a.re, in_a.im},
                                           .b = {in_b.re, in_b.im}};
    }
}

static void format_number(locale_t locale, const double value[2], rap_value_type type,
                          char text[NUMBER_TEXT_BYTES])
{
    char re[RAP_REAL_TEXT_BYTES];
    char im[RAP_REAL_TEXT_BYTES];
    rap_format_real(locale, value[0], rap_is_single(type), re);
    rap_format_real(locale, value[1], rap_is_single(type), im);
    if (rap_is_complex(type))
        (void)snprintf(text, NUMBER_TEXT_BYTES, "(%s, %s)", re, im);
    else
        (void)snprintf(text, NUMBER_TEXT_BYTES, "%s", re);
}

static rap_status describe(const rap_matrix *a, const rap_matrix *b, rap_compare_report *report)
{
    char in_a[NUMBER_TEXT_BYTES];
    char in_b[NUMBER_TEXT_BYTES];
    locale_t locale = (locale_t)0;
    RAP_TRY(rap_open_c_locale(a->ctx, &locale));
    format_number(locale, report->a, a->csr.value_type, in_a);
    format_number(locale, report->b, b->csr.value_type, in_b);
    freelocale(locale);
    (void)snprintf(report->description, sizeof report->description,
                   "row %" PRId64 ", column %" PRId64 " (counting from 0): %s against %s",
                   report->row, report->col, in_a, in_b);
    return RAP_SUCCESS;
}

static rap_status compare(rap_arena *arena, const rap_matrix *a, const rap_matrix *b,
                          const rap_compare_options *options, rap_compare_report *report)
{
    rap_local_csr left;
    rap_local_csr right;
    RAP_TRY(sorted_on_host(arena, a, &left));
    RAP_TRY(sorted_on_host(arena, b, &right));
    rap_compare_report found = {.row = -1, .col = -1};
    for (int64_t row = 0; row < left.rows; row++)
        compare_rows(whole_row(&left, row), whole_row(&right, row), row, options, &found);
    if (found.differences > 0)
        RAP_TRY(describe(a, b, &found));
    return rap_write_struct(a->ctx, "report", &found, sizeof found, report);
}

rap_status rap_matrix_compare(const rap_matrix *a, const rap_matrix *b,
                              const rap_compare_options *options, rap_compare_report *report)
{
    if (!a)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = a->ctx;
    rap_compare_options chosen;
    RAP_TRY(rap_check_whole(ctx, "a", a));
    RAP_TRY(rap_check_whole(ctx, "b", b));
    RAP_TRY(rap_read_options(ctx, options, &chosen, sizeof chosen));
    RAP_TRY(choose_tolerance(ctx, "absolute_tolerance", &chosen.absolute_tolerance));
    RAP_TRY(choose_tolerance(ctx, "relative_tolerance", &chosen.relative_tolerance));
    if (a->csr.rows != b->csr.rows || a->csr.cols != b->csr.cols)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "a is %" PRId64 " x %" PRId64 ", but b is %" PRId64 " x %" PRId64,
                        a->csr.rows, a->csr.cols, b->csr.rows, b->csr.cols);
    rap_arena arena = {.ctx = ctx};
    const rap_status status = compare(&arena, a, b, &chosen, report);
    rap_release_all(&arena);
    return status;
}
