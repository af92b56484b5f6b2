/* The SELL copies of A, P and R that a cycle reads in place of their CSR. */
#ifndef RAP_AMG_OPERATOR_STORAGE_H
#define RAP_AMG_OPERATOR_STORAGE_H

#include "amg/operator/operator.h"

/* How one level's matrices are to be stored. A matrix goes without a copy all the same if SELL does
 * not suit its shape. */
typedef struct rap_storage {
    bool wants_sell;
    bool is_forced;    /* also with few or uneven rows */
    bool may_round;    /* the cycle needs only the high words */
    bool may_shorten;  /* and perhaps only the short words of A */
    bool saves_memory; /* as in rap_sell_request */
    /* These take the place of the last two for A. */
    bool needs_exact_a, saves_memory_on_a;
} rap_storage;

/* These are collective, and leave the copies without values. P and R get one only if A has. */
rap_status rap_store_a(rap_arena *arena, rap_storage how, rap_dist_matrix *a);
rap_status rap_store_transfers(rap_arena *arena, rap_storage how, const rap_dist_matrix *a,
                               rap_dist_matrix *p, rap_dist_matrix *r);

/* The first gives an operator lumps if it may need them, before its copy is filled. The second
 * settles whether it does, and releases what the other case would have needed. */
rap_status rap_add_lumps(rap_operator *op, rap_storage how);
void rap_settle_words(rap_operator *op, bool takes_short_words);

/* Gives a matrix's copy, if it has one, the current values. */
static inline void rap_refill(rap_context *ctx, const rap_dist_matrix *a)
{
    rap_fill_sell(ctx, &a->sell, a->csr, (rap_row_totals){0});
}

/* The same for an operator, whose diagonal is to be updated next. Returns the `row_sizes` for that,
 * which are in the first scratch vector, or NULL. `totals` asks for more; its sizes and lumps are
 * set here.
 */
const void *rap_refill_operator(const rap_operator *op, rap_row_totals totals, rap_scratch scratch);

#endif
