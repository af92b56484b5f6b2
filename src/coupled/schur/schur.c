/* The block triangular preconditioner of a saddle point A = [K G; B C] (Murphy, Golub and Wathen,
 * 2000). With an approximation of the Schur complement S, and one cycle for each inverse:
 *
 *     z2 = inverse(S) r2,  z1 = inverse(K) (r1 - G z2) */
#include "coupled/method.h"
#include "coupled/schur/approximation.h"
#include "coupled/schur/first_field.h"

#include <rapamg/names.h>

#include <math.h>

enum { FIRST = 1, SECOND };                /* the spaces */
enum { FACTOR_G = 1, FACTOR_B, FACTOR_K }; /* the last two for the commutator */
enum { R, Z, SPARE };                      /* each space's vectors */

/* A weight keeps so many bits, so that it does not depend on the order of sums over the ranks. */
enum { WEIGHT_BITS = 4 };

/* Where the diagonal alone is to put the eigenvalues of rough pressures. Those of smooth ones are
 * lower, and those of the first field lie near 1. Staggered grids do best a little higher, and
 * Taylor-Hood elements a little lower. */
static const double ROUGH_EIGENVALUE = 1.2;

/* From here on, BiCGStab shortens a solve of steady Stokes flow by a fifth to a third, on two
 * cores. With fewer rows the basis of GMRES stays in the cache, and the two take about as long. */
enum { LEAST_BICGSTAB_ROWS = 1 << 17 };

/* A cycle on r showed 1 / 6,000 of the error in the pressure under a lid 1e6 times as stiff, and
 * 1 / 2e7 at 1e8. The test on x's error has a margin for this much of such a contrast. */
static const double HARMLESS_CONTRAST = 100;

typedef struct schur {
    rap_given_modes modes;
    rap_saddle saddle;
    rap_submatrix k, g, b;
    rap_complement complement;
    rap_schur_approximation wanted; /* the choice, before a lack of memory has changed it */
    bool has_planned_values;        /* the diagonals and the blocks are those of A's values */
    bool weighs_diagonal;           /* once for each rebuild */
    double weight;
    rap_vec diagonal, probe; /* for the first field: D or its inverse, and a cycle on that */
} schur;

static rap_status check_options(rap_context *ctx, const rap_amg_options *o, rap_local_csr a)
{
    const rap_schur_approximation asked = o->schur_approximation;
    if (o->schur_matrix) {
        RAP_TRY(rap_check_distributed(ctx, "schur_matrix", o->schur_matrix));
        RAP_TRY(rap_check_types(ctx, "schur_matrix", o->schur_matrix->csr, a));
    }
    if (asked == RAP_SCHUR_GIVEN)
        return rap_check_handle(ctx, "schur_matrix", o->schur_matrix);
    if (o->schur_matrix && asked != RAP_SCHUR_AUTO)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "the approximation %s uses no schur_matrix; give one of the two",
                        rap_schur_approximation_name((int)asked));
    return RAP_SUCCESS;
}

static rap_status start(rap_coupled_system *system, const rap_matrix *a, void *state)
{
    schur *s = state;
    const rap_dense *modes = system->options.near_nullspace;
    RAP_TRY(check_options(system->ctx, &system->options, a->csr));
    if (system->options.schur_matrix)
        system->options.schur_approximation = RAP_SCHUR_GIVEN;
    if (!modes)
        return RAP_SUCCESS;
    s->modes.rows = modes->array.rows;
    return rap_copy_modes(&system->operands, a->csr, modes, &s->modes.modes);
}

static rap_schur_approximation choose(const schur *s, rap_saddle_facts facts)
{
    return rap_choose_approximation(facts, s->saddle.second.map.own.total);
}

static rap_status refuse_first_field(const rap_coupled_system *system)
{
    return rap_refuse_reported_row(&system->a, "zero or missing diagonal of the first field");
}

static rap_status plan_complement(rap_coupled_system *system, schur *s)
{
    rap_context *ctx = system->ctx;
    const rap_schur_approximation asked = system->options.schur_approximation;
    const rap_saddle_facts facts = rap_survey_saddle(&s->saddle);
    s->wanted = asked == RAP_SCHUR_AUTO ? choose(s, facts) : asked;
    s->weighs_diagonal = s->wanted == RAP_SCHUR_DIAGONAL && facts.stabilised == 0;
    if (s->wanted == RAP_SCHUR_FIXED_STRESS && facts.stabilised == 0)
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED,
                        "fixed-stress needs a second field whose diagonal is not zero");
    const rap_status status = rap_plan_complement(system, &s->saddle, s->wanted, &s->complement);
    if (!system->allowance.is_exceeded)
        return status;
    if (asked != RAP_SCHUR_AUTO)
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED,
                        "the approximation %s would be a dense matrix; use diagonal",
                        rap_schur_approximation_name((int)s->wanted));
    return rap_plan_complement(system, &s->saddle, RAP_SCHUR_DIAGONAL, &s->complement);
}

static rap_status plan_commutator(rap_coupled_system *system, schur *s)
{
    system->spaces[SECOND].vectors = SPARE + 1;
    system->spaces[FIRST].vectors = SPARE + 1;
    RAP_TRY(rap_plan_block(&system->arena, rap_matrix_of(system), &s->saddle.second,
                           &s->saddle.first, &s->b));
    RAP_TRY(rap_add_factor(system, FACTOR_B, &s->b.matrix, SECOND, FIRST));
    return rap_add_factor(system, FACTOR_K, &s->k.matrix, FIRST, FIRST);
}

static rap_status plan_second_field(rap_coupled_system *system, schur *s)
{
    const rap_vec first = rap_field_shape(&s->saddle.first);
    RAP_TRY(plan_complement(system, s));
    const rap_schur_approximation kind = system->schur_approximation = s->complement.kind;
    rap_log(system->ctx, RAP_LOG_INFO,
            "the second field has %" PRId64 " rows, and the approximation is %s",
            s->saddle.second.map.own.total, rap_schur_approximation_name((int)kind));
    system->suits_bicgstab =
        kind == RAP_SCHUR_DIAGONAL && rap_matrix_of(system)->rows.total >= LEAST_BICGSTAB_ROWS;
    if (kind == RAP_SCHUR_COMMUTATOR)
        RAP_TRY(plan_commutator(system, s));
    if (kind == RAP_SCHUR_COMMUTATOR || kind == RAP_SCHUR_CAHOUET_CHABARD)
        s->diagonal = rap_new_vec(&system->arena, first);
    if (kind == RAP_SCHUR_CAHOUET_CHABARD)
        s->probe = rap_new_vec(&system->arena, first);
    RAP_TRY(system->arena.status);
    const rap_amg_options options = rap_part_options(system);
    return s->complement.matrix
               ? rap_add_part(system, SECOND, RAP_PART_SCHUR, s->complement.matrix, &options)
               : RAP_SUCCESS;
}

static rap_status plan_fields(rap_arena *scratch, rap_coupled_system *system, schur *s)
{
    rap_arena *arena = &system->arena;
    const rap_dist_matrix *a = rap_matrix_of(system);
    const rap_field *first = &s->saddle.first;
    const rap_field *second = &s->saddle.second;
    rap_row_classes classes;
    rap_row_census census;
    uint8_t *marks = NULL;
    RAP_TRY(rap_classify_rows(scratch, a, &classes));
    RAP_TRY(rap_take_census(scratch, a, classes, &census));
    RAP_TRY(rap_mark_second_field(scratch, a->rows.count, &system->options, &census, &marks));
    RAP_TRY(rap_plan_saddle(arena, &system->a, marks, &s->saddle));
    if (rap_update_saddle(&s->saddle) >= 0)
        return refuse_first_field(system);
    system->spaces[FIRST] = (rap_space){rap_field_shape(first), Z + 1};
    system->spaces[SECOND] = (rap_space){rap_field_shape(second), Z + 1};
    RAP_TRY(rap_plan_block(arena, a, first, first, &s->k));
    RAP_TRY(rap_plan_block(arena, a, first, second, &s->g));
    RAP_TRY(rap_add_factor(system, FACTOR_G, &s->g.matrix, FIRST, SECOND));
    return rap_add_first_field(system, FIRST, &s->k.matrix, first, marks, s->modes);
}

static rap_status plan(rap_coupled_system *system, void *state)
{
    schur *s = state;
    rap_arena scratch = {.ctx = system->ctx};
    *s = (schur){.modes = s->modes, .has_planned_values = true, .weight = 1};
    const rap_status status = plan_fields(&scratch, system, s);
    rap_release_all(&scratch);
    RAP_TRY(status);
    return plan_second_field(system, s);
}

static double rounded_weight(double weight)
{
    int exponent = 0;
    const double fraction = frexp(weight, &exponent);
    return ldexp(round(ldexp(fraction, WEIGHT_BITS)), exponent - WEIGHT_BITS);
}

static rap_status cycle_on_first(const rap_coupled_system *system, rap_vec r, rap_vec z)
{
    const rap_preconditioner m = system->parts[FIRST - 1].m;
    rap_preconditioner_form cycle;
    RAP_TRY(m.calls->prepare(m.self, RAP_OP_NONE, 0, &cycle));
    cycle.apply(cycle.self, r, z, NULL);
    return RAP_SUCCESS;
}

static double size_of_sum(const rap_coupled_system *system, int64_t count, const void *values)
{
    rap_context *ctx = system->ctx;
    const rap_krylov_value_kernels *kernels =
        RAP_VALUE_KERNELS(rap_krylov_value_tables, ctx, rap_matrix_of(system)->csr);
    return cabs(rap_scalar_of_ranks(ctx, kernels->add_up(&ctx->queue, count, values, false)));
}

/* The least eigenvalue e of inverse(D) K, by one step of inverse iteration from the constant. A
 * mass matrix, whose e is about 1/2, is to get the weight 1, and so it is e (1 + 2 e). */
static rap_status estimate_weight(const rap_coupled_system *system, schur *s)
{
    RAP_TRY(cycle_on_first(system, s->diagonal, s->probe));
    const double norm = rap_norm(system->ctx, s->probe);
    const double least = size_of_sum(system, s->probe.length, s->probe.values) / norm / norm;
    s->weight = rounded_weight(fmin(1, least * (1 + 2 * least)));
    return RAP_SUCCESS;
}

/* How far L's diagonal is from the complement depends on the elements. A pressure p of noise, whose
 * mean square is a third, shows it. */
static rap_status weigh_diagonal(rap_arena *scratch, const rap_coupled_system *system, schur *s)
{
    rap_context *ctx = system->ctx;
    const double widest_factor = 4;
    const rap_vec p = rap_new_vec(scratch, rap_column_shape(&s->g.matrix));
    const rap_vec force = rap_new_vec(scratch, rap_row_shape(&s->g.matrix));
    const rap_vec flow = rap_new_vec(scratch, force);
    RAP_TRY(rap_agree(ctx, scratch->status));
    rap_fill_noise(ctx, 1, p);
    rap_apply_matrix(ctx, &s->g.matrix, p, force);
    RAP_TRY(cycle_on_first(system, force, flow));
    const double expected = size_of_sum(system, p.length, s->saddle.arrays.couplings) / 3;
    const double weight = ROUGH_EIGENVALUE * expected / cabs(rap_dot(ctx, force, flow));
    if (weight > 1 / widest_factor && weight < widest_factor)
        s->weight = rounded_weight(weight);
    return RAP_SUCCESS;
}

static rap_status find_weight(const rap_coupled_system *system, schur *s)
{
    if (s->complement.kind == RAP_SCHUR_CAHOUET_CHABARD)
        return estimate_weight(system, s);
    if (!s->has_planned_values || !s->weighs_diagonal)
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = system->ctx};
    const rap_status status = weigh_diagonal(&scratch, system, s);
    rap_release_all(&scratch);
    return status;
}

static void fill_blocks(const rap_coupled_system *system, const schur *s)
{
    rap_context *ctx = system->ctx;
    const rap_local_csr a = rap_matrix_of(system)->csr;
    const bool is_commutator = s->complement.kind == RAP_SCHUR_COMMUTATOR;
    const rap_submatrix *blocks[] = {&s->k, &s->g, is_commutator ? &s->b : NULL};
    for (size_t k = 0; k < RAP_COUNT(blocks) && blocks[k]; k++) {
        if (!s->has_planned_values)
            rap_fill_submatrix(ctx, blocks[k], a);
        rap_refill(ctx, &blocks[k]->matrix);
    }
    if (s->diagonal.values)
        rap_schur_values(ctx, a)->copy_first_diagonal(&ctx->queue, s->saddle.arrays, is_commutator,
                                                      s->diagonal.values);
}

/* The choice only moves on, so that values near a threshold cause one rebuild and not many. */
static rap_status follow_diagonals(rap_coupled_system *system, schur *s, rap_reuse reuse)
{
    const bool lacks_diagonal = rap_update_saddle(&s->saddle) >= 0;
    if (reuse != RAP_REUSE_AUTO)
        return lacks_diagonal ? refuse_first_field(system) : RAP_SUCCESS;
    system->is_outgrown =
        lacks_diagonal || (system->options.schur_approximation == RAP_SCHUR_AUTO &&
                           choose(s, rap_survey_saddle(&s->saddle)) > s->wanted);
    return RAP_SUCCESS;
}

/* A soft region that stiff ones enclose takes any constant pressure with next to no residual. A
 * hierarchy for L sees that, as far as it has a weight; a diagonal or a mass matrix does not. */
static double blind_spot_of(const schur *s)
{
    const rap_schur_approximation kind = s->complement.kind;
    const bool has_l =
        kind != RAP_SCHUR_DIAGONAL && kind != RAP_SCHUR_FIXED_STRESS && kind != RAP_SCHUR_GIVEN;
    return (has_l ? fmin(s->saddle.contrast, 1 / s->weight) : s->saddle.contrast) /
           HARMLESS_CONTRAST;
}

static rap_status compute(rap_coupled_system *system, void *state, rap_reuse reuse)
{
    schur *s = state;
    if (!s->has_planned_values)
        RAP_TRY(follow_diagonals(system, s, reuse));
    if (system->is_outgrown)
        return RAP_SUCCESS;
    fill_blocks(system, s);
    RAP_TRY(rap_follow_part(system, FIRST, reuse));
    RAP_TRY(find_weight(system, s));
    s->has_planned_values = false;
    system->blind_spot = blind_spot_of(s);
    system->least_stiffness = s->saddle.least_stiffness;
    RAP_TRY(rap_compute_complement(system, &s->saddle, s->weight, &s->complement));
    return s->complement.matrix ? rap_follow_part(system, SECOND, reuse) : RAP_SUCCESS;
}

/* z = B inverse(D) K inverse(D) G z. The transpose has the transposes of G and B exchanged. */
static void commute(const rap_coupled_form *form, const schur *s, rap_vec z, rap_vec to)
{
    const rap_vec u = form->vectors[FIRST][form->is_transposed ? R : Z];
    const rap_vec v = form->vectors[FIRST][SPARE];
    rap_fused_spmv scaled = rap_product_spmv(u, false);
    scaled.scales = s->diagonal.values;
    rap_multiply_by(form, form->is_transposed ? FACTOR_B : FACTOR_G, z, scaled);
    scaled.result = v.values;
    rap_multiply_by(form, FACTOR_K, u, scaled);
    rap_multiply_by(form, form->is_transposed ? FACTOR_G : FACTOR_B, v,
                    rap_product_spmv(to, false));
}

/* z = inverse(S) r. It may overwrite r, and the first field's vectors but for the one in use: its
 * r, or in the transpose its z. */
static void solve_second(const rap_coupled_form *form, const schur *s, rap_vec r, rap_vec z)
{
    const rap_complement *c = &s->complement;
    if (c->kind == RAP_SCHUR_GIVEN) {
        if (form->is_transposed)
            rap_scale_rows(form, c->scales, r, 0, r);
        rap_cycle_on(form, SECOND, r, z);
        if (!form->is_transposed)
            rap_scale_rows(form, c->scales, z, 0, z);
        return;
    }
    double weight = c->matrix ? s->weight : 0;
    if (c->matrix)
        rap_cycle_on(form, SECOND, r, z);
    if (c->kind == RAP_SCHUR_COMMUTATOR) {
        const rap_vec commuted = form->vectors[SECOND][SPARE];
        commute(form, s, z, commuted);
        rap_cycle_on(form, SECOND, commuted, z);
        weight = -1;
    }
    rap_scale_rows(form, c->scales, r, weight, z);
}

/* The transpose solves for the first field first. */
static void apply(const rap_coupled_form *form, const void *state, rap_vec r, rap_vec z)
{
    const schur *s = state;
    const rap_vec *first = form->vectors[FIRST];
    const rap_vec *second = form->vectors[SECOND];
    rap_split_fields(form->ctx, &s->saddle, r, first[R], second[R]);
    if (!form->is_transposed) {
        solve_second(form, s, second[R], second[Z]);
        rap_multiply_by(form, FACTOR_G, second[Z], rap_residual_spmv(first[R], first[R], false));
    }
    rap_cycle_on(form, FIRST, first[R], first[Z]);
    if (form->is_transposed) {
        rap_multiply_by(form, FACTOR_G, first[Z], rap_residual_spmv(second[R], second[R], false));
        solve_second(form, s, second[R], second[Z]);
    }
    rap_join_fields(form->ctx, &s->saddle, first[Z], second[Z], z);
}

const rap_coupled_method rap_schur = {
    .state_bytes = sizeof(schur),
    .most_parts = 2,
    /* A constraint's residual over its row's size is an error in the first field. Over its tiny
     * diagonal, it would hold a solve up for two more digits. */
    .least_diagonal = 0.25,
    .suits_long_restart = true,
    .start = start,
    .plan = plan,
    .compute = compute,
    .apply = apply,
    .advice = "try another Schur approximation or a Schur matrix of your own, such as the "
              "pressure's mass matrix over the viscosity; average a viscosity that jumps inside "
              "elements; a solid or a stiff inclusion needs the rigid-body modes"};
