/* Entries in any order, and the matrices that are made from them. */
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

typedef struct rap_entry_list {
    rap_arena *arena;
    rap_local_csr shape; /* sizes and types; no arrays, and no nnz */
    rap_list rows, columns, values;
} rap_entry_list;

rap_entry_list rap_no_triplets(rap_arena *arena, rap_local_csr shape);
rap_status rap_add_triplet(rap_entry_list *triplets, int64_t row, int64_t col, rap_number value);

/* Fills the list of rows from CSR offsets of `width` bytes. */
rap_status rap_expand_rows(rap_entry_list *triplets, const void *offsets, size_t width);

/* The peak of collecting and assembling a.nnz entries. */
double rap_assembly_bytes(rap_local_csr a);

/* Sorts each row and sums duplicates in the order in which they came. Releases the lists that the
 * arena owns. `name` is for messages. */
rap_status rap_assemble_sparse(rap_entry_list *triplets, const char *name, rap_local_csr *a);

/* With no lists of rows and columns, the values are all there are, column after column. */
rap_status rap_assemble_dense(const rap_entry_list *triplets, rap_dense **dense);

#endif
