/* ranks.h without MPI: the leader is the only rank, and has everything already. */
#include "ranks.h"

#include <stdlib.h>

/* NOLINTBEGIN(readability-non-const-parameter, misc-unused-parameters): MPI's side needs them */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void start_ranks(session *s, int *argc, char ***argv)
{
    s->ranks = 1;
}

int stop_ranks(int exit_status)
{
    return exit_status;
}

void abort_ranks(int exit_status)
{
    _Exit(exit_status);
}

rap_status agree(session *s, rap_status status)
{
    return status;
}

rap_status check_same_arguments(session *s, int argc, char **argv)
{
    return RAP_SUCCESS;
}

rap_status create_context(session *s, const rap_context_options *options, rap_context **ctx)
{
    return rap_context_create_with(options, ctx);
}

rap_status sum_over_ranks(session *s, int64_t *values, int count)
{
    return RAP_SUCCESS;
}

rap_status greatest_over_ranks(session *s, int64_t *values, int count)
{
    return RAP_SUCCESS;
}

rap_status scatter_matrix(session *s, rap_matrix **matrix)
{
    return RAP_SUCCESS;
}

rap_status scatter_dense(session *s, int64_t own_rows, rap_dense **dense)
{
    return RAP_SUCCESS;
}

rap_status gather_and_write_matrix(session *s, const rap_matrix *matrix, const char *path)
{
    return rap_matrix_write(matrix, path);
}

rap_status gather_and_write_dense(session *s, const rap_dense *dense, const char *path)
{
    return rap_dense_write(dense, path);
}

/* NOLINTEND(readability-non-const-parameter, misc-unused-parameters) */
