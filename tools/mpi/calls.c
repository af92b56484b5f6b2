#include "calls.h"
#include "program.h"
#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_NO_RESOURCES = 3, LEADERS_HEAD_START_SECONDS = 2 };

static void exit_at_once(void)
{
    _Exit(EXIT_NO_RESOURCES);
}

/* -1 outside MPI_Init and MPI_Finalize, or if MPI cannot say. */
static int own_rank(void)
{
    int has_started = 0;
    int has_ended = 0;
    int rank = 0;
    const bool is_known = MPI_Initialized(&has_started) == MPI_SUCCESS && has_started &&
                          MPI_Finalized(&has_ended) == MPI_SUCCESS && !has_ended &&
                          MPI_Comm_rank(MPI_COMM_WORLD, &rank) == MPI_SUCCESS;
    return is_known ? rank : -1;
}

void abort_ranks(int exit_status)
{
    (void)MPI_Abort(MPI_COMM_WORLD, exit_status);
    _Exit(exit_status);
}

void abort_after_failure_of_mpi(const char *message)
{
    const int rank = own_rank();
    /* If the leader has failed too, its abort spares the user a message from every rank. */
    if (rank > 0)
        (void)sleep(LEADERS_HEAD_START_SECONDS);
    (void)fprintf(stderr, "%s: %s\n", program.name, message);
    if (rank < 0)
        exit_at_once();
    /* MPI_Abort may call exit, which main's handler would take for OpenMP's. */
    (void)atexit(exit_at_once);
    abort_ranks(EXIT_NO_RESOURCES);
}

void require_success(const char *function, int code)
{
    if (code == MPI_SUCCESS)
        return;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    if (MPI_Error_string(code, text, &length) != MPI_SUCCESS)
        (void)snprintf(text, sizeof text, "error code %d", code);
    char message[MESSAGE_BYTES];
    (void)snprintf(message, sizeof message, "%s: %s", function, text);
    abort_after_failure_of_mpi(message);
}
