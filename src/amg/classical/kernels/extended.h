/* Extended+i interpolation as a product of two matrices (Li, Sjoegreen and Yang, 2021), so that the
 * sparse product does its heavy part. With all entries taken from the strength graph:
 *
 *   direct_kj = a_kj for a fine k and a coarse j, and the identity for a coarse k
 *   distribution_ik = -a_ik / (d_i q_ik) for a fine i, where
 *       q_ik = 1 for a coarse k, else a_ki + the sum of direct's row k
 *       d_i  = a_ii + the weak entries + the sum over fine k of a_ik a_ki / q_ik
 *
 * A coarse row of distribution is that of the identity, and P is distribution * direct. */
#ifndef RAP_AMG_CLASSICAL_KERNELS_EXTENDED_H
#define RAP_AMG_CLASSICAL_KERNELS_EXTENDED_H

#include "amg/classical/kernels.h"
#include "amg/coarsen/kernels/cutoff.h"
#include "amg/coarsen/kernels/numbering.h"
#include "backend/kernel.h"

RAP_FN void count_factor_rows(csr graph, const rap_offset *coarse, int64_t most_passed_on,
                              bool is_own, csr distribution, csr direct, int64_t i)
{
    const rap_offset begin = graph.offsets[i];
    const rap_offset end = is_coarse(coarse, i) ? begin : graph.offsets[i + 1];
    const rap_offset identity = is_own ? is_coarse(coarse, i) : 0;
    rap_offset count = identity;
    for (rap_offset k = begin; k < end; k++)
        count += is_coarse(coarse, graph.columns[k]);
    direct.offsets[i] = count <= most_passed_on ? count : 0;
    distribution.offsets[i] = identity + end - begin;
}

static void count_factors(rap_queue *queue, rap_interpolation_job in, rap_local_csr distribution,
                          rap_local_csr direct)
{
    RAP_FOR_EACH(queue, i, in.strength.graph.rows,
                 count_factor_rows(typed(in.strength.graph), (const rap_offset *)in.coarse,
                                   in.most_passed_on, !is_skipped(distribution, i),
                                   typed(distribution), typed(direct), i));
}

/* Also writes the row's sum. */
RAP_FN void fill_direct_row(csr graph, const rap_offset *coarse, csr direct, rap_value *sums,
                            int64_t i, subgroup sg)
{
    const rap_offset end =
        is_coarse(coarse, i) || row_length(direct, i) == 0 ? 0 : graph.offsets[i + 1];
    const rap_offset direct_end = direct.offsets[i + 1];
    rap_offset next = direct.offsets[i];
    rap_value sum = 0;
    for (int64_t k = graph.offsets[i] + sg.lane; subgroup_goes_on(sg, k < end && next < direct_end);
         k += sg.size) {
        const rap_index j = k < end ? graph.columns[k] : 0;
        const rap_value value = k < end ? graph.values[k] : 0;
        const int kept = (int)(k < end) & is_coarse(coarse, j);
        sum += (rap_value)kept * value;
        next = append_if(sg, kept, direct, next, coarse[j], value);
    }
    sum = subgroup_sum(sg, sum);
    if (sg.lane == 0 && is_coarse(coarse, i) && next < direct_end) {
        direct.columns[next] = (rap_index)coarse[i];
        direct.values[next] = sum = 1;
    }
    if (sg.lane == 0)
        sums[i] = sum;
}

/* The graph as subgroups see it, whose size must not depend on the rank. */
RAP_HOST_FN rap_local_csr for_subgroups(rap_interpolation_job in)
{
    rap_local_csr graph = in.strength.graph;
    graph.nnz = graph.rows * in.mean_links;
    return graph;
}

static void fill_direct(rap_queue *queue, rap_interpolation_job in, rap_local_csr direct,
                        void *direct_sums)
{
    RAP_FOR_EACH_ROW(queue, for_subgroups(in), i, sg,
                     fill_direct_row(typed(in.strength.graph), (const rap_offset *)in.coarse,
                                     typed(direct), (rap_value *)direct_sums, i, sg));
}

/* The graph's a_ki for a fine k, or 0. Symmetry saves the search for it. */
RAP_FN rap_value strong_mirror(rap_interpolation_job in, int64_t i, int64_t k, rap_value a_ik)
{
    const int is_fine = 1 - is_coarse((const rap_offset *)in.coarse, k);
    const rap_value *cutoffs = (const rap_value *)in.strength.cutoffs;
    if (in.is_symmetric)
        return (rap_value)(is_fine & is_strong(a_ik, cutoffs[k])) * a_ik;
    const csr rows = typed(is_skipped(in.strength.graph, k) ? in.mirror : in.strength.graph);
    const int64_t at = is_fine ? find_entry(rows, in.strength.graph.sorted, k, i) : -1;
    return at >= 0 && is_strong(rows.values[at], cutoffs[k]) ? rows.values[at] : 0;
}

/* A fine k that leads to no coarse point and not back to i has q = 0, and is left out. Also writes
 * the sum of P's row, whose own entries come in no fixed order. */
RAP_FN void fill_distribution_row(rap_interpolation_job in, const rap_value *direct_sums,
                                  csr distribution, rap_value *sums, int64_t i, subgroup sg)
{
    const csr graph = typed(in.strength.graph);
    const rap_offset begin = distribution.offsets[i];
    const rap_offset length =
        is_coarse((const rap_offset *)in.coarse, i) ? 0 : row_length(distribution, i);
    rap_value returned = 0;
    rap_value sum = 0;
    for (int64_t n = sg.lane; n < length; n += sg.size) {
        const rap_index k = graph.columns[graph.offsets[i] + n];
        const rap_value a_ik = graph.values[graph.offsets[i] + n];
        const rap_value a_ki = strong_mirror(in, i, k, a_ik);
        const rap_value q = direct_sums[k] + a_ki;
        const rap_value fraction = q == 0 ? 0 : a_ik / q;
        returned += fraction * a_ki;
        sum += fraction * direct_sums[k];
        distribution.columns[begin + n] = k;
        distribution.values[begin + n] = fraction;
    }
    const rap_value diagonal =
        ((const rap_value *)in.strength.weak_sums)[i] + subgroup_sum(sg, returned);
    const rap_value scale = diagonal == 0 ? 0 : -1 / diagonal;
    sum = subgroup_sum(sg, sum);
    for (int64_t n = sg.lane; n < length; n += sg.size)
        distribution.values[begin + n] *= scale;
    if (sg.lane == 0)
        sums[i] = scale * sum;
    if (sg.lane == 0 && length < row_length(distribution, i)) {
        distribution.columns[begin] = (rap_index)i;
        distribution.values[begin] = 1;
    }
}

static void fill_distribution(rap_queue *queue, rap_interpolation_job in, const void *direct_sums,
                              rap_local_csr distribution, void *sums)
{
    RAP_FOR_EACH_ROW(queue, for_subgroups(in), i, sg,
                     fill_distribution_row(in, (const rap_value *)direct_sums, typed(distribution),
                                           (rap_value *)sums, i, sg));
}

#endif
