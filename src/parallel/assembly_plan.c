#include "parallel/assembly_plan.h"

#include "core/arguments.h"
#include "core/host_loops.h"
#include "parallel/host_array.h"
#include "parallel/partition.h"

#include <stdlib.h>
#include <string.h>

/* A triplet in its row, with its number as in rap_summation. */
typedef struct term {
    int64_t column, source;
} term;

typedef struct planner {
    rap_arena *kept, *scratch;
    const rap_triplets *given;
    rap_partition rows, cols;
    rap_host_array row_indices, column_indices;
    int64_t *received; /* a row and a column for each triplet from another rank */
    rap_assembly_plan *plan;
    int64_t *row_starts; /* among the terms */
    term *terms;
    int64_t *row_entries; /* their counts, and then their offsets */
} planner;

static void *zeroed_on_host(rap_arena *arena, int64_t count, size_t size)
{
    void *array = rap_allocate_host(arena, count, size);
    return array ? memset(array, 0, (size_t)count * size) : NULL;
}

static rap_host_array indices_of(const planner *p, const void *array)
{
    const rap_triplets *given = p->given;
    const size_t width = given->wide_indices ? sizeof(int64_t) : rap_column_size(given->index_type);
    return given->index_memory == RAP_MEMORY_HOST
               ? (rap_host_array){.items = (void *)array, .count = given->count, .width = width}
               : rap_read_on_host(p->scratch, array, given->count, width);
}

static bool is_ignored(const planner *p, int64_t k)
{
    return rap_at(p->row_indices, k) < 0 || rap_at(p->column_indices, k) < 0;
}

static rap_status check_index(const planner *p, const char *name, int64_t k, int64_t index,
                              int64_t total)
{
    const int base = p->given->base;
    if (index >= base && index - base < total)
        return RAP_SUCCESS;
    return RAP_FAIL(p->kept->ctx, RAP_ERROR_INVALID_STRUCTURE,
                    "triplet %" PRId64 " has %s %" PRId64
                    ", but with base %d the %ss go from %d to %" PRId64
                    "; a negative index leaves a triplet out",
                    k + base, name, index, base, name, base, total - 1 + base);
}

static rap_status read_indices(planner *p)
{
    p->row_indices = indices_of(p, p->given->row_indices);
    p->column_indices = indices_of(p, p->given->column_indices);
    RAP_TRY(p->scratch->status);
    for (int64_t k = 0; k < p->given->count; k++) {
        if (is_ignored(p, k))
            continue;
        RAP_TRY(check_index(p, "row", k, rap_at(p->row_indices, k), p->rows.total));
        RAP_TRY(check_index(p, "column", k, rap_at(p->column_indices, k), p->cols.total));
    }
    return RAP_SUCCESS;
}

static bool is_own_row(const planner *p, int64_t row)
{
    return row >= p->rows.first && row < p->rows.first + p->rows.count;
}

/* The rank to which triplet k goes, or -1. */
static int32_t receiver_of(const planner *p, int64_t k)
{
    const int64_t row = rap_at(p->row_indices, k) - p->given->base;
    return is_ignored(p, k) || is_own_row(p, row) ? -1 : rap_owner_of(p->kept->ctx, p->rows, row);
}

/* Leaves in next[rank] where that rank's triplets start among the outgoing ones. */
static rap_status count_outgoing(const planner *p, int64_t *next, rap_message_list *out)
{
    const int32_t ranks = p->kept->ctx->ranks.transport.ranks;
    int32_t receivers = 0;
    for (int64_t k = 0; k < p->given->count; k++) {
        const int32_t rank = receiver_of(p, k);
        if (rank >= 0)
            receivers += next[rank]++ == 0;
    }
    *out = (rap_message_list){
        .messages = rap_allocate_host(p->kept, receivers, sizeof(rap_planned_message))};
    RAP_TRY(p->kept->status);
    for (int32_t rank = 0; rank < ranks; rank++) {
        const int64_t count = next[rank];
        if (count > 0)
            out->messages[out->count++] = (rap_planned_message){rank, count};
        next[rank] = out->items;
        out->items += count;
    }
    return RAP_SUCCESS;
}

/* The same messages, with their items counted in another unit. */
static rap_message_list resized(rap_arena *arena, rap_message_list from, int64_t times,
                                int64_t over)
{
    const rap_message_list to = {rap_allocate_host(arena, from.count, sizeof(rap_planned_message)),
                                 from.count, from.items * times / over};
    for (int32_t k = 0; to.messages && k < from.count; k++)
        to.messages[k] =
            (rap_planned_message){from.messages[k].rank, from.messages[k].count * times / over};
    return to;
}

static rap_status send_indices(planner *p)
{
    rap_context *ctx = p->kept->ctx;
    int64_t *next = zeroed_on_host(p->scratch, ctx->ranks.transport.ranks, sizeof *next);
    rap_message_list out;
    rap_message_list pairs_in;
    RAP_TRY(p->scratch->status);
    RAP_TRY(count_outgoing(p, next, &out));
    int64_t *places = rap_allocate_host(p->scratch, out.items, sizeof *places);
    int64_t *pairs = rap_allocate_host(p->scratch, 2 * out.items, sizeof *pairs);
    const rap_message_list pairs_out = resized(p->scratch, out, 2, 1);
    RAP_TRY(p->scratch->status);
    for (int64_t k = 0; k < p->given->count; k++) {
        const int32_t rank = receiver_of(p, k);
        if (rank < 0)
            continue;
        pairs[2 * next[rank]] = rap_at(p->row_indices, k) - p->given->base;
        pairs[2 * next[rank] + 1] = rap_at(p->column_indices, k) - p->given->base;
        places[next[rank]++] = k;
    }
    RAP_TRY(rap_deliver_numbers(p->scratch, pairs_out, pairs, &pairs_in, &p->received));
    const rap_message_list in = resized(p->kept, pairs_in, 1, 2);
    return rap_make_comm_plan(p->kept, out, places, in, 0, rap_value_size(p->given->value_type),
                              &p->plan->comm);
}

static void number_sources(const planner *p)
{
    const rap_message_list in = p->plan->comm.in;
    rap_summation *sums = &p->plan->sums;
    for (int32_t k = 0; k < in.count && in.messages[k].rank < p->kept->ctx->ranks.transport.rank;
         k++)
        sums->own_begin += in.messages[k].count;
    sums->own_end = sums->own_begin + p->given->count;
    sums->is_wide = p->given->count + in.items > INT32_MAX;
}

/* The rank's own number of a source's row, or -1 if it is ignored or another rank's. */
static int64_t locate(const planner *p, int64_t source, int64_t *column)
{
    const rap_summation *sums = &p->plan->sums;
    if (source < sums->own_begin || source >= sums->own_end) {
        const int64_t *pair =
            p->received + 2 * (source < sums->own_begin ? source : source - p->given->count);
        *column = pair[1];
        return pair[0] - p->rows.first;
    }
    const int64_t k = source - sums->own_begin;
    if (is_ignored(p, k))
        return -1;
    const int64_t row = rap_at(p->row_indices, k) - p->given->base;
    *column = rap_at(p->column_indices, k) - p->given->base;
    return is_own_row(p, row) ? row - p->rows.first : -1;
}

/* Filling a row advances its cursor to the start of the next row. The cursors are row_starts + 1,
 * so they end up as the rows' starts. */
static rap_status collect_rows(planner *p)
{
    const int64_t sources = p->given->count + p->plan->comm.in.items;
    int64_t column = 0;
    int64_t total = 0;
    p->row_starts = zeroed_on_host(p->scratch, p->rows.count + 2, sizeof *p->row_starts);
    RAP_TRY(p->scratch->status);
    int64_t *next = p->row_starts + 1;
    for (int64_t source = 0; source < sources; source++) {
        const int64_t row = locate(p, source, &column);
        if (row >= 0)
            next[row]++;
    }
    RAP_TRY(rap_host_scan(p->scratch, next, p->rows.count, sizeof *next, &total));
    p->terms = rap_allocate_host(p->scratch, total, sizeof *p->terms);
    RAP_TRY(p->scratch->status);
    for (int64_t source = 0; source < sources; source++) {
        const int64_t row = locate(p, source, &column);
        if (row >= 0)
            p->terms[next[row]++] = (term){column, source};
    }
    return RAP_SUCCESS;
}

static int compare_terms(const void *left, const void *right)
{
    const term *a = left;
    const term *b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

static bool starts_entry(const planner *p, int64_t row, int64_t k)
{
    return k == p->row_starts[row] || p->terms[k].column != p->terms[k - 1].column;
}

static void sort_rows(const void *job, int64_t begin, int64_t end)
{
    const planner *p = job;
    for (int64_t row = begin; row < end; row++) {
        const int64_t first = p->row_starts[row];
        qsort(p->terms + first, (size_t)(p->row_starts[row + 1] - first), sizeof(term),
              compare_terms);
        p->row_entries[row] = 0;
        for (int64_t k = first; k < p->row_starts[row + 1]; k++)
            p->row_entries[row] += starts_entry(p, row, k);
    }
}

static rap_status describe_rows(const planner *p, rap_rows *rows)
{
    const rap_triplets *given = p->given;
    const rap_local_csr shape = {
        .rows = p->rows.count, .nnz = p->plan->sums.entries, .index_type = given->index_type};
    const size_t width = rap_offset_size(given->index_type);
    RAP_TRY(rap_check_fits(p->kept->ctx, "the assembled matrix", shape, 0));
    *rows = (rap_rows){.struct_size = sizeof *rows,
                       .rows = shape.rows,
                       .cols = p->cols.count ? p->cols.count : RAP_NONE,
                       .nnz = shape.nnz,
                       .row_offsets = rap_allocate_host(p->scratch, shape.rows + 1, width),
                       .columns = rap_allocate_host(p->scratch, shape.nnz, sizeof(int64_t)),
                       .values =
                           zeroed_on_host(p->scratch, shape.nnz, rap_value_size(given->value_type)),
                       .value_type = given->value_type,
                       .index_type = given->index_type,
                       .wide_columns = 1};
    RAP_TRY(p->scratch->status);
    for (int64_t row = 0; row <= shape.rows; row++)
        rap_set_integer(rows->row_offsets, row, width, p->row_entries[row]);
    return RAP_SUCCESS;
}

static rap_status list_entries(const planner *p, int64_t *columns)
{
    rap_summation *sums = &p->plan->sums;
    const size_t width = sums->is_wide ? sizeof(int64_t) : sizeof(int32_t);
    const int64_t terms = p->row_starts[p->rows.count];
    void *kept_starts = rap_allocate(p->kept, sums->entries + 1, width);
    void *kept_sources = rap_allocate(p->kept, terms, width);
    RAP_TRY(p->kept->status);
    const rap_host_array starts =
        rap_write_on_host(p->scratch, kept_starts, sums->entries + 1, width);
    const rap_host_array sources = rap_write_on_host(p->scratch, kept_sources, terms, width);
    RAP_TRY(p->scratch->status);
    for (int64_t row = 0, entry = 0; row < p->rows.count; row++) {
        for (int64_t k = p->row_starts[row]; k < p->row_starts[row + 1]; k++) {
            rap_put(sources, k, p->terms[k].source);
            if (!starts_entry(p, row, k))
                continue;
            rap_put(starts, entry, k);
            columns[entry++] = p->terms[k].column;
        }
    }
    rap_put(starts, sums->entries, terms);
    rap_write_back(p->kept->ctx, starts);
    rap_write_back(p->kept->ctx, sources);
    sums->starts = kept_starts;
    sums->sources = kept_sources;
    return RAP_SUCCESS;
}

rap_status rap_plan_assembly(rap_arena *kept, rap_arena *scratch, const rap_triplets *given,
                             rap_assembly_plan *plan, rap_rows *rows)
{
    planner p = {.kept = kept, .scratch = scratch, .given = given, .plan = plan};
    *plan = (rap_assembly_plan){0};
    RAP_TRY(rap_make_partition(scratch, given->rows, &p.rows));
    RAP_TRY(rap_make_partition(scratch, given->cols, &p.cols));
    RAP_TRY(read_indices(&p));
    if (!rap_is_alone(kept->ctx))
        RAP_TRY(send_indices(&p));
    number_sources(&p);
    RAP_TRY(collect_rows(&p));
    p.row_entries = rap_allocate_host(scratch, p.rows.count + 1, sizeof *p.row_entries);
    RAP_TRY(scratch->status);
    rap_host_loop(kept->ctx, p.rows.count, sort_rows, &p);
    RAP_TRY(rap_host_scan(scratch, p.row_entries, p.rows.count, sizeof *p.row_entries,
                          &plan->sums.entries));
    RAP_TRY(describe_rows(&p, rows));
    RAP_TRY(list_entries(&p, rows->columns));
    rap_release(scratch, p.terms);
    return RAP_SUCCESS;
}
