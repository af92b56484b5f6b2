/* C's pattern and the schedule on OpenMP, by Gustavson's method. */
#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/cpu/sort_row.h"

enum { MAX_TILE_STEPS = 16384 };

static int64_t steps_per_tile(const rap_queue *queue, int64_t steps)
{
    return min64(MAX_TILE_STEPS, steps / ((int64_t)PARTS_PER_THREAD * queue->threads) + EXPANDED);
}

static size_t schedule_bytes(const rap_operands *in, const rap_product_layout *layout)
{
    (void)in;
    return (size_t)layout->steps * sizeof(slot);
}

static size_t lookup_bytes(rap_queue *queue, const rap_operands *in, rap_view c)
{
    return is_direct(in, c.cols) ? (size_t)queue->threads * column_array_bytes(c.cols) : 0;
}

/* A thread's workspace: the new place of each entry of a row that was sorted, then its set. */
static size_t places_bytes(rap_view c)
{
    return rap_padded((size_t)min64(c.cols, MAX_SCHEDULED_ROW) * sizeof(slot));
}

static size_t bytes_per_thread(const rap_operands *in, rap_view c)
{
    return places_bytes(c) + set_bytes(in, c.cols);
}

static size_t workspace_bytes(rap_queue *queue, const rap_operands *in, rap_view c)
{
    return (size_t)queue->threads * bytes_per_thread(in, c);
}

typedef struct worker {
    operands in;
    csr c;
    column_set set;
    slot *places;
    rap_index buffer[BUFFER];
} worker;

static void start_worker(worker *self, const rap_operands *in, rap_view c, char *workspace)
{
    char *memory = workspace + (size_t)omp_get_thread_num() * bytes_per_thread(in, c);
    self->in = typed_operands(in);
    self->c = typed(c);
    self->places = rap_cut(&memory, places_bytes(c));
    self->set = empty_set(in, c.cols, memory);
}

typedef struct run {
    const rap_index *columns;
    int64_t count;
} run;

/* The columns of the next few products, from A's entries in [*next, end), which is not empty. */
RAP_FN run next_run(csr a, csr b, rap_offset *next, rap_offset end, rap_index *buffer)
{
    int64_t count = 0;
    for (; *next < end && count < EXPANDED; ++*next) {
        const int64_t begin = b.offsets[a.columns[*next]];
        const int64_t length = b.offsets[a.columns[*next] + 1] - begin;
        if (!can_expand(b, begin, length, MAX_WIDTH)) {
            if (count > 0)
                break;
            ++*next;
            return (run){length ? b.columns + begin : buffer, length};
        }
        expand_columns(b.columns + begin, length, MAX_WIDTH, buffer + count);
        count += length;
    }
    return (run){buffer, count};
}

RAP_FN run row_of_d(csr d, int64_t i)
{
    return d.nnz ? (run){d.columns + d.offsets[i], row_length(d, i)} : (run){NULL, 0};
}

RAP_FN rap_offset count_new(column_set set, run columns, rap_offset row)
{
    rap_offset count = 0;
    for (int64_t k = 0; k < columns.count; k++) {
        rap_offset *mark = mark_of(set, columns.columns[k], row);
        count += *mark != row;
        *mark = row;
    }
    return count;
}

RAP_VECTORISED static void count_span(worker *self, span rows)
{
    const operands in = self->in;
    const column_set set = self->set;
    for (rap_offset i = (rap_offset)rows.begin; i < rows.end; i++) {
        rap_offset length = count_new(set, row_of_d(in.d, i), i);
        const rap_offset end = start_of(in.a, i + 1);
        for (rap_offset next = start_of(in.a, i); next < end;)
            length += count_new(set, next_run(in.a, in.b, &next, end, self->buffer), i);
        self->c.offsets[i] = length;
    }
}

static void count_rows(rap_queue *queue, const rap_operands *in, const rap_product_layout *layout,
                       rap_view c, void *workspace)
{
    const int team = team_for_steps(queue, layout, c.rows);
    const int parts = team * PARTS_PER_THREAD;
#pragma omp parallel num_threads(team)
    {
        worker self;
        start_worker(&self, in, c, workspace);
#pragma omp for schedule(monotonic : dynamic)
        for (int part = 0; part < parts; part++)
            count_span(&self, rows_of_part(layout, c.rows, part, parts));
    }
}

/* A row of C as it fills, in the order in which its columns first appear. */
typedef struct open_row {
    rap_offset tile_begin, begin, end;
    slot *slots; /* of the next product; NULL if there is no schedule */
} open_row;

RAP_FN void place_columns(column_set set, run columns, rap_index *c_columns, open_row *row,
                          bool record)
{
    rap_offset places[BUFFER];
    for (int64_t done = 0; done < columns.count; done += BUFFER) {
        const rap_index *next = columns.columns + done;
        const int64_t count = min64(BUFFER, columns.count - done);
        row->end = find_places(set, next, count, row->begin, row->end, places);
        if (!record) {
            for (int64_t k = 0; k < count; k++)
                c_columns[places[k]] = next[k];
            continue;
        }
        for (int64_t k = 0; k < count; k++) {
            const rap_offset place = places[k];
            c_columns[place] = next[k];
            row->slots[k] = (slot)(place - row->tile_begin);
        }
        row->slots += count;
    }
}

RAP_FN void sort_open_row(worker *self, const open_row *row, slot *first_slot)
{
    rap_index *columns = self->c.columns;
    sort_row(columns + row->begin, row->end - row->begin);
    if (!first_slot)
        return;
    for (rap_offset k = row->begin; k < row->end; k++)
        self->places[*mark_of(self->set, columns[k], row->begin) - row->begin] =
            (slot)(k - row->tile_begin);
    const rap_offset row_slot = row->begin - row->tile_begin;
    for (slot *product = first_slot; product < row->slots; product++)
        *product = self->places[*product - row_slot];
}

RAP_VECTORISED static void fill_tile(worker *self, const rap_tile *tile, slot *schedule,
                                     bool sorted)
{
    const operands in = self->in;
    const column_set set = self->set;
    const rap_offset first = (rap_offset)tile->c_entry;
    open_row row = {first, first, first, schedule ? schedule + tile->step : NULL};
    for (int64_t i = tile->row; i < tile[1].row; i++, row.begin = row.end) {
        slot *first_slot = row.slots;
        place_columns(set, row_of_d(in.d, i), self->c.columns, &row, false);
        const rap_offset end = start_of(in.a, i + 1);
        for (rap_offset next = start_of(in.a, i); next < end;)
            place_columns(set, next_run(in.a, in.b, &next, end, self->buffer), self->c.columns,
                          &row, schedule != NULL);
        if (sorted && row.end - row.begin > 1)
            sort_open_row(self, &row, first_slot);
    }
}

static bool fill_rows(rap_queue *queue, const rap_operands *in, const rap_product_layout *layout,
                      rap_view c, void *workspace)
{
    /* The numeric stage searches the rows that neither a schedule nor a lookup array serves. */
    const bool sorted = !layout->any_order || !is_direct(in, c.cols) || layout->has_long_rows;
#pragma omp parallel num_threads(team_for_steps(queue, layout, c.rows))
    {
        worker self;
        start_worker(&self, in, c, workspace);
#pragma omp for schedule(monotonic : dynamic, 4)
        for (int64_t t = 0; t < layout->tile_count; t++) {
            const rap_tile *tile = &layout->tiles[t];
            fill_tile(&self, tile, is_long_row(tile) ? NULL : layout->schedule, sorted);
        }
    }
    return sorted;
}
