/* The diagonal for Jacobi on the fine points alone, or on the coarse. */
#ifndef RAP_AMG_SMOOTH_KERNELS_CLASSES_H
#define RAP_AMG_SMOOTH_KERNELS_CLASSES_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

/* The diagonal is raised where the row's entries in its own class, with it, add up to more than
 * this many times its size. That bounds the spectrum of a sweep. */
#define MOST_ROW_SUM 1.6

static void mark_coarse_points(rap_queue *queue, int64_t n, const void *numbers, void *marks)
{
    const rap_offset *before = (const rap_offset *)numbers;
    RAP_FOR_EACH(queue, i, n,
                 ((rap_value *)marks)[i] =
                     from_real(before ? (double)(before[i + 1] - before[i]) : 0));
}

typedef struct class_job {
    rap_local_csr a;
    rap_diagonal diagonal;
    const rap_value *marks;
    rap_value *fine, *coarse;
} class_job;

/* The l1 diagonal has the sizes of all the row's entries. */
RAP_FN void scale_row(class_job job, double to_coarse, int64_t i)
{
    const rap_wide own = diagonal_of(typed(job.a), (const rap_offset *)job.diagonal.positions, i);
    const double l1_inverse = magnitude(widen(((const rap_value *)job.diagonal.inverse)[i]));
    const rap_real mark = (rap_real)real_of(job.marks[i]);
    const double in_class =
        (double)mark * to_coarse + (1 - (double)mark) * (1 / l1_inverse - to_coarse);
    const double least = in_class / MOST_ROW_SUM;
    const rap_value scale =
        l1_inverse == 0
            ? from_real(0)
            : narrow(inverse_with_phase(own, least > magnitude(own) ? least : magnitude(own)));
    job.fine[i - job.a.skipped_before] = (1 - mark) * scale;
    job.coarse[i - job.a.skipped_before] = mark * scale;
}

static void scale_by_class(rap_queue *queue, rap_local_csr a, rap_diagonal diagonal,
                           const void *marks, void *fine, void *coarse)
{
    const class_job job = {a, diagonal, (const rap_value *)marks, (rap_value *)fine,
                           (rap_value *)coarse};
    RAP_FOR_EACH_ROW_SUM(queue, TERM_WEIGHTED_SIZE, a, job.marks, i, sum,
                         scale_row(job, real_of(sum), i));
}

#endif
