/* How the ranks of rapamg-mpi start, agree and end. */
#include "ranks.h"

#include "calls.h"

#include <rapamg/mpi.h>

#include <stdlib.h>
#include <string.h>

void start_ranks(session *s, int *argc, char ***argv)
{
    int provided = 0;
    CALL(MPI_Init_thread, argc, argv, MPI_THREAD_FUNNELED, &provided);
    /* MPI's own handler would exit with its error code, which can read as "not converged". */
    CALL(MPI_Comm_set_errhandler, MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    CALL(MPI_Comm_set_errhandler, MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CALL(MPI_Comm_rank, MPI_COMM_WORLD, &s->rank);
    CALL(MPI_Comm_size, MPI_COMM_WORLD, &s->ranks);
}

int stop_ranks(int exit_status)
{
    CALL(MPI_Bcast, &exit_status, 1, MPI_INT, 0, MPI_COMM_WORLD);
    require_success("MPI_Finalize", MPI_Finalize());
    return exit_status;
}

static void take_failure(session *s, int failed_rank, rap_status own_status)
{
    struct {
        rap_status status;
        char message[MESSAGE_BYTES];
    } news = {.status = own_status};
    set_error(s, "%s", rap_context_message(s->ctx));
    memcpy(news.message, s->error, sizeof news.message);
    CALL(MPI_Bcast, &news, sizeof news, MPI_BYTE, failed_rank, MPI_COMM_WORLD);
    s->shared_failure = news.status;
    if (failed_rank == 0)
        return;
    *s->error = 0;
    set_error(s, "rank %d: %s", failed_rank, news.message);
}

rap_status agree(session *s, rap_status status)
{
    TRY(s->shared_failure);
    /* The other ranks may still be waiting for this one inside the library. */
    if (status == RAP_ERROR_TRANSPORT) {
        set_error(s, "%s", rap_context_message(s->ctx));
        clear_progress(s);
        abort_after_failure_of_mpi(s->error);
    }
    int lowest = status == RAP_SUCCESS ? s->ranks : s->rank;
    CALL(MPI_Allreduce, MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (lowest < s->ranks)
        take_failure(s, lowest, status);
    return s->shared_failure;
}

static rap_status combine(session *s, int64_t *values, int count, MPI_Op operation)
{
    TRY(agree(s, RAP_SUCCESS));
    CALL(MPI_Allreduce, MPI_IN_PLACE, values, count, MPI_INT64_T, operation, MPI_COMM_WORLD);
    return RAP_SUCCESS;
}

rap_status sum_over_ranks(session *s, int64_t *values, int count)
{
    return combine(s, values, count, MPI_SUM);
}

rap_status greatest_over_ranks(session *s, int64_t *values, int count)
{
    return combine(s, values, count, MPI_MAX);
}

/* FNV-1a, with each argument's final zero. */
static int64_t hash_of_arguments(int argc, char **argv)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (int i = 1; i < argc; i++)
        for (size_t k = 0, length = strlen(argv[i]); k <= length; k++)
            hash = (hash ^ (unsigned char)argv[i][k]) * UINT64_C(0x100000001b3);
    return (int64_t)(hash >> 1);
}

/* mpiexec can give ranks different arguments, and they would then wait in different calls. */
rap_status check_same_arguments(session *s, int argc, char **argv)
{
    const int64_t hash = hash_of_arguments(argc, argv);
    int64_t extremes[] = {hash, -hash};
    TRY(greatest_over_ranks(s, extremes, COUNT(extremes)));
    return extremes[0] == -extremes[1] ? RAP_SUCCESS
                                       : BAD_USAGE(s, "the ranks differ in their arguments");
}

rap_status create_context(session *s, const rap_context_options *options, rap_context **ctx)
{
    TRY(agree(s, RAP_SUCCESS));
    return rap_mpi_context_create(MPI_COMM_WORLD, options, ctx);
}
