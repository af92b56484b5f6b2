#include "amg/level.h"

#include "amg/sieve.h"

rap_status rap_set_operator(rap_level *level, const rap_dist_matrix *a)
{
    level->op = *a;
    level->nnz = rap_count_of_ranks(level->arena.ctx, a->csr.nnz);
    RAP_TRY(rap_square_csr(&level->arena, a, &level->a));
    return rap_plan_mirror(&level->arena, a, &level->mirror);
}

rap_vec rap_vector_shape(const rap_level *level)
{
    const rap_vec shape =
        rap_widened(rap_column_shape(&level->op), rap_column_shape(&level->r.result));
    return level->number > 0 ? rap_widened(shape, rap_column_shape(&level[-1].transfer.p)) : shape;
}

void rap_compute_coarser(const rap_level *level, rap_local_csr coarser)
{
    const bool is_thinned = level->sieve.order != NULL;
    rap_compute_galerkin(&level->galerkin, level->r.result.csr, level->op.csr,
                         level->transfer.p.csr, is_thinned ? level->sieve.full : coarser);
    if (is_thinned)
        rap_sift(level->arena.ctx, &level->sieve);
}
