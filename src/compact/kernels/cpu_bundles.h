/* A pass on bundles, on the CPU. A vector instruction takes one entry of A for all the members. */
#ifndef RAP_COMPACT_KERNELS_CPU_BUNDLES_H
#define RAP_COMPACT_KERNELS_CPU_BUNDLES_H

#include "backend/cpu/instructions.h"
#include "compact/kernels/cpu_sums.h"

/* Rows that are summed side by side, so that no addition waits for the one before. */
enum { ROWS_AT_ONCE = 4 };

typedef struct bundle_row {
    rap_value of[RAP_WIDE_BUNDLE];
} bundle_row;

/* One block of a pass. */
typedef struct bundle_job {
    csr a;
    rap_pass pass;
    span rows;
    rap_wide dots[RAP_WIDE_BUNDLE];
} bundle_job;

RAP_FN void add_to_row(int width, rap_value entry, const rap_value *x, bundle_row *sums)
{
    RAP_SIMD
    for (int member = 0; member < width; member++)
        sums->of[member] += entry * x[member];
}

RAP_FN const rap_value *row_of(int width, const void *bundle, int64_t i)
{
    static const bundle_row zeros;
    return bundle ? (const rap_value *)bundle + i * width : zeros.of;
}

/* Stores step * scale * (b - sums) and the rest. */
RAP_FN void store_row(int width, bundle_job *job, int64_t i, rap_value scale, const rap_value *b,
                      const bundle_row *sums)
{
    const rap_pass *pass = &job->pass;
    const rap_value *y = row_of(width, pass->y, i);
    const rap_value *old = row_of(width, pass->recall != 0 ? pass->result : NULL, i);
    const rap_value *partner = row_of(width, pass->partner, i);
    rap_value *result = (rap_value *)pass->result + i * width;
    RAP_SIMD
    for (int member = 0; member < width; member++) {
        const row_operands row = {b[member], scale,
                                  (rap_real)pass->keep * y[member] +
                                      (rap_real)pass->recall * old[member]};
        const rap_value value = row_result(*pass, row, sums->of[member]);
        job->dots[member] += widen(conjugate(partner[member])) * widen(value);
        result[member] = value;
    }
}

RAP_FN void finish_bundle_row(int width, bundle_job *job, int64_t i, const bundle_row *sums)
{
    const rap_value *scales = job->pass.scales;
    if (i < job->rows.end)
        store_row(width, job, i, scales ? scales[i] : 1, row_of(width, job->pass.b, i), sums);
}

RAP_FN void pass_diagonal_rows(int width, bundle_job *job, block_input in, int diagonals)
{
    for (int row = 0; row < RAP_BLOCK_ROWS; row += ROWS_AT_ONCE) {
        const int64_t first = job->rows.begin + row;
        bundle_row sums[ROWS_AT_ONCE] = {0};
        int slot = diagonal_slots(diagonals, row).first;
        for (int k = 0; k < diagonals; k++, slot += DIAGONAL_LANES) {
            const rap_value *x = in.x + (first + ((const int32_t *)in.columns)[k]) * width;
#pragma GCC unroll 4
            for (int n = 0; n < ROWS_AT_ONCE; n++, x += width)
                add_to_row(width, stored_value(in.heads, in.tails, slot + n), x, &sums[n]);
        }
#pragma GCC unroll 4
        for (int n = 0; n < ROWS_AT_ONCE; n++)
            finish_bundle_row(width, job, first + n, &sums[n]);
    }
}

RAP_FN void pass_strided_rows(int width, bundle_job *job, block_input in, rap_slices slices,
                              int64_t number)
{
    const bool is_wide = slices.blocks[number].kind == RAP_BLOCK_WIDE;
    const int64_t base = slices.blocks[number].base;
    const rap_placed_row *order = slices.order + job->rows.begin;
    for (int place = 0; place < RAP_BLOCK_ROWS; place += ROWS_AT_ONCE) {
        const row_slots slots = strided_slots(slices, number, place);
        int64_t columns[ROWS_AT_ONCE] = {base, base, base, base};
        bundle_row sums[ROWS_AT_ONCE] = {0};
        for (int k = 0, slot = slots.first; k < slots.count; k++, slot += STRIDED_LANES) {
#pragma GCC unroll 4
            for (int n = 0; n < ROWS_AT_ONCE; n++) {
                columns[n] += stride_at(in, is_wide, slot + n);
                add_to_row(width, stored_value(in.heads, in.tails, slot + n),
                           in.x + columns[n] * width, &sums[n]);
            }
        }
#pragma GCC unroll 4
        for (int n = 0; n < ROWS_AT_ONCE; n++)
            finish_bundle_row(width, job, job->rows.begin + order[place + n].row, &sums[n]);
    }
}

RAP_FN void pass_copied_rows(int width, bundle_job *job, rap_slices slices, int64_t number)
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

RAP_FN bundle_row sum_csr_row(int width, const bundle_job *job, int64_t i)
{
    const csr a = job->a;
    bundle_row sums = {0};
    for (rap_offset k = a.offsets ? a.offsets[i] : 0; a.offsets && k < a.offsets[i + 1]; k++)
        add_to_row(width, job->pass.is_rounded ? rounded(a.values[k]) : a.values[k],
                   row_of(width, job->pass.x, a.columns[k]), &sums);
    return sums;
}

/* A node belongs to the block that has its first row. */
RAP_FN void pass_node_rows(int width, bundle_job *job)
{
    const int size = job->pass.scaled_rows;
    const rap_value *scales = job->pass.scales;
    bundle_row excess[RAP_MOST_NODE_ROWS]; /* A x - b */
    for (int64_t first = (job->rows.begin + size - 1) / size * size; first < job->rows.end;
         first += size) {
        for (int n = 0; n < size; n++) {
            excess[n] = sum_csr_row(width, job, first + n);
            add_to_row(width, -1, row_of(width, job->pass.b, first + n), &excess[n]);
        }
        for (int64_t i = first; i < first + size; i++) {
            bundle_row scaled = {0};
            for (int n = 0; n < size; n++)
                add_to_row(width, scales[i * size + n], excess[n].of, &scaled);
            store_row(width, job, i, 1, row_of(width, NULL, i), &scaled);
        }
    }
}

RAP_FN void pass_bundle_block(int width, const rap_link *link, int64_t number)
{
    const rap_view a = link->a;
    bundle_job job = {.a = typed(a),
                      .pass = link->pass,
                      .rows = {max64(number * RAP_BLOCK_ROWS, a.skipped_before),
                               min64((number + 1) * RAP_BLOCK_ROWS, a.rows - a.skipped_after)}};
    if (link->slices.blocks) {
        pass_copied_rows(width, &job, link->slices, number);
    } else if (job.pass.scaled_rows) {
        pass_node_rows(width, &job);
    } else {
        for (int64_t i = job.rows.begin; i < job.rows.end; i++) {
            const bundle_row sums = sum_csr_row(width, &job, i);
            finish_bundle_row(width, &job, i, &sums);
        }
    }
    for (int k = 0; job.pass.partner && k < RAP_BUNDLE_PARTS * width; k++)
        ((rap_wide *)link->block_sums)[number * RAP_BUNDLE_PARTS * width + k] =
            k < width ? job.dots[k] : 0;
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

RAP_FOR_AVX512 static void pass_bundles_avx512(const rap_link *link, span blocks)
{
    pass_bundle_blocks(link, blocks);
}

RAP_FOR_AVX2 static void pass_bundles_avx2(const rap_link *link, span blocks)
{
    pass_bundle_blocks(link, blocks);
}

static void pass_bundles(const rap_link *link, span blocks)
{
    if (!RAP_COMPLEX && widest_instructions() == WITH_AVX512)
        pass_bundles_avx512(link, blocks);
    else if (!RAP_COMPLEX && widest_instructions() == WITH_AVX2)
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
