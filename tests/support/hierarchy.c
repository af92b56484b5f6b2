#include "support/hierarchy.h"

#include "support/problems.h"
#include "support/random.h"
#include "support/reference.h"

#include <float.h>
#include <math.h>

static void release_amg(void *amg)
{
    rap_amg_destroy(amg);
}

rap_amg *keep_amg(rap_amg *amg)
{
    return keep(amg, release_amg);
}

hierarchy new_hierarchy(rap_context *ctx, host_matrix a, matrix_form form, rap_amg_options options)
{
    hierarchy h = {.ctx = ctx, .form = form, .matrix = new_matrix(ctx, a, form)};
    h.a = is_single(form.type.value) ? read_matrix(h.matrix) : a;
    options.struct_size = sizeof options;
    ASSERT_OK(ctx, rap_amg_setup(ctx, h.matrix, &options, &h.amg));
    keep_amg(h.amg);
    return h;
}

hierarchy new_plain_hierarchy(host_matrix a, rap_amg_options options)
{
    return new_hierarchy(new_context(), a, (matrix_form){.type = DOUBLE_32}, options);
}

rap_status update_values(hierarchy *h, host_matrix a, rap_reuse reuse)
{
    write_values(h->matrix, a.values);
    h->a = is_single(h->form.type.value) ? read_matrix(h->matrix) : a;
    return rap_amg_update(h->amg, h->matrix, reuse);
}

rap_amg_report amg_report(const rap_amg *amg)
{
    rap_amg_report report = {.struct_size = sizeof report};
    ASSERT_OK(NULL, rap_amg_get_report(amg, &report));
    return report;
}

rap_level_report level_report(const rap_amg *amg, int level)
{
    rap_level_report report = {.struct_size = sizeof report};
    ASSERT_OK(NULL, rap_amg_get_level(amg, level, &report));
    return report;
}

rap_vector *vector_for(const hierarchy *h, const number *values)
{
    return new_vector(h->ctx, h->form.type.value, h->a.rows, values, h->form.place);
}

number *apply(const hierarchy *h, const number *r)
{
    const rap_vector *input = vector_for(h, r);
    rap_vector *z = vector_for(h, NULL);
    const rap_context_report before = context_report(h->ctx);
    ASSERT_OK(h->ctx, rap_amg_apply(h->amg, input, z));
    assert_only_numeric_work(h->ctx, before);
    return read_dense(z);
}

/* How far rounding can move a relative residual: about epsilon * | |A| |x| | / |b|, with each row
 * weighted by the root of its length. */
static double residual_noise(const hierarchy *h, const number *x, const number *b)
{
    double squares = 0;
    for (int64_t i = 0; i < h->a.rows; i++) {
        double sum = cabs(b[i]);
        for (int64_t k = h->a.offsets[i]; k < h->a.offsets[i + 1]; k++)
            sum += cabs(h->a.values[k] * x[h->a.columns[k]]);
        squares += sum * sum * (double)(h->a.offsets[i + 1] - h->a.offsets[i]);
    }
    const double epsilon = is_single(h->form.type.value) ? FLT_EPSILON : DBL_EPSILON;
    return epsilon * sqrt(squares / creal(reference_dot(b, b, h->a.rows)));
}

static double default_tolerance(const hierarchy *h, const number *x, const number *b)
{
    return is_single(h->form.type.value) ? fmax(1e-5, residual_noise(h, x, b)) : 1e-8;
}

static void assert_honest(const hierarchy *h, const number *b, solution s,
                          rap_solve_options options)
{
    const double norm = sqrt(creal(reference_dot(b, b, h->a.rows)));
    const double tolerance =
        options.tolerance == 0 ? default_tolerance(h, s.x, b) : options.tolerance;
    const double residual = norm > 0 ? reference_residual(h->a, s.x, b) : 0;
    ck_assert_int_eq(s.status == RAP_SUCCESS, s.report.stop == RAP_STOP_CONVERGED);
    ck_assert_int_ne(s.report.krylov, RAP_KRYLOV_AUTO);
    if (options.null_space || options.constant_null_space)
        return; /* the residuals are for a part of b, which such a test knows */
    if (s.status == RAP_SUCCESS && options.norm > RAP_NORM_PLAIN)
        ck_assert_double_le(s.report.tested_residual, tolerance);
    else if (s.status == RAP_SUCCESS)
        ck_assert(s.report.residual <= tolerance ||
                  s.report.residual * norm <= options.absolute_tolerance);
    if (!isfinite(residual) && !isfinite(s.report.residual))
        return;
    const double allowed = norm > 0 ? 1e-4 * residual + residual_noise(h, s.x, b) : 0;
    ck_assert_msg(fabs(s.report.residual - residual) <= allowed,
                  "the residual is reported as %g, but is %g", s.report.residual, residual);
}

solution try_solve(const hierarchy *h, const number *b, const number *guess,
                   rap_solve_options options)
{
    options.struct_size = sizeof options;
    options.use_initial_guess = guess != NULL;
    const rap_vector *right_hand_side = vector_for(h, b);
    rap_vector *x = vector_for(h, guess);
    solution s = {.report = {.struct_size = sizeof s.report}};
    s.status = rap_amg_solve(h->amg, right_hand_side, x, &options, &s.report);
    s.x = read_dense(x);
    if (s.status == RAP_SUCCESS || s.status == RAP_ERROR_NOT_CONVERGED ||
        s.status == RAP_ERROR_INDEFINITE)
        assert_honest(h, read_dense(right_hand_side), s, options);
    return s;
}

int64_t solve_ones(const hierarchy *h, rap_solve_options options)
{
    const size_t mark = keep_mark();
    const solution s = try_solve(h, ones(h->a.rows), NULL, options);
    ASSERT_OK(h->ctx, s.status);
    release_to(mark);
    return s.report.iterations;
}

int64_t count_iterations(const hierarchy *h)
{
    return solve_ones(h, (rap_solve_options){0});
}

void assert_galerkin_levels(const hierarchy *h)
{
    const size_t mark = keep_mark();
    const rap_value_type type = h->form.type.value;
    host_matrix a = h->a;
    for (int level = 0; level + 1 < amg_report(h->amg).levels; level++) {
        const host_matrix p = read_matrix(level_report(h->amg, level).p);
        const host_matrix r = reference_op(p, RAP_OP_CONJUGATE_TRANSPOSE);
        const host_matrix coarse = read_matrix(level_report(h->amg, level + 1).a);
        assert_matrix_near(read_matrix(level_report(h->amg, level).r), r, 0);
        assert_matrix_near(coarse, reference_galerkin(type, r, a, p),
                           is_single(type) ? 1e-5 : 1e-13);
        a = coarse;
    }
    release_to(mark);
}

uint64_t fingerprint(const hierarchy *h)
{
    const size_t mark = keep_mark();
    generator random = {.type = h->form.type.value, .inexact = true};
    const number *z = apply(h, random_numbers(&random, h->a.rows));
    ck_assert(isfinite(creal(reference_dot(z, z, h->a.rows))));
    uint64_t hash = hash_values(1, z, h->a.rows);
    for (int level = 0; level < amg_report(h->amg).levels; level++) {
        const rap_level_report report = level_report(h->amg, level);
        hash = hash_matrix(hash_matrix(hash, report.a), report.p);
    }
    release_to(mark);
    return hash;
}
