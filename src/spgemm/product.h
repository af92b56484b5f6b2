/* The staged product on views, for operands that are already checked and transposed. */
#ifndef RAP_SPGEMM_PRODUCT_H
#define RAP_SPGEMM_PRODUCT_H

#include "core/view.h"
#include "spgemm/kernels.h"

#include <rapamg/csrgemm.h>

typedef struct rap_product {
    rap_arena arena;
    rap_product_layout layout;
    int64_t schedule_bytes;
} rap_product;

/* The bytes that the options' plan_budget allows. */
rap_status rap_read_budget(rap_context *ctx, const rap_csrgemm_options *options, int64_t *bytes);

/* Makes a zeroed or used plan empty. */
void rap_product_reset(rap_context *ctx, rap_product *plan);

size_t rap_product_workspace_bytes(rap_context *ctx, const rap_operands *in, rap_view c);

/* Fills c->offsets and sets c->nnz. Here and below, `workspace` may be NULL. */
rap_status rap_product_count(rap_product *plan, const rap_operands *in, void *workspace,
                             rap_view *c);

/* Fills c->columns and completes the plan, with a schedule if the plan then fits in `budget`. */
rap_status rap_product_symbolic(rap_product *plan, const rap_operands *in, void *workspace,
                                int64_t budget, rap_view *c);

void rap_product_numeric(const rap_product *plan, const rap_operands *in, rap_scalar alpha,
                         rap_scalar beta, rap_view c);

/* In place of the symbolic and numeric stages, for a product that is used once. It allocates
 * c->values in `arena`. */
rap_status rap_product_finish_once(rap_product *plan, const rap_operands *in, rap_scalar alpha,
                                   rap_scalar beta, rap_arena *arena, rap_view *c);

typedef enum rap_row_order { RAP_SORTED_ROWS, RAP_ANY_ORDER } rap_row_order;

/* What plans may still take; each takes its part off. */
typedef struct rap_allowance {
    int64_t schedule_bytes; /* a plan over this goes without a schedule */
    /* Entries of the results, with a product counting for a third of one, which is about its share
     * of a schedule. It may be infinite. A plan over it stops before it takes the memory: that is
     * RAP_ERROR_OVERFLOW without a message, and leaves this negative. */
    double entries;
} rap_allowance;

/* Both planning stages for A * B, with C's arrays allocated in `arena`. */
rap_status rap_product_plan(rap_product *plan, rap_view a, rap_view b, rap_row_order order,
                            rap_allowance *allowance, rap_arena *arena, rap_view *c);

/* Takes all ranks' entries off. Collective, unless the allowance is infinite. */
rap_status rap_spend(rap_context *ctx, rap_allowance *allowance, int64_t entries, double weight);

void rap_product_compute(const rap_product *plan, rap_view a, rap_view b, rap_view c);

/* C = A with its rows sorted and its duplicates added up: the product with a D term alone. */
rap_status rap_plan_merge(rap_product *plan, rap_view a, rap_arena *arena, rap_view *c);
void rap_merge_values(const rap_product *plan, rap_view a, rap_view c);

/* C = A * B, keeping no plan. */
rap_status rap_multiply_once(rap_arena *arena, rap_view a, rap_view b, rap_row_order order,
                             rap_view *c);

#endif
