#include "team/slab.h"

#include <stdio.h>
#include <stdlib.h>

void *slab_allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    if (memory)
        return memory;
    (void)fputs("rapamg-bench: out of memory for a rank's rows\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

static int *split_rows(int rows, int block_size, int ranks)
{
    int *starts = slab_allocate(ranks + 1, sizeof *starts);
    const int nodes = rows / block_size, each = nodes / ranks, rest = nodes % ranks;
    for (int rank = 0; rank < ranks; rank++)
        starts[rank] = block_size * (rank * each + (rank < rest ? rank : rest));
    starts[ranks] = rows;
    return starts;
}

static int *counts_between(const int *starts, int ranks)
{
    int *counts = slab_allocate(ranks, sizeof *counts);
    for (int rank = 0; rank < ranks; rank++)
        counts[rank] = starts[rank + 1] - starts[rank];
    return counts;
}

/* Rank r gets the items from starts[r] up to starts[r + 1]. */
static void scatter(const slab *part, const int *starts, MPI_Datatype type, const void *whole,
                    void *own)
{
    int *counts = counts_between(starts, part->ranks);
    MPI_Scatterv(whole, counts, starts, type, own, counts[part->rank], type, 0, part->comm);
    free(counts);
}

static void scatter_entries(slab *part, const rap_csr *whole)
{
    rap_csr *own = &part->csr;
    int *starts = slab_allocate(part->ranks + 1, sizeof *starts);
    for (int rank = 0; part->rank == 0 && rank <= part->ranks; rank++)
        starts[rank] = ((const int32_t *)whole->row_offsets)[part->starts[rank]];
    MPI_Bcast(starts, part->ranks + 1, MPI_INT, 0, part->comm);
    own->nnz = starts[part->rank + 1] - starts[part->rank];
    int32_t *offsets = slab_allocate(own->rows + 1, sizeof *offsets);
    own->row_offsets = offsets;
    own->columns = slab_allocate(own->nnz, sizeof(int32_t));
    own->values = slab_allocate(own->nnz, sizeof(double));
    scatter(part, part->starts, MPI_INT32_T, whole->row_offsets, offsets);
    scatter(part, starts, MPI_INT32_T, whole->columns, own->columns);
    scatter(part, starts, MPI_DOUBLE, whole->values, own->values);
    for (int64_t i = 0; i < own->rows; i++)
        offsets[i] -= starts[part->rank];
    offsets[own->rows] = (int32_t)own->nnz;
    free(starts);
}

slab slab_scatter(MPI_Comm comm, const rap_csr *whole, int32_t block_size)
{
    slab part = {.comm = comm};
    MPI_Comm_size(comm, &part.ranks);
    MPI_Comm_rank(comm, &part.rank);
    /* Its pointers mean nothing on the other ranks, which do not follow them. */
    rap_csr described = part.rank == 0 ? *whole : (rap_csr){0};
    MPI_Bcast(&described, sizeof described, MPI_BYTE, 0, comm);
    part.starts = split_rows((int)described.rows, block_size, part.ranks);
    part.first_row = part.starts[part.rank];
    part.csr = described;
    part.csr.rows = part.starts[part.rank + 1] - part.first_row;
    scatter_entries(&part, &described);
    return part;
}

void slab_destroy(const slab *part)
{
    free(part->csr.values);
    free(part->csr.columns);
    free(part->csr.row_offsets);
    free(part->starts);
}

rap_array slab_scatter_array(const slab *part, const rap_array *whole)
{
    rap_array all = part->rank == 0 ? *whole : (rap_array){0};
    MPI_Bcast(&all, sizeof all, MPI_BYTE, 0, part->comm);
    rap_array own = all;
    own.rows = part->csr.rows;
    own.leading_dimension = 0;
    own.values = slab_allocate(own.rows * own.cols, sizeof(double));
    const int64_t adjacent = all.layout == RAP_LAYOUT_ROW_MAJOR ? all.cols : 1;
    MPI_Datatype of_row = MPI_DATATYPE_NULL;
    MPI_Type_contiguous((int)adjacent, MPI_DOUBLE, &of_row);
    MPI_Type_commit(&of_row);
    for (int64_t col = 0; col < all.cols; col += adjacent)
        scatter(part, part->starts, of_row,
                part->rank == 0 ? (double *)all.values + col * all.rows : NULL,
                (double *)own.values + col * own.rows);
    MPI_Type_free(&of_row);
    return own;
}

void slab_gather(const slab *part, const double *own, double *whole)
{
    int *counts = counts_between(part->starts, part->ranks);
    MPI_Gatherv(own, counts[part->rank], MPI_DOUBLE, whole, counts, part->starts, MPI_DOUBLE, 0,
                part->comm);
    free(counts);
}
