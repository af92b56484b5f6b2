/* The dense handle's insides. */
#ifndef RAP_CORE_DENSE_H
#define RAP_CORE_DENSE_H

#include "core/arguments.h"
#include "core/kernels.h"
#include "core/memory.h"

#include <rapamg/dense.h>

struct rap_dense {
    rap_context *ctx;
    rap_arena arena;
    rap_array array;  /* what the caller sees */
    rap_array active; /* what kernels use: the same, or a packed device copy of it */
};

/* The array that kernels use. Fetch brings in the caller's current values first, which an output
 * does not need; publish hands them back after a write. */
rap_strided rap_dense_strided(const rap_dense *dense);
rap_strided rap_dense_fetch(const rap_dense *dense);
void rap_dense_publish(rap_dense *dense);

/* The array for a result that adds `beta` times the old values. */
rap_strided rap_dense_output(const rap_dense *dense, rap_scalar beta);

/* A handle of `ctx` that is one contiguous column of this length and type. */
rap_status rap_check_vector(rap_context *ctx, const char *name, const rap_vector *vector,
                            int64_t length, rap_value_type type);

/* Concludes a collective call, and destroys what it has left in *result if any rank has failed.
 * `result` may be NULL. */
rap_status rap_conclude_with_dense(rap_context *ctx, rap_status status, rap_dense **result);

/* The caller's array, without its padding. */
rap_region rap_dense_region(const char *name, const rap_dense *dense);

rap_status rap_check_distinct(const char *output_name, const rap_dense *output,
                              const char *input_name, const rap_dense *input);

#endif
