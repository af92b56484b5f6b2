#include "coupled/ams/subspace.h"

/* In epsilons of a row's size without cancellation. Its sum has some hundred terms, each with the
 * rounding of an assembly. Single precision has no room for a margin. */
enum { DOUBLE_NOISE = 256, SINGLE_NOISE = 8 };

static rap_status plan_product(rap_coupled_system *system, rap_subspace *s)
{
    rap_galerkin_plan *plan = &system->galerkin[s->space - 1];
    rap_dist_matrix product;
    RAP_TRY(rap_plan_galerkin(plan, &s->r, rap_matrix_of(system), &s->p, &system->allowance,
                              &system->arena, &product));
    rap_galerkin_take_p(plan, s->p.csr);
    RAP_TRY(rap_reserve_shared(system->shared, rap_galerkin_release_scratch(plan)));
    const rap_status status = rap_set_operator(&s->product, &product);
    rap_move_all(&s->product.arena, &system->arena);
    return status;
}

static rap_status take_own_values(rap_arena *arena, rap_local_csr *a)
{
    const void *given = a->values;
    a->values = rap_allocate_values(arena, *a, a->nnz);
    RAP_TRY(arena->status);
    rap_copy_within(arena->ctx, a->values, given, (size_t)a->nnz * rap_value_size(a->value_type));
    return RAP_SUCCESS;
}

rap_status rap_plan_subspace(rap_coupled_system *system, int space,
                             const rap_edge_transfer *transfer, bool has_fixed_edges,
                             rap_subspace *subspace)
{
    rap_subspace *s = subspace;
    const rap_dist_matrix *product = &s->product.matrix;
    *s =
        (rap_subspace){space, transfer->p, transfer->r, .product = rap_empty_operator(system->ctx)};
    RAP_TRY(rap_check_conform(system->ctx, "edges", s->p.rows, "rows of A",
                              rap_matrix_of(system)->rows));
    if (has_fixed_edges) {
        s->given = transfer;
        RAP_TRY(take_own_values(&system->arena, &s->p.csr));
        RAP_TRY(take_own_values(&system->arena, &s->r.csr));
    }
    RAP_TRY(plan_product(system, s));
    RAP_TRY(rap_plan_isolation(&system->arena, product, &s->isolation));
    system->spaces[space] = (rap_space){rap_row_shape(product), 2};
    RAP_TRY(rap_add_factor(system, rap_factor_of_p(space), &s->p, RAP_WHOLE_SPACE, space));
    RAP_TRY(rap_add_factor(system, rap_factor_of_r(space), &s->r, space, RAP_WHOLE_SPACE));
    rap_refill(system->ctx, &s->p);
    rap_refill(system->ctx, &s->r);
    const rap_amg_options options = rap_lean_part_options(system, product);
    return rap_add_part(system, space, transfer->name, product, &options);
}

/* An identity row whose column stays spoils the cancellation of the curl, and the rounding of a
 * penalty swamps it. Their vertices must stay, for the potential of a perfect conductor that
 * floats. */
static void clear_fixed_edges(rap_context *ctx, rap_galerkin_plan *plan, const rap_subspace *s,
                              rap_vec diagonal)
{
    const rap_ams_value_kernels *kernels = rap_ams_values(ctx, s->p.csr);
    kernels->clear_fixed_edges(&ctx->queue, s->given->p.csr, false, diagonal.values,
                               s->p.csr.values);
    kernels->clear_fixed_edges(&ctx->queue, s->given->r.csr, true,
                               rap_fill_ghosts(ctx, &s->r.columns, diagonal), s->r.csr.values);
    rap_refill(ctx, &s->p);
    rap_refill(ctx, &s->r);
    rap_galerkin_take_p(plan, s->p.csr);
}

/* The constant potential of a conductor that floats is null too. The product leaves it an error far
 * above what multigrid can tell from its own entries, so the row sums are made exact. */
static void cut_off_null_rows(rap_context *ctx, const rap_subspace *s, rap_vec diagonal)
{
    const rap_dist_matrix *product = &s->product.matrix;
    const rap_value_type type = diagonal.type;
    const rap_null_row_job job = {.r = s->r.csr,
                                  .product = product->csr,
                                  .first_column = product->columns.lower,
                                  .diagonal = rap_fill_ghosts(ctx, &s->r.columns, diagonal),
                                  .tolerance = (rap_is_single(type) ? SINGLE_NOISE : DOUBLE_NOISE) *
                                               rap_epsilon(type),
                                  .keeps = s->isolation.keeps.values,
                                  .shifts = s->isolation.shifts.values};
    rap_ams_values(ctx, product->csr)->find_null_rows(&ctx->queue, job);
    rap_isolate(ctx, &s->isolation, product);
    rap_ams_values(ctx, product->csr)->clear_null_sums(&ctx->queue, job);
}

/* For the gradients, cancellation magnifies the product's rounding error, until multigrid would
 * take the matrix of a weak conductor for a nonsymmetric one. */
rap_status rap_update_subspace(rap_coupled_system *system, const rap_subspace *subspace,
                               rap_vec diagonal, rap_reuse reuse)
{
    rap_context *ctx = system->ctx;
    const rap_subspace *s = subspace;
    const rap_operator *product = &s->product;
    rap_galerkin_plan *plan = &system->galerkin[s->space - 1];
    rap_galerkin_use_scratch(plan, system->shared->start);
    if (s->given)
        clear_fixed_edges(ctx, plan, s, diagonal);
    rap_compute_galerkin(plan, s->r.csr, rap_matrix_of(system)->csr, s->p.csr, product->matrix.csr);
    if (system->is_a_hermitian && system->parts[s->space - 1].name == RAP_PART_GRADIENT)
        rap_ams_values(ctx, product->square)
            ->symmetrise(&ctx->queue, product->square,
                         rap_refresh_mirror(ctx, &product->mirror, &product->matrix));
    cut_off_null_rows(ctx, s, diagonal);
    return rap_follow_part(system, s->space, reuse);
}
