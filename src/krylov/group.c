/* The solves of a group of right sides. They share rounds for as long as enough of them want the
 * same kind. Whatever one needs beyond that, such as a search for null vectors, it does alone. */
#include "krylov/rounds.h"

typedef struct group {
    rap_system *system, *bundled;
    const rap_solve_options *options;
    rap_sides sides;
    rap_basis null_space;
    rap_krylov krylov;
    rap_solve solves[RAP_WIDE_BUNDLE];
} group;

static void swap(rap_vec *a, rap_vec *b)
{
    const rap_vec kept = *a;
    *a = *b;
    *b = kept;
}

/* The first member's vectors are parked in the shared places themselves. */
static rap_vec *parked(const group *g, int member, int which)
{
    const rap_workspace *workspace = &g->system->workspace;
    return member == 0 ? &workspace->shared.items[which]
                       : &workspace->parked.items[2 * (member - 1) + (which == RAP_SOLUTION)];
}

/* Brings a member's residual and solution into the shared places, or takes them back. */
static void swap_in_or_out(const group *g, int member)
{
    swap(parked(g, 0, RAP_RESIDUAL), parked(g, member, RAP_RESIDUAL));
    swap(parked(g, 0, RAP_SOLUTION), parked(g, member, RAP_SOLUTION));
}

static rap_member_vectors column_of(const group *g, rap_strided dense, int member)
{
    return rap_columns_of(dense, g->system->a->view.value_type, g->sides.first + member, 1,
                          g->system->is_conjugated);
}

static rap_status next_side(const group *g, int64_t *used, rap_vec *side)
{
    RAP_TRY(rap_reserve(g->system, *used + 1, &g->system->workspace.sides));
    *side = g->system->workspace.sides.items[(*used)++];
    return RAP_SUCCESS;
}

/* The tolerance is relative to what is left of b, which may be a small part. Projecting twice
 * keeps the rounding error of the large part out of it. */
static rap_status take_right_side(const group *g, int member, int64_t *used, rap_solve *s)
{
    rap_system *system = g->system;
    const rap_member_vectors b = column_of(g, g->sides.b, member);
    s->given_b = rap_vec_at(rap_row_shape(system->a), b.values[0]);
    if (g->sides.copies_b) {
        RAP_TRY(next_side(g, used, &s->given_b));
        rap_bundle_up(system->ctx, b, s->given_b);
    }
    s->goal.b = s->given_b;
    if (g->null_space.count == 0)
        return RAP_SUCCESS;
    RAP_TRY(next_side(g, used, &s->goal.b));
    rap_assign(system->ctx, s->given_b, s->goal.b);
    (void)rap_project_out(system, g->null_space, s->goal.b);
    (void)rap_project_out(system, g->null_space, s->goal.b);
    return RAP_SUCCESS;
}

static rap_status begin_all(group *g)
{
    int64_t used_sides = 0;
    for (int member = 0; member < g->sides.count; member++) {
        rap_solve *s = &g->solves[member];
        *s = (rap_solve){.system = g->system,
                         .options = g->options,
                         .column = g->sides.first + member,
                         .null_space = g->null_space,
                         .report.krylov = g->krylov};
        RAP_TRY(take_right_side(g, member, &used_sides, s));
        if (g->options->use_initial_guess)
            rap_bundle_up(g->system->ctx, column_of(g, g->sides.x, member),
                          *parked(g, member, RAP_SOLUTION));
        swap_in_or_out(g, member);
        RAP_TRY(rap_begin_solve(s));
        swap_in_or_out(g, member);
    }
    return RAP_SUCCESS;
}

static rap_members sharing_members(const group *g)
{
    rap_members sharing = 0;
    for (int member = 0; member < g->sides.count; member++)
        sharing |= (unsigned)rap_wants_plain_round(&g->solves[member]) << member;
    return sharing;
}

static rap_member_vectors residuals_of(const group *g, rap_members chosen)
{
    rap_member_vectors vectors = {.stride = 1};
    for (int member = 0; member < g->sides.count; member++)
        if (rap_has_member(chosen, member))
            vectors.values[member] = parked(g, member, RAP_RESIDUAL)->values;
    return vectors;
}

/* Each correction goes to its member's residual vector, which the round has no more use for. */
static void hand_out_corrections(const group *g, const rap_round *round, rap_members sharing)
{
    rap_members from_best = 0;
    for (int member = 0; member < g->sides.count; member++) {
        const rap_track *track = &round->tracks[member];
        from_best |= (unsigned)rap_ends_with_best(track) << member;
    }
    if (sharing & ~from_best)
        rap_unbundle(round->ctx, round->e, residuals_of(g, sharing & ~from_best));
    if (from_best)
        rap_unbundle(round->ctx, round->best, residuals_of(g, from_best));
}

static rap_status share_round(group *g, rap_gauge gauge, rap_members sharing)
{
    rap_round round = rap_new_round(g->bundled, rap_krylov_method_of(g->krylov), g->options, gauge);
    round.null_space = g->null_space;
    for (int member = 0; member < g->sides.count; member++)
        if (rap_has_member(sharing, member))
            rap_join_round(&g->solves[member], &round, member);
    rap_bundle_up(round.ctx, residuals_of(g, sharing), round.r);
    rap_run_round(&round);
    hand_out_corrections(g, &round, sharing);
    for (int member = 0; member < g->sides.count; member++) {
        if (!rap_has_member(sharing, member))
            continue;
        swap_in_or_out(g, member);
        RAP_TRY(rap_leave_round(&g->solves[member], &round.tracks[member],
                                *parked(g, 0, RAP_RESIDUAL)));
        swap_in_or_out(g, member);
    }
    return RAP_SUCCESS;
}

static rap_status share_rounds(group *g)
{
    const int least = rap_least_members(g->bundled->workspace.shape.width);
    rap_goal model = {.system = g->bundled, .options = g->options};
    RAP_TRY(rap_reserve_for_method(g->bundled, rap_krylov_method_of(g->krylov), g->options));
    RAP_TRY(rap_choose_gauge(&model));
    RAP_TRY(rap_bundle_basis(g->system, g->null_space, g->bundled));
    while (__builtin_popcount(sharing_members(g)) >= least)
        RAP_TRY(share_round(g, model.gauge, sharing_members(g)));
    return RAP_SUCCESS;
}

static rap_status finish_all(group *g, rap_outcome *outcomes)
{
    for (int member = 0; member < g->sides.count; member++) {
        swap_in_or_out(g, member);
        RAP_TRY(rap_finish_solve(&g->solves[member], &outcomes[member]));
        swap_in_or_out(g, member);
    }
    for (int member = 0; member < g->sides.count; member++)
        rap_unbundle(g->system->ctx, *parked(g, member, RAP_SOLUTION),
                     column_of(g, g->sides.x, member));
    return RAP_SUCCESS;
}

rap_status rap_solve_group(rap_system *system, rap_system *bundled,
                           const rap_solve_options *options, rap_sides sides, rap_outcome *outcomes)
{
    const rap_krylov suitable = system->is_hermitian ? RAP_KRYLOV_CG : RAP_KRYLOV_GMRES;
    group g = {.system = system,
               .bundled = bundled,
               .options = options,
               .sides = sides,
               .krylov = options->krylov == RAP_KRYLOV_AUTO ? suitable : options->krylov};
    RAP_TRY(rap_reserve_for_method(system, rap_krylov_method_of(g.krylov), options));
    if (bundled)
        RAP_TRY(rap_reserve(system, 2 * ((int64_t)sides.count - 1), &system->workspace.parked));
    RAP_TRY(rap_read_null_space(system, options, &g.null_space));
    RAP_TRY(begin_all(&g));
    if (bundled)
        RAP_TRY(share_rounds(&g));
    return finish_all(&g, outcomes);
}
