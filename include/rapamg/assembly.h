/* A matrix from triplets (row, column, value), as finite-element and finite-volume codes produce
 * them. The indices are given once, and at each step only the values. */
#ifndef RAPAMG_ASSEMBLY_H
#define RAPAMG_ASSEMBLY_H

#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rap_assembly rap_assembly;

/* Triplets may come in any order. Those with the same row and column add up, and one with a
 * negative index is ignored, whatever its value. With base 1, an index of 0 is an error.
 *
 * Across ranks the indices are global, and a rank may give triplets for any rank's rows. */
typedef struct rap_triplets {
    size_t struct_size;
    int64_t rows; /* across ranks, those that this rank is to own */
    int64_t cols; /* as in rap_rows. Default: `rows`. RAP_NONE: 0 */
    int64_t count;
    const void *row_indices;    /* `count` of them, as wide as the index type's columns */
    const void *column_indices; /* likewise */
    rap_value_type value_type;
    rap_index_type index_type; /* of the matrix */
    rap_memory index_memory;
    rap_memory value_memory; /* of the values that rap_assembly_compute will get */
    int32_t base;            /* 0 or 1 */
    int32_t wide_indices;    /* nonzero: both arrays are int64_t, whatever the index type */
} rap_triplets;

/* Plans the assembly, on the host, and makes its matrix with values of zero. It keeps no reference
 * to the indices. Collective. */
RAP_API rap_status rap_assembly_create(rap_context *ctx, const rap_triplets *triplets,
                                       rap_assembly **assembly);
RAP_API void rap_assembly_destroy(rap_assembly *assembly);

/* Overwrites the matrix's values with the sums of `values`, which has one for each triplet. Each
 * sum goes in the order of the triplets, those of lower ranks first. It allocates nothing, and on
 * one rank with device values it does not wait for the GPU. Collective. */
RAP_API rap_status rap_assembly_compute(rap_assembly *assembly, const void *values);

/* The matrix belongs to the assembly, and lives as long. It has sorted rows without duplicates, and
 * is distributed as by rap_matrix_copy_rows. */
RAP_API rap_status rap_assembly_get_matrix(const rap_assembly *assembly, const rap_matrix **matrix);

#ifdef __cplusplus
}
#endif
#endif
