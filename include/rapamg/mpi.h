/* Contexts across the ranks of an MPI communicator. Link librapamg_mpi; <rapamg/ranks.h> has the
 * rules that then hold. */
#ifndef RAPAMG_MPI_H
#define RAPAMG_MPI_H

#include <rapamg/rapamg.h>

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As rap_context_create_with, on every rank of `communicator`, which is duplicated. All ranks must
 * end up with the same back end. The library calls MPI from the calling thread alone, so
 * MPI_THREAD_FUNNELED is enough. It gets host memory only, unless `message_memory` says otherwise.
 * Destroying the context is collective, and comes before MPI_Finalize.
 *
 * A failure of MPI itself goes to MPI's error handler. If that returns, so does the call, with
 * RAP_ERROR_TRANSPORT and MPI's text; <rapamg/ranks.h> says what the other ranks see. */
RAP_API rap_status rap_mpi_context_create(MPI_Comm communicator, const rap_context_options *options,
                                          rap_context **ctx);

/* The same for a communicator's Fortran handle, which other languages' bindings have too. */
RAP_API rap_status rap_mpi_context_create_fortran(int communicator,
                                                  const rap_context_options *options,
                                                  rap_context **ctx);

#ifdef __cplusplus
}
#endif
#endif
