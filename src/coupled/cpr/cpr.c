/* The constrained pressure residual method (Wallis, 1983). W combines each cell's equations into
 * one, E puts a pressure into its row of A, and D has the cells' diagonal blocks:
 *
 *     z = E inverse(W A E) W r,  by one cycle
 *     z += inverse(D) (r - A z),  for each sweep */
#include "coupled/cpr/cells.h"
#include "coupled/method.h"
#include "coupled/product.h"

enum { PRESSURE = 1 };                                        /* the space */
enum { FACTOR_WEIGHTS = 1, FACTOR_COLUMNS, FACTOR_INVERSES }; /* W, A E and inverse(D) */
enum { R, Z };                                                /* each space's vectors */

/* A sweep carries a saturation front one cell on. Two-phase flow takes 45, 23, 17 and 13 iterations
 * with one to four, and a model without transport as many with one as with four. */
enum { DEFAULT_SWEEPS = 3 };

typedef struct cpr {
    rap_cells cells;
    rap_submatrix columns;
    rap_product pressure;
    int sweeps;
} cpr;

static rap_status start(rap_coupled_system *system, const rap_matrix *a, void *state)
{
    const rap_amg_options *o = &system->options;
    (void)a;
    if (o->near_nullspace)
        return RAP_FAIL(system->ctx, RAP_ERROR_UNSUPPORTED, "cpr uses no near-nullspace");
    if (!o->row_kinds && o->block_size <= 1)
        return RAP_FAIL(system->ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "cpr needs the unknowns of a cell: give a block size, or row_kinds");
    ((cpr *)state)->sweeps = system->sweeps = o->sweeps ? o->sweeps : DEFAULT_SWEEPS;
    return RAP_SUCCESS;
}

static rap_status plan(rap_coupled_system *system, void *state)
{
    cpr *c = state;
    const rap_dist_matrix *a = rap_matrix_of(system);
    const rap_vector *weights = system->options.pressure_weights;
    if (weights)
        RAP_TRY(rap_check_vector(system->ctx, "pressure_weights", weights, a->rows.count,
                                 a->csr.value_type));
    RAP_TRY(rap_plan_cells(system, &c->cells));
    RAP_TRY(rap_plan_block(&system->arena, a, NULL, &c->cells.pressure, &c->columns));
    RAP_TRY(rap_plan_product(&system->arena, &c->cells.weights, &c->columns.matrix,
                             &system->allowance, &c->pressure));
    system->spaces[RAP_WHOLE_SPACE].vectors = R + 1;
    system->spaces[PRESSURE] = (rap_space){rap_field_shape(&c->cells.pressure), Z + 1};
    RAP_TRY(rap_add_factor(system, FACTOR_WEIGHTS, &c->cells.weights, PRESSURE, RAP_WHOLE_SPACE));
    RAP_TRY(rap_add_factor(system, FACTOR_COLUMNS, &c->columns.matrix, RAP_WHOLE_SPACE, PRESSURE));
    RAP_TRY(rap_add_factor(system, FACTOR_INVERSES, &c->cells.inverses, RAP_WHOLE_SPACE,
                           RAP_WHOLE_SPACE));
    rap_amg_options options = rap_part_options(system);
    options.sweeps = 0;
    return rap_add_part(system, PRESSURE, RAP_PART_PRESSURE, &c->pressure.matrix, &options);
}

static rap_status compute(rap_coupled_system *system, void *state, rap_reuse reuse)
{
    const cpr *c = state;
    rap_context *ctx = system->ctx;
    RAP_TRY(rap_compute_cells(system, &c->cells));
    rap_fill_submatrix(ctx, &c->columns, rap_matrix_of(system)->csr);
    rap_compute_product(ctx, &c->pressure, c->cells.weights.csr, c->columns.matrix.csr);
    for (int factor = FACTOR_WEIGHTS; factor <= FACTOR_INVERSES; factor++)
        rap_refill(ctx, system->factors[factor].matrix);
    return rap_follow_part(system, PRESSURE, reuse);
}

/* All sweeps but the first. */
static void smooth(const rap_coupled_form *form, const cpr *c, rap_vec r, rap_vec z)
{
    const rap_vec residual = form->vectors[RAP_WHOLE_SPACE][R];
    for (int sweep = 1; sweep < c->sweeps; sweep++) {
        rap_multiply_by(form, RAP_WHOLE_FACTOR, z, rap_residual_spmv(r, residual, false));
        rap_multiply_by(form, FACTOR_INVERSES, residual, rap_adding_spmv(z, false));
    }
}

/* The steps in reverse order. W and inverse(D) stay within a rank, so r needs no room for ghosts.
 */
static void apply_transposed(const rap_coupled_form *form, const cpr *c, rap_vec r, rap_vec z)
{
    const rap_vec *pressure = form->vectors[PRESSURE];
    rap_multiply_by(form, FACTOR_INVERSES, r, rap_product_spmv(z, false));
    smooth(form, c, r, z);
    rap_gather_field(form->ctx, &c->cells.pressure, r, pressure[R]);
    rap_multiply_by(form, FACTOR_COLUMNS, z, rap_residual_spmv(pressure[R], pressure[R], false));
    rap_cycle_on(form, PRESSURE, pressure[R], pressure[Z]);
    rap_multiply_by(form, FACTOR_WEIGHTS, pressure[Z], rap_adding_spmv(z, false));
}

/* The first sweep needs only the pressure's columns of A. */
static void apply(const rap_coupled_form *form, const void *state, rap_vec r, rap_vec z)
{
    const cpr *c = state;
    const rap_vec residual = form->vectors[RAP_WHOLE_SPACE][R];
    const rap_vec *pressure = form->vectors[PRESSURE];
    if (form->is_transposed) {
        apply_transposed(form, c, r, z);
        return;
    }
    rap_multiply_by(form, FACTOR_WEIGHTS, r, rap_product_spmv(pressure[R], false));
    rap_cycle_on(form, PRESSURE, pressure[R], pressure[Z]);
    rap_multiply_by(form, FACTOR_COLUMNS, pressure[Z], rap_residual_spmv(r, residual, false));
    rap_multiply_by(form, FACTOR_INVERSES, residual, rap_product_spmv(z, false));
    rap_scatter_field(form->ctx, &c->cells.pressure, pressure[Z], true, z);
    smooth(form, c, r, z);
}

const rap_coupled_method rap_cpr = {
    .state_bytes = sizeof(cpr),
    .most_parts = 1,
    .start = start,
    .plan = plan,
    .compute = compute,
    .apply = apply,
    .advice = "try more sweeps, a shorter time step or your own pressure weights, and check that "
              "each cell's first unknown is its pressure"};
