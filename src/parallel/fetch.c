#include "parallel/fetch.h"

/* The pattern of the ghosts' rows, and what sending their values takes; all in host memory. */
typedef struct fetched {
    const rap_dist_matrix *a;
    const rap_index_map *wanted;
    bool is_mirror; /* a rank gets only the entries in its own columns */
    rap_host_array own_offsets, own_columns;
    int64_t *lengths;
    int64_t *columns;         /* global */
    rap_message_list out, in; /* of entries */
    int64_t *places;          /* of the outgoing entries */
    bool sorted, may_repeat;
} fetched;

/* Turns messages of rows, with these lengths, into messages of their entries. */
static rap_status messages_of_entries(rap_arena *arena, rap_message_list rows,
                                      const int64_t *lengths, rap_message_list *entries)
{
    *entries = (rap_message_list){rap_allocate_host(arena, rows.count, sizeof *rows.messages),
                                  rows.count, 0};
    RAP_TRY(arena->status);
    for (int32_t k = 0; k < rows.count; k++) {
        entries->messages[k] = (rap_planned_message){.rank = rows.messages[k].rank};
        for (int64_t n = 0; n < rows.messages[k].count; n++)
            entries->messages[k].count += *lengths++;
        entries->items += entries->messages[k].count;
    }
    return RAP_SUCCESS;
}

/* Returns how many entries of a row go to `rank`. Lists them in f->places and `columns` from place
 * `next` on, unless `columns` is NULL. */
static int64_t list_row(const fetched *f, int64_t row, int32_t rank, int64_t next, int64_t *columns)
{
    const int64_t *starts = f->a->columns.own.starts;
    const int64_t begin = rap_at(f->own_offsets, row);
    const int64_t end = rap_at(f->own_offsets, row + 1);
    if (!columns && !f->is_mirror)
        return end - begin;
    int64_t count = 0;
    for (int64_t at = begin; at < end; at++) {
        const int64_t column = rap_global_index(&f->a->columns, rap_at(f->own_columns, at));
        if (f->is_mirror && (column < starts[rank] || column >= starts[rank + 1]))
            continue;
        if (columns) {
            f->places[next + count] = at;
            columns[next + count] = column;
        }
        count++;
    }
    return count;
}

/* The same for all rows that other ranks want, whose lengths it writes. */
static void list_rows(const fetched *f, int64_t *lengths, int64_t *columns)
{
    const rap_message_list users = f->wanted->halo.out;
    int64_t k = 0;
    int64_t next = 0;
    for (const rap_planned_message *message = users.messages;
         message < users.messages + users.count; message++) {
        for (const int64_t end = k + message->count; k < end; k++) {
            lengths[k] =
                list_row(f, f->wanted->shared[k] - f->wanted->lower, message->rank, next, columns);
            next += lengths[k];
        }
    }
}

/* For an `f` with its first three fields. The message lists go to `arena`, for the plan that keeps
 * them. */
static rap_status fetch_pattern(rap_arena *arena, rap_arena *scratch, fetched *f)
{
    const rap_local_csr a = rap_with_common_order(arena->ctx, f->a->csr);
    const rap_comm_plan *halo = &f->wanted->halo;
    f->sorted = a.sorted;
    f->may_repeat = a.may_repeat;
    f->own_offsets = rap_host_offsets(scratch, a);
    f->own_columns = rap_host_columns(scratch, a);
    int64_t *lengths = rap_allocate_host(scratch, halo->out.items, sizeof *lengths);
    RAP_TRY(scratch->status);
    list_rows(f, lengths, NULL);
    RAP_TRY(rap_swap_numbers(scratch, halo->out, lengths, halo->in, &f->lengths));
    RAP_TRY(messages_of_entries(arena, halo->out, lengths, &f->out));
    RAP_TRY(messages_of_entries(arena, halo->in, f->lengths, &f->in));
    int64_t *columns = rap_allocate_host(scratch, f->out.items, sizeof *columns);
    f->places = rap_allocate_host(scratch, f->out.items, sizeof *f->places);
    RAP_TRY(scratch->status);
    list_rows(f, lengths, columns);
    RAP_TRY(rap_swap_numbers(scratch, f->out, columns, f->in, &f->columns));
    rap_release(scratch, columns);
    return RAP_SUCCESS;
}

static int64_t lower_entries(const fetched *f)
{
    int64_t count = 0;
    for (int64_t k = 0; k < f->wanted->lower; k++)
        count += f->lengths[k];
    return count;
}

/* Allocates the matrix of the fetched rows, and fills its offsets. The own rows lie between them,
 * and in a mirror are empty. `columns` is for the caller to fill. */
static rap_status lay_out(rap_arena *arena, rap_arena *scratch, const fetched *f,
                          rap_local_csr *csr, rap_host_array *columns)
{
    const rap_index_map *wanted = f->wanted;
    const bool with_own = !f->is_mirror;
    csr->rows = rap_local_size(wanted);
    csr->nnz = f->in.items + (with_own ? f->own_columns.count : 0);
    csr->sorted = f->sorted;
    csr->may_repeat = f->may_repeat;
    RAP_TRY(rap_check_fits(arena->ctx, "a rank's part of a matrix", *csr, 0));
    RAP_TRY(rap_allocate_offsets(arena, csr));
    RAP_TRY(rap_allocate_entries(arena, csr));
    const rap_host_array offsets =
        rap_write_on_host(scratch, csr->offsets, csr->rows + 1, f->own_offsets.width);
    *columns = rap_write_on_host(scratch, csr->columns, csr->nnz, f->own_columns.width);
    RAP_TRY(scratch->status);
    int64_t next = 0;
    for (int64_t i = 0; i < csr->rows; i++) {
        const int64_t ghost = rap_ghost_number(wanted, i);
        const int64_t own = i - wanted->lower;
        rap_put(offsets, i, next);
        if (ghost >= 0)
            next += f->lengths[ghost];
        else if (with_own)
            next += rap_at(f->own_offsets, own + 1) - rap_at(f->own_offsets, own);
    }
    rap_put(offsets, csr->rows, next);
    rap_write_back(arena->ctx, offsets);
    return RAP_SUCCESS;
}

/* The index map of a's columns and the fetched ones. */
static rap_status widen_map(rap_arena *arena, rap_arena *scratch, const rap_index_map *map,
                            const fetched *f, rap_index_map *wide)
{
    const int64_t known = rap_ghost_count(map);
    rap_index_map added;
    RAP_TRY(rap_make_map(scratch, map->own, rap_host_numbers(f->columns, f->in.items), &added));
    const int64_t count = known + rap_ghost_count(&added);
    int64_t *all = rap_allocate_host(scratch, count, sizeof *all);
    RAP_TRY(scratch->status);
    for (int64_t k = 0; k < count; k++)
        all[k] = k < known ? map->ghosts[k] : added.ghosts[k - known];
    return rap_make_map(arena, map->own, rap_host_numbers(all, count), wide);
}

static rap_status copy_own_columns(rap_arena *scratch, const rap_index_map *map,
                                   const rap_index_map *wide, const fetched *f,
                                   rap_host_array columns)
{
    const int64_t start = lower_entries(f);
    int64_t *new_index = rap_allocate_host(scratch, rap_local_size(map), sizeof *new_index);
    RAP_TRY(scratch->status);
    for (int64_t local = 0; local < rap_local_size(map); local++)
        new_index[local] = rap_local_index(wide, rap_global_index(map, local));
    for (int64_t k = 0; k < f->own_columns.count; k++)
        rap_put(columns, start + k, new_index[rap_at(f->own_columns, k)]);
    return RAP_SUCCESS;
}

static rap_status extend(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                         const rap_index_map *wanted, rap_extension *result)
{
    const size_t bytes = rap_value_size(a->csr.value_type);
    fetched f = {.a = a, .wanted = wanted};
    rap_host_array columns;
    RAP_TRY(fetch_pattern(arena, scratch, &f));
    RAP_TRY(widen_map(arena, scratch, &a->columns, &f, &result->columns));
    result->csr = rap_csr_like(a->csr, 0, rap_local_size(&result->columns));
    /* Only a left factor with nodes relies on these, and it wants whole nodes. */
    result->csr.nodes = a->csr.nodes;
    RAP_TRY(lay_out(arena, scratch, &f, &result->csr, &columns));
    const int64_t lower = lower_entries(&f);
    rap_local_indices(&result->columns, rap_host_numbers(f.columns, lower), 0, columns, 0);
    rap_local_indices(&result->columns, rap_host_numbers(f.columns + lower, f.in.items - lower), 0,
                      columns, lower + a->csr.nnz);
    RAP_TRY(copy_own_columns(scratch, &a->columns, &result->columns, &f, columns));
    rap_write_back(arena->ctx, columns);
    result->own_values = (char *)result->csr.values + (size_t)lower * bytes;
    return rap_make_comm_plan(arena, f.out, f.places, f.in, a->csr.nnz, bytes, &result->values);
}

rap_status rap_extend(rap_arena *arena, const rap_dist_matrix *a, const rap_index_map *wanted,
                      rap_extension *extension)
{
    *extension = (rap_extension){.columns = a->columns, .own_values = a->csr.values};
    if (rap_is_alone(arena->ctx))
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = arena->ctx};
    const rap_status status = extend(arena, &scratch, a, wanted, extension);
    rap_release_all(&scratch);
    return status;
}

rap_local_csr rap_refresh(rap_context *ctx, const rap_extension *extension, rap_local_csr own)
{
    if (rap_is_alone(ctx))
        return own;
    rap_copy_within(ctx, extension->own_values, own.values, rap_values_bytes(own));
    (void)rap_send(ctx, &extension->values, rap_value_size(own.value_type), own.values,
                   extension->csr.values);
    return extension->csr;
}

static rap_status plan_mirror(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                              rap_mirror *mirror)
{
    fetched f = {.a = a, .wanted = &a->columns, .is_mirror = true};
    rap_host_array columns;
    RAP_TRY(fetch_pattern(arena, scratch, &f));
    mirror->csr = rap_csr_like(a->csr, 0, a->csr.cols);
    RAP_TRY(lay_out(arena, scratch, &f, &mirror->csr, &columns));
    rap_local_indices(&a->columns, rap_host_numbers(f.columns, f.in.items), 0, columns, 0);
    rap_write_back(arena->ctx, columns);
    return rap_make_comm_plan(arena, f.out, f.places, f.in, 0, rap_value_size(a->csr.value_type),
                              &mirror->values);
}

rap_status rap_plan_mirror(rap_arena *arena, const rap_dist_matrix *a, rap_mirror *mirror)
{
    *mirror = (rap_mirror){0};
    if (rap_is_alone(arena->ctx))
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = arena->ctx};
    const rap_status status = plan_mirror(arena, &scratch, a, mirror);
    rap_release_all(&scratch);
    return status;
}

rap_local_csr rap_refresh_mirror(rap_context *ctx, const rap_mirror *mirror,
                                 const rap_dist_matrix *a)
{
    (void)rap_send(ctx, &mirror->values, rap_value_size(a->csr.value_type), a->csr.values,
                   mirror->csr.values);
    return mirror->csr;
}
