/* Triplets are grouped by row, keeping their order, and then each row is sorted. Either step is
 * skipped where it has nothing to do. */
#include "io/assemble.h"

#include "core/host_loops.h"

#include <string.h>

/* Triplets whose rows are summarised together. */
enum { RUN_LENGTH = 4096 };

/* Up to here, insertion is faster than a heap. */
enum { SHORT_ROW = 64 };

double rap_assembly_bytes(rap_local_csr a)
{
    return 2 * rap_matrix_bytes(a) + (double)sizeof(int64_t) * ((double)a.rows + (double)a.nnz);
}

static inline int64_t index_in(const rap_list *list, int64_t i)
{
    return rap_get_integer(list->items, i, list->item_size);
}

static inline rap_number value_of(const rap_entry_list *triplets, int64_t i)
{
    return rap_value_at(triplets->values.items, triplets->shape.value_type, i);
}

static inline rap_number mirror_image(rap_symmetry symmetry, rap_number value)
{
    return (rap_number){symmetry == RAP_SYMMETRY_SKEW ? -value.re : value.re,
                        symmetry == RAP_SYMMETRY_SYMMETRIC ? value.im : -value.im};
}

/* The rows that a run of triplets and their mirror images reach. */
typedef struct run {
    int64_t least, greatest;
} run;

typedef struct grouping {
    rap_entry_list triplets;
    run *runs;
    _Atomic bool *is_unordered;
    int64_t *places;          /* for each row */
    rap_list columns, values; /* grouped; without items while the rows are counted */
} grouping;

static inline run widened(run rows, int64_t row)
{
    return (run){row < rows.least ? row : rows.least, row > rows.greatest ? row : rows.greatest};
}

static int64_t end_of_run(const rap_entry_list *triplets, int64_t first)
{
    return first + RUN_LENGTH < triplets->rows.count ? first + RUN_LENGTH : triplets->rows.count;
}

/* Does the runs that start among these triplets. */
static void summarise_runs(const void *job, int64_t begin, int64_t end)
{
    const grouping work = *(const grouping *)job;
    const rap_entry_list *triplets = &work.triplets;
    for (int64_t k = (begin + RUN_LENGTH - 1) / RUN_LENGTH; k * RUN_LENGTH < end; k++) {
        run rows = {INT64_MAX, -1};
        bool falls = false;
        for (int64_t i = k * RUN_LENGTH; i < end_of_run(triplets, k * RUN_LENGTH); i++) {
            const int64_t row = index_in(&triplets->rows, i);
            falls |= i > 0 && row < index_in(&triplets->rows, i - 1);
            rows = widened(rows, row);
            if (triplets->symmetry != RAP_SYMMETRY_GENERAL)
                rows = widened(rows, index_in(&triplets->columns, i));
        }
        work.runs[k] = rows;
        if (falls)
            *work.is_unordered = true;
    }
}

/* For triplets in row order. */
static void find_row_starts(const void *job, int64_t begin, int64_t end)
{
    const grouping work = *(const grouping *)job;
    const rap_list *rows = &work.triplets.rows;
    int64_t i = 0;
    while (i + RUN_LENGTH < rows->count && work.runs[i / RUN_LENGTH].greatest < begin)
        i += RUN_LENGTH;
    for (int64_t row = begin; row < end; row++) {
        while (i < rows->count && index_in(rows, i) < row)
            i++;
        work.places[row] = i;
    }
}

static inline void place(const grouping *work, int64_t row, int64_t col, int64_t i, bool is_image)
{
    const int64_t at = work->places[row]++;
    if (!work->columns.items)
        return;
    const rap_number value = value_of(&work->triplets, i);
    rap_set_integer(work->columns.items, at, work->columns.item_size, col);
    rap_set_value(work->values.items, work->triplets.shape.value_type, at,
                  is_image ? mirror_image(work->triplets.symmetry, value) : value);
}

/* A thread picks the entries of its own rows, which keeps their order without counters for each
 * thread. Of a banded matrix in column order it skips nearly all runs of the other threads. */
static void place_rows(const void *job, int64_t begin, int64_t end)
{
    const grouping work = *(const grouping *)job;
    const rap_entry_list *triplets = &work.triplets;
    const uint64_t count = (uint64_t)(end - begin);
    for (int64_t first = 0; first < triplets->rows.count; first += RUN_LENGTH) {
        const run rows = work.runs[first / RUN_LENGTH];
        if (rows.greatest < begin || rows.least >= end)
            continue;
        for (int64_t i = first; i < end_of_run(triplets, first); i++) {
            const int64_t row = index_in(&triplets->rows, i);
            if ((uint64_t)(row - begin) < count)
                place(&work, row, index_in(&triplets->columns, i), i, false);
            if (triplets->symmetry == RAP_SYMMETRY_GENERAL)
                continue;
            const int64_t mirror_row = index_in(&triplets->columns, i);
            if ((uint64_t)(mirror_row - begin) < count && mirror_row != row)
                place(&work, mirror_row, row, i, true);
        }
    }
}

/* A counting sort. Row r's place moves from its start to its end, and is kept in starts[r + 1]. */
static rap_status sort_by_row(grouping *work, int64_t *starts, rap_entry_list *triplets)
{
    rap_arena *arena = triplets->arena;
    const int64_t rows = triplets->shape.rows;
    int64_t count = 0;
    memset(starts, 0, (size_t)(rows + 1) * sizeof *starts);
    work->places = starts + 1;
    rap_host_loop(arena->ctx, rows, place_rows, work);
    RAP_TRY(rap_host_scan(arena, work->places, rows, sizeof *starts, &count));
    work->columns.item_size = triplets->columns.item_size;
    work->values.item_size = triplets->values.item_size;
    RAP_TRY(rap_list_reserve(arena, &work->columns, count));
    RAP_TRY(rap_list_reserve(arena, &work->values, count));
    rap_host_loop(arena->ctx, rows, place_rows, work);
    work->columns.count = work->values.count = count;
    rap_release(arena, triplets->columns.items);
    rap_release(arena, triplets->values.items);
    triplets->columns = work->columns;
    triplets->values = work->values;
    return RAP_SUCCESS;
}

/* Replaces the list of rows by their starts, of which there is room for rows + 2. */
static rap_status group_by_row(rap_entry_list *triplets, int64_t *starts)
{
    rap_arena *arena = triplets->arena;
    const int64_t count = triplets->rows.count;
    run *runs = rap_allocate_host(arena, count / RUN_LENGTH + 1, sizeof *runs);
    RAP_TRY(arena->status);
    _Atomic bool is_unordered = triplets->symmetry != RAP_SYMMETRY_GENERAL;
    grouping work = {*triplets, runs, &is_unordered, .places = starts};
    rap_host_loop(arena->ctx, count, summarise_runs, &work);
    if (is_unordered)
        RAP_TRY(sort_by_row(&work, starts, triplets));
    else
        rap_host_loop(arena->ctx, triplets->shape.rows + 1, find_row_starts, &work);
    rap_release(arena, runs);
    rap_release(arena, triplets->rows.items);
    return RAP_SUCCESS;
}

typedef struct row_groups {
    const rap_entry_list *triplets;
    const int64_t *starts;
    const rap_local_csr *a;
    _Atomic bool *needs_sorting;
    int64_t *numbers; /* of each row's entries, by column */
} row_groups;

/* Gives the matrix the offsets that it has if no row needs sorting or has duplicates. */
static void check_rows(const void *job, int64_t begin, int64_t end)
{
    const row_groups *groups = job;
    const rap_list columns = groups->triplets->columns;
    const size_t width = rap_offset_size(groups->a->index_type);
    bool rises = true;
    for (int64_t row = begin; row < end && rises; row++) {
        for (int64_t i = groups->starts[row] + 1; i < groups->starts[row + 1]; i++)
            rises &= index_in(&columns, i - 1) < index_in(&columns, i);
        rap_set_integer(groups->a->offsets, row + 1, width, groups->starts[row + 1]);
    }
    if (!rises)
        *groups->needs_sorting = true;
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

/* Heapsort, as qsort may allocate. */
static void sort_long_row(const rap_list *columns, int64_t first, int64_t *numbers, int64_t n)
{
    bool is_in_order = true;
    for (int64_t i = 0; i < n; i++) {
        numbers[i] = first + i;
        is_in_order &= i == 0 || precedes(columns, first + i - 1, first + i);
    }
    if (is_in_order)
        return;
    for (int64_t at = n / 2 - 1; at >= 0; at--)
        sift_down(columns, numbers, n, at, numbers[at]);
    for (int64_t last = n - 1; last > 0; last--) {
        const int64_t displaced = numbers[last];
        numbers[last] = numbers[0];
        sift_down(columns, numbers, last, 0, displaced);
    }
}

static void sort_short_row(const rap_list *columns, int64_t first, int64_t *numbers, int64_t n)
{
    for (int64_t i = 0; i < n; i++) {
        const int64_t column = index_in(columns, first + i);
        int64_t at = i;
        for (; at > 0 && index_in(columns, numbers[at - 1]) > column; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = first + i;
    }
}

static void sort_and_count_rows(const void *job, int64_t begin, int64_t end)
{
    const row_groups *groups = job;
    const rap_list columns = groups->triplets->columns;
    for (int64_t row = begin; row < end; row++) {
        const int64_t first = groups->starts[row];
        const int64_t n = groups->starts[row + 1] - first;
        int64_t *numbers = groups->numbers + first;
        if (n <= SHORT_ROW)
            sort_short_row(&columns, first, numbers, n);
        else
            sort_long_row(&columns, first, numbers, n);
        int64_t distinct = n > 0;
        for (int64_t i = 1; i < n; i++)
            distinct += index_in(&columns, numbers[i]) != index_in(&columns, numbers[i - 1]);
        rap_set_integer(groups->a->offsets, row, rap_offset_size(groups->a->index_type), distinct);
    }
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

static void fill_rows(const void *job, int64_t begin, int64_t end)
{
    const row_groups *groups = job;
    for (int64_t row = begin; row < end; row++)
        fill_row(groups, row, groups->a);
}

static rap_status sort_rows(row_groups groups, const char *name, rap_local_csr *a)
{
    const rap_entry_list *triplets = groups.triplets;
    rap_arena *arena = triplets->arena;
    groups.numbers = rap_allocate_host(arena, triplets->values.count, sizeof *groups.numbers);
    RAP_TRY(arena->status);
    rap_host_loop(arena->ctx, a->rows, sort_and_count_rows, &groups);
    RAP_TRY(rap_allocate_counted_entries(arena, name, a));
    rap_host_loop(arena->ctx, a->rows, fill_rows, &groups);
    rap_release(arena, groups.numbers);
    rap_release(arena, triplets->columns.items);
    rap_release(arena, triplets->values.items);
    return RAP_SUCCESS;
}

/* Not a borrowed list, which has no capacity, nor one whose spare room the matrix would hold. */
static bool can_be_kept(const rap_list *list)
{
    return list->count > 0 && list->capacity == list->count;
}

static rap_status keep_lists(const rap_entry_list *triplets, const char *name, rap_local_csr *a)
{
    rap_set_integer(a->offsets, 0, rap_offset_size(a->index_type), 0);
    a->nnz = triplets->values.count;
    a->columns = triplets->columns.items;
    a->values = triplets->values.items;
    return rap_check_fits(triplets->arena->ctx, name, *a, 0);
}

rap_status rap_assemble_sparse(rap_entry_list *triplets, const char *name, rap_local_csr *a)
{
    rap_arena *arena = triplets->arena;
    int64_t *starts = rap_allocate_host(arena, triplets->shape.rows + 2, sizeof *starts);
    RAP_TRY(arena->status);
    RAP_TRY(group_by_row(triplets, starts));
    *a = triplets->shape;
    RAP_TRY(rap_allocate_host_offsets(arena, a));
    _Atomic bool needs_sorting =
        !can_be_kept(&triplets->columns) || !can_be_kept(&triplets->values);
    const row_groups groups = {triplets, starts, a, .needs_sorting = &needs_sorting};
    if (!needs_sorting)
        rap_host_loop(arena->ctx, a->rows, check_rows, &groups);
    RAP_TRY(needs_sorting ? sort_rows(groups, name, a) : keep_lists(triplets, name, a));
    rap_release(arena, starts);
    return RAP_SUCCESS;
}

static void add_to(void *values, rap_value_type type, int64_t at, rap_number value)
{
    const rap_number before = rap_value_at(values, type, at);
    /* Adding to zero would lose the sign of -0. */
    const bool is_first = before.re == 0 && before.im == 0;
    rap_set_value(values, type, at, is_first ? value : rap_number_sum(before, value));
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
        const int64_t row = index_in(&triplets->rows, i);
        const int64_t col = index_in(&triplets->columns, i);
        const rap_number value = value_of(triplets, i);
        add_to(values, a.value_type, row + col * a.rows, value);
        if (triplets->symmetry != RAP_SYMMETRY_GENERAL && row != col)
            add_to(values, a.value_type, col + row * a.rows,
                   mirror_image(triplets->symmetry, value));
    }
    return rap_dense_from_host(triplets->arena->ctx, a.value_type, a.rows, a.cols, values, dense);
}
