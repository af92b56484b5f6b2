/* Entries in any order. */
#ifndef RAP_IO_TRIPLETS_H
#define RAP_IO_TRIPLETS_H

#include "io/host.h"

/* A host array that grows as it is filled, so that a size which a file only claims costs nothing.
 */
typedef struct rap_list {
    void *items;
    size_t item_size;
    int64_t count, capacity;
} rap_list;

rap_status rap_list_reserve(rap_arena *arena, rap_list *list, int64_t capacity);

/* Adds an item, which the caller then sets at index count - 1. */
static inline rap_status rap_list_grow(rap_arena *arena, rap_list *list)
{
    enum { FIRST_CAPACITY = 256 };
    if (list->count == list->capacity)
        RAP_TRY(rap_list_reserve(arena, list, 2 * list->count + FIRST_CAPACITY));
    list->count++;
    return RAP_SUCCESS;
}

rap_status rap_list_add_index(rap_arena *arena, rap_list *list, int64_t index);
rap_status rap_list_add_value(rap_arena *arena, rap_list *list, rap_value_type type,
                              rap_number value);

typedef enum rap_symmetry {
    RAP_SYMMETRY_GENERAL,
    RAP_SYMMETRY_SYMMETRIC,
    RAP_SYMMETRY_SKEW,
    RAP_SYMMETRY_HERMITIAN
} rap_symmetry;

typedef struct rap_entry_list {
    rap_arena *arena;
    rap_local_csr shape; /* sizes and types; no arrays, and no nnz */
    rap_list rows, columns, values;
    rap_symmetry symmetry; /* with one, the lists hold one triangle */
} rap_entry_list;

rap_entry_list rap_no_triplets(rap_arena *arena, rap_local_csr shape);
rap_status rap_add_triplet(rap_entry_list *triplets, int64_t row, int64_t col, rap_number value);

/* Makes room for `needed` of the `declared` triplets. The room grows in large steps that end at
 * exactly that number, so little is copied and a false claim costs little. */
rap_status rap_reserve_triplets(rap_entry_list *triplets, int64_t needed, int64_t declared);

/* Within that room. The lists' counts stay. */
static inline void rap_set_triplet(const rap_entry_list *triplets, int64_t i, int64_t row,
                                   int64_t col, rap_number value)
{
    rap_set_integer(triplets->rows.items, i, triplets->rows.item_size, row);
    rap_set_integer(triplets->columns.items, i, triplets->columns.item_size, col);
    rap_set_value(triplets->values.items, triplets->shape.value_type, i, value);
}

/* Fills the list of rows from CSR offsets of `width` bytes. */
rap_status rap_expand_rows(rap_entry_list *triplets, const void *offsets, size_t width);

#endif
