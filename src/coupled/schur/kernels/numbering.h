/* Whether a numbering of components fits K. A translation along any axis strains nothing, so away
 * from the walls a row's entries cancel in each component. */
#ifndef RAP_COUPLED_SCHUR_KERNELS_NUMBERING_H
#define RAP_COUPLED_SCHUR_KERNELS_NUMBERING_H

#include "coupled/kernels/entries.h"
#include "coupled/schur/kernels.h"

/* Of the sum of their sizes, entries that cancel leave no more than this to convection. */
#define MOST_LEFT_BY_CANCELLATION 0.05

/* Beside a row's own component, the others count from this fraction of its sizes on. */
#define LEAST_COUPLING 0.02

RAP_FN int64_t global_column(rap_numbering_survey job, int64_t j)
{
    if (j < job.lower)
        return job.ghosts[j];
    return j < job.lower + job.k.rows ? job.first_row + j - job.lower : job.ghosts[j - job.k.rows];
}

RAP_FN int64_t component_of(rap_numbering_survey job, int64_t global)
{
    const int64_t size = job.numbering.size;
    return job.numbering.is_by_node ? global % size : global / (job.total_rows / size);
}

/* A row's entries in one component. The hash is a sum over their nodes, in whatever order. */
typedef struct component_sums {
    double sum, size;
    uint64_t hash;
} component_sums;

RAP_FN component_sums sum_component(rap_numbering_survey job, int64_t i, int64_t component)
{
    const csr k = typed(job.k);
    component_sums sums = {0, 0, 0};
    for (rap_offset at = k.offsets[i]; at < k.offsets[i + 1]; at++) {
        const int64_t column = global_column(job, k.columns[at]);
        if (component_of(job, column) != component)
            continue;
        sums.sum += real_of(k.values[at]);
        sums.size += fabs(real_of(k.values[at]));
        sums.hash += scramble((uint64_t)(column / job.numbering.size));
    }
    return sums;
}

RAP_FN void survey_numbering_in_row(rap_numbering_survey job, uint64_t *cells, int64_t i)
{
    const int64_t row = job.first_row + i;
    if (scramble((uint64_t)row) % (uint64_t)job.stride != 0 || row_length(typed(job.k), i) <= 1)
        return;
    const component_sums own = sum_component(job, i, component_of(job, row));
    bool has_whole_nodes = job.numbering.is_by_node;
    double left = 0;
    double size = 0;
    for (int64_t other = 1; other < job.numbering.size; other++) {
        const component_sums sums =
            sum_component(job, i, (component_of(job, row) + other) % job.numbering.size);
        has_whole_nodes = has_whole_nodes && sums.hash == own.hash;
        left += fabs(sums.sum);
        size += sums.size;
    }
    atomic_add(&cells[RAP_SAMPLED_ROWS], 1);
    atomic_add(&cells[RAP_ROWS_OF_WHOLE_NODES], has_whole_nodes);
    atomic_add(&cells[RAP_CANCELLING_ROWS],
               size > LEAST_COUPLING * own.size && left < MOST_LEFT_BY_CANCELLATION * size);
}

static void survey_numbering(rap_queue *queue, rap_numbering_survey job, uint64_t *cells)
{
    RAP_FOR_EACH(queue, i, job.k.rows, survey_numbering_in_row(job, cells, i));
}

#endif
