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

/* Of local column j. */
RAP_FN int64_t component_of(rap_numbering_survey job, int64_t j)
{
    if (job.components)
        return job.components[j];
    const int64_t global = global_column(job, j);
    const int64_t size = job.numbering.size;
    return job.numbering.is_by_node ? global % size : global / (job.total_rows / size);
}

/* A row's entries in one component. The hash is a sum over their nodes, in whatever order. */
typedef struct component_sums {
    rap_wide sum;
    double size;
    uint64_t hash;
} component_sums;

RAP_FN component_sums sum_component(rap_numbering_survey job, int64_t i, int64_t component)
{
    const csr k = typed(job.k);
    component_sums sums = {make_wide(0, 0), 0, 0};
    for (rap_offset at = k.offsets[i]; at < k.offsets[i + 1]; at++) {
        const int64_t column = global_column(job, k.columns[at]);
        if (component_of(job, k.columns[at]) != component)
            continue;
        sums.sum = sums.sum + widen(k.values[at]);
        sums.size += magnitude(widen(k.values[at]));
        sums.hash += scramble((uint64_t)(column / job.numbering.size));
    }
    return sums;
}

RAP_FN void survey_numbering_in_row(rap_numbering_survey job, uint64_t *cells, int64_t i)
{
    const int64_t row = job.first_row + i;
    if (scramble((uint64_t)row) % (uint64_t)job.stride != 0 || row_length(typed(job.k), i) <= 1)
        return;
    const int64_t component = component_of(job, job.lower + i);
    const component_sums own = sum_component(job, i, component);
    bool has_whole_nodes = job.numbering.is_by_node;
    double left = 0;
    double size = 0;
    for (int64_t other = 1; other < job.numbering.size; other++) {
        const component_sums sums = sum_component(job, i, (component + other) % job.numbering.size);
        has_whole_nodes = has_whole_nodes && sums.hash == own.hash;
        left += magnitude(sums.sum);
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

static void number_evenly(rap_queue *queue, rap_numbering_survey job, uint8_t *components)
{
    RAP_FOR_EACH(queue, i, job.k.rows, components[i] = (uint8_t)component_of(job, job.lower + i));
}

/* In its own component a row's other entries add up against its diagonal. */
RAP_FN uint8_t pulling_component(rap_numbering_survey job, int64_t i)
{
    const rap_wide diagonal = entry_sum(job.k, i, job.lower + i);
    int found = 0;
    double least = 0;
    for (int component = 0; component < job.numbering.size; component++) {
        const double pull = real_part(sum_component(job, i, component).sum * reciprocal(diagonal)) -
                            (job.components[job.lower + i] == component);
        found = pull < least ? component : found;
        least = fmin(least, pull);
    }
    return (uint8_t)found;
}

static void spread_components(rap_queue *queue, rap_numbering_survey job, const uint8_t *seeds,
                              uint8_t *components)
{
    RAP_FOR_EACH(queue, i, job.k.rows,
                 components[i] =
                     seeds[i] == RAP_NO_COMPONENT ? pulling_component(job, i) : seeds[i]);
}

static void make_translations(rap_queue *queue, int64_t rows, int size, const uint8_t *components,
                              void *modes)
{
    RAP_FOR_EACH(queue, k, rows * size,
                 set_value(modes, k, make_wide(components[k / size] == k % size, 0)));
}

#endif
