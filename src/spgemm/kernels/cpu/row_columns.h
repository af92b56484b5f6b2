/* Finds the distinct columns of rows of C, by Gustavson's method. Rows are often so short that the
 * mispredicted ends of their loops would dominate, so the products of many rows are collected in a
 * batch, and go through the loops together. */
#ifndef RAP_SPGEMM_KERNELS_CPU_ROW_COLUMNS_H
#define RAP_SPGEMM_KERNELS_CPU_ROW_COLUMNS_H

#include "backend/cpu/instructions.h"
#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/cpu/expansion.h"
#include "spgemm/kernels/operands.h"

/* Columns as they are found, row after row. All are counted, but written only while they fit. */
typedef struct column_list {
    rap_index *columns;
    int64_t capacity, count;
    rap_offset *next_length; /* of the first row that is not complete; NULL if none is wanted */
    int64_t row_begin;       /* where that row starts in the list */
} column_list;

enum { BATCH = 1024, BATCH_ROWS = 256, BATCH_ROOM = BATCH + WIDE_WIDTH + GROUP };

/* Products, each with the mark of its row. The last row may go on in the next batch. */
typedef struct batch {
    int64_t rows; /* that end in it */
    uint16_t row_ends[BATCH_ROWS];
    rap_index columns[BATCH_ROOM];
    rap_offset marks[BATCH_ROOM];
} batch;

RAP_FN void meet_columns(column_set set, const batch *from, int64_t count, uint8_t *restrict is_new)
{
    for (int64_t first = 0; first < count; first += GROUP) {
        for (int lane = 0; lane < GROUP; lane++) {
            const rap_offset mark = from->marks[first + lane];
            rap_offset *old = mark_of(set, from->columns[first + lane], mark);
            is_new[first + lane] = *old != mark;
            *old = mark;
            keep_scalar();
        }
    }
}

/* This loop is separate from the one above. There each of these stores would delay the next load of
 * a mark, since the processor learns that such a load may depend on an earlier store. */
RAP_FN void gather_new(const batch *from, int64_t count, const uint8_t *is_new,
                       rap_index *restrict to, uint16_t *restrict new_before)
{
    int64_t found = new_before[0] = 0;
    for (int64_t first = 0; first < count; first += GROUP) {
        for (int lane = 0; lane < GROUP; lane++) {
            to[found] = from->columns[first + lane];
            found += is_new[first + lane];
            new_before[first + lane + 1] = (uint16_t)found;
            keep_scalar();
        }
    }
}

static void end_rows(batch *from, const uint16_t *new_before, column_list *list)
{
    for (int64_t row = 0; list->next_length && row < from->rows; row++) {
        const int64_t end = list->count + new_before[from->row_ends[row]];
        *list->next_length++ = (rap_offset)(end - list->row_begin);
        list->row_begin = end;
    }
    from->rows = 0;
}

#if defined(__x86_64__) && RAP_OFFSET_BITS == 32
#define RAP_COMPRESSES_COLUMNS

/* The same as gather_new, but `new_before` is set only at the ends of rows and of the batch. */
RAP_FOR_AVX512 static void compress_new(const batch *from, int64_t count, const uint8_t *is_new,
                                        rap_index *to, uint16_t *new_before)
{
    uint16_t masks[BATCH_ROOM / GROUP];
    uint16_t found_before[BATCH_ROOM / GROUP];
    int found = 0;
    for (int64_t group = 0; group * GROUP <= count; group++) {
        const __m128i flags = _mm_loadu_si128((const void *)(is_new + group * GROUP));
        const __mmask16 mask = (__mmask16)_mm_movemask_epi8(_mm_slli_epi16(flags, 7));
        const __m512i columns = _mm512_loadu_si512(from->columns + group * GROUP);
        _mm512_storeu_si512(to + found, _mm512_mask_compress_epi32(columns, mask, columns));
        masks[group] = mask;
        found_before[group] = (uint16_t)found;
        found += __builtin_popcount(mask);
    }
    for (int64_t row = 0; row <= from->rows; row++) {
        const size_t end = row < from->rows ? from->row_ends[row] : (size_t)count;
        const int in_group = __builtin_popcount(_bzhi_u32(masks[end / GROUP], end % GROUP));
        new_before[end] = (uint16_t)(found_before[end / GROUP] + in_group);
    }
}
#endif

/* Empties the batch, which holds `count` products. */
__attribute__((noinline)) static void list_batch(const column_set *set, batch *from, int64_t count,
                                                 column_list *list)
{
    uint8_t is_new[BATCH_ROOM];
    uint16_t new_before[BATCH_ROOM];
    rap_index spare[BATCH_ROOM];
    for (int64_t k = count; k % GROUP != 0; k++) {
        from->columns[k] = from->columns[count - 1];
        from->marks[k] = from->marks[count - 1];
    }
    if (set->keys)
        meet_columns(*set, from, count, is_new);
    else
        meet_columns(as_direct(*set), from, count, is_new);
    const int64_t room = list->capacity - list->count;
    rap_index *to = room >= count + GROUP ? list->columns + list->count : spare;
#ifdef RAP_COMPRESSES_COLUMNS
    memset(is_new + count, 0, GROUP);
    if (widest_instructions() == WITH_AVX512)
        compress_new(from, count, is_new, to, new_before);
    else
#endif
        gather_new(from, count, is_new, to, new_before);
    if (room > 0 && to == spare)
        memcpy(list->columns + list->count, spare,
               (size_t)min64(room, new_before[count]) * sizeof *spare);
    end_rows(from, new_before, list);
    list->count += new_before[count];
}

typedef struct lister {
    operands in;
    column_set set;
    column_list list;
    batch batch;
} lister;

/* Adds any row of `b` to the batch. Here and below, `count` is the number of products in the batch,
 * and the new number is returned. */
__attribute__((noinline)) static int64_t add_exactly(lister *self, int64_t count, const csr *b,
                                                     int64_t row, rap_offset mark)
{
    const int64_t row_end = b->offsets[row + 1];
    for (int64_t k = b->offsets[row]; k < row_end;) {
        if (count >= BATCH) {
            list_batch(&self->set, &self->batch, count, &self->list);
            count = 0;
        }
        for (const int64_t end = min64(row_end, k + BATCH - count); k < end; k++, count++) {
            self->batch.columns[count] = b->columns[k];
            self->batch.marks[count] = mark;
        }
    }
    return count;
}

typedef rap_offset four_marks
    __attribute__((vector_size(4 * sizeof(rap_offset)), aligned(sizeof(rap_offset)), may_alias));

/* Adds `width` columns, whatever the row's length. */
RAP_FN void add_piece(batch *to, int64_t count, const rap_index *columns, rap_offset mark,
                      int width)
{
    copy_columns(columns, width, to->columns + count);
    for (int lane = 0; lane < width; lane += NARROW_WIDTH)
        *(four_marks *)(to->marks + count + lane) = (four_marks){0} + mark;
}

/* A row that is longer than the width, or lies at the end of B or of the batch. */
RAP_FN int64_t add_unusual_row(lister *self, int64_t count, rap_index row, rap_offset mark,
                               int width)
{
    const csr *b = &self->in.b;
    const int64_t begin = b->offsets[row];
    const int64_t length = b->offsets[row + 1] - begin;
    if (count + length > BATCH || begin + length > b->nnz - width)
        return add_exactly(self, count, b, row, mark);
    for (int64_t k = 0; k < length; k += width) {
        add_piece(&self->batch, count + k, b->columns + begin + k, mark, width);
        keep_scalar();
    }
    return count + length;
}

RAP_FN int64_t add_entries(lister *self, int64_t count, csr a, csr b, span entries, rap_offset mark,
                           int width)
{
    const int64_t last_begin = b.nnz - width;
    for (int64_t entry = entries.begin; entry < entries.end; entry++) {
        const int64_t row = a.columns[entry];
        const int64_t begin = b.offsets[row];
        const int64_t length = b.offsets[row + 1] - begin;
        prefetch_columns(a, b, entry, width);
        if (__builtin_expect(length > width || begin > last_begin || count + width > BATCH,
                             false)) {
            count = add_unusual_row(self, count, (rap_index)row, mark, width);
        } else {
            add_piece(&self->batch, count, b.columns + begin, mark, width);
            count += length;
        }
    }
    return count;
}

/* A row's number gives its mark, so rows must come in increasing order. */
RAP_FN void list_span(lister *self, span rows, int width)
{
    const operands in = self->in;
    int64_t count = 0;
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const rap_offset mark = (rap_offset)(i + 1);
        if (in.d.nnz)
            count = add_exactly(self, count, &self->in.d, i, mark);
        count = add_entries(self, count, in.a, in.b,
                            (span){start_of(in.a, i), start_of(in.a, i + 1)}, mark, width);
        self->batch.row_ends[self->batch.rows++] = (uint16_t)count;
        if (self->batch.rows == BATCH_ROWS || count > BATCH / 2 || i + 1 == rows.end) {
            list_batch(&self->set, &self->batch, count, &self->list);
            count = 0;
        }
    }
}

/* Returns the sum of the rows' lengths. */
RAP_VECTORISED static int64_t list_rows(const rap_operands *in, int width, column_set set,
                                        span rows, column_list list)
{
    lister self;
    self.in = typed_operands(in);
    self.set = set;
    self.list = list;
    self.batch.rows = 0;
    if (width <= NARROW_WIDTH)
        list_span(&self, rows, NARROW_WIDTH);
    else if (width == MIDDLE_WIDTH)
        list_span(&self, rows, MIDDLE_WIDTH);
    else
        list_span(&self, rows, WIDE_WIDTH);
    return self.list.count;
}

#endif
