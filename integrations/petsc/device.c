#include "device.h"

/* Before 3.20, PETSc does not give out its stream. */
#if PETSC_VERSION_GE(3, 20, 0) && (defined(PETSC_HAVE_CUDA) || defined(PETSC_HAVE_HIP))
PetscErrorCode plugin_find_if_on_device(Mat matrix, PetscBool *is_on_device)
{
    PetscBool is_vendors = PETSC_FALSE, is_kokkos = PETSC_FALSE, is_bound = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompareAny((PetscObject)matrix, &is_vendors, MATSEQAIJCUSPARSE,
                                        MATMPIAIJCUSPARSE, MATSEQAIJHIPSPARSE, MATMPIAIJHIPSPARSE,
                                        ""));
    PetscCall(PetscObjectTypeCompareAny((PetscObject)matrix, &is_kokkos, MATSEQAIJKOKKOS,
                                        MATMPIAIJKOKKOS, ""));
    PetscCall(MatBoundToCPU(matrix, &is_bound));
    *is_on_device = (is_vendors || is_kokkos) && !is_bound;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_link_device(device_link *link, void **stream)
{
    void *handle = NULL;
    PetscFunctionBegin;
    PetscCall(PetscDeviceContextGetCurrentContext(&link->petsc));
    PetscCall(PetscObjectReference((PetscObject)link->petsc));
    PetscCall(PetscDeviceContextGetStreamHandle(link->petsc, &handle));
    *stream = *(void **)handle;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode join_streams(const device_link *link, PetscBool is_entering)
{
    PetscDeviceContext current = NULL;
    PetscFunctionBegin;
    if (!link->is_shared)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(PetscDeviceContextGetCurrentContext(&current));
    if (current != link->petsc)
        PetscCall(is_entering ? PetscDeviceContextWaitForContext(link->petsc, current)
                              : PetscDeviceContextWaitForContext(current, link->petsc));
    PetscFunctionReturn(PETSC_SUCCESS);
}
#else
PetscErrorCode plugin_find_if_on_device(Mat matrix, PetscBool *is_on_device)
{
    (void)matrix;
    *is_on_device = PETSC_FALSE;
    return PETSC_SUCCESS;
}

PetscErrorCode plugin_link_device(device_link *link, void **stream)
{
    *stream = link->petsc = NULL;
    return PETSC_SUCCESS;
}

static PetscErrorCode join_streams(const device_link *link, PetscBool is_entering)
{
    (void)link;
    (void)is_entering;
    return PETSC_SUCCESS;
}
#endif

PetscErrorCode plugin_enter_stream(const device_link *link)
{
    return join_streams(link, PETSC_TRUE);
}

PetscErrorCode plugin_leave_stream(const device_link *link)
{
    return join_streams(link, PETSC_FALSE);
}

static PetscErrorCode forget_gather(device_link *link)
{
    PetscFunctionBegin;
    for (int k = 0; k < SUBMATRICES; k++)
        PetscCall(PetscSFDestroy(&link->gather[k]));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_unlink_device(device_link *link)
{
    PetscFunctionBegin;
    PetscCall(forget_gather(link));
    if (link->petsc)
        PetscCall(PetscDeviceContextDestroy(&link->petsc));
    *link = (device_link){0};
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* From 60% of empty rows, PETSc leaves those out of the offsets on the GPU. */
static PetscBool may_skip_rows(const rap_csr *pattern)
{
    const PetscInt *offsets = pattern->row_offsets;
    int64_t empty = 0;
    for (int64_t row = 0; row < pattern->rows; row++)
        empty += offsets[row] == offsets[row + 1];
    return 2 * empty >= pattern->rows;
}

/* PETSc's releases keep the indices of cuSPARSE and hipSPARSE in 32 bits, whatever PetscInt is. */
PetscErrorCode plugin_plan_device_access(Mat matrix, device_link *link)
{
    PetscMPIInt ranks = 1;
    rap_csr pattern;
    PetscFunctionBegin;
    PetscCall(forget_gather(link));
    link->gathers = PETSC_FALSE;
    if (!link->is_shared)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCallMPI(MPI_Comm_size(PetscObjectComm((PetscObject)matrix), &ranks));
    PetscCall(plugin_describe_pattern(matrix, &pattern));
    link->gathers = ranks > 1 || INDEX_TYPE != RAP_INDEX_32 || may_skip_rows(&pattern);
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_describe_device_matrix(Mat matrix, rap_csr *csr)
{
    Mat aij = NULL;
    const PetscInt *offsets = NULL, *columns = NULL;
    PetscScalar *values = NULL;
    PetscMemType memory = PETSC_MEMTYPE_HOST;
    PetscFunctionBegin;
    PetscCall(plugin_describe_pattern(matrix, csr));
    PetscCall(MatGetDiagonalBlock(matrix, &aij));
    PetscCall(MatSeqAIJGetCSRAndMemType(aij, &offsets, &columns, &values, &memory));
    csr->row_offsets = (void *)offsets;
    csr->columns = (void *)columns;
    csr->values = values;
    csr->memory = plugin_memory_of(memory);
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The merge has kept the order of each submatrix's entries. */
static PetscErrorCode plan_gather(Mat matrix, const copied_rows *merged, PetscBool of_own,
                                  PetscInt count, PetscSF *gather)
{
    PetscInt first = 0, end = 0, next = 0, *places = NULL;
    PetscSFNode *sources = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRangeColumn(matrix, &first, &end));
    PetscCall(PetscMalloc1((size_t)count, &places));
    PetscCall(PetscMalloc1((size_t)count, &sources));
    for (PetscInt k = 0; k < merged->nnz; k++)
        if ((first <= merged->columns[k] && merged->columns[k] < end) == of_own) {
            sources[next] = (PetscSFNode){.index = next};
            places[next++] = k;
        }
    PetscCall(PetscSFCreate(PETSC_COMM_SELF, gather));
    PetscCall(PetscSFSetGraph(*gather, count, count, places, PETSC_OWN_POINTER, sources,
                              PETSC_OWN_POINTER));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode gather_from(Mat submatrix, PetscSF gather, const rap_csr *to)
{
    PetscScalar *values = NULL;
    PetscMemType source = PETSC_MEMTYPE_HOST, target = PETSC_MEMTYPE_HOST;
    PetscFunctionBegin;
    PetscCall(MatSeqAIJGetCSRAndMemType(submatrix, NULL, NULL, &values, &source));
    PetscCall(PetscGetMemType(to->values, &target));
    PetscCall(PetscSFBcastWithMemTypeBegin(gather, MPIU_SCALAR, source, values, target, to->values,
                                           MPI_REPLACE));
    PetscCall(PetscSFBcastEnd(gather, MPIU_SCALAR, values, to->values, MPI_REPLACE));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The plans wait for the first update, so that a single solve does not pay for them. */
PetscErrorCode plugin_gather_values(Mat matrix, const copied_rows *merged, device_link *link,
                                    rap_matrix *copy)
{
    Mat parts[SUBMATRICES] = {NULL};
    rap_csr own, to = {.struct_size = sizeof to};
    PetscFunctionBegin;
    PetscCheck(rap_matrix_get_csr(copy, &to) == RAP_SUCCESS && to.nnz == merged->nnz,
               PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
               "rapamg: an earlier setup has failed; call PCReset");
    PetscCall(MatGetDiagonalBlock(matrix, &parts[0]));
    PetscCall(plugin_describe_pattern(matrix, &own));
    const PetscInt counts[SUBMATRICES] = {(PetscInt)own.nnz, merged->nnz - (PetscInt)own.nnz};
    if (counts[1] > 0)
        PetscCall(MatMPIAIJGetSeqAIJ(matrix, NULL, &parts[1], NULL));
    for (int k = 0; k < SUBMATRICES; k++) {
        if (counts[k] > 0 && !link->gather[k])
            PetscCall(plan_gather(matrix, merged, k == 0, counts[k], &link->gather[k]));
        if (counts[k] > 0)
            PetscCall(gather_from(parts[k], link->gather[k], &to));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
