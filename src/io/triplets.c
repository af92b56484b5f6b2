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

static int64_t index_in(const rap_list *list, int64_t i)
{
    return rap_get_integer(list->items, i, list->item_size);
}

static rap_number value_of(const rap_entry_list *triplets, int64_t i)
{
    return rap_value_at(triplets->values.items, triplets->shape.value_type, i);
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

rap_status rap_expand_rows(rap_entry_list *triplets, const void *offsets, size_t width)
{
    rap_list *rows = &triplets->rows;
    RAP_TRY(rap_list_reserve(triplets->arena, rows, triplets->columns.count));
    for (int64_t row = 0; row < triplets->shape.rows; row++)
        while (rows->count < rap_get_integer(offsets, row + 1, width))
            rap_set_integer(rows->items, rows->count++, rows->item_size, row);
    return RAP_SUCCESS;
}

double rap_assembly_bytes(rap_local_csr a)
{
    return 2 * rap_matrix_bytes(a) + (double)sizeof(int64_t) * ((double)a.rows + (double)a.nnz);
}

/* The triplets' numbers, grouped by row. */
typedef struct row_groups {
    const rap_entry_list *triplets;
    int64_t *starts, *numbers;
} row_groups;

static rap_status group_by_row(const rap_entry_list *triplets, row_groups *groups)
{
    const int64_t rows = triplets->shape.rows;
    const int64_t count = triplets->rows.count;
    int64_t *starts = rap_allocate_host(triplets->arena, rows + 1, sizeof *starts);
    int64_t *numbers = rap_allocate_host(triplets->arena, count, sizeof *numbers);
    RAP_TRY(triplets->arena->status);
    memset(starts, 0, (size_t)(rows + 1) * sizeof *starts);
    for (int64_t i = 0; i < count; i++)
        starts[index_in(&triplets->rows, i)]++;
    for (int64_t row = 0; row < rows; row++)
        starts[row + 1] += starts[row];
    for (int64_t i = count - 1; i >= 0; i--)
        numbers[--starts[index_in(&triplets->rows, i)]] = i;
    *groups = (row_groups){triplets, starts, numbers};
    return RAP_SUCCESS;
}

/* Ties go by number, which fixes the order in which duplicates are summed. */
static bool precedes(const rap_list *columns, int64_t a, int64_t b)
{
    const int64_t column_a = index_in(columns, a);
    const int64_t column_b = index_in(columns, b);
    return column_a < column_b || (column_a == column_b && a < b);
}

/* Puts `number` into a heap whose element `at` is free. */
static void sift_down(const rap_list *columns, int64_t *heap, int64_t n, int64_t at, int64_t number)
{
    for (int64_t child = 2 * at + 1; child < n; at = child, child = 2 * at + 1) {
        child += child + 1 < n && precedes(columns, heap[child], heap[child + 1]);
        if (!precedes(columns, number, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = number;
}

/* Heapsort, as qsort may allocate. Most files are in order already. */
static void sort_by_column(const rap_list *columns, int64_t *numbers, int64_t n)
{
    int64_t in_order = 1;
    while (in_order < n && precedes(columns, numbers[in_order - 1], numbers[in_order]))
        in_order++;
    if (in_order >= n)
        return;
    for (int64_t at = n / 2 - 1; at >= 0; at--)
        sift_down(columns, numbers, n, at, numbers[at]);
    for (int64_t last = n - 1; last > 0; last--) {
        const int64_t displaced = numbers[last];
        numbers[last] = numbers[0];
        sift_down(columns, numbers, last, 0, displaced);
    }
}

static void sort_and_count(const row_groups *groups, int64_t row, const rap_local_csr *a)
{
    const rap_list *columns = &groups->triplets->columns;
    int64_t *numbers = groups->numbers + groups->starts[row];
    const int64_t n = groups->starts[row + 1] - groups->starts[row];
    sort_by_column(columns, numbers, n);
    int64_t distinct = n > 0;
    for (int64_t i = 1; i < n; i++)
        distinct += index_in(columns, numbers[i]) != index_in(columns, numbers[i - 1]);
    rap_set_integer(a->offsets, row, rap_offset_size(a->index_type), distinct);
}

static void fill_row(const row_groups *groups, int64_t row, const rap_local_csr *a)
{
    const rap_entry_list *triplets = groups->triplets;
    const int64_t *next = groups->numbers + groups->starts[row];
    const int64_t *end = groups->numbers + groups->starts[row + 1];
    for (int64_t entry = rap_offset_at(a, row); next < end; entry++) {
        const int64_t column = index_in(&triplets->columns, *next);
        rap_number sum = value_of(triplets, *next++);
        while (next < end && index_in(&triplets->columns, *next) == column)
            sum = rap_number_sum(sum, value_of(triplets, *next++));
        rap_set_integer(a->columns, entry, triplets->columns.item_size, column);
        rap_set_value(a->values, a->value_type, entry, sum);
    }
}

typedef struct assembly {
    const row_groups *groups;
    const rap_local_csr *a;
} assembly;

static void count_rows(const void *job, int64_t begin, int64_t end)
{
    const assembly *work = job;
    for (int64_t row = begin; row < end; row++)
        sort_and_count(work->groups, row, work->a);
}

static void fill_rows(const void *job, int64_t begin, int64_t end)
{
    const assembly *work = job;
    for (int64_t row = begin; row < end; row++)
        fill_row(work->groups, row, work->a);
}

rap_status rap_assemble_sparse(rap_entry_list *triplets, const char *name, rap_local_csr *a)
{
    rap_arena *arena = triplets->arena;
    row_groups groups;
    RAP_TRY(group_by_row(triplets, &groups));
    rap_release(arena, triplets->rows.items);
    *a = triplets->shape;
    RAP_TRY(rap_allocate_host_offsets(arena, a));
    const assembly job = {&groups, a};
    rap_host_loop(arena->ctx, a->rows, count_rows, &job);
    RAP_TRY(rap_allocate_counted_entries(arena, name, a));
    rap_host_loop(arena->ctx, a->rows, fill_rows, &job);
    rap_release(arena, groups.starts);
    rap_release(arena, groups.numbers);
    rap_release(arena, triplets->columns.items);
    rap_release(arena, triplets->values.items);
    return RAP_SUCCESS;
}

rap_status rap_assemble_dense(const rap_entry_list *triplets, rap_dense **dense)
{
    const rap_local_csr a = triplets->shape;
    if (triplets->rows.count < triplets->values.count)
        return rap_dense_from_host(triplets->arena->ctx, a.value_type, a.rows, a.cols,
                                   triplets->values.items, dense);
    void *values = rap_allocate_host(triplets->arena, a.rows * a.cols, triplets->values.item_size);
    RAP_TRY(triplets->arena->status);
    memset(values, 0, (size_t)(a.rows * a.cols) * triplets->values.item_size);
    for (int64_t i = 0; i < triplets->values.count; i++) {
        const int64_t at = index_in(&triplets->rows, i) + index_in(&triplets->columns, i) * a.rows;
        const rap_number before = rap_value_at(values, a.value_type, at);
        /* Adding to zero would lose the sign of -0. */
        const bool is_first = before.re == 0 && before.im == 0;
        const rap_number value = value_of(triplets, i);
        rap_set_value(values, a.value_type, at, is_first ? value : rap_number_sum(before, value));
    }
    return rap_dense_from_host(triplets->arena->ctx, a.value_type, a.rows, a.cols, values, dense);
}
