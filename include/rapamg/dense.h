/* Dense matrices and vectors. Borrowing follows the rules of rap_matrix_wrap. */
#ifndef RAPAMG_DENSE_H
#define RAPAMG_DENSE_H

#include <rapamg/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rap_dense rap_dense;

/* A vector is a dense matrix of one contiguous column: every rap_dense_ call accepts it. */
typedef struct rap_dense rap_vector;

typedef enum rap_layout { RAP_LAYOUT_COLUMN_MAJOR = 0, RAP_LAYOUT_ROW_MAJOR = 1 } rap_layout;

/* Describes a dense array. The padding between its columns (or rows) is never touched. */
typedef struct rap_array {
    size_t struct_size;
    int64_t rows;
    int64_t cols;
    int64_t leading_dimension; /* values from one column (or row) to the next; default: packed */
    void *values;
    rap_value_type value_type;
    rap_layout layout;
    rap_memory memory;
    int32_t reserved; /* zero */
} rap_array;

RAP_API rap_status rap_dense_wrap(rap_context *ctx, const rap_array *array, rap_dense **dense);

/* A packed copy in the back end's memory; all zeros if array->values is NULL. */
RAP_API rap_status rap_dense_copy(rap_context *ctx, const rap_array *array, rap_dense **dense);

RAP_API void rap_dense_destroy(rap_dense *dense);

/* Describes the caller's array if it is borrowed, else the object's own. */
RAP_API rap_status rap_dense_get_array(const rap_dense *dense, rap_array *array);

/* Copy all values out or in. `values` is packed, in the object's layout. */
RAP_API rap_status rap_dense_get_values(const rap_dense *dense, void *values, rap_memory memory);
RAP_API rap_status rap_dense_set_values(rap_dense *dense, const void *values, rap_memory memory);

RAP_API rap_status rap_vector_wrap(rap_context *ctx, rap_value_type type, int64_t length,
                                   void *values, rap_memory memory, rap_vector **vector);

/* A vector of zeros in the back end's memory. */
RAP_API rap_status rap_vector_create(rap_context *ctx, rap_value_type type, int64_t length,
                                     rap_vector **vector);

RAP_API void rap_vector_destroy(rap_vector *vector);

#ifdef __cplusplus
}
#endif
#endif
