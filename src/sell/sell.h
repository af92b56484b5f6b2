/* A SELL copy of one rank's matrix; kernels.h has its layout. */
#ifndef RAP_SELL_SELL_H
#define RAP_SELL_SELL_H

#include "core/local_csr.h"
#include "sell/kernels.h"

/* A zeroed struct means no copy, and SpMVs then read the CSR. */
typedef struct rap_sell {
    rap_sell_arrays arrays;
    rap_node_copy nodes; /* in place of `arrays` */
    void *panel_sums;    /* NULL with nodes */
    /* If asked for, on the CPU: the greatest distance of an entry from the diagonal. */
    int64_t reach;
    bool is_made;  /* false without a copy, and for a node pattern alone */
    bool is_exact; /* it also serves SpMVs that are not rounded */
    bool is_short; /* it serves only those with lumps */
    /* The arrays are those of a permuted matrix. This one fills them, but its SpMVs go without. */
    bool only_fills;
} rap_sell;

typedef struct rap_sell_request {
    bool is_exact, finds_reach;
    /* Takes no memory for a copy. SpMVs are slower, and give the same bits. */
    bool saves_memory;
    int64_t safe_begin, safe_end; /* as in rap_sell_plan */
    /* The pattern is a permutation of the matrix that will fill the copy, with each row's entries
     * in their old order. The copy is then always made. Leave the safe columns empty. */
    bool is_permuted;
    const void *source_rows; /* as in rap_sell_arrays */
} rap_sell_request;

/* Lays out a copy for a's pattern; rap_fill_sell gives it values. No row may have more than
 * RAP_LONGEST_SELL_ROW entries. */
rap_status rap_plan_sell(rap_arena *arena, rap_local_csr a, rap_sell_request request,
                         rap_sell *sell);

/* The same for a matrix whose nodes have up to RAP_MOST_NODE_ROWS rows and columns. Its SpMVs then
 * read the node pattern in place of its columns. With `is_made` it counts as a copy, and may be
 * rounded. */
rap_status rap_plan_node_copy(rap_arena *arena, rap_local_csr a, bool is_made, bool has_high_words,
                              rap_sell *sell);

/* Whether SpMVs with this copy can take lumps. If so, the second call releases what only other
 * SpMVs would read, unless the copy is exact. */
static inline bool rap_sell_takes_lumps(const rap_sell *sell, rap_local_csr a)
{
    return sell->panel_sums && a.value_type == RAP_VALUE_DOUBLE;
}

void rap_shorten_sell(rap_arena *arena, rap_sell *sell);

/* Releases what rap_plan_sell has allocated. */
void rap_release_sell(rap_arena *arena, rap_sell *sell);

/* Whether the filled copy of a square matrix, if exact or permuted, tells its whole pattern. If so,
 * the second call gives `a`, which has that matrix's sizes, the pattern in arrays of its own, and
 * room for values. Row 0 has its diagonal in column `first_own`. */
static inline bool rap_sell_has_pattern(const rap_sell *sell)
{
    return sell->nodes.pattern.offsets || sell->arrays.panels;
}

rap_status rap_restore_from_sell(rap_arena *arena, const rap_sell *sell, int64_t first_own,
                                 rap_local_csr *a);

static inline bool rap_has_sell(const rap_sell *sell)
{
    return sell->is_made;
}

/* Copies a's current values, and writes their totals. Does nothing unless rap_has_sell. */
void rap_fill_sell(rap_context *ctx, const rap_sell *sell, rap_local_csr a, rap_row_totals totals);

/* Whether the SELL kernels run this SpMV. Only they compute the dot product with its partner. */
static inline bool rap_sell_can_run(const rap_sell *sell, rap_fused_spmv spmv)
{
    return sell->panel_sums &&
           (sell->is_short ? spmv.lumps != NULL : spmv.is_rounded || sell->is_exact);
}

/* Runs the SpMV on the rows that `a` does not skip: from the copy if rap_sell_can_run, and else
 * from the CSR. */
void rap_spmv_rows(rap_context *ctx, const rap_sell *sell, rap_local_csr a, rap_fused_spmv spmv);

/* The same for a zero matrix with a's rows. */
void rap_spmv_without_matrix(rap_context *ctx, rap_local_csr a, rap_fused_spmv spmv);

static inline rap_spmv_stage rap_stage_of(const rap_sell *sell, rap_local_csr a,
                                          rap_fused_spmv spmv)
{
    const rap_sell_arrays none = {0};
    return (rap_spmv_stage){a, sell->only_fills ? none : sell->arrays, spmv, sell->panel_sums};
}

/* There must be at least one stage, and rap_sell_can_run must hold for each that has a matrix. */
void rap_run_stages(rap_context *ctx, const rap_spmv_stages *stages);

/* This rank's part of the dot product of the latest SpMV that the copy served. */
rap_scalar rap_dot_of_spmv(rap_context *ctx, const rap_sell *sell, rap_local_csr a);

/* The same on multivectors. rap_fit_sell_to_multivectors must first make room for their sums. */
rap_status rap_fit_sell_to_multivectors(rap_arena *arena, rap_local_csr a, int width,
                                        rap_sell *sell);
rap_by_place rap_dots_of_spmv(rap_context *ctx, const rap_sell *sell, rap_local_csr a, int width);

#endif
