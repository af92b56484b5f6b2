/* The strengths of edges.h between the nodes of a matrix that has them.
 *
 * In a thin or stretched element, the blocks to far neighbours are as large as those to near ones,
 * and only cancel each other. That shows when two nodes are moved alike: a near neighbour pulls,
 * and a far one may push. A node that is pushed hard keeps only its sure ties. */
#ifndef RAP_AMG_COARSEN_KERNELS_NODE_EDGES_H
#define RAP_AMG_COARSEN_KERNELS_NODE_EDGES_H

#include "amg/coarsen/kernels/edges.h"

/* Of a node's pushes, beside its pulls. Thin hexahedra have 0.55, long ones and stretched
 * quadrilaterals a third, and most nodes of an irregular mesh of tetrahedra under a quarter. */
#define HARD_PUSH_FRACTION 0.28

typedef struct node_block {
    const rap_value *entries; /* row-major, `pitch` apart */
    int64_t pitch, first_row, first_column;
    int size;
} node_block;

RAP_FN double block_strength(node_block block, const rap_value *balance)
{
    double sum = 0;
    for (int i = 0; i < block.size; i++)
        for (int j = 0; j < block.size; j++)
            sum += squared_magnitude(real_of(balance[block.first_row + i]) *
                                     real_of(balance[block.first_column + j]) *
                                     widen(block.entries[i * block.pitch + j]));
    return sum;
}

/* Against the sign of the diagonal. Fixed unknowns take no part. */
RAP_FN double block_pull(rap_node_strength_job job, node_block block)
{
    const rap_value *balance = (const rap_value *)job.diagonal.balance;
    const rap_value *inverse = (const rap_value *)job.diagonal.inverse;
    double pull = 0;
    for (int i = 0; i < block.size; i++) {
        const int64_t row = block.first_row + i;
        const rap_value *left = (const rap_value *)job.modes.values + row * job.modes.count;
        for (int j = 0; j < block.size; j++) {
            const int64_t column = block.first_column + j;
            const rap_value *right = (const rap_value *)job.modes.values + column * job.modes.count;
            rap_wide overlap = make_wide(0, 0);
            for (int32_t mode = 0; mode < job.translations; mode++)
                overlap += widen(conjugate(left[mode])) * widen(right[mode]);
            const double term = real_part(overlap * widen(block.entries[i * block.pitch + j]));
            pull += is_zero(balance[column]) ? 0 : real_of(inverse[row]) < 0 ? term : -term;
        }
    }
    return pull;
}

RAP_FN void node_row_strengths(rap_node_strength_job job, int64_t node, subgroup sg)
{
    const csr strengths = typed(job.strengths);
    const int size = job.a.nodes.rows;
    const rap_offset begin = strengths.offsets[node];
    const rap_offset end = strengths.offsets[node + 1];
    double tie = 0;
    double ties = 0;
    double pushes = 0;
    for (int64_t k = begin + sg.lane; k < end; k += sg.size) {
        const int64_t other = strengths.columns[k];
        const node_block block = {typed(job.a).values + ((int64_t)begin * size + k - begin) * size,
                                  (int64_t)(end - begin) * size, node * size, other * size, size};
        strengths.values[k] =
            from_real(block_strength(block, (const rap_value *)job.diagonal.balance));
        job.pulls[k] = other == node ? 0 : block_pull(job, block);
        tie = fmax(tie, job.pulls[k]);
        ties += fmax(0.0, job.pulls[k]);
        pushes += fmax(0.0, -job.pulls[k]);
    }
    tie = subgroup_max(sg, tie);
    ties = subgroup_sum_real(sg, ties);
    pushes = subgroup_sum_real(sg, pushes);
    if (!(tie > 0 && pushes > HARD_PUSH_FRACTION * ties))
        return;
    for (int64_t k = begin + sg.lane; k < end; k += sg.size)
        if (strengths.columns[k] != node && job.pulls[k] <= SURE_TIE_FRACTION * tie)
            strengths.values[k] = from_real(0);
}

static void node_strengths(rap_queue *queue, rap_node_strength_job job)
{
    RAP_FOR_EACH_ROW(queue, job.strengths, node, sg, node_row_strengths(job, node, sg));
}

#endif
