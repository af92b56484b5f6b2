/* Copies matrices and vectors into hypre. */
#include "hypre/bridge.h"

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

/* The rows of one rank. Offsets count from the start of the whole matrix. */
typedef struct slab {
    HYPRE_BigInt range[2];
    HYPRE_Int *offsets;
    HYPRE_BigInt *columns;
    HYPRE_Complex *values;
} slab;

static slab slab_of(const rap_csr *csr, HYPRE_Int ranks, HYPRE_Int rank)
{
    slab part;
    hypre_GenerateLocalPartitioning((HYPRE_BigInt)csr->rows, ranks, rank, part.range);
    part.offsets = (HYPRE_Int *)csr->row_offsets + part.range[0];
    part.columns = (HYPRE_BigInt *)csr->columns + part.offsets[0];
    part.values = (HYPRE_Complex *)csr->values + part.offsets[0];
    return part;
}

static void send_slab(MPI_Comm comm, slab part, HYPRE_Int to)
{
    const HYPRE_Int rows = part.range[1] - part.range[0];
    const HYPRE_Int nnz = part.offsets[rows] - part.offsets[0];
    hypre_MPI_Send(part.range, 2, HYPRE_MPI_BIG_INT, to, 0, comm);
    hypre_MPI_Send(part.offsets, rows + 1, HYPRE_MPI_INT, to, 0, comm);
    hypre_MPI_Send(part.columns, nnz, HYPRE_MPI_BIG_INT, to, 0, comm);
    hypre_MPI_Send(part.values, nnz, HYPRE_MPI_COMPLEX, to, 0, comm);
}

static void *allocate(HYPRE_Int count, size_t size)
{
    return hypre_CAlloc((size_t)count + 1, size, HYPRE_MEMORY_HOST);
}

static slab receive_slab(MPI_Comm comm)
{
    slab part;
    hypre_MPI_Status status;
    hypre_MPI_Recv(part.range, 2, HYPRE_MPI_BIG_INT, 0, 0, comm, &status);
    const HYPRE_Int rows = part.range[1] - part.range[0];
    part.offsets = allocate(rows + 1, sizeof *part.offsets);
    hypre_MPI_Recv(part.offsets, rows + 1, HYPRE_MPI_INT, 0, 0, comm, &status);
    const HYPRE_Int nnz = part.offsets[rows] - part.offsets[0];
    part.columns = allocate(nnz, sizeof *part.columns);
    part.values = allocate(nnz, sizeof *part.values);
    hypre_MPI_Recv(part.columns, nnz, HYPRE_MPI_BIG_INT, 0, 0, comm, &status);
    hypre_MPI_Recv(part.values, nnz, HYPRE_MPI_COMPLEX, 0, 0, comm, &status);
    return part;
}

static void set_rows(HYPRE_IJMatrix ij, const slab *part)
{
    const HYPRE_Int rows = part->range[1] - part->range[0];
    HYPRE_Int *lengths = allocate(rows, sizeof *lengths);
    HYPRE_BigInt *numbers = allocate(rows, sizeof *numbers);
    for (HYPRE_Int i = 0; i < rows; i++) {
        lengths[i] = part->offsets[i + 1] - part->offsets[i];
        numbers[i] = part->range[0] + i;
    }
    HYPRE_IJMatrixSetRowSizes(ij, lengths);
    HYPRE_IJMatrixInitialize_v2(ij, HYPRE_MEMORY_HOST);
    HYPRE_IJMatrixSetValues(ij, rows, lengths, numbers, part->columns, part->values);
    hypre_Free(numbers, HYPRE_MEMORY_HOST);
    hypre_Free(lengths, HYPRE_MEMORY_HOST);
}

static hypre_ParCSRMatrix *assemble(MPI_Comm comm, const slab *part, const HYPRE_BigInt *columns)
{
    HYPRE_IJMatrix ij = NULL;
    HYPRE_IJMatrixCreate(comm, part->range[0], part->range[1] - 1, columns[0], columns[1] - 1, &ij);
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

hypre_ParCSRMatrix *bridge_matrix(MPI_Comm comm, const rap_csr *csr)
{
    HYPRE_Int ranks = 1, rank = 0;
    hypre_MPI_Comm_size(comm, &ranks);
    hypre_MPI_Comm_rank(comm, &rank);
    if (ranks == 1)
        return copy_whole(comm, csr);
    HYPRE_BigInt cols = rank == 0 ? (HYPRE_BigInt)csr->cols : 0, columns[2];
    hypre_MPI_Bcast(&cols, 1, HYPRE_MPI_BIG_INT, 0, comm);
    hypre_GenerateLocalPartitioning(cols, ranks, rank, columns);
    for (HYPRE_Int other = 1; rank == 0 && other < ranks; other++)
        send_slab(comm, slab_of(csr, ranks, other), other);
    const slab part = rank == 0 ? slab_of(csr, ranks, 0) : receive_slab(comm);
    hypre_ParCSRMatrix *a = assemble(comm, &part, columns);
    if (rank > 0) {
        hypre_Free(part.offsets, HYPRE_MEMORY_HOST);
        hypre_Free(part.columns, HYPRE_MEMORY_HOST);
        hypre_Free(part.values, HYPRE_MEMORY_HOST);
    }
    return a;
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
