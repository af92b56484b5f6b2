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
    int64_t *places;          /* of a mirror's outgoing entries */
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

/* The own row that is item k of the messages to other ranks. */
static int64_t wanted_row(const fetched *f, int64_t k)
{
    return f->wanted->shared[k] - f->wanted->lower;
}

/* Writes the lengths of the wanted rows, and their entries' local columns unless that is NULL. */
static void list_whole_rows(const fetched *f, int64_t *lengths, int64_t *columns)
{
    const rap_host_array own_columns = f->own_columns;
    for (int64_t k = 0; k < f->wanted->halo.out.items; k++) {
        const int64_t begin = rap_at(f->own_offsets, wanted_row(f, k));
        const int64_t end = rap_at(f->own_offsets, wanted_row(f, k) + 1);
        lengths[k] = end - begin;
        for (int64_t at = begin; columns && at < end; at++)
            *columns++ = rap_at(own_columns, at);
    }
}

/* The same for only the entries in the receiver's columns, whose places it lists too. To spare a
 * branch it writes one item past the end of both arrays. */
static void list_mirror_rows(const fetched *f, int64_t *lengths, int64_t *columns)
{
    const rap_index_map *map = &f->a->columns;
    const rap_message_list users = f->wanted->halo.out;
    const rap_host_array own_columns = f->own_columns;
    int64_t k = 0;
    int64_t next = 0;
    for (int32_t m = 0; m < users.count; m++) {
        const int64_t *theirs = map->own.starts + users.messages[m].rank;
        const int64_t first = rap_local_index(map, theirs[0]);
        const uint64_t count = (uint64_t)(rap_local_index(map, theirs[1]) - first);
        for (const int64_t last = k + users.messages[m].count; k < last; k++) {
            const int64_t start = next;
            const int64_t end = rap_at(f->own_offsets, wanted_row(f, k) + 1);
            for (int64_t at = rap_at(f->own_offsets, wanted_row(f, k)); at < end; at++) {
                const int64_t column = rap_at(own_columns, at);
                if (columns) {
                    f->places[next] = at;
                    columns[next] = column;
                }
                next += (uint64_t)(column - first) < count;
            }
            lengths[k] = next - start;
        }
    }
}

static rap_status make_global(rap_arena *scratch, const rap_index_map *map, int64_t *indices,
                              int64_t count)
{
    int64_t *global = rap_allocate_host(scratch, rap_local_size(map), sizeof *global);
    RAP_TRY(scratch->status);
    for (int64_t local = 0; local < rap_local_size(map); local++)
        global[local] = rap_global_index(map, local);
    for (int64_t k = 0; k < count; k++)
        indices[k] = global[indices[k]];
    rap_release(scratch, global);
    return RAP_SUCCESS;
}

/* For an `f` with its first three fields. The message lists go to `arena`, for the plan that keeps
 * them. */
static rap_status fetch_pattern(rap_arena *arena, rap_arena *scratch, fetched *f)
{
    const rap_local_csr a = rap_with_common_order(arena->ctx, f->a->csr);
    const rap_comm_plan *halo = &f->wanted->halo;
    void (*list_rows)(const fetched *, int64_t *, int64_t *) =
        f->is_mirror ? list_mirror_rows : list_whole_rows;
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
    int64_t *columns = rap_allocate_host(scratch, f->out.items + 1, sizeof *columns);
    if (f->is_mirror)
        f->places = rap_allocate_host(scratch, f->out.items + 1, sizeof *f->places);
    RAP_TRY(scratch->status);
    list_rows(f, lengths, columns);
    RAP_TRY(make_global(scratch, &f->a->columns, columns, f->out.items));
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

static rap_status copy_own_columns(rap_arena *scratch, const rap_index_map *map,
                                   const rap_index_map *wide, const fetched *f,
                                   rap_host_array columns)
{
    const int64_t start = lower_entries(f);
    int64_t *new_index = rap_allocate_host(scratch, rap_local_size(map), sizeof *new_index);
    RAP_TRY(scratch->status);
    rap_renumber(map, wide, new_index);
    for (int64_t k = 0; k < f->own_columns.count; k++)
        rap_put(columns, start + k, new_index[rap_at(f->own_columns, k)]);
    return RAP_SUCCESS;
}

/* Lists the wanted rows' entries as spans, unless that is NULL. Returns the number of spans. */
static int64_t list_spans(const fetched *f, rap_item_span *spans)
{
    int64_t count = 0;
    int64_t listed = 0;
    int64_t span_end = 0; /* in the matrix */
    int64_t room = 0;     /* in the last span */
    for (int64_t k = 0; k < f->wanted->halo.out.items; k++) {
        const int64_t end = rap_at(f->own_offsets, wanted_row(f, k) + 1);
        for (int64_t at = rap_at(f->own_offsets, wanted_row(f, k)); at < end; at = span_end) {
            if (room == 0 || at != span_end) {
                if (spans)
                    spans[count] = (rap_item_span){at, listed};
                count++;
                room = RAP_LONGEST_ITEM_SPAN;
            }
            const int64_t taken = end - at < room ? end - at : room;
            span_end = at + taken;
            listed += taken;
            room -= taken;
        }
    }
    if (spans)
        spans[count] = (rap_item_span){.to = listed};
    return count;
}

static rap_status plan_values(rap_arena *arena, rap_arena *scratch, const fetched *f,
                              rap_comm_plan *values)
{
    rap_item_span *spans = rap_allocate_host(scratch, list_spans(f, NULL) + 1, sizeof *spans);
    RAP_TRY(scratch->status);
    const int64_t count = list_spans(f, spans);
    return rap_make_span_plan(arena, f->out, spans, count, f->in, f->a->csr.nnz,
                              rap_value_size(f->a->csr.value_type), values);
}

static rap_status extend(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                         const rap_index_map *wanted, rap_extension *result)
{
    const size_t bytes = rap_value_size(a->csr.value_type);
    fetched f = {.a = a, .wanted = wanted};
    rap_host_array columns;
    RAP_TRY(fetch_pattern(arena, scratch, &f));
    RAP_TRY(rap_widen_map(arena, &a->columns, rap_host_numbers(f.columns, f.in.items),
                          &result->columns));
    result->csr = rap_csr_like(a->csr, 0, rap_local_size(&result->columns));
    /* Only a left factor with nodes relies on these, and it wants whole nodes. */
    result->csr.nodes = a->csr.nodes;
    RAP_TRY(lay_out(arena, scratch, &f, &result->csr, &columns));
    const int64_t lower = lower_entries(&f);
    const rap_host_array before = rap_host_numbers(f.columns, lower);
    const rap_host_array after = rap_host_numbers(f.columns + lower, f.in.items - lower);
    RAP_TRY(rap_local_indices(arena->ctx, &result->columns, before, 0, columns, 0));
    RAP_TRY(rap_local_indices(arena->ctx, &result->columns, after, 0, columns, lower + a->csr.nnz));
    RAP_TRY(copy_own_columns(scratch, &a->columns, &result->columns, &f, columns));
    rap_write_back(arena->ctx, columns);
    result->own_values = (char *)result->csr.values + (size_t)lower * bytes;
    return plan_values(arena, scratch, &f, &result->values);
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
    RAP_TRY(rap_local_indices(arena->ctx, &a->columns, rap_host_numbers(f.columns, f.in.items), 0,
                              columns, 0));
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
