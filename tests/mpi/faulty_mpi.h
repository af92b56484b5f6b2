/* Stands between the program and MPI, through the profiling interface, and makes calls fail. */
#ifndef RAP_TEST_MPI_FAULTY_MPI_H
#define RAP_TEST_MPI_FAULTY_MPI_H

#include <stdbool.h>
#include <stdint.h>

typedef struct fault {
    /* Names, each followed by a space. "Delivery " is an MPI_Wait that ends, but spoils the data.
     */
    const char *functions;
    int64_t first;   /* of their calls to fail, counting from 1; 0 for none */
    bool is_lasting; /* all later ones fail too */
} fault;

/* A call that fails returns MPI_ERR_INTERN, and has done nothing, unless it frees a handle. */
void start_fault(fault f);

/* Returns the number of calls that were made to the functions. */
int64_t end_fault(void);

/* Duplicates of communicators, contiguous types and operations, less all those that were freed. */
int count_handles(void);

#endif
