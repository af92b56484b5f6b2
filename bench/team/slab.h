/* A rank's consecutive rows of a matrix that rank 0 has, in host memory. All ranks make each call
 * that has a `whole`, and only rank 0's is used. */
#ifndef BENCH_TEAM_SLAB_H
#define BENCH_TEAM_SLAB_H

#include <mpi.h>
#include <rapamg/rapamg.h>

typedef struct slab {
    MPI_Comm comm;
    int ranks;
    int rank;
    int first_row;
    int *starts; /* the first row of each rank, and then the end */
    rap_csr csr; /* a copy, with global columns */
} slab;

/* Splits evenly, and as hypre splits its columns, but keeps the rows of a node together. */
slab slab_scatter(MPI_Comm comm, const rap_csr *whole, int32_t block_size);
void slab_destroy(const slab *part);

/* The rank's rows of a packed array. Free its values. */
rap_array slab_scatter_array(const slab *part, const rap_array *whole);

/* Joins a vector from each rank's rows. */
void slab_gather(const slab *part, const double *own, double *whole);

/* Zeros, to be freed. A lack of memory ends all ranks, which would otherwise wait for this one. */
void *slab_allocate(int64_t count, size_t size);

#endif
