/* Copies matrices and vectors into hypre. */
#include "hypre/bridge.h"

#ifndef HYPRE_SEQUENTIAL
#include "team/slab.h"
#endif

#include <_hypre_IJ_mv.h>

static hypre_ParCSRMatrix *copy_whole(MPI_Comm comm, const rap_csr *csr)
{
    const HYPRE_MemoryLocation memory =
        csr->memory == RAP_MEMORY_HOST ? HYPRE_MEMORY_HOST : HYPRE_MEMORY_DEVICE;
    const size_t rows = (size_t)csr->rows, nnz = (size_t)csr->nnz;
    hypre_ParCSRMatrix *a = hypre_ParCSRMatrixCreate(
        comm, (HYPRE_BigInt)rows, (HYPRE_BigInt)csr->cols, NULL, NULL, 0, (HYPRE_Int)nnz, 0);
    hypre_ParCSRMatrixInitialize_v2(a, memory);
    hypre_CSRMatrix *diag = hypre_ParCSRMatrixDiag(a);
    hypre_Memcpy(diag->i, csr->row_offsets, (rows + 1) * sizeof *diag->i, memory, memory);
    hypre_Memcpy(diag->j, csr->columns, nnz * sizeof *diag->j, memory, memory);
    hypre_Memcpy(diag->data, csr->values, nnz * sizeof *diag->data, memory, memory);
    if (csr->rows == csr->cols)
        hypre_CSRMatrixReorder(diag);
    hypre_ParCSRMatrixSetNumNonzeros(a);
    hypre_MatvecCommPkgCreate(a);
    return a;
}

#ifndef HYPRE_SEQUENTIAL
static void *allocate(HYPRE_Int count, size_t size)
{
    return hypre_CAlloc((size_t)count + 1, size, HYPRE_MEMORY_HOST);
}

static void set_rows(HYPRE_IJMatrix ij, const slab *part)
{
    const HYPRE_Int rows = (HYPRE_Int)part->csr.rows;
    const HYPRE_Int *offsets = part->csr.row_offsets;
    HYPRE_Int *lengths = allocate(rows, sizeof *lengths);
    HYPRE_BigInt *numbers = allocate(rows, sizeof *numbers);
    for (HYPRE_Int i = 0; i < rows; i++) {
        lengths[i] = offsets[i + 1] - offsets[i];
        numbers[i] = part->first_row + i;
    }
    HYPRE_IJMatrixSetRowSizes(ij, lengths);
    HYPRE_IJMatrixInitialize_v2(ij, HYPRE_MEMORY_HOST);
    HYPRE_IJMatrixSetValues(ij, rows, lengths, numbers, part->csr.columns, part->csr.values);
    hypre_Free(numbers, HYPRE_MEMORY_HOST);
    hypre_Free(lengths, HYPRE_MEMORY_HOST);
}

static hypre_ParCSRMatrix *assemble(MPI_Comm comm, const slab *part)
{
    HYPRE_BigInt columns[] = {part->first_row, part->starts[part->rank + 1]};
    if (part->csr.cols != part->starts[part->ranks])
        hypre_GenerateLocalPartitioning((HYPRE_BigInt)part->csr.cols, part->ranks, part->rank,
                                        columns);
    HYPRE_IJMatrix ij = NULL;
    HYPRE_IJMatrixCreate(comm, part->first_row, part->first_row + (HYPRE_BigInt)part->csr.rows - 1,
                         columns[0], columns[1] - 1, &ij);
    HYPRE_IJMatrixSetObjectType(ij, HYPRE_PARCSR);
    set_rows(ij, part);
    HYPRE_IJMatrixAssemble(ij);
    hypre_ParCSRMatrix *a = hypre_IJMatrixObject(ij);
    hypre_IJMatrixObject(ij) = NULL;
    HYPRE_IJMatrixDestroy(ij);
    /* Otherwise the first timed call would make it. */
    if (!a->comm_pkg)
        hypre_MatvecCommPkgCreate(a);
    return a;
}
#endif

hypre_ParCSRMatrix *bridge_matrix_of_cells(MPI_Comm comm, const rap_csr *csr, int cell_rows)
{
    (void)cell_rows;
#ifndef HYPRE_SEQUENTIAL
    HYPRE_Int ranks = 1;
    hypre_MPI_Comm_size(comm, &ranks);
    if (ranks > 1) {
        const slab part = slab_scatter(comm, csr, cell_rows);
        hypre_ParCSRMatrix *a = assemble(comm, &part);
        slab_destroy(&part);
        return a;
    }
#endif
    return copy_whole(comm, csr);
}

hypre_ParCSRMatrix *bridge_matrix(MPI_Comm comm, const rap_csr *csr)
{
    return bridge_matrix_of_cells(comm, csr, 1);
}

static hypre_ParVector *make_vector(hypre_ParCSRMatrix *a, HYPRE_BigInt size, HYPRE_BigInt *range,
                                    double (*value_of)(int64_t))
{
    hypre_ParVector *vector = hypre_ParVectorCreate(hypre_ParCSRMatrixComm(a), size, range);
    hypre_ParVectorInitialize_v2(vector, HYPRE_MEMORY_HOST);
    HYPRE_Complex *values = hypre_VectorData(hypre_ParVectorLocalVector(vector));
    for (HYPRE_BigInt i = range[0]; i < range[1]; i++)
        values[i - range[0]] = value_of(i);
    hypre_ParVectorMigrate(vector, hypre_ParCSRMatrixMemoryLocation(a));
    return vector;
}

hypre_ParVector *bridge_row_vector(hypre_ParCSRMatrix *a, double (*value_of)(int64_t))
{
    return make_vector(a, a->global_num_rows, a->row_starts, value_of);
}

hypre_ParVector *bridge_column_vector(hypre_ParCSRMatrix *a, double (*value_of)(int64_t))
{
    return make_vector(a, a->global_num_cols, a->col_starts, value_of);
}
