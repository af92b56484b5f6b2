#include "io/triplets.h"

#include "core/host_loops.h"

#include <string.h>

rap_status rap_list_reserve(rap_arena *arena, rap_list *list, int64_t capacity)
{
    void *items = rap_allocate_host(arena, capacity, list->item_size);
    RAP_TRY(arena->status);
    if (list->count)
        memcpy(items, list->items, (size_t)list->count * list->item_size);
    rap_release(arena, list->items);
    list->items = items;
    list->capacity = capacity;
    return RAP_SUCCESS;
}

rap_status rap_list_add_index(rap_arena *arena, rap_list *list, int64_t index)
{
    RAP_TRY(rap_list_grow(arena, list));
    rap_set_integer(list->items, list->count - 1, list->item_size, index);
    return RAP_SUCCESS;
}

rap_status rap_list_add_value(rap_arena *arena, rap_list *list, rap_value_type type,
                              rap_number value)
{
    RAP_TRY(rap_list_grow(arena, list));
    rap_set_value(list->items, type, list->count - 1, value);
    return RAP_SUCCESS;
}

rap_entry_list rap_no_triplets(rap_arena *arena, rap_local_csr shape)
{
    const rap_list indices = {.item_size = rap_column_size(shape.index_type)};
    return (rap_entry_list){.arena = arena,
                            .shape = rap_csr_like(shape, shape.rows, shape.cols),
                            .rows = indices,
                            .columns = indices,
                            .values = {.item_size = rap_value_size(shape.value_type)}};
}

rap_status rap_add_triplet(rap_entry_list *triplets, int64_t row, int64_t col, rap_number value)
{
    RAP_TRY(rap_list_add_index(triplets->arena, &triplets->rows, row));
    RAP_TRY(rap_list_add_index(triplets->arena, &triplets->columns, col));
    return rap_list_add_value(triplets->arena, &triplets->values, triplets->shape.value_type,
                              value);
}

rap_status rap_reserve_triplets(rap_entry_list *triplets, int64_t needed, int64_t declared)
{
    enum { GROWTH = 16 };
    if (needed <= triplets->values.capacity)
        return RAP_SUCCESS;
    int64_t capacity = declared;
    while (capacity / GROWTH >= needed)
        capacity /= GROWTH;
    RAP_TRY(rap_list_reserve(triplets->arena, &triplets->rows, capacity));
    RAP_TRY(rap_list_reserve(triplets->arena, &triplets->columns, capacity));
    return rap_list_reserve(triplets->arena, &triplets->values, capacity);
}

typedef struct expansion {
    rap_list rows;
    const void *offsets;
    size_t width;
} expansion;

static void expand_rows(const void *job, int64_t begin, int64_t end)
{
    const expansion work = *(const expansion *)job;
    for (int64_t row = begin; row < end; row++) {
        const int64_t last = rap_get_integer(work.offsets, row + 1, work.width);
        for (int64_t i = rap_get_integer(work.offsets, row, work.width); i < last; i++)
            rap_set_integer(work.rows.items, i, work.rows.item_size, row);
    }
}

rap_status rap_expand_rows(rap_entry_list *triplets, const void *offsets, size_t width)
{
    RAP_TRY(rap_list_reserve(triplets->arena, &triplets->rows, triplets->columns.count));
    triplets->rows.count = triplets->columns.count;
    rap_host_loop(triplets->arena->ctx, triplets->shape.rows, expand_rows,
                  &(expansion){triplets->rows, offsets, width});
    return RAP_SUCCESS;
}
