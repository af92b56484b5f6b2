#include "products.h"
#include "context.h"
#include "inputs.h"
#include "outputs.h"
#include "values.h"

#include <float.h>
#include <math.h>

/* A, B and D; or A, P and R. The third is optional. */
enum { FIRST, SECOND, THIRD, OPERANDS };

typedef struct product {
    input sources[OPERANDS];
    rap_matrix *operands[OPERANDS];
    rap_matrix *result;
} product;

typedef rap_status compute_fn(session *s, product *work);

typedef union any_value {
    double wide[2];
    float narrow[2];
} any_value;

/* 1 unless it is given. */
static any_value value_of(const session *s, scalar number)
{
    any_value value = {{0, 0}};
    set_part(&value, value_type(s), 0, 0, number.given ? number.re : 1);
    if (s->is_complex)
        set_part(&value, value_type(s), 0, 1, number.im);
    return value;
}

static rap_op op_of(bool transpose, bool conjugate_transpose)
{
    if (conjugate_transpose)
        return RAP_OP_CONJUGATE_TRANSPOSE;
    return transpose ? RAP_OP_TRANSPOSE : RAP_OP_NONE;
}

static rap_status multiply(session *s, product *work)
{
    const settings *given = &s->given;
    const any_value alpha = value_of(s, given->alpha);
    const any_value beta = value_of(s, given->beta);
    const rap_csrgemm_terms terms = {
        .struct_size = sizeof terms,
        .alpha = &alpha,
        .a = work->operands[FIRST],
        .b = work->operands[SECOND],
        .beta = given->add ? &beta : NULL,
        .d = work->operands[THIRD],
        .op_a = op_of(given->transpose_a, given->conjugate_transpose_a),
        .op_b = op_of(given->transpose_b, given->conjugate_transpose_b),
    };
    return rap_csrgemm(s->ctx, &terms, NULL, &work->result);
}

static rap_status galerkin(session *s, product *work)
{
    const rap_csrgemm_options used_once = {.struct_size = sizeof used_once,
                                           .plan_budget = RAP_NONE};
    rap_galerkin *plan = NULL;
    TRY(rap_galerkin_create(s->ctx, &used_once, &plan));
    const rap_status status = rap_galerkin_setup(plan, work->operands[THIRD], work->operands[FIRST],
                                                 work->operands[SECOND], &work->result);
    rap_galerkin_destroy(plan);
    return status;
}

static rap_status load_and_compute(session *s, const char *third, compute_fn *compute,
                                   product *work)
{
    const char *const names[] = {s->given.operands.names[0], s->given.operands.names[1], third};
    TRY(open_session(s, s->given.backend));
    for (int i = 0; i < OPERANDS; i++)
        TRY(open_sparse(s, names[i], &work->sources[i]));
    for (int i = 0; i < OPERANDS; i++)
        TRY(load_sparse(s, &work->sources[i], &work->operands[i], NULL));
    show_progress(s, "multiplying");
    const double start = seconds(s);
    TRY(compute(s, work));
    const double elapsed = seconds(s) - start;
    say(s, "multiplied in %.3g s", elapsed);
    put_member(&s->json, "seconds", real_value(elapsed));
    return write_result(s, work->result, NULL);
}

static rap_status run_product(session *s, const char *third, compute_fn *compute)
{
    product work = {0};
    const rap_status status = load_and_compute(s, third, compute, &work);
    for (int i = 0; i < OPERANDS; i++) {
        close_input(&work.sources[i]);
        rap_matrix_destroy(work.operands[i]);
    }
    rap_matrix_destroy(work.result);
    return status;
}

static rap_status take_scalar(session *s, const char *name, scalar number)
{
    s->is_complex = s->is_complex || number.im != 0;
    if (is_single(s->given.precision) && fmax(fabs(number.re), fabs(number.im)) > (double)FLT_MAX)
        return BAD_USAGE(s, "--%s is too large for single precision", name);
    return RAP_SUCCESS;
}

rap_status run_multiply(session *s)
{
    const settings *given = &s->given;
    if (given->beta.given && !given->add)
        return BAD_USAGE(s, "--beta needs --add D");
    if ((given->transpose_a && given->conjugate_transpose_a) ||
        (given->transpose_b && given->conjugate_transpose_b))
        return BAD_USAGE(s, "give a matrix the transpose or the conjugate transpose, not both");
    TRY(take_scalar(s, "alpha", given->alpha));
    TRY(take_scalar(s, "beta", given->beta));
    return run_product(s, given->add, multiply);
}

rap_status run_galerkin(session *s)
{
    return run_product(s, s->given.restriction, galerkin);
}
