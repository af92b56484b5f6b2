#include "coupled/schur/approximation.h"

/* Constraints on fewer of the first field's rows than this lie on an interface. So few constraints
 * as the second are inverted exactly. */
static const double INTERFACE_FRACTION = 1.0 / 3;
enum { FEW_CONSTRAINTS = 32 };

/* The asymmetry of a row of K, over its diagonal. Measured on Oseen problems with staggered
 * differences and with Taylor-Hood elements: from the first on a hierarchy pays, and from the
 * second the commutator. */
static const double MILD_SKEW = 0.02;
static const double STRONG_SKEW = 0.4;

/* The diagonal of L is about a third of what B inverse(K) G does to a smooth pressure. Measured on
 * Biot's equations, where 1 takes a quarter more iterations. */
static const double STRESS = 3;

/* The commutator alone is singular where L is, as in a closed cavity. This much of the diagonal
 * mends that, and saves up to a tenth of the iterations on the Oseen problems. */
static const double COMMUTATOR_SHARE = 0.25;

/* L may have so many entries, products counted in, for each of A's. A dense row of K would fill it.
 */
static const double ENTRIES_PER_ENTRY = 20;

rap_schur_approximation rap_choose_approximation(rap_saddle_facts facts, int64_t second_rows)
{
    if (second_rows <= FEW_CONSTRAINTS || facts.constrained < INTERFACE_FRACTION)
        return RAP_SCHUR_SIMPLE;
    if (facts.skew > STRONG_SKEW && facts.stabilised == 0)
        return RAP_SCHUR_COMMUTATOR;
    if (facts.skew > MILD_SKEW || facts.with_mass > 0.5)
        return RAP_SCHUR_CAHOUET_CHABARD;
    return facts.diffusive > 0.5 ? RAP_SCHUR_FIXED_STRESS : RAP_SCHUR_DIAGONAL;
}

static rap_status plan_product(rap_arena *arena, rap_coupled_system *system,
                               const rap_saddle *saddle, rap_complement *c)
{
    rap_context *ctx = system->ctx;
    const rap_dist_matrix *a = rap_matrix_of(system);
    const rap_schur_value_kernels *kernels = rap_schur_values(ctx, a->csr);
    rap_local_csr *left = &c->elimination.csr;
    c->elimination = (rap_dist_matrix){.rows = saddle->second.map.own, .columns = a->columns};
    *left = rap_csr_like(a->csr, c->elimination.rows.count, a->csr.cols);
    RAP_TRY(rap_allocate_offsets(arena, left));
    kernels->eliminate_first(&ctx->queue, saddle->arrays, 1, *left);
    RAP_TRY(rap_complete_offsets(arena, "the Schur complement", left));
    kernels->eliminate_first(&ctx->queue, saddle->arrays, 1, *left);
    RAP_TRY(rap_plan_block(arena, a, NULL, &saddle->second, &c->block));
    system->allowance.entries = ENTRIES_PER_ENTRY * (double)system->a.op.nnz;
    return rap_plan_product(arena, &c->elimination, &c->block.matrix, &system->allowance,
                            &c->product);
}

/* The labels that pick the rows of `wanted` out of a map that has them. */
static rap_status label_run(rap_arena *arena, rap_arena *scratch, rap_local_csr like,
                            const rap_index_map *map, rap_partition wanted, void **labels)
{
    const int64_t size = rap_local_size(map);
    *labels = rap_allocate_labels(arena, like, size);
    RAP_TRY(arena->status);
    const rap_host_array local =
        rap_write_on_host(scratch, *labels, size, rap_column_size(like.index_type));
    RAP_TRY(scratch->status);
    for (int64_t k = 0; k < size; k++) {
        const int64_t global = rap_global_index(map, k);
        rap_put(local, k, rap_is_ghost(wanted, global) ? -1 : global - wanted.first);
    }
    rap_write_back(arena->ctx, local);
    return RAP_SUCCESS;
}

/* Each rank fetches the rows that its part of the second field has. */
static rap_status plan_given(rap_arena *arena, rap_arena *scratch, const rap_matrix *matrix,
                             rap_partition field, rap_complement *c)
{
    const rap_dist_matrix given = rap_fetch_dist(matrix);
    if (given.rows.total != field.total || given.columns.own.total != field.total)
        return RAP_FAIL(arena->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "schur_matrix is %" PRId64 " x %" PRId64
                        ", but the second field has %" PRId64 " rows",
                        given.rows.total, given.columns.own.total, field.total);
    rap_index_map map;
    void *labels = NULL;
    RAP_TRY(rap_make_run_map(scratch, given.rows, field.first, field.count, &map));
    RAP_TRY(rap_extend(arena, &given, &map, &c->fetched));
    RAP_TRY(label_run(arena, scratch, given.csr, &map, field, &labels));
    const rap_submatrix_job job = {.from = rap_refresh(arena->ctx, &c->fetched, given.csr),
                                   .new_rows = labels};
    return rap_plan_submatrix(arena, job, field, &c->fetched.columns, field, &c->block);
}

static rap_status plan_matrix(rap_arena *arena, rap_arena *scratch, rap_coupled_system *system,
                              const rap_saddle *saddle, rap_complement *c)
{
    const rap_field *second = &saddle->second;
    c->scales = rap_allocate_values(arena, second->like, second->map.own.count);
    RAP_TRY(arena->status);
    if (c->kind == RAP_SCHUR_DIAGONAL)
        return RAP_SUCCESS;
    c->matrix = &c->block.matrix;
    if (c->kind == RAP_SCHUR_GIVEN)
        return plan_given(arena, scratch, system->options.schur_matrix, second->map.own, c);
    if (c->kind == RAP_SCHUR_FIXED_STRESS) {
        RAP_TRY(rap_plan_block(arena, rap_matrix_of(system), second, second, &c->block));
    } else {
        RAP_TRY(plan_product(arena, system, saddle, c));
        c->matrix = &c->product.matrix;
    }
    return rap_plan_isolation(arena, c->matrix, &c->isolation);
}

rap_status rap_plan_complement(rap_coupled_system *system, const rap_saddle *saddle,
                               rap_schur_approximation kind, rap_complement *complement)
{
    rap_arena made = {.ctx = system->ctx};
    rap_arena scratch = {.ctx = system->ctx};
    *complement = (rap_complement){.kind = kind};
    const rap_status status = plan_matrix(&made, &scratch, system, saddle, complement);
    if (status == RAP_SUCCESS)
        rap_move_all(&made, &system->arena);
    rap_release_all(&made);
    rap_release_all(&scratch);
    return status;
}

static void take_given(rap_context *ctx, const rap_matrix *given, const rap_complement *c)
{
    rap_fill_submatrix(ctx, &c->block, rap_refresh(ctx, &c->fetched, rap_fetch_dist(given).csr));
    rap_schur_values(ctx, c->matrix->csr)
        ->match_signs(&ctx->queue, c->matrix->csr, c->matrix->columns.lower, c->scales);
}

static double share_of_diagonal(rap_schur_approximation kind, double weight)
{
    if (kind == RAP_SCHUR_DIAGONAL || kind == RAP_SCHUR_GIVEN)
        return weight;
    return kind == RAP_SCHUR_COMMUTATOR ? COMMUTATOR_SHARE : 1 - weight;
}

rap_status rap_compute_complement(const rap_coupled_system *system, const rap_saddle *saddle,
                                  double weight, const rap_complement *complement)
{
    rap_context *ctx = system->ctx;
    const rap_complement *c = complement;
    const rap_local_csr a = rap_matrix_of(system)->csr;
    const rap_schur_value_kernels *kernels = rap_schur_values(ctx, a);
    const rap_second_scaling scaling = {.share = share_of_diagonal(c->kind, weight),
                                        .stress = c->kind == RAP_SCHUR_FIXED_STRESS ? STRESS : 0,
                                        .scales = c->scales,
                                        .keeps = c->isolation.keeps.values,
                                        .shifts = c->isolation.shifts.values};
    kernels->scale_second(&ctx->queue, saddle->arrays, scaling, rap_clear_cells(ctx));
    RAP_TRY(rap_refuse_reported_row(&system->a, "a constraint acts on no unknown"));
    if (c->kind == RAP_SCHUR_GIVEN)
        take_given(ctx, system->options.schur_matrix, c);
    if (!scaling.keeps)
        return RAP_SUCCESS;
    rap_fill_submatrix(ctx, &c->block, a);
    if (c->kind != RAP_SCHUR_FIXED_STRESS) {
        kernels->eliminate_first(&ctx->queue, saddle->arrays, weight, c->elimination.csr);
        rap_compute_product(ctx, &c->product, c->elimination.csr, c->block.matrix.csr);
    }
    rap_isolate(ctx, &c->isolation, c->matrix);
    return RAP_SUCCESS;
}
