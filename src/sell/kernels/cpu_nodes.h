/* The fused SpMV for a matrix with nodes, on OpenMP. The x of a node's blocks is gathered once, and
 * each of its rows is then a dense dot product. */
#ifndef RAP_SELL_KERNELS_CPU_NODES_H
#define RAP_SELL_KERNELS_CPU_NODES_H

#include "backend/cpu/instructions.h"
#include "sell/kernels/cpu_quads.h"
#include "sell/kernels/nodes.h"

/* A row has the same number of partial sums with every instruction set, and so the same bits.
 * GATHERED is the most values of x that are gathered at a time. */
enum { PARTIAL_SUMS = 8, GATHERED = 1024 };

/* Values are prefetched this far ahead. */
enum { VALUES_AHEAD = 1024 };

/* A run of one row's entries, as values or as high words. */
typedef struct entry_run {
    const rap_value *values;
    const uint32_t *high_words;
    int64_t first;
    int count;
} entry_run;

RAP_FN void prefetch_run(value_source source, entry_run run, int k)
{
    const size_t ahead = (size_t)(run.first + k + VALUES_AHEAD);
    if (source == FROM_HIGH_WORDS)
        prefetch_after(run.high_words, ahead * WORDS * sizeof(uint32_t));
    else
        prefetch_after(run.values, ahead * sizeof(rap_value));
}

#if HAS_QUADS
typedef double loose_quad __attribute__((vector_size(sizeof(quad)), aligned(8), may_alias));

RAP_FN void add_quad(value_source source, entry_run run, int k, const double *x, quad *sums)
{
    const uint64_t half = (uint64_t)1 << (LOW_WORD_BITS - 1);
    quad_bits bits;
    if (source == FROM_HIGH_WORDS) {
        const uint32_t *high_words = run.high_words + run.first + k;
        bits = (quad_bits){high_words[0], high_words[1], high_words[2], high_words[3]}
               << LOW_WORD_BITS;
    } else {
        bits = (quad_bits) * (const loose_quad *)(run.values + run.first + k);
    }
    if (source == BY_ROUNDING)
        bits = (bits + half) >> LOW_WORD_BITS << LOW_WORD_BITS;
    *sums += (quad)bits * *(const loose_quad *)(x + k);
}

RAP_FN rap_value dot_of_whole_chunks(value_source source, entry_run run, const rap_value *x)
{
    quad low = {0};
    quad high = {0};
    for (int k = 0; k + PARTIAL_SUMS <= run.count; k += PARTIAL_SUMS) {
        prefetch_run(source, run, k);
        add_quad(source, run, k, x, &low);
        add_quad(source, run, k + QUAD, x, &high);
    }
    low += high;
    return (low[0] + low[2]) + (low[1] + low[3]);
}
#else
RAP_FN rap_value dot_of_whole_chunks(value_source source, entry_run run, const rap_value *x)
{
    rap_value sums[PARTIAL_SUMS] = {0};
    for (int k = 0; k + PARTIAL_SUMS <= run.count; k += PARTIAL_SUMS) {
        prefetch_run(source, run, k);
        RAP_SIMD
        for (int n = 0; n < PARTIAL_SUMS; n++)
            sums[n] += value_from(source, run.values, run.high_words, run.first + k + n) * x[k + n];
    }
    for (int half = PARTIAL_SUMS / 2; half > 0; half /= 2)
        for (int n = 0; n < half; n++)
            sums[n] += sums[n + half];
    return sums[0];
}
#endif

RAP_FN rap_value dot_of_run(value_source source, entry_run run, const rap_value *x)
{
    rap_value sum = dot_of_whole_chunks(source, run, x);
    for (int k = run.count - run.count % PARTIAL_SUMS; k < run.count; k++)
        sum += value_from(source, run.values, run.high_words, run.first + k) * x[k];
    return sum;
}

/* Subtracts the node's rows of A x from `residuals`. */
RAP_FN void subtract_products(const node_job *job, value_source source, rap_node_shape shape,
                              int64_t node, rap_value *residuals)
{
    _Alignas(64) rap_value gathered[GATHERED];
    const rap_value *x = (const rap_value *)job->spmv.x;
    const int64_t begin = job->pattern.offsets[node];
    const int64_t blocks = row_length(job->pattern, node);
    for (int64_t done = 0; done < blocks; done += GATHERED / shape.cols) {
        const int count = (int)min64(blocks - done, GATHERED / shape.cols);
        const rap_index *columns = job->pattern.columns + begin + done;
        for (int n = 0; n < count; n++)
            __builtin_memcpy(gathered + (ptrdiff_t)n * shape.cols,
                             x + (int64_t)columns[n] * shape.cols, (size_t)shape.cols * sizeof *x);
        for (int32_t row = 0; row < shape.rows; row++) {
            const entry_run run = {job->pattern.values, job->high_words,
                                   (begin * shape.rows + row * blocks + done) * shape.cols,
                                   count * shape.cols};
            residuals[row] -= dot_of_run(source, run, gathered);
        }
    }
}

RAP_FN void spmv_node(const node_job *job, value_source source, rap_node_shape shape, int64_t node)
{
    const rap_fused_spmv spmv = job->spmv;
    const int64_t first = node * shape.rows;
    rap_value residuals[RAP_MOST_NODE_ROWS];
    for (int32_t row = 0; row < shape.rows; row++)
        residuals[row] = spmv.b ? ((const rap_value *)spmv.b)[first + row] : 0;
    subtract_products(job, source, shape, node, residuals);
    for (int64_t i = first; i < first + shape.rows; i++) {
        const row_operands row = node_operands(spmv, i);
        const rap_value scaled = spmv.scale_block_size
                                     ? scale_by_node(spmv, shape.rows, residuals, i)
                                     : row.scale * residuals[i - first];
        ((rap_value *)spmv.result)[i] = (rap_real)spmv.alpha * scaled + row.rest;
    }
}

/* Runs the job only if it has the tuned shape, and returns whether it has. A constant shape lets
 * the compiler unroll the loops. */
RAP_FN bool spmv_if_tuned(const node_job *job, value_source source, rap_node_shape tuned,
                          span nodes)
{
    if (job->shape.rows != tuned.rows || job->shape.cols != tuned.cols)
        return false;
    for (int64_t node = nodes.begin; node < nodes.end; node++)
        spmv_node(job, source, tuned, node);
    return true;
}

RAP_FN void spmv_from_source(const node_job *job, value_source source, span nodes)
{
    if (!RAP_COMPLEX && source != BY_ROUNDING &&
        (spmv_if_tuned(job, source, (rap_node_shape){2, 2}, nodes) ||
         spmv_if_tuned(job, source, (rap_node_shape){3, 3}, nodes) ||
         spmv_if_tuned(job, source, (rap_node_shape){3, 6}, nodes) ||
         spmv_if_tuned(job, source, (rap_node_shape){6, 3}, nodes) ||
         spmv_if_tuned(job, source, (rap_node_shape){6, 6}, nodes)))
        return;
    (void)spmv_if_tuned(job, source, job->shape, nodes);
}

RAP_VECTORISED static void spmv_nodes(node_job job, value_source source, span nodes)
{
    if (!TYPE_HAS_LOW_WORDS || source == FROM_VALUES)
        spmv_from_source(&job, FROM_VALUES, nodes);
    else if (source == FROM_HIGH_WORDS)
        spmv_from_source(&job, FROM_HIGH_WORDS, nodes);
    else
        spmv_from_source(&job, BY_ROUNDING, nodes);
}

static void node_spmv(rap_queue *queue, rap_local_csr a, rap_node_copy copy, rap_fused_spmv spmv)
{
    copy.pattern.skipped_before = a.skipped_before / a.nodes.rows;
    copy.pattern.skipped_after = a.skipped_after / a.nodes.rows;
#pragma omp parallel num_threads(threads_for(queue, unskipped_entries(a) / 16))
    spmv_nodes(node_job_of(a, copy, spmv), source_for(copy, spmv),
               rows_of_this_thread(copy.pattern));
}

#endif
