/* A compact copy of one rank's matrix; kernels.h has its layout. */
#ifndef RAP_COMPACT_COMPACT_H
#define RAP_COMPACT_COMPACT_H

#include "compact/kernels.h"
#include "core/view.h"

/* All zeros is none, and passes then take the CSR as it comes. */
typedef struct rap_compact {
    rap_slices slices;
    rap_node_copy nodes; /* in place of the slices */
    void *block_sums;    /* NULL with nodes */
    /* If asked for, on the CPU: the greatest distance of an entry from the diagonal. */
    int64_t reach;
    bool is_made;  /* false for nothing, and for a node pattern alone */
    bool is_exact; /* it serves passes that are not rounded too */
} rap_compact;

typedef struct rap_compact_request {
    bool is_exact, finds_reach;
    /* Takes no memory for a copy. Passes are slower, and give the same bits. */
    bool saves_memory;
    int64_t safe_begin, safe_end; /* as in rap_compact_plan */
} rap_compact_request;

/* The work on the pattern. No row has more than RAP_LONGEST_COMPACT_ROW entries. */
rap_status rap_plan_compact(rap_arena *arena, rap_view a, rap_compact_request request,
                            rap_compact *compact);

/* For a matrix with nodes, of up to RAP_MOST_NODE_ROWS either way. Its passes read the node pattern
 * from now on. With `is_made` it counts as a copy, and may be rounded. */
rap_status rap_plan_node_copy(rap_arena *arena, rap_view a, bool is_made, bool has_heads,
                              rap_compact *compact);

static inline bool rap_is_compact(const rap_compact *compact)
{
    return compact->is_made;
}

/* Takes a's current values and writes their totals, if it is compact. */
void rap_fill_compact(rap_context *ctx, const rap_compact *compact, rap_view a,
                      rap_row_totals totals);

/* Whether compact_pass runs the pass, and so gives its dot product. */
static inline bool rap_serves(const rap_compact *compact, rap_pass pass)
{
    return compact->block_sums && (pass.is_rounded || compact->is_exact);
}

/* Takes the rows that `a` does not skip: from the copy if that serves, and else from the CSR. */
void rap_pass_rows(rap_context *ctx, const rap_compact *compact, rap_view a, rap_pass pass);

/* The same for a zero matrix with a's rows. */
void rap_pass_without_matrix(rap_context *ctx, rap_view a, rap_pass pass);

static inline rap_link rap_link_of(const rap_compact *compact, rap_view a, rap_pass pass)
{
    return (rap_link){a, compact->slices, pass, compact->block_sums};
}

/* There is at least one, and their copies serve them. */
void rap_run_links(rap_context *ctx, const rap_links *links);

/* This rank's part of the dot product of the latest pass that the copy served. */
rap_scalar rap_dot_of_pass(rap_context *ctx, const rap_compact *compact, rap_view a);

/* The same on bundles, once the first of these has made room for their sums. */
rap_status rap_fit_compact_to_bundles(rap_arena *arena, rap_view a, int width,
                                      rap_compact *compact);
rap_by_place rap_dots_of_pass(rap_context *ctx, const rap_compact *compact, rap_view a, int width);

#endif
