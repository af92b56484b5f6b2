#include "mpi/twins.h"

#include "support/random.h"
#include "support/reference.h"

#include <stdlib.h>

twins start_twins(rap_context *ctx, host_matrix a, dist_form form, int block_size)
{
    twins t = {.whole = {.ctx = new_context(), .form = form.local},
               .distributed = {.ctx = ctx, .form = form.local},
               .rows = own_range(a.rows, block_size, form.dealing)};
    t.whole.matrix = new_matrix(t.whole.ctx, a, form.local);
    t.whole.a = read_matrix(t.whole.matrix);
    t.distributed.a = rows_of(t.whole.a, t.rows);
    t.distributed.matrix =
        import_rows(ctx, new_rows(t.distributed.a, t.rows.count, form), form.local.place);
    return t;
}

static void set_up(hierarchy *h, rap_amg_options options)
{
    options.struct_size = sizeof options;
    options.coarse_rows = options.coarse_rows ? options.coarse_rows : FEW_COARSE_ROWS;
    ASSERT_OK(h->ctx, rap_amg_setup(h->ctx, h->matrix, &options, &h->amg));
    keep_amg(h->amg);
}

void set_up_twins(twins *t, rap_amg_options whole, rap_amg_options distributed)
{
    set_up(&t->whole, whole);
    set_up(&t->distributed, distributed);
    assert_same_levels(t);
}

twins new_twins(rap_context *ctx, host_matrix a, dist_form form, rap_amg_options options)
{
    twins t = start_twins(ctx, a, form, options.block_size ? options.block_size : 1);
    set_up_twins(&t, options, options);
    return t;
}

static void assert_same_level(const twins *t, int level)
{
    const size_t mark = keep_mark();
    const rap_level_report found = level_report(t->distributed.amg, level);
    const rap_level_report expected = level_report(t->whole.amg, level);
    assert_same_rows(found.a, read_matrix(expected.a));
    ck_assert_int_eq(found.p != NULL, expected.p != NULL);
    if (expected.p) {
        assert_same_rows(found.p, read_matrix(expected.p));
        assert_same_rows(found.r, read_matrix(expected.r));
    }
    ck_assert_int_eq(found.rows, expected.rows);
    ck_assert_int_eq(found.nnz, expected.nnz);
    ck_assert_int_eq(found.products, expected.products);
    ck_assert_int_eq(found.notes, expected.notes);
    ck_assert_int_eq(found.is_aggressive, expected.is_aggressive);
    ck_assert_int_eq(found.is_low_order, expected.is_low_order);
    ck_assert_int_eq(found.is_mixed, expected.is_mixed);
    const int64_t owners = sum_of_team(rows_report(found.a).rows > 0);
    ck_assert_int_eq(found.ranks, owners);
    release_to(mark);
}

void assert_same_levels(const twins *t)
{
    const rap_amg_report found = amg_report(t->distributed.amg);
    const rap_amg_report expected = amg_report(t->whole.amg);
    for (int level = 0; level < found.levels && level < expected.levels; level++)
        assert_same_level(t, level);
    ck_assert_int_eq(found.levels, expected.levels);
    ck_assert_int_eq(found.method, expected.method);
    ck_assert_int_eq(found.smoother, expected.smoother);
    ck_assert_int_eq(found.reuse, expected.reuse);
    ck_assert_int_eq(found.coarse_lag, expected.coarse_lag);
    ck_assert_int_eq(found.notes, expected.notes);
    ck_assert_double_eq(found.operator_complexity, expected.operator_complexity);
    ck_assert_double_eq(found.grid_complexity, expected.grid_complexity);
}

void update_twins(twins *t, host_matrix a, rap_reuse reuse)
{
    ASSERT_OK(t->whole.ctx, update_values(&t->whole, a, reuse));
    t->distributed.a = rows_of(t->whole.a, t->rows);
    write_values(t->distributed.matrix, t->distributed.a.values);
    const rap_context_report before = context_report(t->distributed.ctx);
    ASSERT_OK(t->distributed.ctx, rap_amg_update(t->distributed.amg, t->distributed.matrix, reuse));
    if (reuse == RAP_REUSE_GALERKIN || reuse == RAP_REUSE_WEIGHTS)
        assert_only_numeric_work(t->distributed.ctx, before);
    assert_same_levels(t);
}

rap_vector *dist_vector(const twins *t, const number *whole)
{
    return vector_for(&t->distributed, whole ? whole + t->rows.first : NULL);
}

number *random_vector(const twins *t)
{
    generator random = {.type = t->whole.form.type.value, .inexact = true};
    return random_numbers(&random, t->whole.a.rows);
}

static bool has_single_precision(const twins *t)
{
    return is_single(t->whole.form.type.value);
}

void assert_same_cycle(const twins *t)
{
    const number *r = random_vector(t);
    const number *found = gather_values(apply(&t->distributed, r + t->rows.first), t->rows.count);
    assert_values_near(found, apply(&t->whole, r), t->whole.a.rows,
                       has_single_precision(t) ? 1e-4 : 1e-11);
}

const number *solve_twins(const twins *t, const number *b, rap_solve_options whole,
                          rap_solve_options distributed)
{
    whole.tolerance = distributed.tolerance = has_single_precision(t) ? 1e-4 : 1e-8;
    const solution expected = try_solve(&t->whole, b, NULL, whole);
    ASSERT_OK(t->whole.ctx, expected.status);

    distributed.struct_size = sizeof distributed;
    rap_solve_report report = {.struct_size = sizeof report};
    rap_vector *x = dist_vector(t, NULL);
    ASSERT_OK(t->distributed.ctx,
              rap_amg_solve(t->distributed.amg, dist_vector(t, b), x, &distributed, &report));
    ck_assert_int_eq(report.krylov, expected.report.krylov);
    ck_assert_int_le(llabs(report.iterations - expected.report.iterations), 1);

    const number *found = gather_vector(x);
    const double residual = reference_residual(t->whole.a, found, b);
    if (distributed.norm <= RAP_NORM_PLAIN)
        ck_assert_double_le(residual, 1.05 * distributed.tolerance);
    ck_assert_double_eq_tol(report.residual, residual, 0.05 * distributed.tolerance);
    return found;
}

void assert_same_solve(const twins *t, rap_solve_options options)
{
    (void)solve_twins(t, random_vector(t), options, options);
}
