/* A field is a subset of A's rows, such as the pressures, numbered in their order. A row stays on
 * its rank, so vectors go between A's rows and a field's without messages. */
#ifndef RAP_COUPLED_FIELD_H
#define RAP_COUPLED_FIELD_H

#include "coupled/submatrix.h"

#include <rapamg/amg.h>

typedef struct rap_field {
    rap_local_csr like; /* A's types */
    /* Not connected. Its ghosts are the members among A's. */
    rap_index_map map;
    /* Labels: for each of A's local columns its index in that map, and for each of A's own rows its
     * number among the own members. Both are -1 outside the field. */
    void *of_columns, *of_rows;
    void *rows; /* the reverse of the second */
} rap_field;

/* Which unknown an own row stands for, by the options' kinds or block size; else 0. */
static inline int32_t rap_kind_of(const rap_amg_options *options, int64_t row)
{
    if (options->row_kinds)
        return options->row_kinds[row];
    return options->block_size > 1 ? (int32_t)(row % options->block_size) : 0;
}

/* Collective: the rows whose mark is `wanted`. `marks` is a host array for the own rows. */
rap_status rap_make_field(rap_arena *arena, const rap_dist_matrix *a, const uint8_t *marks,
                          uint8_t wanted, rap_field *field);

/* A vector of the field, without values. */
rap_vec rap_field_shape(const rap_field *field);

/* Copies the field's rows out of a vector of A; and into one, whose other rows become zero. */
void rap_gather_field(rap_context *ctx, const rap_field *field, rap_vec whole, rap_vec part);
void rap_scatter_field(rap_context *ctx, const rap_field *field, rap_vec part, rap_vec whole);

/* Collective: plans A's block for the rows of one field and the columns of another. NULL stands for
 * all rows. */
rap_status rap_plan_block(rap_arena *arena, const rap_dist_matrix *a, const rap_field *rows,
                          const rap_field *columns, rap_submatrix *block);

#endif
