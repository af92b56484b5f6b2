/* A borrowed hierarchy runs another's cycle in another way: transposed, or on multivectors. Its
 * levels are copies of the lender's structs, and so share their matrices and smoothers, but for the
 * parts that it replaces. It is made on first use, and released before its lender is. */
#ifndef RAP_AMG_BORROWED_H
#define RAP_AMG_BORROWED_H

#include "amg/hierarchy.h"

typedef struct rap_borrowed {
    rap_arena arena;
    rap_hierarchy h; /* without levels until it is made */
} rap_borrowed;

/* Copies the structs. What a level then allocates is the borrower's own. */
rap_status rap_borrow_levels(const rap_hierarchy *lender, rap_borrowed *borrowed);

/* Gives it vectors of this width, once it has its operators. */
rap_status rap_add_borrowed_vectors(rap_borrowed *borrowed, int width);

/* Before each use: takes over what the lender's latest values have decided. */
void rap_follow_lender(const rap_hierarchy *lender, bool shares_a, rap_borrowed *borrowed);

/* Collective: makes it, or brings it up to date, as the lender's cycle on multivectors. */
rap_status rap_borrow_for_multivectors(const rap_hierarchy *lender, int width,
                                       rap_borrowed *borrowed);

/* Collective: whether multivectors are faster than their vectors one by one. */
bool rap_suits_multivectors(const rap_hierarchy *h);

int64_t rap_borrowed_bytes(const rap_borrowed *borrowed);
void rap_release_borrowed(rap_borrowed *borrowed);

#endif
