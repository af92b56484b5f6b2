/* The tentative prolongator. On each aggregate the near-nullspace B = Q R: Q is the aggregate's
 * block of T, and R its rows of the coarse near-nullspace. */
#ifndef RAP_AMG_AGGREGATION_KERNELS_TENTATIVE_H
#define RAP_AMG_AGGREGATION_KERNELS_TENTATIVE_H

#include "amg/aggregation/kernels.h"
#include "backend/kernel.h"

static void constant_modes(rap_queue *queue, int64_t n, rap_modes modes)
{
    const int64_t count = modes.count;
    RAP_FOR_EACH(queue, k, n * count,
                 ((rap_value *)modes.values)[k] = from_real(k / count % count == k % count));
}

static void clear_fixed_rows(rap_queue *queue, int64_t n, const void *balance, rap_modes modes,
                             void *to)
{
    RAP_FOR_EACH(queue, k, n * modes.count,
                 ((rap_value *)to)[k] = is_zero(((const rap_value *)balance)[k / modes.count])
                                            ? from_real(0)
                                            : ((const rap_value *)modes.values)[k]);
}

/* One aggregate's rows of the near-nullspace. A lane reads and writes only its own members. */
typedef struct mode_block {
    const rap_index *rows;
    int64_t size, modes;
    rap_value *values;
    subgroup sg;
} mode_block;

RAP_FN rap_value *mode_at(mode_block block, int64_t member, int64_t mode)
{
    return block.values + block.rows[member] * block.modes + mode;
}

RAP_FN rap_wide mode_dot(mode_block block, int64_t left, int64_t right)
{
    rap_wide sum = make_wide(0, 0);
    for (int64_t m = block.sg.lane; m < block.size; m += block.sg.size)
        sum += widen(conjugate(*mode_at(block, m, left))) * widen(*mode_at(block, m, right));
    return make_wide(subgroup_sum_real(block.sg, real_part(sum)),
                     RAP_COMPLEX ? subgroup_sum_real(block.sg, imaginary_part(sum)) : 0);
}

/* Gram-Schmidt twice over, which is enough for orthogonality to rounding. */
RAP_FN void project_out(mode_block block, int64_t mode, int64_t rank, rap_value *r)
{
    for (int64_t step = 0; step < 2 * rank; step++) {
        const int64_t basis = step % rank;
        const rap_value overlap = narrow(mode_dot(block, basis, mode));
        if (block.sg.lane == 0)
            r[basis * block.modes + mode] += overlap;
        for (int64_t m = block.sg.lane; m < block.size; m += block.sg.size)
            *mode_at(block, m, mode) =
                *mode_at(block, m, mode) - overlap * *mode_at(block, m, basis);
    }
}

/* Returns the rank; Q is then in the first that many columns, and the others are zero. */
RAP_FN rap_offset factorise(mode_block block, rap_value *r)
{
    for (int64_t k = 0; block.sg.lane == 0 && k < block.modes * block.modes; k++)
        r[k] = from_real(0);
    rap_offset rank = 0;
    for (int64_t mode = 0; mode < block.modes; mode++) {
        const double before = real_part(mode_dot(block, mode, mode));
        project_out(block, mode, rank, r);
        const double after = real_part(mode_dot(block, mode, mode));
        if (rank == block.size || !(after > RAP_EPSILON * before))
            continue;
        const double norm = sqrt(after);
        for (int64_t m = block.sg.lane; m < block.size; m += block.sg.size)
            *mode_at(block, m, rank) = *mode_at(block, m, mode) / (rap_real)norm;
        if (block.sg.lane == 0)
            r[rank * block.modes + mode] = from_real(norm);
        rank++;
    }
    for (int64_t mode = rank; mode < block.modes; mode++)
        for (int64_t m = block.sg.lane; m < block.size; m += block.sg.size)
            *mode_at(block, m, mode) = from_real(0);
    return rank;
}

RAP_FN void factorise_aggregate(csr members, rap_modes q, rap_value *factors, rap_offset *ranks,
                                int64_t i, subgroup sg)
{
    const mode_block block = {members.columns + members.offsets[i], row_length(members, i), q.count,
                              (rap_value *)q.values, sg};
    const rap_offset rank = factorise(block, factors + i * q.count * q.count);
    if (sg.lane == 0)
        ranks[i] = rank;
}

/* With several modes an aggregate gets a whole group, and else one lane. So the order of its sums
 * does not depend on the rank's other aggregates, and the lanes of a group branch alike. */
static void orthonormalise(rap_queue *queue, rap_local_csr members, rap_modes q, void *factors,
                           void *ranks)
{
    RAP_FOR_EACH_ROW_BY(
        queue, members, q.count > 1, i, sg,
        factorise_aggregate(typed(members), q, (rap_value *)factors, (rap_offset *)ranks, i, sg));
}

static int64_t count_missing_ranks(rap_queue *queue, int64_t n, const void *ranks, int64_t full)
{
    int64_t missing;
    RAP_SUM(queue, int64_t, missing, i, n, full - ((const rap_offset *)ranks)[i]);
    return missing;
}

static void fill_ranks(rap_queue *queue, int64_t n, int64_t full, void *ranks)
{
    RAP_FOR_EACH(queue, i, n, ((rap_offset *)ranks)[i] = (rap_offset)full);
}

RAP_FN rap_offset rank_of_aggregate(const rap_offset *starts, int64_t label)
{
    return label < 0 ? 0 : starts[label + 1] - starts[label];
}

static void count_tentative(rap_queue *queue, const void *labels, const void *starts,
                            rap_local_csr t)
{
    RAP_FOR_EACH(queue, i, t.rows,
                 typed(t).offsets[i] =
                     rank_of_aggregate((const rap_offset *)starts, ((const rap_index *)labels)[i]));
}

RAP_FN void fill_tentative_row(const rap_index *labels, const rap_offset *starts, rap_modes q,
                               csr t, int64_t i)
{
    for (rap_offset n = 0; n < row_length(t, i); n++) {
        t.columns[t.offsets[i] + n] = (rap_index)(starts[labels[i]] + n);
        t.values[t.offsets[i] + n] = ((const rap_value *)q.values)[i * q.count + n];
    }
}

static void fill_tentative(rap_queue *queue, const void *labels, const void *starts, rap_modes q,
                           rap_local_csr t)
{
    RAP_FOR_EACH(
        queue, i, t.rows,
        fill_tentative_row((const rap_index *)labels, (const rap_offset *)starts, q, typed(t), i));
}

RAP_FN void coarsen_aggregate(const rap_offset *starts, const rap_value *factors, rap_modes coarse,
                              rap_index *coarse_nodes, int64_t i)
{
    const int64_t count = coarse.count;
    const int64_t first = starts[i] - starts[0];
    for (int64_t k = 0; k < rank_of_aggregate(starts, i) * count; k++)
        ((rap_value *)coarse.values)[first * count + k] = factors[i * count * count + k];
    for (rap_offset n = 0; n < rank_of_aggregate(starts, i); n++)
        coarse_nodes[first + n] = (rap_index)i;
}

static void coarsen_modes(rap_queue *queue, int64_t aggregates, const void *starts,
                          const void *factors, rap_modes coarse, void *coarse_nodes)
{
    RAP_FOR_EACH(queue, i, aggregates,
                 coarsen_aggregate((const rap_offset *)starts, (const rap_value *)factors, coarse,
                                   (rap_index *)coarse_nodes, i));
}

#endif
