/* The auxiliary-space Maxwell solver (Hiptmair and Xu, 2007; Kolev and Vassilevski, 2009). A
 * smoother cannot reduce an error that has little curl. Such an error is a gradient G p plus a
 * smooth vector field, whose components reach the edges through X, Y and Z. So between two
 * smoothings,
 *
 *     z += P inverse(P^H A P) P^H (r - A z),  by one cycle, for P = X, Y, Z, G, Z, Y, X */
#include "amg/operator/diagonal.h"
#include "amg/operator/symmetry.h"
#include "amg/smooth/smoother.h"
#include "coupled/ams/subspace.h"
#include "coupled/method.h"

enum { R, Z }; /* each space's vectors */

/* Chebyshev's degree. On cubes and on tetrahedra, 1 takes half as many iterations again. */
enum { DEFAULT_DEGREE = 2 };

typedef struct ams {
    rap_edge_transfers transfers;
    rap_subspace subspaces[RAP_MOST_PARTS];
    rap_smoother_instance smoother;
    rap_vec diagonal;     /* A's, with 0 for each fixed edge */
    bool has_fixed_edges; /* at the last rebuild */
} ams;

static rap_status start(rap_coupled_system *system, const rap_matrix *a, void *state)
{
    return rap_make_edge_transfers(&system->operands, a, &system->options,
                                   &((ams *)state)->transfers);
}

static rap_scratch scratch_of(const rap_coupled_system *system)
{
    return (rap_scratch){system->shared->start,
                         rap_pitch_of(rap_column_shape(rap_matrix_of(system)))};
}

static rap_status update_diagonal(const rap_operator *a, const void *row_sizes)
{
    (void)rap_clear_cells(a->ctx);
    rap_update_diagonal(a, 0, row_sizes, false);
    return rap_check_diagonals(&a, 0, 1, &(rap_row_findings){0});
}

static rap_status plan_smoother(rap_coupled_system *system, ams *m)
{
    rap_operator *a = &system->a.op;
    const rap_amg_options *o = &system->options;
    const rap_smoother which = o->smoother ? o->smoother : RAP_SMOOTHER_CHEBYSHEV;
    const int usual = rap_smoother_method_of(which)->default_sweeps;
    system->sweeps = o->sweeps ? o->sweeps : usual ? usual : DEFAULT_DEGREE;
    rap_release(&a->arena, a->diagonal.positions);
    RAP_TRY(rap_add_diagonal(a, false));
    RAP_TRY(update_diagonal(a, system->a.sizes));
    RAP_TRY(rap_reserve_shared(system->shared, RAP_SCRATCH_VECTORS * scratch_of(system).pitch));
    const rap_smoother_settings settings = {.sweeps = system->sweeps, .spectrum_end = 1};
    return rap_make_smoother(&system->arena, rap_smoother_method_of(which), a, settings,
                             &m->smoother);
}

/* Returns whether any edge is fixed. */
static bool copy_diagonal(const rap_operator *a, rap_vec to)
{
    rap_context *ctx = a->ctx;
    const int64_t fixed =
        rap_ams_values(ctx, a->square)
            ->copy_diagonal(&ctx->queue, a->matrix.csr, rap_own_positions(a), to.values);
    return rap_on_any_rank(ctx, fixed > 0);
}

static rap_status plan(rap_coupled_system *system, void *state)
{
    ams *m = state;
    rap_vec shape = rap_row_shape(rap_matrix_of(system));
    RAP_TRY(plan_smoother(system, m));
    for (int k = 0; k < m->transfers.count; k++)
        shape = rap_widened(shape, rap_column_shape(&m->transfers.items[k].r));
    m->diagonal = rap_new_vec(&system->arena, shape);
    RAP_TRY(system->arena.status);
    m->has_fixed_edges = copy_diagonal(&system->a.op, m->diagonal);
    for (int k = 0; k < m->transfers.count; k++)
        RAP_TRY(rap_plan_subspace(system, k + 1, &m->transfers.items[k], m->has_fixed_edges,
                                  &m->subspaces[k]));
    system->spaces[RAP_WHOLE_SPACE].vectors = R + 1;
    return RAP_SUCCESS;
}

static rap_status compute(rap_coupled_system *system, void *state, rap_reuse reuse)
{
    ams *m = state;
    const rap_operator *a = &system->a.op;
    const rap_smoother_method *smoother = m->smoother.method;
    RAP_TRY(update_diagonal(a, system->a.sizes));
    RAP_TRY(rap_update_smoother(&m->smoother));
    system->is_a_hermitian = rap_operator_is_hermitian(a, scratch_of(system));
    system->is_symmetric = smoother->is_symmetric;
    if (smoother->tune)
        smoother->tune(&m->smoother, system->is_a_hermitian ? RAP_HERMITIAN : RAP_NONSYMMETRIC,
                       scratch_of(system));
    system->is_outgrown =
        copy_diagonal(a, m->diagonal) && !m->has_fixed_edges && reuse == RAP_REUSE_AUTO;
    if (system->is_outgrown)
        return RAP_SUCCESS;
    for (int k = 0; k < m->transfers.count; k++)
        RAP_TRY(rap_update_subspace(system, &m->subspaces[k], m->diagonal, reuse));
    return RAP_SUCCESS;
}

/* The transpose of P R is R^T P^T, so there the two change places. */
static void correct(const rap_coupled_form *form, int space, rap_vec r, rap_iterate *iterate)
{
    const rap_vec *coarse = form->vectors[space];
    const int down = form->is_transposed ? rap_factor_of_p(space) : rap_factor_of_r(space);
    const int up = form->is_transposed ? rap_factor_of_r(space) : rap_factor_of_p(space);
    if (iterate->is_zero)
        rap_zero(form->ctx, iterate->x);
    iterate->is_zero = false;
    rap_queue_spmv(iterate->pipeline, iterate->a, iterate->x,
                   rap_residual_spmv(r, iterate->spare, false));
    rap_flush_pipeline(iterate->pipeline);
    rap_multiply_by(form, down, iterate->spare, rap_product_spmv(coarse[R], false));
    rap_cycle_on(form, space, coarse[R], coarse[Z]);
    rap_queue_spmv(iterate->pipeline, form->factors[up], coarse[Z],
                   rap_adding_spmv(iterate->x, false));
}

static void apply(const rap_coupled_form *form, const void *state, rap_vec r, rap_vec z)
{
    const ams *m = state;
    const int gradient = 1;
    const int last = m->transfers.count;
    rap_pipeline pipeline = {.ctx = form->ctx, .square = form->factors[RAP_WHOLE_FACTOR]};
    rap_iterate iterate = {.a = pipeline.square,
                           .is_transposed = form->is_transposed,
                           .l1_inverse = rap_l1_inverse(m->smoother.a),
                           .x = z,
                           .spare = form->vectors[RAP_WHOLE_SPACE][R],
                           .is_zero = true,
                           .pipeline = &pipeline};
    m->smoother.method->before(&m->smoother, r, &iterate);
    for (int space = gradient + 1; space <= last; space++)
        correct(form, space, r, &iterate);
    correct(form, gradient, r, &iterate);
    for (int space = last; space > gradient; space--)
        correct(form, space, r, &iterate);
    if (!m->smoother.method->uses_pipeline)
        rap_flush_pipeline(&pipeline);
    m->smoother.method->after(&m->smoother, r, &iterate);
    rap_flush_pipeline(&pipeline);
}

const rap_coupled_method rap_ams = {
    .state_bytes = sizeof(ams),
    .most_parts = RAP_MOST_PARTS,
    .start = start,
    .plan = plan,
    .compute = compute,
    .apply = apply,
    .advice = "check that the gradient has the matrix's edges in the same order and direction, and "
              "that the source has no divergence where nothing conducts; waves need damping"};
