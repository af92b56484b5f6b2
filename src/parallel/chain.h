/* A chain collects passes over the rows of one square operator, so that they can share a sweep over
 * memory. Those that cannot, because they wait for a halo or have no copy, run at once. The results
 * have the same bits either way. All calls are collective. */
#ifndef RAP_PARALLEL_CHAIN_H
#define RAP_PARALLEL_CHAIN_H

#include "parallel/operator.h"

/* Start one as `rap_chain chain = {.ctx = ctx, .square = a}`. */
typedef struct rap_chain {
    rap_context *ctx;
    const rap_operator *square;
    rap_links links;
} rap_chain;

/* As rap_run_pass. Another operator than the square one may come first in a chain, with an x that
 * the chain does not write. NULL stands for a zero matrix. */
void rap_chain_pass(rap_chain *chain, const rap_operator *a, rap_vec x, rap_pass pass);

/* Runs what is waiting. The chain can be used again. */
void rap_finish_chain(rap_chain *chain);

/* Ends the chain with a pass over the square operator. Returns sum(conj(partner) * result). */
rap_scalars rap_finish_chain_and_dot(rap_chain *chain, rap_vec x, rap_pass pass, rap_vec partner);

#endif
