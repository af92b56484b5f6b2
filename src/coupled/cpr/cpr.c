/* The constrained pressure residual method (Wallis, 1983). W combines each cell's equations into
 * one, E puts a pressure into its row of A, and D has the cells' diagonal blocks:
 *
 *     p = inverse(W A E) W r,  by one cycle
 *     z = E p + S (r - A E p),  where S is some sweeps with D from zero */
#include "coupled/cpr/cells.h"
#include "coupled/method.h"

enum { PRESSURE = 1 };        /* the space */
enum { R, Z };                /* its vectors */
enum { REMAINDER, RESIDUAL }; /* those of the whole space */

/* A sweep carries a saturation front one cell on. Two-phase flow takes 45, 23, 17 and 13 iterations
 * with one to four, and a model without transport as many with one as with four. */
enum { DEFAULT_SWEEPS = 3 };

typedef struct cpr {
    rap_cells cells;
    int sweeps;
    bool is_rounded;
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

static bool may_round(const rap_coupled_system *system)
{
    const int64_t least_entries = 1 << 16; /* as on a level of multigrid */
    const rap_mixed_precision asked = system->options.mixed_precision;
    const rap_dist_matrix *a = rap_matrix_of(system);
    return system->sweeps > 1 && rap_has_sell(&a->sell) && !rap_is_single(a->csr.value_type) &&
           (asked == RAP_MIXED_AUTO ? system->a.op.nnz >= least_entries : asked != RAP_MIXED_OFF);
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
    c->is_rounded = system->is_mixed = may_round(system);
    system->spaces[RAP_WHOLE_SPACE].vectors = RESIDUAL + 1;
    system->spaces[PRESSURE] = (rap_space){rap_field_shape(&c->cells.pressure), Z + 1};
    const rap_amg_options options = rap_lean_part_options(system, &c->cells.pressure_matrix);
    return rap_add_part(system, PRESSURE, RAP_PART_PRESSURE, &c->cells.pressure_matrix, &options);
}

static rap_status compute(rap_coupled_system *system, void *state, rap_reuse reuse)
{
    RAP_TRY(rap_compute_cells(system, &((const cpr *)state)->cells));
    return rap_follow_part(system, PRESSURE, reuse);
}

/* z = S r + E pressures, where those may be NULL. They come last, so that z has no large, smooth
 * pressure whose terms cancel, and A may be rounded. */
static void smooth(const rap_coupled_form *form, const cpr *c, rap_vec r, const void *pressures,
                   rap_vec z)
{
    const rap_vec residual = form->vectors[RAP_WHOLE_SPACE][RESIDUAL];
    for (int sweep = 1; sweep <= c->sweeps; sweep++) {
        if (sweep > 1)
            rap_multiply_by(form, RAP_WHOLE_FACTOR, z,
                            rap_residual_spmv(r, residual, c->is_rounded));
        rap_apply_inverses(form->ctx, &c->cells, form->is_transposed, sweep > 1 ? residual : r,
                           sweep > 1, sweep == c->sweeps ? pressures : NULL, z);
    }
}

/* The steps in reverse order. */
static void apply_transposed(const rap_coupled_form *form, const cpr *c, rap_vec r, rap_vec z)
{
    const rap_vec remainder = form->vectors[RAP_WHOLE_SPACE][REMAINDER];
    const rap_vec *pressure = form->vectors[PRESSURE];
    smooth(form, c, r, NULL, z);
    rap_multiply_by(form, RAP_WHOLE_FACTOR, z, rap_residual_spmv(r, remainder, false));
    rap_gather_field(form->ctx, &c->cells.pressure, remainder, pressure[R]);
    rap_cycle_on(form, PRESSURE, pressure[R], pressure[Z]);
    rap_apply_weights(form->ctx, &c->cells, true, pressure[Z], z);
}

static void apply(const rap_coupled_form *form, const void *state, rap_vec r, rap_vec z)
{
    const cpr *c = state;
    const rap_vec remainder = form->vectors[RAP_WHOLE_SPACE][REMAINDER];
    const rap_vec *pressure = form->vectors[PRESSURE];
    if (form->is_transposed) {
        apply_transposed(form, c, r, z);
        return;
    }
    rap_apply_weights(form->ctx, &c->cells, false, r, pressure[R]);
    rap_cycle_on(form, PRESSURE, pressure[R], pressure[Z]);
    rap_scatter_field(form->ctx, &c->cells.pressure, pressure[Z], z);
    rap_multiply_by(form, RAP_WHOLE_FACTOR, z, rap_residual_spmv(r, remainder, false));
    smooth(form, c, remainder, pressure[Z].values, z);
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
