/* A pass on bundles, on the CPU. A vector instruction takes one entry of A for all the members. */
#ifndef RAP_COMPACT_KERNELS_CPU_BUNDLES_H
#define RAP_COMPACT_KERNELS_CPU_BUNDLES_H

#include "backend/cpu/instructions.h"
#include "compact/kernels/cpu_bundle_row.h"
#include "compact/kernels/cpu_sums.h"

/* Rows that are summed side by side, so that no addition waits for the one before. */
enum { ROWS_AT_ONCE = 4 };

/* Bundles soon outgrow the caches, and have more streams than the processor follows by itself. */
enum { CACHE_LINE = 64, ROWS_AHEAD = 24 };

/* One block of a pass. */
typedef struct bundle_job {
    csr a;
    rap_pass pass;
    span rows;
} bundle_job;

RAP_FN void subtract_b(int width, const bundle_job *job, int64_t i, bundle_row *sums)
{
    if (job->pass.b)
        add_to_row(width, -1, row_of(width, job->pass.b, i), sums);
}

/* `excess` is A x - b, and is overwritten. */
RAP_FN void store_row(int width, const bundle_job *job, int64_t i, rap_value scale,
                      bundle_row *excess)
{
    const rap_pass *pass = &job->pass;
    scale_row(width, (rap_real)-pass->step * scale, excess);
    if (pass->y)
        add_to_row(width, (rap_real)pass->keep, row_of(width, pass->y, i), excess);
    if (pass->recall != 0)
        add_to_row(width, (rap_real)pass->recall, row_of(width, pass->result, i), excess);
    write_row(width, excess, pass->result, i);
}

RAP_FN void finish_bundle_row(int width, const bundle_job *job, int64_t i, bundle_row *sums)
{
    const rap_value *scales = job->pass.scales;
    if (i >= job->rows.end)
        return;
    subtract_b(width, job, i, sums);
    store_row(width, job, i, scales ? scales[i] : 1, sums);
}

RAP_FN void clear_rows(int width, bundle_row *rows)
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

RAP_FN void prefetch_operands(int width, const rap_pass *pass, int64_t first, int ahead)
{
    if (pass->b)
        prefetch_rows(width, row_of(width, pass->b, first), ahead);
    if (pass->y && pass->y != pass->x)
        prefetch_rows(width, row_of(width, pass->y, first), ahead);
    prefetch_rows(width, row_of(width, pass->result, first), ahead);
}

enum { MOST_STREAMS = 4 };

/* Diagonals that lie close together read one stream of x, and the last of them is its front. */
RAP_FN int find_fronts(const int32_t *offsets, int diagonals, int32_t *fronts)
{
    int count = 0;
    for (int k = diagonals - 1; k >= 0 && count < MOST_STREAMS; k--)
        if (count == 0 || (int64_t)offsets[k + 1] - offsets[k] > 4 * RAP_BLOCK_ROWS)
            fronts[count++] = offsets[k];
    return count;
}

RAP_FN void pass_diagonal_rows(int width, const bundle_job *job, block_input in, int diagonals)
{
    int32_t fronts[MOST_STREAMS];
    const int streams = find_fronts(in.columns, diagonals, fronts);
    for (int row = 0; row < RAP_BLOCK_ROWS; row += ROWS_AT_ONCE) {
        const int64_t first = job->rows.begin + row;
        int slot = diagonal_slots(diagonals, row).first;
        bundle_row sums[ROWS_AT_ONCE];
        clear_rows(width, sums);
        prefetch_operands(width, &job->pass, first, ROWS_AHEAD);
        for (int n = 0; n < streams; n++)
            prefetch_rows(width, row_of(width, in.x, first + fronts[n]), ROWS_AHEAD);
        for (int k = 0; k < diagonals; k++, slot += DIAGONAL_LANES) {
            const rap_value *x = row_of(width, in.x, first + ((const int32_t *)in.columns)[k]);
            prefetch_values(in, slot);
#pragma GCC unroll 4
            for (int n = 0; n < ROWS_AT_ONCE; n++)
                add_slot_to_row(width, in.heads + slot * WORDS,
                                in.tails ? in.tails + slot * WORDS : NULL, n, x + n * width,
                                &sums[n]);
        }
#pragma GCC unroll 4
        for (int n = 0; n < ROWS_AT_ONCE; n++)
            finish_bundle_row(width, job, first + n, &sums[n]);
    }
}

RAP_FN void pass_strided_rows(int width, const bundle_job *job, block_input in, rap_slices slices,
                              int64_t number)
{
    const bool is_wide = slices.blocks[number].kind == RAP_BLOCK_WIDE;
    const int64_t base = slices.blocks[number].base;
    const rap_placed_row *order = slices.order + job->rows.begin;
    for (int place = 0; place < RAP_BLOCK_ROWS; place += ROWS_AT_ONCE) {
        const row_slots slots = strided_slots(slices, number, place);
        int64_t columns[ROWS_AT_ONCE] = {base, base, base, base};
        bundle_row sums[ROWS_AT_ONCE];
        clear_rows(width, sums);
        prefetch_operands(width, &job->pass, min64(job->rows.begin + place, job->rows.end),
                          RAP_BLOCK_ROWS);
        for (int k = 0, slot = slots.first; k < slots.count; k++, slot += STRIDED_LANES) {
#pragma GCC unroll 4
            for (int n = 0; n < ROWS_AT_ONCE; n++) {
                columns[n] += stride_at(in, is_wide, slot + n);
                add_slot_to_row(width, in.heads, in.tails, slot + n,
                                row_of(width, in.x, columns[n]), &sums[n]);
            }
        }
#pragma GCC unroll 4
        for (int n = 0; n < ROWS_AT_ONCE; n++)
            finish_bundle_row(width, job, job->rows.begin + order[place + n].row, &sums[n]);
    }
}

RAP_FN void pass_copied_rows(int width, const bundle_job *job, rap_slices slices, int64_t number)
{
    const rap_block block = slices.blocks[number];
    const block_input in = {slices.heads + block.first_slot * WORDS,
                            tails_for(job->pass, slices, block),
                            slices.column_words + block.first_column_word, job->pass.x};
    if (block.kind != RAP_BLOCK_DIAGONALS)
        pass_strided_rows(width, job, in, slices, number);
    else if (in.tails)
        pass_diagonal_rows(width, job, in, block.diagonals);
    else
        pass_diagonal_rows(width, job, (block_input){in.heads, NULL, in.columns, in.x},
                           block.diagonals);
}

RAP_FN void sum_csr_row(int width, const bundle_job *job, int64_t i, bundle_row *sums)
{
    const csr a = job->a;
    clear_row(width, sums);
    if (!a.offsets)
        return;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        add_to_row(width, job->pass.is_rounded ? rounded(a.values[k]) : a.values[k],
                   row_of(width, job->pass.x, a.columns[k]), sums);
}

/* A node belongs to the block that has its first row. */
RAP_FN void pass_node_rows(int width, const bundle_job *job)
{
    const int size = job->pass.scaled_rows;
    const rap_value *scales = job->pass.scales;
    bundle_row excess[RAP_MOST_NODE_ROWS];
    for (int64_t first = (job->rows.begin + size - 1) / size * size; first < job->rows.end;
         first += size) {
        for (int n = 0; n < size; n++) {
            bundle_row sums = {0};
            sum_csr_row(width, job, first + n, &sums);
            subtract_b(width, job, first + n, &sums);
            excess[n] = sums;
        }
        for (int64_t i = first; i < first + size; i++) {
            bundle_row scaled;
            clear_row(width, &scaled);
            for (int n = 0; n < size; n++)
                add_to_row(width, scales[i * size + n], &excess[n], &scaled);
            store_row(width, job, i, 1, &scaled);
        }
    }
}

/* Each of the block's rows of sums takes every so many rows, so that they add up side by side. */
RAP_FN void leave_dots(int width, const bundle_job *job, rap_wide *restrict sums)
{
    const int count = RAP_BUNDLE_PARTS * width;
    const int64_t end = (job->rows.end - job->rows.begin) * width;
    const rap_value *x = row_of(width, job->pass.partner, job->rows.begin);
    const rap_value *y = row_of(width, job->pass.result, job->rows.begin);
    for (int k = 0; k < count; k++)
        sums[k] = 0;
    for (int64_t first = 0; first < end; first += count) {
        const int64_t taken = min64(count, end - first);
        RAP_SIMD
        for (int64_t k = 0; k < taken; k++)
            sums[k] += widen(conjugate(x[first + k])) * widen(y[first + k]);
    }
}

RAP_FN void pass_bundle_block(int width, const rap_link *link, int64_t number)
{
    const rap_view a = link->a;
    const bundle_job job = {
        .a = typed(a),
        .pass = link->pass,
        .rows = {max64(number * RAP_BLOCK_ROWS, a.skipped_before),
                 min64((number + 1) * RAP_BLOCK_ROWS, a.rows - a.skipped_after)}};
    if (link->slices.blocks) {
        pass_copied_rows(width, &job, link->slices, number);
    } else if (job.pass.scaled_rows) {
        pass_node_rows(width, &job);
    } else {
        for (int64_t i = job.rows.begin; i < job.rows.end; i++) {
            bundle_row sums;
            sum_csr_row(width, &job, i, &sums);
            finish_bundle_row(width, &job, i, &sums);
        }
    }
    if (job.pass.partner)
        leave_dots(width, &job, (rap_wide *)link->block_sums + number * RAP_BUNDLE_PARTS * width);
}

/* Complex values gain nothing from a constant width. */
RAP_FN void pass_bundle_blocks(const rap_link *link, span blocks)
{
    for (int64_t number = blocks.begin; number < blocks.end; number++)
        if (RAP_COMPLEX)
            pass_bundle_block(link->pass.width, link, number);
        else if (link->pass.width == RAP_WIDE_BUNDLE)
            pass_bundle_block(RAP_WIDE_BUNDLE, link, number);
        else
            pass_bundle_block(RAP_NARROW_BUNDLE, link, number);
}

RAP_FOR_AVX2 static void pass_bundles_avx2(const rap_link *link, span blocks)
{
    pass_bundle_blocks(link, blocks);
}

static void pass_bundles(const rap_link *link, span blocks)
{
    if (!RAP_COMPLEX && widest_instructions() != PLAIN_INSTRUCTIONS)
        pass_bundles_avx2(link, blocks);
    else
        pass_bundle_blocks(link, blocks);
}

static void bundle_pass(rap_queue *queue, const rap_link *link)
{
    const rap_view a = link->a;
    const int64_t first = a.skipped_before / RAP_BLOCK_ROWS;
    const int64_t count = block_count(a.rows - a.skipped_after) - first;
#pragma omp parallel num_threads(threads_for(queue, unskipped_rows(a) + a.nnz / 2))
    {
        const span mine = split_evenly(count, omp_get_thread_num(), omp_get_num_threads());
        pass_bundles(link, (span){first + mine.begin, first + mine.end});
    }
}

#endif
