/* The solves of a group of right-hand sides. They share inner solves on multivectors for as long as
 * enough of them need the same kind. Whatever one needs beyond that, such as a search for null
 * vectors, it does alone. */
#include "krylov/guess.h"
#include "krylov/methods.h"

typedef struct group {
    rap_solver *solver, *multi;
    const rap_solve_options *options;
    rap_column_group rhs;
    rap_basis null_space;
    rap_krylov krylov;
    rap_history *history; /* NULL if it is off, or pauses */
    rap_refinement solves[RAP_WIDE_MULTIVECTOR];
} group;

static void swap(rap_vec *a, rap_vec *b)
{
    const rap_vec kept = *a;
    *a = *b;
    *b = kept;
}

/* Where a column's residual or solution is kept while another column uses the shared vectors. The
 * first column's are kept in the shared vectors themselves. */
static rap_vec *parked(const group *g, int col, int which)
{
    const rap_workspace *workspace = &g->solver->workspace;
    return col == 0 ? &workspace->shared.items[which]
                    : &workspace->parked.items[2 * (col - 1) + (which == RAP_SOLUTION)];
}

/* Swaps a column's residual and solution into the shared vectors, or back out. */
static void swap_in_or_out(const group *g, int col)
{
    swap(parked(g, 0, RAP_RESIDUAL), parked(g, col, RAP_RESIDUAL));
    swap(parked(g, 0, RAP_SOLUTION), parked(g, col, RAP_SOLUTION));
}

static rap_column_arrays column_of(const group *g, rap_strided dense, int col)
{
    return rap_columns_of(dense, g->solver->a->csr.value_type, g->rhs.first + col, 1,
                          g->solver->is_conjugated);
}

static rap_status next_rhs(const group *g, int64_t *used, rap_vec *rhs)
{
    RAP_TRY(rap_reserve(g->solver, *used + 1, &g->solver->workspace.rhs));
    *rhs = g->solver->workspace.rhs.items[(*used)++];
    return RAP_SUCCESS;
}

/* The tolerance is relative to what is left of b, which may be a small part. Projecting twice
 * keeps the rounding error of the large part out of it. */
static rap_status take_rhs(const group *g, int col, int64_t *used, rap_refinement *s)
{
    rap_solver *solver = g->solver;
    const rap_column_arrays b = column_of(g, g->rhs.b, col);
    s->given_b = rap_vec_at(rap_row_shape(solver->a), b.values[0]);
    if (g->rhs.copies_b) {
        RAP_TRY(next_rhs(g, used, &s->given_b));
        rap_interleave(solver->ctx, b, s->given_b);
    }
    s->test.b = s->given_b;
    if (g->null_space.count == 0)
        return RAP_SUCCESS;
    RAP_TRY(next_rhs(g, used, &s->test.b));
    rap_assign(solver->ctx, s->given_b, s->test.b);
    (void)rap_project_out(solver, g->null_space, s->test.b);
    (void)rap_project_out(solver, g->null_space, s->test.b);
    return RAP_SUCCESS;
}

static rap_status begin_all(group *g)
{
    int64_t used_rhs = 0;
    rap_projection projection;
    projection.null_space = g->null_space;
    projection.in_energy = g->krylov == RAP_KRYLOV_CG && !g->solver->m.solve_fixed_rows;
    if (g->history)
        RAP_TRY(rap_history_prepare(g->history, g->solver, (int)g->options->guess_history,
                                    &projection));
    for (int col = 0; col < g->rhs.count; col++) {
        rap_refinement *s = &g->solves[col];
        *s = (rap_refinement){.solver = g->solver,
                              .options = g->options,
                              .column = g->rhs.first + col,
                              .null_space = g->null_space,
                              .report.krylov = g->krylov};
        RAP_TRY(take_rhs(g, col, &used_rhs, s));
        if (g->options->use_initial_guess)
            rap_interleave(g->solver->ctx, column_of(g, g->rhs.x, col),
                           *parked(g, col, RAP_SOLUTION));
        swap_in_or_out(g, col);
        RAP_TRY(rap_take_guess(s));
        if (g->history)
            rap_improve_guess(s, g->history, &projection);
        RAP_TRY(rap_begin_solve(s));
        swap_in_or_out(g, col);
    }
    return RAP_SUCCESS;
}

static rap_column_set sharing_columns(const group *g)
{
    rap_column_set sharing = 0;
    for (int col = 0; col < g->rhs.count; col++)
        sharing |= (unsigned)rap_wants_plain_inner_solve(&g->solves[col]) << col;
    return sharing;
}

static rap_column_arrays residuals_of(const group *g, rap_column_set chosen)
{
    rap_column_arrays vectors = {.stride = 1};
    for (int col = 0; col < g->rhs.count; col++)
        if (rap_has_column(chosen, col))
            vectors.values[col] = parked(g, col, RAP_RESIDUAL)->values;
    return vectors;
}

/* Each correction goes to its column's residual vector, whose values are no longer needed. */
static void hand_out_corrections(const group *g, const rap_inner_solve *inner,
                                 rap_column_set sharing)
{
    rap_column_set from_best = 0;
    for (int col = 0; col < g->rhs.count; col++) {
        const rap_progress *progress = &inner->progress[col];
        from_best |= (unsigned)rap_ends_with_best(progress) << col;
    }
    if (sharing & ~from_best)
        rap_deinterleave(inner->ctx, inner->e, residuals_of(g, sharing & ~from_best));
    if (from_best)
        rap_deinterleave(inner->ctx, inner->best, residuals_of(g, from_best));
}

static rap_status share_inner_solve(group *g, rap_norm_map norm_map, rap_column_set sharing)
{
    rap_inner_solve inner =
        rap_new_inner_solve(g->multi, rap_krylov_method_of(g->krylov), g->options, norm_map);
    inner.null_space = g->null_space;
    for (int col = 0; col < g->rhs.count; col++)
        if (rap_has_column(sharing, col))
            rap_join_inner_solve(&g->solves[col], &inner, col);
    rap_interleave(inner.ctx, residuals_of(g, sharing), inner.r);
    rap_run_inner_solve(&inner);
    hand_out_corrections(g, &inner, sharing);
    for (int col = 0; col < g->rhs.count; col++) {
        if (!rap_has_column(sharing, col))
            continue;
        swap_in_or_out(g, col);
        RAP_TRY(rap_leave_inner_solve(&g->solves[col], &inner.progress[col],
                                      *parked(g, 0, RAP_RESIDUAL)));
        swap_in_or_out(g, col);
    }
    return RAP_SUCCESS;
}

static rap_status share_inner_solves(group *g)
{
    const int least = rap_least_columns(g->multi->workspace.shape.width);
    rap_stopping_test model = {.solver = g->multi, .options = g->options};
    RAP_TRY(rap_reserve_for_method(g->multi, rap_krylov_method_of(g->krylov), g->options));
    RAP_TRY(rap_choose_norm(&model));
    RAP_TRY(rap_interleave_basis(g->solver, g->null_space, g->multi));
    while (__builtin_popcount(sharing_columns(g)) >= least)
        RAP_TRY(share_inner_solve(g, model.norm_map, sharing_columns(g)));
    return RAP_SUCCESS;
}

static rap_status finish_all(group *g, rap_outcome *outcomes)
{
    for (int col = 0; col < g->rhs.count; col++) {
        swap_in_or_out(g, col);
        RAP_TRY(rap_finish_solve(&g->solves[col], &outcomes[col]));
        if (g->history)
            rap_learn_from_solve(&g->solves[col], g->history, &outcomes[col]);
        swap_in_or_out(g, col);
    }
    for (int col = 0; col < g->rhs.count; col++)
        rap_deinterleave(g->solver->ctx, *parked(g, col, RAP_SOLUTION),
                         column_of(g, g->rhs.x, col));
    return RAP_SUCCESS;
}

/* Whoever sets a restart expects GMRES. */
static rap_krylov choose_method(const rap_solver *solver, const rap_solve_options *options)
{
    if (options->krylov != RAP_KRYLOV_AUTO)
        return options->krylov;
    if (solver->is_hermitian || solver->m.solve_fixed_rows)
        return RAP_KRYLOV_CG;
    return solver->m.suits_bicgstab && solver->has_default_restart ? RAP_KRYLOV_BICGSTAB
                                                                   : RAP_KRYLOV_GMRES;
}

rap_status rap_solve_group(rap_solver *solver, rap_solver *multi, const rap_solve_options *options,
                           rap_column_group rhs, rap_outcome *outcomes)
{
    group g = {.solver = solver,
               .multi = multi,
               .options = options,
               .rhs = rhs,
               .krylov = choose_method(solver, options)};
    RAP_TRY(rap_reserve_for_method(solver, rap_krylov_method_of(g.krylov), options));
    if (multi)
        RAP_TRY(rap_reserve(solver, 2 * ((int64_t)rhs.count - 1), &solver->workspace.parked));
    RAP_TRY(rap_read_null_space(solver, options, &g.null_space));
    if (rhs.history && !rap_history_pauses(rhs.history, rhs.count))
        g.history = rhs.history;
    RAP_TRY(begin_all(&g));
    if (multi)
        RAP_TRY(share_inner_solves(&g));
    return finish_all(&g, outcomes);
}
