/* The operations whose allocations are failed both on one rank and across ranks. */
#ifndef RAP_TESTS_SUPPORT_OPERATIONS_H
#define RAP_TESTS_SUPPORT_OPERATIONS_H

#include "support/hierarchy.h"

/* The caller's objects. An operation leaves what it makes in `h.amg`, `matrix`, `dense` or `x`. */
typedef struct job {
    hierarchy h;
    int variant;
    rap_amg_options options;
    rap_rows rows;
    rap_csrgemm_info *info;
    rap_galerkin *galerkin;
    rap_csr c; /* arrays for A * I + A */
    const rap_matrix *identity;
    const rap_dense *coordinates;
    rap_vector *b, *x;
    rap_matrix *matrix;
    rap_dense *dense;
} job;

static inline rap_status make_modes(job *j)
{
    return rap_rigid_body_modes(j->coordinates, &j->dense);
}

static inline rap_status interpolate(job *j)
{
    uint8_t *is_coarse = new_array(j->h.a.rows, 1);
    for (int64_t i = 0; i < j->h.a.rows; i += 2)
        is_coarse[i] = 1;
    return rap_classical_prolongator(j->h.matrix, is_coarse, NULL, &j->matrix);
}

static inline rap_status update(job *j)
{
    return rap_amg_update(j->h.amg, j->h.matrix, (rap_reuse)j->variant);
}

static inline rap_status solve(job *j)
{
    const rap_solve_options options = {
        .struct_size = sizeof options, .krylov = (rap_krylov)j->variant, .tolerance = 1e-2};
    return rap_amg_solve(j->h.amg, j->b, j->x, &options, NULL);
}

/* The tolerance is out of reach, so the solve goes on to search for null vectors. */
static inline rap_status solve_in_vain(job *j)
{
    const rap_solve_options options = {
        .struct_size = sizeof options, .tolerance = 1e-30, .norm = RAP_NORM_SCALED};
    const rap_status status = rap_amg_solve(j->h.amg, j->b, j->x, &options, NULL);
    return status == RAP_ERROR_NOT_CONVERGED ? RAP_SUCCESS : status;
}

typedef struct operation {
    rap_status (*run)(job *);
    int variant;
    rap_amg_options options;
} operation;

#endif
