/* The staged product on views, for operands that are already checked and transposed. */
#ifndef RAP_SPGEMM_PRODUCT_H
#define RAP_SPGEMM_PRODUCT_H

#include "spgemm/stages.h"

#include <rapamg/csrgemm.h>

/* The bytes that the options' plan_budget allows. */
rap_status rap_read_budget(rap_context *ctx, const rap_csrgemm_options *options, int64_t *bytes);

/* Makes a zeroed or used plan empty. */
void rap_product_reset(rap_context *ctx, rap_product *plan);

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

/* Both planning stages for A * B, with C's arrays allocated in `arena`. */
rap_status rap_product_plan(rap_product *plan, rap_view a, rap_view b, rap_row_order order,
                            rap_allowance *allowance, rap_arena *arena, rap_view *c);

/* The multiplications of one numeric stage, once the entries are counted. */
int64_t rap_multiplications(const rap_product *plan);

/* Whether the numeric stage looks at the columns of B and C. */
bool rap_reads_columns(const rap_product *plan);

void rap_product_compute(const rap_product *plan, rap_view a, rap_view b, rap_view c);

/* C = A with its rows sorted and its duplicates added up: the product with a D term alone. */
rap_status rap_plan_merge(rap_product *plan, rap_view a, rap_arena *arena, rap_view *c);
void rap_merge_values(const rap_product *plan, rap_view a, rap_view c);

/* C = A * B, keeping no plan. */
rap_status rap_multiply_once(rap_arena *arena, rap_view a, rap_view b, rap_row_order order,
                             rap_view *c);

/* The sorted pattern of A * B + D, without values. */
rap_status rap_product_pattern(rap_arena *arena, const rap_operands *in, rap_view *c);

#endif
