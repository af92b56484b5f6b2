#include "parallel/chain.h"

static bool can_wait(const rap_operator *a, rap_pass pass)
{
    const rap_route *halo = &a->columns.halo;
    return halo->in.count + halo->out.count == 0 && a->compact.slices.blocks &&
           rap_serves(&a->compact, pass);
}

static void add_link(rap_chain *chain, rap_link link)
{
    if (chain->links.count == RAP_MOST_LINKS)
        rap_finish_chain(chain);
    chain->links.items[chain->links.count++] = link;
}

void rap_chain_pass(rap_chain *chain, const rap_operator *a, rap_vec x, rap_pass pass)
{
    const rap_view rows = chain->square->view;
    pass.x = x.values;
    pass.width = x.width;
    if (can_wait(chain->square, pass) && (!a || can_wait(a, pass))) {
        add_link(chain,
                 a ? rap_link_of(&a->compact, a->view, pass)
                   : (rap_link){.a = rap_view_like(rows, rows.rows, rows.cols), .pass = pass});
        return;
    }
    rap_finish_chain(chain);
    if (a)
        rap_run_pass(chain->ctx, a, x, pass);
    else
        rap_pass_without_matrix(chain->ctx, rows, pass);
}

void rap_finish_chain(rap_chain *chain)
{
    chain->links.reach = chain->square->compact.reach;
    if (chain->links.count > 0)
        rap_run_links(chain->ctx, &chain->links);
    chain->links.count = 0;
}

rap_scalars rap_finish_chain_and_dot(rap_chain *chain, rap_vec x, rap_pass pass, rap_vec partner)
{
    pass.partner = partner.values;
    rap_chain_pass(chain, chain->square, x, pass);
    rap_finish_chain(chain);
    return rap_dot_after_pass(chain->ctx, chain->square, pass, partner);
}
