/* Extended+i interpolation as a product of two matrices (Li, Sjoegreen and Yang, 2021), so that the
 * sparse product does its heavy part. With all entries taken from the strength graph:
 *
 *   direct_kj = a_kj for a fine k and a coarse j, and the identity for a coarse k
 *   spread_ik = -a_ik / (d_i q_ik) for a fine i, where
 *       q_ik = 1 for a coarse k, else a_ki + the sum of direct's row k
 *       d_i  = a_ii + the weak entries + the sum over fine k of a_ik a_ki / q_ik
 *
 * and the fine rows of P are those of spread * direct. */
#ifndef RAP_AMG_KERNELS_INTERPOLATION_H
#define RAP_AMG_KERNELS_INTERPOLATION_H

RAP_FN int is_coarse(const rap_offset *coarse, int64_t i)
{
    return (int)(coarse[i + 1] - coarse[i]);
}

RAP_FN void count_factor_rows(csr graph, const rap_offset *coarse, csr spread, csr direct,
                              int64_t i)
{
    const rap_offset begin = graph.offsets[i];
    const rap_offset end = is_coarse(coarse, i) ? begin : graph.offsets[i + 1];
    rap_offset count = is_coarse(coarse, i);
    for (rap_offset k = begin; k < end; k++)
        count += is_coarse(coarse, graph.columns[k]);
    direct.offsets[i] = count;
    spread.offsets[i] = end - begin;
}

static void count_factors(rap_queue *queue, rap_splitting in, rap_view spread, rap_view direct)
{
    RAP_FOR_EACH(queue, i, in.graph.rows,
                 count_factor_rows(typed(in.graph), (const rap_offset *)in.coarse, typed(spread),
                                   typed(direct), i));
}

RAP_FN rap_value fill_direct_row(csr graph, const rap_offset *coarse, csr direct, int64_t i)
{
    const rap_offset end = direct.offsets[i + 1];
    rap_offset next = direct.offsets[i];
    if (is_coarse(coarse, i)) {
        direct.columns[next] = (rap_index)coarse[i];
        direct.values[next] = 1;
        return 1;
    }
    rap_value sum = 0;
    for (rap_offset k = graph.offsets[i]; next < end; k++) {
        const int kept = is_coarse(coarse, graph.columns[k]);
        sum += (rap_value)kept * graph.values[k];
        next = append_if(kept, direct, next, coarse[graph.columns[k]], graph.values[k]);
    }
    return sum;
}

static void fill_direct(rap_queue *queue, rap_splitting in, rap_view direct, void *direct_sums)
{
    RAP_FOR_EACH(queue, i, direct.rows,
                 ((rap_value *)direct_sums)[i] = fill_direct_row(
                     typed(in.graph), (const rap_offset *)in.coarse, typed(direct), i));
}

/* A fine k that leads to no coarse point and not back to i has q = 0, and is left out. */
RAP_FN void fill_spread_row(rap_splitting in, const rap_value *direct_sums, csr spread, int64_t i)
{
    const csr graph = typed(in.graph);
    const rap_offset begin = spread.offsets[i];
    const rap_offset length = spread.offsets[i + 1] - begin;
    rap_value diagonal = ((const rap_value *)in.weak_sums)[i];
    for (rap_offset n = 0; n < length; n++) {
        const rap_index k = graph.columns[graph.offsets[i] + n];
        const int64_t back = is_coarse((const rap_offset *)in.coarse, k)
                                 ? -1
                                 : find_entry(graph, in.graph.sorted, k, i);
        const rap_value a_ki = back < 0 ? 0 : graph.values[back];
        const rap_value q = direct_sums[k] + a_ki;
        const rap_value share = q == 0 ? 0 : graph.values[graph.offsets[i] + n] / q;
        diagonal += share * a_ki;
        spread.columns[begin + n] = k;
        spread.values[begin + n] = share;
    }
    const rap_value scale = diagonal == 0 ? 0 : -1 / diagonal;
    for (rap_offset n = 0; n < length; n++)
        spread.values[begin + n] *= scale;
}

static void fill_spread(rap_queue *queue, rap_splitting in, const void *direct_sums,
                        rap_view spread)
{
    RAP_FOR_EACH(queue, i, spread.rows,
                 fill_spread_row(in, (const rap_value *)direct_sums, typed(spread), i));
}

#endif
