/* Systems by unknown. Each row is of one kind, such as pressure or temperature. An array of kinds
 * has one for each row of an operator's square form, unless it is said to be for the own rows. */
#ifndef RAP_AMG_OPERATOR_KINDS_H
#define RAP_AMG_OPERATOR_KINDS_H

#include "amg/operator/operator.h"

/* For a rank's rows. */
rap_status rap_check_block_size(rap_context *ctx, int64_t block_size, int64_t rows);

/* Copies the caller's array into the back end's memory. */
rap_status rap_copy_kinds(rap_arena *arena, const int32_t *given, int64_t rows,
                          const int32_t **kinds);

/* Collective: the kinds from those of the own rows, or if that is NULL from the block size. NULL
 * for a scalar problem. */
rap_status rap_kinds_of_points(rap_arena *arena, const rap_operator *op, int64_t block_size,
                               const int32_t *own, const int32_t **kinds);

/* Collective: the kinds for op = R A P, from those of A's own rows. */
rap_status rap_inherit_kinds(rap_arena *arena, rap_arena *scratch, const rap_operator *op,
                             const rap_dist_matrix *r, const int32_t *finer, const int32_t **kinds);

/* The operator's values, with zeros where the row and the column are of different kinds. */
rap_status rap_uncouple(rap_arena *arena, const rap_operator *op, const int32_t *kinds,
                        void **values);

#endif
