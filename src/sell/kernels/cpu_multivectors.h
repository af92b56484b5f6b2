/* The fused SpMV on multivectors, on the CPU. A vector instruction multiplies one entry of A with
 * all columns of the multivector. */
#ifndef RAP_SELL_KERNELS_CPU_MULTIVECTORS_H
#define RAP_SELL_KERNELS_CPU_MULTIVECTORS_H

#include "backend/cpu/instructions.h"
#include "sell/kernels/cpu_multivector_row.h"
#include "sell/kernels/cpu_sums.h"

/* Rows that are summed side by side, so that no addition waits for the one before. */
enum { ROWS_AT_ONCE = 4 };

/* Multivectors soon outgrow the caches, and make more streams than the processor prefetches by
 * itself. */
enum { CACHE_LINE = 64, ROWS_AHEAD = 24 };

/* One panel of an SpMV. */
typedef struct multivector_job {
    csr a;
    rap_fused_spmv spmv;
    span rows;
} multivector_job;

/* A short word is the high half of 32 bits that can be broadcast straight from memory. */
RAP_FN void add_slot_to_row(int width, panel_input in, int slot, const void *x,
                            multivector_row *row)
{
#if HAS_QUADS
    if (in.how == SHORT_WORDS) {
        uint32_t word;
        __builtin_memcpy(&word, in.words.short_words + (is_packed(in.kind) ? 2 * slot : slot - 1),
                         sizeof word);
        const quad factor =
            (quad)((quad_bits)((slice_words){0} + word) & joined(SHORT_WORD_MASK, 0));
        for (int n = 0; n < width / IN_PIECE; n++)
            row->pieces[n] += factor * ((const piece *)x)[n];
        return;
    }
#endif
    add_to_row(width, slot_value(in, slot), x, row);
}

RAP_FN void subtract_b(int width, const multivector_job *job, int64_t i, multivector_row *sums)
{
    if (job->spmv.b)
        add_to_row(width, -1, row_of(width, job->spmv.b, i), sums);
}

/* `excess` is A x - b, and is overwritten. */
RAP_FN void store_row(int width, const multivector_job *job, int64_t i, rap_value scale,
                      multivector_row *excess)
{
    const rap_fused_spmv *spmv = &job->spmv;
    scale_row(width, (rap_real)-spmv->alpha * scale, excess);
    if (spmv->y)
        add_to_row(width, (rap_real)spmv->beta, row_of(width, spmv->y, i), excess);
    if (spmv->gamma != 0)
        add_to_row(width, (rap_real)spmv->gamma, row_of(width, spmv->result, i), excess);
    write_row(width, excess, spmv->result, i);
}

RAP_FN void finish_multivector_row(int width, const multivector_job *job, int64_t i,
                                   multivector_row *sums)
{
    const rap_value *scales = job->spmv.scales;
    if (i >= job->rows.end)
        return;
    if (takes_short_words(job->spmv))
        add_to_row(width, lump_at(job->spmv, i), row_of(width, job->spmv.own_x, i), sums);
    subtract_b(width, job, i, sums);
    store_row(width, job, i, scales ? scales[i] : 1, sums);
}

RAP_FN void clear_rows(int width, multivector_row *rows)
{
#pragma GCC unroll 4
    for (int n = 0; n < ROWS_AT_ONCE; n++)
        clear_row(width, &rows[n]);
}

/* For ROWS_AT_ONCE rows, `ahead` rows after `row`. They need not exist. */
RAP_FN void prefetch_rows(int width, const rap_value *row, int ahead)
{
    const size_t bytes = (size_t)width * sizeof *row;
    for (size_t at = 0; at < ROWS_AT_ONCE * bytes; at += CACHE_LINE)
        prefetch_early(row, (size_t)ahead * bytes + at);
}

RAP_FN void prefetch_operands(int width, const rap_fused_spmv *spmv, int64_t first, int ahead)
{
    if (spmv->b)
        prefetch_rows(width, row_of(width, spmv->b, first), ahead);
    if (spmv->y && spmv->y != spmv->x)
        prefetch_rows(width, row_of(width, spmv->y, first), ahead);
    prefetch_rows(width, row_of(width, spmv->result, first), ahead);
    if (spmv->lumps)
        prefetch_early(spmv->lumps + first, RAP_PANEL_ROWS * sizeof *spmv->lumps);
}

enum { MOST_STREAMS = 4 };

/* Diagonals that lie close together read one stream of x, and the last of them is its front. Finds
 * the fronts, which are all that needs prefetching. */
RAP_FN int find_fronts(const int32_t *offsets, int diagonals, int32_t *fronts)
{
    int count = 0;
    for (int k = diagonals - 1; k >= 0 && count < MOST_STREAMS; k--)
        if (count == 0 || (int64_t)offsets[k + 1] - offsets[k] > 4 * RAP_PANEL_ROWS)
            fronts[count++] = offsets[k];
    return count;
}

RAP_FN void spmv_diagonal_rows(int width, const multivector_job *job, panel_input in, int diagonals)
{
    int32_t fronts[MOST_STREAMS];
    const int streams = find_fronts(diagonals_of(in), diagonals, fronts);
    for (int row = 0; row < RAP_PANEL_ROWS; row += ROWS_AT_ONCE) {
        const int64_t first = job->rows.begin + row;
        int slot = diagonal_slots(diagonals, row).first;
        multivector_row sums[ROWS_AT_ONCE];
        clear_rows(width, sums);
        prefetch_operands(width, &job->spmv, first, ROWS_AHEAD);
        for (int n = 0; n < streams; n++)
            prefetch_rows(width, row_of(width, in.x, first + fronts[n]), ROWS_AHEAD);
        for (int k = 0; k < diagonals; k++, slot += DIAGONAL_LANES) {
            const rap_value *x = row_of(width, in.x, first + diagonals_of(in)[k]);
            prefetch_values(in, slot);
#pragma GCC unroll 4
            for (int n = 0; n < ROWS_AT_ONCE; n++)
                add_slot_to_row(width, in, slot + n, x + n * width, &sums[n]);
        }
#pragma GCC unroll 4
        for (int n = 0; n < ROWS_AT_ONCE; n++)
            finish_multivector_row(width, job, first + n, &sums[n]);
    }
}

RAP_FN void spmv_strided_rows(int width, const multivector_job *job, panel_input in,
                              rap_sell_arrays arrays, int64_t number)
{
    const int64_t base = arrays.panels[number].base;
    const rap_placed_row *order = arrays.order + job->rows.begin;
    for (int place = 0; place < RAP_PANEL_ROWS; place += ROWS_AT_ONCE) {
        const row_slots slots = strided_slots(arrays, number, place);
        int64_t columns[ROWS_AT_ONCE] = {base, base, base, base};
        multivector_row sums[ROWS_AT_ONCE];
        clear_rows(width, sums);
        prefetch_operands(width, &job->spmv, min64(job->rows.begin + place, job->rows.end),
                          RAP_PANEL_ROWS);
        for (int k = 0, slot = slots.first; k < slots.count; k++, slot += STRIDED_LANES) {
#pragma GCC unroll 4
            for (int n = 0; n < ROWS_AT_ONCE; n++) {
                columns[n] += stride_at(in, slot + n);
                add_slot_to_row(width, in, slot + n, row_of(width, in.x, columns[n]), &sums[n]);
            }
        }
#pragma GCC unroll 4
        for (int n = 0; n < ROWS_AT_ONCE; n++)
            finish_multivector_row(width, job, job->rows.begin + order[place + n].row, &sums[n]);
    }
}

RAP_FN void spmv_rows_of_kind(int width, const multivector_job *job, rap_sell_arrays arrays,
                              int64_t number, precision how)
{
    const rap_panel panel = arrays.panels[number];
    const rap_value *x = job->spmv.x;
    if (panel.kind == RAP_PANEL_DIAGONALS)
        spmv_diagonal_rows(width, job, input_of(arrays, panel, RAP_PANEL_DIAGONALS, how, x),
                           panel.diagonals);
    else if (panel.kind == RAP_PANEL_NARROW)
        spmv_strided_rows(width, job, input_of(arrays, panel, RAP_PANEL_NARROW, how, x), arrays,
                          number);
    else
        spmv_strided_rows(width, job, input_of(arrays, panel, RAP_PANEL_WIDE, how, x), arrays,
                          number);
}

/* Each precision gets loops of its own. */
RAP_FN void spmv_sell_rows(int width, const multivector_job *job, rap_sell_arrays arrays,
                           int64_t number)
{
    const precision how = precision_for(job->spmv, arrays.panels[number]);
    if (how == SHORT_WORDS)
        spmv_rows_of_kind(width, job, arrays, number, SHORT_WORDS);
    else if (how == HIGH_WORDS)
        spmv_rows_of_kind(width, job, arrays, number, HIGH_WORDS);
    else
        spmv_rows_of_kind(width, job, arrays, number, ALL_WORDS);
}

RAP_FN void sum_csr_row(int width, const multivector_job *job, int64_t i, multivector_row *sums)
{
    const csr a = job->a;
    clear_row(width, sums);
    if (!a.offsets)
        return;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        add_to_row(width, as_in_copy(rounding_of(job->spmv), a.values[k]),
                   row_of(width, job->spmv.x, a.columns[k]), sums);
}

/* A node belongs to the panel that has its first row. */
RAP_FN void spmv_node_rows(int width, const multivector_job *job)
{
    const int size = job->spmv.scale_block_size;
    const rap_value *scales = job->spmv.scales;
    multivector_row excess[RAP_MOST_NODE_ROWS];
    for (int64_t first = (job->rows.begin + size - 1) / size * size; first < job->rows.end;
         first += size) {
        for (int n = 0; n < size; n++) {
            multivector_row sums = {0};
            sum_csr_row(width, job, first + n, &sums);
            subtract_b(width, job, first + n, &sums);
            excess[n] = sums;
        }
        for (int64_t i = first; i < first + size; i++) {
            multivector_row scaled;
            clear_row(width, &scaled);
            for (int n = 0; n < size; n++)
                add_to_row(width, scales[i * size + n], &excess[n], &scaled);
            store_row(width, job, i, 1, &scaled);
        }
    }
}

/* The panel's dot products with the partner. Partial sum n takes every RAP_MULTIVECTOR_PARTS-th row
 * from row n on, so that the additions are independent. */
RAP_FN void write_partial_dots(int width, const multivector_job *job, rap_wide *restrict sums)
{
    const int count = RAP_MULTIVECTOR_PARTS * width;
    const int64_t end = (job->rows.end - job->rows.begin) * width;
    const rap_value *x = row_of(width, job->spmv.partner, job->rows.begin);
    const rap_value *y = row_of(width, job->spmv.result, job->rows.begin);
    for (int k = 0; k < count; k++)
        sums[k] = 0;
    for (int64_t first = 0; first < end; first += count) {
        const int64_t taken = min64(count, end - first);
        RAP_SIMD
        for (int64_t k = 0; k < taken; k++)
            sums[k] += widen(conjugate(x[first + k])) * widen(y[first + k]);
    }
}

RAP_FN void spmv_multivector_panel(int width, const rap_spmv_stage *stage, int64_t number)
{
    const rap_local_csr a = stage->a;
    const multivector_job job = {
        .a = typed(a),
        .spmv = stage->spmv,
        .rows = {max64(number * RAP_PANEL_ROWS, a.skipped_before),
                 min64((number + 1) * RAP_PANEL_ROWS, a.rows - a.skipped_after)}};
    if (stage->arrays.panels) {
        spmv_sell_rows(width, &job, stage->arrays, number);
    } else if (job.spmv.scale_block_size) {
        spmv_node_rows(width, &job);
    } else {
        for (int64_t i = job.rows.begin; i < job.rows.end; i++) {
            multivector_row sums;
            sum_csr_row(width, &job, i, &sums);
            finish_multivector_row(width, &job, i, &sums);
        }
    }
    if (job.spmv.partner)
        write_partial_dots(width, &job,
                           (rap_wide *)stage->panel_sums + number * RAP_MULTIVECTOR_PARTS * width);
}

/* Complex values gain nothing from a constant width. */
RAP_FN void spmv_multivector_panels(const rap_spmv_stage *stage, span panels)
{
    for (int64_t number = panels.begin; number < panels.end; number++)
        if (RAP_COMPLEX)
            spmv_multivector_panel(stage->spmv.width, stage, number);
        else if (stage->spmv.width == RAP_WIDE_MULTIVECTOR)
            spmv_multivector_panel(RAP_WIDE_MULTIVECTOR, stage, number);
        else
            spmv_multivector_panel(RAP_NARROW_MULTIVECTOR, stage, number);
}

RAP_FOR_AVX2 static void spmv_multivectors_avx2(const rap_spmv_stage *stage, span panels)
{
    spmv_multivector_panels(stage, panels);
}

static void spmv_multivectors(const rap_spmv_stage *stage, span panels)
{
    if (!RAP_COMPLEX && widest_instructions() != PLAIN_INSTRUCTIONS)
        spmv_multivectors_avx2(stage, panels);
    else
        spmv_multivector_panels(stage, panels);
}

static void multivector_spmv(rap_queue *queue, const rap_spmv_stage *stage)
{
    const rap_local_csr a = stage->a;
    const int64_t first = a.skipped_before / RAP_PANEL_ROWS;
    const int64_t count = panel_count(a.rows - a.skipped_after) - first;
#pragma omp parallel num_threads(threads_for(queue, unskipped_rows(a) + a.nnz / 2))
    {
        const span mine = split_evenly(count, omp_get_thread_num(), omp_get_num_threads());
        spmv_multivectors(stage, (span){first + mine.begin, first + mine.end});
    }
}

#endif
