/* SpGEMM on one rank: C = alpha * A * B + beta * D, for local CSR matrices that are already checked
 * and transposed. The library's own code enters here. The public calls are in csrgemm.c.
 *
 * A product has three stages, so that it can be repeated cheaply for new values:
 *
 *   count      finds the lengths of C's rows, after which its arrays can be allocated
 *   symbolic   finds C's columns, and completes the plan
 *   numeric    computes C's values; it allocates nothing, and may run any number of times
 *
 * The plan holds all that depends on the patterns alone. Its largest part is the schedule, which
 * records the entry of C that each product a_ik b_kj is added to. A plan whose budget is too small
 * has no schedule: its numeric stage searches for those entries, and gives the same bits.
 *
 * Each stage is passed on to blocks.c if the operands have nodes, and else to stages.c. */
#ifndef RAP_SPGEMM_SPGEMM_H
#define RAP_SPGEMM_SPGEMM_H

#include "spgemm/stages.h"

#include <rapamg/csrgemm.h>

/* Reads the options' plan_budget as a number of bytes. No limit gives INT64_MAX. */
rap_status rap_read_budget(rap_context *ctx, const rap_csrgemm_options *options, int64_t *bytes);

/* Makes a zeroed or used plan empty. */
void rap_reset_spgemm(rap_context *ctx, rap_spgemm_plan *plan);

/* Fills c->offsets and sets c->nnz. Here and below, `workspace` may be NULL. */
rap_status rap_spgemm_count(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                            rap_local_csr *c);

/* Fills c->columns and completes the plan, with a schedule if the plan then fits in `budget`. */
rap_status rap_spgemm_symbolic(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                               int64_t budget, rap_local_csr *c);

void rap_spgemm_numeric(const rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                        rap_scalar beta, rap_local_csr c);

/* In place of the symbolic and numeric stages, for a product that is used once. It allocates
 * c->values in `arena`. */
rap_status rap_spgemm_finish_once(rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                                  rap_scalar beta, rap_arena *arena, rap_local_csr *c);

typedef enum rap_row_order { RAP_SORTED_ROWS, RAP_ANY_ORDER } rap_row_order;

/* The count and symbolic stages for A * B, with C's arrays allocated in `arena`. */
rap_status rap_plan_spgemm(rap_spgemm_plan *plan, rap_local_csr a, rap_local_csr b,
                           rap_row_order order, rap_allowance *allowance, rap_arena *arena,
                           rap_local_csr *c);

/* The multiplications of one numeric stage, once the entries are counted. */
int64_t rap_multiplications(const rap_spgemm_plan *plan);

/* Whether the numeric stage looks at the columns of B and C. */
bool rap_reads_columns(const rap_spgemm_plan *plan);

void rap_compute_spgemm(const rap_spgemm_plan *plan, rap_local_csr a, rap_local_csr b,
                        rap_local_csr c);

/* C = A with its rows sorted and its duplicates added up: the product with a D term alone. */
rap_status rap_plan_merge(rap_spgemm_plan *plan, rap_local_csr a, rap_arena *arena,
                          rap_local_csr *c);
void rap_merge_values(const rap_spgemm_plan *plan, rap_local_csr a, rap_local_csr c);

/* C = A * B, keeping no plan. */
rap_status rap_multiply_once(rap_arena *arena, rap_local_csr a, rap_local_csr b,
                             rap_row_order order, rap_local_csr *c);

/* The sorted pattern of A * B + D, without values. */
rap_status rap_multiply_patterns(rap_arena *arena, const rap_operands *in, rap_local_csr *c);

#endif
