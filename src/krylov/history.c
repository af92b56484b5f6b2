#include "krylov/history.h"

#include <inttypes.h>
#include <math.h>

/* The work of a guess for each row, in the unit of iteration_work. It takes one more true residual,
 * and for each multivector an SpMV and the passes of the projection and of the insertion. These
 * are rough ratios of CPU times on diffusion3d:64, where eight solutions cost 3.5 iterations. */
static const double WORK_PER_ENTRY = 4;
static const double GROUP_WORK_PER_ENTRY = 5;
static const double GROUP_WORK = 150;
static const double GRAM_WORK = 40;

/* The account holds at most the work of so many guesses, so that it soon notices a change. */
static const double MOST_CREDIT = 4;

/* In solves. The first pause is this many times the history's length. */
enum { FIRST_PAUSE = 4, LONGEST_PAUSE = 512 };

void rap_history_reset(rap_context *ctx, rap_history *history)
{
    rap_workspace_reset(ctx, &history->workspace);
    rap_release_all(&history->buffers);
    *history = (rap_history){.workspace = history->workspace, .buffers.ctx = ctx};
}

bool rap_history_pauses(rap_history *history, int solves)
{
    if (history->pause_left <= 0)
        return false;
    history->pause_left -= solves;
    return true;
}

/* The buffers only grow, so that operators which take turns allocate nothing. */
static rap_status fit_buffers(rap_history *history, const rap_solver *solver)
{
    const rap_dist_matrix old = history->fitted;
    rap_dist_matrix a = *solver->a;
    rap_comm_plan *halo = &a.columns.halo;
    if (halo->out.items < old.columns.halo.out.items)
        halo->out.items = old.columns.halo.out.items;
    if (halo->in.items < old.columns.halo.in.items)
        halo->in.items = old.columns.halo.in.items;
    if (old.sell.panel_sums)
        a.sell.panel_sums = old.sell.panel_sums;
    if (history->gram_scratch && halo->out.items == old.columns.halo.out.items &&
        halo->in.items == old.columns.halo.in.items && a.sell.panel_sums == old.sell.panel_sums)
        return RAP_SUCCESS;
    rap_release_all(&history->buffers);
    history->gram_scratch = NULL;
    a.most_width = 0;
    RAP_TRY(rap_fit_to_multivectors(&history->buffers, RAP_WIDE_MULTIVECTOR, &a));
    history->fitted = a;
    history->gram_scratch = rap_allocate(&history->buffers, 1, rap_gram_scratch_bytes(solver));
    return history->buffers.status;
}

static rap_dist_matrix with_buffers(const rap_history *history, rap_dist_matrix a)
{
    const rap_dist_matrix *fitted = &history->fitted;
    a.most_width = fitted->most_width;
    a.columns.halo.most_bytes = fitted->columns.halo.most_bytes;
    a.columns.halo.packed = fitted->columns.halo.packed;
    if (a.sell.panel_sums)
        a.sell.panel_sums = fitted->sell.panel_sums;
    return a;
}

/* A workspace that lacks room for another operator's ghosts is emptied, perhaps on one rank alone.
 */
static rap_status reserve(rap_history *history, const rap_solver *solver, int length)
{
    rap_context *ctx = solver->ctx;
    rap_workspace *workspace = &history->workspace;
    rap_vec shape = rap_column_shape(solver->a);
    shape.width = RAP_WIDE_MULTIVECTOR;
    rap_workspace_fit(workspace, shape);
    if (rap_on_any_rank(ctx, workspace->shared.count == 0))
        history->count = 0;
    RAP_TRY(rap_reserve_vectors(workspace, rap_groups_for(length), &workspace->shared));
    RAP_TRY(rap_reserve_vectors(workspace, rap_groups_for(length), &workspace->method));
    return rap_agree(ctx, fit_buffers(history, solver));
}

rap_status rap_history_prepare(rap_history *history, rap_solver *solver, int length,
                               rap_projection *projection)
{
    RAP_TRY(reserve(history, solver, length));
    /* A guess that needs no iteration has its error estimated there, perhaps many solves from now.
     */
    RAP_TRY(rap_reserve(solver, 1, &solver->workspace.measured));
    const int count = history->count < length ? history->count : length;
    projection->q = (rap_span){history->workspace.shared.items, count};
    projection->images = (rap_span){history->workspace.method.items, count};
    projection->gram_scratch = history->gram_scratch;
    const rap_dist_matrix a = with_buffers(history, *solver->a);
    if (count > 0)
        rap_start_projection(solver, &a, solver->workspace.shared.items, projection);
    return RAP_SUCCESS;
}

void rap_history_add(rap_history *history, const rap_solver *solver, int length, rap_vec x,
                     rap_vec scratch)
{
    if (history->pause_left > 0)
        return;
    const rap_span q = {history->workspace.shared.items,
                        history->count < length ? history->count : length - 1};
    if (q.count % RAP_WIDE_MULTIVECTOR == 0)
        rap_zero(solver->ctx, q.groups[q.count / RAP_WIDE_MULTIVECTOR]);
    history->count = rap_span_insert(solver, q, x, scratch);
}

/* In iterations. */
static double price_of_guess(const rap_history *history, int length)
{
    const double groups = rap_groups_for(length);
    const double per_group =
        GROUP_WORK_PER_ENTRY * history->row_entries + GROUP_WORK + GRAM_WORK * (groups + 1) / 2;
    return (WORK_PER_ENTRY * history->row_entries + groups * per_group) / history->iteration_work;
}

void rap_history_account(rap_history *history, int length, double saved_iterations)
{
    const double price = price_of_guess(history, length);
    if (history->pause_left > 0 || ++history->solves <= length)
        return;
    history->balance = fmin(MOST_CREDIT * price, history->balance + saved_iterations - price);
    if (history->balance >= MOST_CREDIT * price)
        history->last_pause = 0;
    if (history->balance > -price)
        return;
    const int64_t pause =
        history->last_pause ? 2 * history->last_pause : FIRST_PAUSE * (int64_t)length;
    history->pause_left = history->last_pause = pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE;
    history->solves = history->count = 0;
    history->balance = 0;
    rap_log(history->buffers.ctx, RAP_LOG_INFO,
            "earlier solutions save less than they cost; going without them for %" PRId64 " solves",
            history->pause_left);
}
