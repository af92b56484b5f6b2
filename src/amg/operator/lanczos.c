/* The Lanczos method, in the inner product of M. */
#include "amg/operator/lanczos.h"

#include <math.h>

/* An eigenvalue 20% above the others gains 10^8 on them in so many iterations, and so shows even if
 * it belongs to a single node. A smaller excess does no harm to the smoother. */
enum { MOST_ITERATIONS = 11 };

/* These come within about 5% of the bulk of the spectrum. */
enum { ROUGH_ITERATIONS = 5 };

static const double PARTS_OF_AN_OCTAVE = 32;

/* LAPACK: the eigenvalues of a symmetric tridiagonal matrix, ascending. */
void dsterf_(const int *n, double *diagonal, double *beside, int *info);

typedef struct lanczos {
    const rap_operator *op;
    rap_inverse_product *multiply;
    const void *m;
    double sign;          /* of M */
    rap_vec r, before, z; /* the last two residuals, and M r */
    int size;             /* of the tridiagonal matrix so far */
    double alpha[MOST_ITERATIONS], beta[MOST_ITERATIONS];
} lanczos;

static double sign_of_diagonal(const rap_operator *op)
{
    rap_context *ctx = op->ctx;
    const double complex counts = rap_scalar_of_ranks(
        ctx, rap_operator_values(ctx, op->square)
                 ->count_signs(&ctx->queue, op->matrix.rows.count, rap_l1_inverse(op)));
    return (creal(counts) > 0) - (cimag(counts) > 0);
}

static void scale(const rap_operator *op, const void *scales, int32_t block_size, rap_vec r,
                  rap_vec z)
{
    const rap_fused_spmv scaling = {.b = r.values,
                                    .scales = scales,
                                    .scale_block_size = block_size,
                                    .result = z.values,
                                    .alpha = 1};
    rap_spmv_without_matrix(op->ctx, op->matrix.csr, scaling);
}

static void scale_by_node(const void *m, rap_vec r, rap_vec z)
{
    const rap_operator *op = m;
    scale(op, op->diagonal.node_inverses, op->square.nodes.rows, r, z);
}

static void scale_by_l1(const void *m, rap_vec r, rap_vec z)
{
    scale(m, rap_l1_inverse(m), 0, r, z);
}

/* z = M r. Returns the squared norm of r. */
static double precondition(const lanczos *state)
{
    const rap_operator *op = state->op;
    state->multiply(state->m, state->r, state->z);
    return state->sign * creal(rap_dot(op->ctx, state->z, state->r));
}

/* `beta` is the norm of r, and `last_beta` that of the residual before it. */
static void iterate(lanczos *state, double beta, double last_beta)
{
    const rap_operator *op = state->op;
    const rap_vec next = state->before;
    const rap_fused_spmv product = {.result = next.values,
                                    .alpha = -1 / beta,
                                    .gamma = -(beta / last_beta),
                                    .is_rounded = op->is_mixed};
    const rap_scalars form =
        rap_run_spmv_with_dot(op->ctx, &op->matrix, state->z, product, state->z);
    const double alpha = state->sign * creal(form.of[0]) / beta;
    rap_combine(op->ctx, 1, next, -alpha / beta, state->r, next);
    state->alpha[state->size++] = alpha;
    state->before = state->r;
    state->r = next;
}

/* It starts from A times noise, which has no part in a null space. The noise is zero in fixed
 * rows, whose columns may have been left in place. */
static void tridiagonalise(lanczos *state, int iterations)
{
    const rap_operator *op = state->op;
    const rap_vec noise = state->z;
    rap_core_values(op->ctx, op->square)
        ->fill_noise(&op->ctx->queue, noise.length, noise.first, 0, rap_l1_inverse(op),
                     rap_own_values(op, op->diagonal.balance).values, noise.values);
    rap_run_spmv(op->ctx, &op->matrix, noise, rap_product_spmv(state->r, op->is_mixed));
    const double exhausted = sqrt(rap_epsilon(op->square.value_type));
    for (double last_beta = INFINITY; state->size < iterations;) {
        const double squared = precondition(state);
        if (!(squared > exhausted) || isinf(squared))
            return;
        const double beta = sqrt(squared);
        if (state->size > 0)
            state->beta[state->size - 1] = beta;
        iterate(state, beta, last_beta);
        last_beta = beta;
    }
}

/* 0 if it fails. */
static double largest_eigenvalue(const rap_operator *op, rap_inverse_product *multiply,
                                 const void *m, int iterations, rap_scratch scratch)
{
    lanczos state = {.op = op,
                     .multiply = multiply,
                     .m = m,
                     .sign = sign_of_diagonal(op),
                     .r = rap_work_vec(op, scratch, 0),
                     .before = rap_work_vec(op, scratch, 1),
                     .z = rap_work_vec(op, scratch, 2)};
    int info = 0;
    if (state.sign != 0)
        tridiagonalise(&state, iterations);
    if (state.size == 0 || !isfinite(state.alpha[state.size - 1]))
        return 0;
    dsterf_(&state.size, state.alpha, state.beta, &info);
    return info == 0 ? state.alpha[state.size - 1] : 0;
}

static double rounded_up(double x)
{
    return exp2(ceil(PARTS_OF_AN_OCTAVE * log2(x)) / PARTS_OF_AN_OCTAVE);
}

/* The eigenvalues have a mean of 1, and exactly 1 is no place to round at. */
double rap_estimate_radius(const rap_operator *op, rap_inverse_product *multiply, const void *m,
                           rap_scratch scratch)
{
    const double largest = largest_eigenvalue(op, multiply, m, MOST_ITERATIONS, scratch);
    return largest == 0 ? 0 : rounded_up(fmax(largest, 1.01));
}

double rap_estimate_node_radius(const rap_operator *op, rap_scratch scratch)
{
    return rap_estimate_radius(op, scale_by_node, op, scratch);
}

double rap_estimate_l1_radius(const rap_operator *op, rap_scratch scratch)
{
    const double largest = largest_eigenvalue(op, scale_by_l1, op, ROUGH_ITERATIONS, scratch);
    return largest > 0 ? fmax(0.25, fmin(1, rounded_up(largest))) : 1;
}
