#include "hypre/boomer.h"

#include "hypre/bridge.h"
#include "support/harness.h"

enum { INTERPOLATE_EXTENDED_I_BY_PRODUCTS = 17 };

void boomer_start(void)
{
    hypre_MPI_Init(NULL, NULL);
    HYPRE_Init();
    HYPRE_SetMemoryLocation(HYPRE_MEMORY_HOST);
    HYPRE_SetExecutionPolicy(HYPRE_EXEC_HOST);
}

void boomer_stop(void)
{
    HYPRE_Finalize();
    hypre_MPI_Finalize();
}

static void release_matrix(void *matrix)
{
    hypre_ParCSRMatrixDestroy(matrix);
}

static void release_solver(void *solver)
{
    bridge_solver_destroy(solver);
}

static hypre_ParCSRMatrix *to_hypre(host_matrix a)
{
    int32_t *offsets = new_array(a.rows + 1, sizeof *offsets);
    int32_t *columns = new_array(a.nnz, sizeof *columns);
    double *values = new_array(a.nnz, sizeof *values);
    for (int64_t row = 0; row <= a.rows; row++)
        offsets[row] = (int32_t)a.offsets[row];
    for (int64_t k = 0; k < a.nnz; k++) {
        columns[k] = (int32_t)a.columns[k];
        values[k] = (double)a.values[k];
    }
    const rap_csr csr = {.rows = a.rows,
                         .cols = a.cols,
                         .nnz = a.nnz,
                         .row_offsets = offsets,
                         .columns = columns,
                         .values = values};
    return keep(bridge_matrix(hypre_MPI_COMM_WORLD, &csr), release_matrix);
}

static host_matrix from_hypre(hypre_ParCSRMatrix *matrix)
{
    const hypre_CSRMatrix *csr = hypre_ParCSRMatrixDiag(matrix);
    host_matrix a = start_matrix(csr->num_rows, matrix->global_num_cols, csr->i[csr->num_rows]);
    for (HYPRE_Int row = 0; row < csr->num_rows; row++) {
        for (HYPRE_Int k = csr->i[row]; k < csr->i[row + 1]; k++)
            add_entry(&a, csr->j[k], csr->data[k]);
        end_row(&a);
    }
    return a;
}

static bridge_solver *new_solver(host_matrix a, bool uses_gmres)
{
    const bridge_settings settings = {
        .is_matched = true, .uses_gmres = uses_gmres, .tolerance = BOOMER_TOLERANCE};
    bridge_solver *solver = new_array(1, sizeof *solver);
    HYPRE_ClearAllErrors();
    *solver = bridge_solver_create(to_hypre(a), settings);
    return keep(solver, release_solver);
}

static uint8_t *read_splitting(const hypre_IntArray *markers)
{
    uint8_t *is_coarse = new_array(markers->size, 1);
    for (HYPRE_Int i = 0; i < markers->size; i++)
        is_coarse[i] = markers->data[i] > 0;
    return is_coarse;
}

boomer_hierarchy boomer_set_up(host_matrix a, boomer_interpolation interpolation)
{
    const bridge_solver *solver = new_solver(a, false);
    HYPRE_BoomerAMGSetMaxLevels(solver->amg, BOOMER_MAX_LEVELS);
    if (interpolation == BOOMER_UNTRUNCATED) {
        HYPRE_BoomerAMGSetInterpType(solver->amg, INTERPOLATE_EXTENDED_I_BY_PRODUCTS);
        HYPRE_BoomerAMGSetPMaxElmts(solver->amg, 0);
    }
    bridge_set_up(solver);
    ck_assert_int_eq(HYPRE_GetError(), 0);
    const hypre_ParAMGData *data = (const hypre_ParAMGData *)solver->amg;
    boomer_hierarchy hierarchy = {.levels = data->num_levels};
    for (int level = 0; level < hierarchy.levels; level++)
        hierarchy.a[level] = from_hypre(data->A_array[level]);
    for (int level = 0; level < hierarchy.levels - 1; level++) {
        hierarchy.p[level] = from_hypre(data->P_array[level]);
        hierarchy.is_coarse[level] = read_splitting(data->CF_marker_array[level]);
    }
    return hierarchy;
}

host_matrix boomer_coarse_matrix(host_matrix a, host_matrix p)
{
    hypre_ParCSRMatrix *prolongator = to_hypre(p), *coarse = NULL;
    hypre_BoomerAMGBuildCoarseOperator(prolongator, to_hypre(a), prolongator, &coarse);
    ck_assert_int_eq(HYPRE_GetError(), 0);
    return from_hypre(keep(coarse, release_matrix));
}

boomer_outcome boomer_solve(host_matrix a, bool uses_gmres)
{
    const bridge_solver *solver = new_solver(a, uses_gmres);
    bridge_set_up(solver);
    const int iterations = bridge_solve(solver);
    ck_assert_int_eq(HYPRE_GetError(), 0);
    /* It stops on a recurrence, which the true residual may exceed a little. */
    ck_assert_double_le(bridge_residual(solver), 2 * BOOMER_TOLERANCE);
    return (boomer_outcome){iterations, bridge_operator_complexity(solver)};
}
