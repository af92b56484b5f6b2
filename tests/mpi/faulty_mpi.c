#include "mpi/faulty_mpi.h"

#include <mpi.h>

#include <stdio.h>
#include <string.h>

static fault current;
static int64_t calls;
static int handles;

/* The latest, of which "Delivery" spoils the data. */
static struct {
    MPI_Request *request;
    void *data;
    size_t bytes;
} receive;

void start_fault(fault f)
{
    current = f;
    calls = 0;
}

int64_t end_fault(void)
{
    current = (fault){0};
    return calls;
}

int count_handles(void)
{
    return handles;
}

static bool fails(const char *function)
{
    if (!current.functions)
        return false;
    char word[32];
    (void)snprintf(word, sizeof word, "%s ", function);
    if (!strstr(current.functions, word))
        return false;
    calls++;
    return current.first > 0 &&
           (current.is_lasting ? calls >= current.first : calls == current.first);
}

static int count_if_done(int code, int change)
{
    handles += code == MPI_SUCCESS ? change : 0;
    return code;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own */
int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Comm_rank(comm, rank);
}

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Comm_size(comm, size);
}

int MPI_Comm_test_inter(MPI_Comm comm, int *flag)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Comm_test_inter(comm, flag);
}

int MPI_Type_commit(MPI_Datatype *type)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Type_commit(type);
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Allgather(const void *from, int from_count, MPI_Datatype from_type, void *to, int to_count,
                  MPI_Datatype to_type, MPI_Comm comm)
{
    return fails(__func__)
               ? MPI_ERR_INTERN
               : PMPI_Allgather(from, from_count, from_type, to, to_count, to_type, comm);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Ibarrier(comm, request);
}

int MPI_Iprobe(int rank, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Iprobe(rank, tag, comm, flag, status);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Test(request, flag, status);
}

int MPI_Send(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Send(data, count, type, rank, tag, comm);
}

int MPI_Recv(void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    return fails(__func__) ? MPI_ERR_INTERN : PMPI_Recv(data, count, type, rank, tag, comm, status);
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return fails(__func__) ? MPI_ERR_INTERN
                           : PMPI_Isend(data, count, type, rank, tag, comm, request);
}

int MPI_Issend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    return fails(__func__) ? MPI_ERR_INTERN
                           : PMPI_Issend(data, count, type, rank, tag, comm, request);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *duplicate)
{
    return fails(__func__) ? MPI_ERR_INTERN : count_if_done(PMPI_Comm_dup(comm, duplicate), 1);
}

int MPI_Comm_free(MPI_Comm *comm)
{
    const int code = count_if_done(PMPI_Comm_free(comm), -1);
    return fails(__func__) ? MPI_ERR_INTERN : code;
}

int MPI_Type_contiguous(int count, MPI_Datatype part, MPI_Datatype *type)
{
    return fails(__func__) ? MPI_ERR_INTERN
                           : count_if_done(PMPI_Type_contiguous(count, part, type), 1);
}

int MPI_Type_free(MPI_Datatype *type)
{
    const int code = count_if_done(PMPI_Type_free(type), -1);
    return fails(__func__) ? MPI_ERR_INTERN : code;
}

int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op)
{
    return fails(__func__) ? MPI_ERR_INTERN
                           : count_if_done(PMPI_Op_create(function, commutes, op), 1);
}

int MPI_Op_free(MPI_Op *op)
{
    const int code = count_if_done(PMPI_Op_free(op), -1);
    return fails(__func__) ? MPI_ERR_INTERN : code;
}

int MPI_Irecv(void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    if (fails(__func__))
        return MPI_ERR_INTERN;
    receive.request = request;
    receive.data = data;
    receive.bytes = (size_t)count;
    return PMPI_Irecv(data, count, type, rank, tag, comm, request);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    const int code = fails(__func__) ? MPI_ERR_INTERN : PMPI_Wait(request, status);
    if (request != receive.request)
        return code;
    receive.request = NULL;
    if (!fails("Delivery"))
        return code;
    memset(receive.data, 0x7F, receive.bytes);
    return MPI_ERR_INTERN;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
