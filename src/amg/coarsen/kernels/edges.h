/* The graph that aggregation works on. Strengths are squared, so that those of a node's unknowns
 * add up. An edge is strong if it is so beside the strongest edge at either of its ends. */
#ifndef RAP_AMG_COARSEN_KERNELS_EDGES_H
#define RAP_AMG_COARSEN_KERNELS_EDGES_H

#include "amg/coarsen/kernels.h"
#include "backend/kernel.h"

/* Below this, |a_ij| / sqrt(|a_ii a_jj|) is weak whatever else there is: it ties a node to a
 * penalised boundary value, or belongs to a row that the smoother solves alone. */
#define WEAKEST_EDGE 1e-3

RAP_FN double strength_at(csr strengths, int64_t k)
{
    return real_part(widen(strengths.values[k]));
}

/* In a scalar problem an entry ties two nodes only if it pulls them towards the mode. A stretched
 * element also has entries that push them apart, and ties to its diagonal neighbours that merely
 * cancel those. So a tie counts if it is above the strongest push, or above this fraction of the
 * strongest tie. */
#define SURE_TIE_FRACTION 0.3

/* Positive for a tie and negative for a push. */
RAP_FN double pull_of(csr a, rap_diagonal diagonal, const rap_value *mode, int64_t i, int64_t k)
{
    const rap_index j = a.columns[k];
    const bool is_flipped = (real_of(((const rap_value *)diagonal.inverse)[i]) < 0) !=
                            ((real_of(mode[i]) < 0) != (real_of(mode[j]) < 0));
    const double entry = real_of(((const rap_value *)diagonal.balance)[j]) * real_of(a.values[k]);
    return j == i ? 0 : is_flipped ? entry : -entry;
}

/* The pull that an entry must exceed; negative if the row has no push or no tie, and all count. */
RAP_FN double least_pull(csr a, rap_diagonal diagonal, const rap_value *mode, int64_t i,
                         subgroup sg)
{
    const rap_offset end = a.offsets[i + 1];
    double tie = 0;
    double push = 0;
    for (int64_t k = a.offsets[i] + sg.lane; k < end; k += sg.size) {
        const double pull = pull_of(a, diagonal, mode, i, k);
        tie = pull > tie ? pull : tie;
        push = -pull > push ? -pull : push;
    }
    tie = subgroup_max(sg, tie);
    push = subgroup_max(sg, push);
    return tie > 0 && push > 0 ? fmin(push, SURE_TIE_FRACTION * tie) : -1;
}

/* `strongest` is this lane's. */
RAP_FN void set_cutoff(rap_edge_cutoffs cutoffs, double strongest, int64_t i, subgroup sg)
{
    const double cutoff = cutoffs.threshold * cutoffs.threshold * subgroup_max(sg, strongest);
    const double least = WEAKEST_EDGE * WEAKEST_EDGE;
    if (sg.lane == 0)
        ((rap_real *)cutoffs.of_row)[i] = (rap_real)(cutoff > least ? cutoff : least);
}

RAP_FN void row_strengths(csr a, rap_diagonal diagonal, const rap_value *mode, rap_value *strengths,
                          rap_edge_cutoffs cutoffs, int64_t i, subgroup sg)
{
    const rap_value *balance = (const rap_value *)diagonal.balance;
    const double least = !RAP_COMPLEX && mode ? least_pull(a, diagonal, mode, i, sg) : -1;
    const rap_offset end = a.offsets[i + 1];
    double strongest = 0;
    for (int64_t k = a.offsets[i] + sg.lane; k < end; k += sg.size) {
        const rap_index j = a.columns[k];
        const double scale = real_of(balance[i]) * real_of(balance[j]);
        const bool counts = least < 0 || pull_of(a, diagonal, mode, i, k) > least;
        const rap_value strength =
            from_real(counts ? squared_magnitude(scale * widen(a.values[k])) : 0);
        strengths[k] = strength;
        strongest = j != i && real_of(strength) > strongest ? real_of(strength) : strongest;
    }
    if (cutoffs.of_row)
        set_cutoff(cutoffs, strongest, i, sg);
}

static void edge_strengths(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal,
                           const void *mode, void *strengths, rap_edge_cutoffs cutoffs)
{
    RAP_FOR_EACH_ROW(queue, with_half_subgroups(a), i, sg,
                     row_strengths(typed(a), diagonal, (const rap_value *)mode,
                                   (rap_value *)strengths, cutoffs, i, sg));
}

RAP_FN double strongest_fraction(csr strengths, int64_t i, subgroup sg)
{
    const rap_offset end = strengths.offsets[i + 1];
    double strongest = 0;
    for (int64_t k = strengths.offsets[i] + sg.lane; k < end; k += sg.size) {
        const double strength = strength_at(strengths, k);
        strongest = strengths.columns[k] != i && strength > strongest ? strength : strongest;
    }
    return strongest;
}

static void find_cutoffs(rap_queue *queue, rap_local_csr strengths, rap_edge_cutoffs cutoffs)
{
    RAP_FOR_EACH_ROW(queue, with_half_subgroups(strengths), i, sg,
                     set_cutoff(cutoffs, strongest_fraction(typed(strengths), i, sg), i, sg));
}

RAP_FN int is_edge(csr strengths, const rap_real *cutoffs, int64_t i, int64_t k)
{
    const rap_index j = strengths.columns[k];
    const rap_real cutoff = cutoffs[i] < cutoffs[j] ? cutoffs[i] : cutoffs[j];
    return (int)(j == i) | (int)(strength_at(strengths, k) > (double)cutoff);
}

RAP_FN void count_row_edges(csr strengths, const rap_real *cutoffs, csr graph, int64_t i,
                            subgroup sg)
{
    const rap_offset end = strengths.offsets[i + 1];
    rap_offset count = 0;
    for (int64_t k = strengths.offsets[i] + sg.lane; k < end; k += sg.size)
        count += is_edge(strengths, cutoffs, i, k);
    count = subgroup_count(sg, count);
    if (sg.lane == 0)
        graph.offsets[i] = count;
}

static void count_edges(rap_queue *queue, rap_local_csr strengths, const void *cutoffs,
                        rap_local_csr graph)
{
    RAP_FOR_EACH_ROW(
        queue, with_half_subgroups(strengths), i, sg,
        count_row_edges(typed(strengths), (const rap_real *)cutoffs, typed(graph), i, sg));
}

RAP_FN void fill_row_edges(csr strengths, const rap_real *cutoffs, csr graph, int64_t i,
                           subgroup sg)
{
    const rap_offset end = strengths.offsets[i + 1];
    const rap_offset graph_end = graph.offsets[i + 1];
    rap_offset next = graph.offsets[i];
    for (int64_t k = strengths.offsets[i] + sg.lane;
         subgroup_goes_on(sg, k < end && next < graph_end); k += sg.size)
        next = append_if(sg, k < end ? is_edge(strengths, cutoffs, i, k) : 0, graph, next,
                         k < end ? strengths.columns[k] : 0,
                         k < end ? strengths.values[k] : from_real(0));
}

static void fill_edges(rap_queue *queue, rap_local_csr strengths, const void *cutoffs,
                       rap_local_csr graph)
{
    RAP_FOR_EACH_ROW(
        queue, strengths, i, sg,
        fill_row_edges(typed(strengths), (const rap_real *)cutoffs, typed(graph), i, sg));
}

/* Comparing aggregates takes time quadratic in the neighbours, so only this many are looked at. */
enum { MAX_COMPARED_EDGES = 128 };

RAP_FN double tie_to(csr graph, const int64_t *labels, int64_t label, int64_t begin, int64_t end)
{
    double sum = 0;
    for (int64_t k = begin; k < end; k++)
        sum += labels[graph.columns[k]] == label ? strength_at(graph, k) : 0;
    return sum;
}

RAP_FN int64_t closest_aggregate(csr graph, const int64_t *labels, int64_t i)
{
    int64_t closest = labels[i];
    double strongest = 0;
    int64_t end = graph.offsets[i + 1];
    for (int64_t k = graph.offsets[i]; labels[i] < 0 && k < end; k++) {
        const int64_t label = labels[graph.columns[k]];
        if (label < 0 || label == closest)
            continue;
        end = min64(end, k + MAX_COMPARED_EDGES);
        const double tie = tie_to(graph, labels, label, k, end);
        if (tie > strongest) {
            strongest = tie;
            closest = label;
        }
    }
    return closest;
}

static void join_aggregates(rap_queue *queue, rap_local_csr graph, const int64_t *numbers,
                            int64_t *joined)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(graph),
                 joined[i] = closest_aggregate(typed(graph), numbers, graph.skipped_before + i));
}

#endif
