/* The operations whose allocations are failed both on one rank and across ranks. */
#ifndef RAP_TESTS_SUPPORT_OPERATIONS_H
#define RAP_TESTS_SUPPORT_OPERATIONS_H

#include "support/hierarchy.h"
#include "support/problems.h"

/* The caller's objects. An operation leaves what it makes in `h.amg`, `matrix`, `dense` or `x`. */
typedef struct job {
    hierarchy h;
    int variant;
    rap_amg_options options;
    rap_rows rows;
    rap_csrgemm_info *info;
    rap_galerkin *galerkin;
    rap_csr c;                  /* arrays for A * I + A */
    const rap_matrix *identity; /* a subset of the pattern, too */
    const rap_dense *coordinates;
    rap_vector *b, *x;
    rap_dense *many_b, *many_x;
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

static inline rap_status update_to_subset(job *j)
{
    return rap_amg_update(j->h.amg, j->identity, RAP_REUSE_GALERKIN);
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

/* Three columns of ones, transposed and with the matrix given again. x gets the last. */
static inline rap_status solve_transposed_columns(job *j)
{
    const int64_t rows = j->h.a.rows;
    const rap_solve_options options = {.struct_size = sizeof options,
                                       .tolerance = 1e-2,
                                       .matrix = j->h.matrix,
                                       .op = RAP_OP_TRANSPOSE};
    const rap_status status = rap_amg_solve_many(j->h.amg, j->many_b, j->many_x, &options, NULL);
    if (status != RAP_SUCCESS)
        return status;
    const void *last = pack_values(read_dense(j->many_x) + 2 * rows, rows, RAP_VALUE_DOUBLE);
    return rap_dense_set_values(j->x, last, RAP_MEMORY_HOST);
}

static inline void add_vectors(job *j)
{
    const rap_array three = {.rows = j->h.a.rows, .cols = 3};
    const number *values = ones(3 * j->h.a.rows);
    j->b = vector_for(&j->h, values);
    j->x = vector_for(&j->h, values);
    j->many_b = new_dense(j->h.ctx, three, values, WRAP_HOST);
    j->many_x = new_dense(j->h.ctx, three, values, WRAP_HOST);
}

static inline rap_status assemble(job *j)
{
    const int32_t indices[] = {0, 35, 20, 35};
    const double values[] = {1, 2, 3, 4};
    const rap_triplets given = {.struct_size = sizeof given,
                                .rows = j->h.a.rows,
                                .count = COUNT(indices),
                                .row_indices = indices,
                                .column_indices = indices};
    rap_assembly *assembly = NULL;
    rap_status status = rap_assembly_create(j->h.ctx, &given, &assembly);
    if (status == RAP_SUCCESS)
        status = rap_assembly_compute(assembly, values);
    rap_assembly_destroy(assembly);
    return status;
}

typedef struct operation {
    rap_status (*run)(job *);
    int variant;
    bool has_scaled_rows;
    rap_amg_options options;
} operation;

static inline host_matrix matrix_for(const operation *op, int side)
{
    const int side_for_factors = 22;
    const host_matrix a = diffusion(op->options.coarse_rows ? side_for_factors : side, 0);
    for (int64_t i = 0; op->has_scaled_rows && i < a.rows; i += 3)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] *= 64;
    return a;
}

static inline bool is_update(const operation *op)
{
    return op->run == update || op->run == update_to_subset;
}

static inline bool needs_hierarchy(const operation *op)
{
    return is_update(op) || op->run == solve || op->run == solve_in_vain ||
           op->run == solve_transposed_columns;
}

#endif
