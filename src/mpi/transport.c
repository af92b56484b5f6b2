/* The transport over MPI. */
#include <rapamg/mpi.h>
#include <rapamg/transport.h>

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

/* Announcements alternate between two tags, since a rank may start the next before a slower one has
 * seen the end of the last. */
enum { DATA_TAG, FIRST_ANNOUNCEMENT_TAG };

typedef struct link {
    MPI_Comm communicator;
    MPI_Datatype reduction;
    MPI_Op combine;
    int announcements;
    int pending;
    MPI_Request requests[]; /* two for each rank */
} link;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's */
static void combine(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int k = 0; k < *count; k++) {
        const rap_reduction *other = (const rap_reduction *)from + k;
        rap_reduction *result = (rap_reduction *)into + k;
        for (size_t i = 0; i < sizeof result->sums / sizeof *result->sums; i++)
            result->sums[i] += other->sums[i];
        result->count += other->count;
        for (size_t i = 0; i < sizeof result->maxima / sizeof *result->maxima; i++)
            if (other->maxima[i] > result->maxima[i])
                result->maxima[i] = other->maxima[i];
    }
}

static void reduce(void *self, rap_reduction *values)
{
    const link *ranks = self;
    (void)MPI_Allreduce(MPI_IN_PLACE, values, 1, ranks->reduction, ranks->combine,
                        ranks->communicator);
}

static void gather(void *self, int64_t mine, int64_t *of_each_rank)
{
    (void)MPI_Allgather(&mine, 1, MPI_INT64_T, of_each_rank, 1, MPI_INT64_T,
                        ((link *)self)->communicator);
}

static void broadcast(void *self, int32_t root, void *data, int32_t bytes)
{
    (void)MPI_Bcast(data, bytes, MPI_BYTE, root, ((link *)self)->communicator);
}

static bool receive_announcement(const link *ranks, int tag, rap_message *message)
{
    int has_come = 0;
    MPI_Status status;
    (void)MPI_Iprobe(MPI_ANY_SOURCE, tag, ranks->communicator, &has_come, &status);
    if (!has_come)
        return false;
    *message = (rap_message){.rank = status.MPI_SOURCE};
    (void)MPI_Recv(&message->bytes, 1, MPI_INT64_T, status.MPI_SOURCE, tag, ranks->communicator,
                   MPI_STATUS_IGNORE);
    return true;
}

/* Hoefler, Siebert and Lumsdaine (2010): a rank enters a barrier once its own announcements have
 * been received, and listens until the barrier is complete. */
static int32_t announce(void *self, const rap_message *outgoing, int32_t count,
                        rap_message *incoming)
{
    link *ranks = self;
    const int tag = FIRST_ANNOUNCEMENT_TAG + ranks->announcements;
    MPI_Request *barrier = &ranks->requests[count];
    int32_t received = 0;
    int sent = 0;
    ranks->announcements ^= 1;
    for (int32_t k = 0; k < count; k++)
        (void)MPI_Issend(&outgoing[k].bytes, 1, MPI_INT64_T, outgoing[k].rank, tag,
                         ranks->communicator, &ranks->requests[k]);
    for (int is_done = 0; !is_done;) {
        received += receive_announcement(ranks, tag, &incoming[received]);
        if (sent < count) {
            int has_arrived = 0;
            (void)MPI_Test(&ranks->requests[sent], &has_arrived, MPI_STATUS_IGNORE);
            sent += has_arrived != 0;
        } else if (sent++ == count) {
            (void)MPI_Ibarrier(ranks->communicator, barrier);
        } else {
            sent = count + 1;
            (void)MPI_Test(barrier, &is_done, MPI_STATUS_IGNORE);
        }
    }
    return received;
}

/* MPI counts in int, so a longer message is one item of a type of its own, which the caller frees.
 */
static MPI_Datatype type_of_bytes(int64_t bytes)
{
    const int block = 1 << 30;
    const int lengths[] = {(int)(bytes / block), (int)(bytes % block)};
    const MPI_Aint starts[] = {0, (MPI_Aint)(bytes - lengths[1])};
    MPI_Datatype parts[] = {MPI_BYTE, MPI_BYTE};
    MPI_Datatype type = MPI_BYTE;
    (void)MPI_Type_contiguous(block, MPI_BYTE, &parts[0]);
    (void)MPI_Type_create_struct(2, lengths, starts, parts, &type);
    (void)MPI_Type_commit(&type);
    (void)MPI_Type_free(&parts[0]);
    return type;
}

static void post(link *ranks, const rap_message *message, bool is_outgoing)
{
    const bool is_long = message->bytes > INT_MAX;
    const int count = is_long ? 1 : (int)message->bytes;
    MPI_Datatype type = is_long ? type_of_bytes(message->bytes) : MPI_BYTE;
    MPI_Request *request = &ranks->requests[ranks->pending++];
    if (is_outgoing)
        (void)MPI_Isend(message->data, count, type, message->rank, DATA_TAG, ranks->communicator,
                        request);
    else
        (void)MPI_Irecv(message->data, count, type, message->rank, DATA_TAG, ranks->communicator,
                        request);
    if (is_long)
        (void)MPI_Type_free(&type);
}

static void start(void *self, const rap_message *outgoing, int32_t outgoing_count,
                  const rap_message *incoming, int32_t incoming_count)
{
    for (int32_t k = 0; k < incoming_count; k++)
        post(self, &incoming[k], false);
    for (int32_t k = 0; k < outgoing_count; k++)
        post(self, &outgoing[k], true);
}

static void finish(void *self)
{
    link *ranks = self;
    for (; ranks->pending > 0; ranks->pending--)
        (void)MPI_Wait(&ranks->requests[ranks->pending - 1], MPI_STATUS_IGNORE);
}

static void destroy(void *self)
{
    link *ranks = self;
    (void)MPI_Op_free(&ranks->combine);
    (void)MPI_Type_free(&ranks->reduction);
    (void)MPI_Comm_free(&ranks->communicator);
    free(ranks);
}

/* NULL on every rank if any is out of memory. */
static link *open_link(MPI_Comm communicator, int size)
{
    link *ranks = calloc(1, sizeof *ranks + 2 * (size_t)size * sizeof(MPI_Request));
    int all_have_one = ranks != NULL;
    (void)MPI_Allreduce(MPI_IN_PLACE, &all_have_one, 1, MPI_INT, MPI_LAND, communicator);
    if (!ranks || !all_have_one) {
        free(ranks);
        return NULL;
    }
    (void)MPI_Comm_dup(communicator, &ranks->communicator);
    (void)MPI_Type_contiguous(sizeof(rap_reduction), MPI_BYTE, &ranks->reduction);
    (void)MPI_Type_commit(&ranks->reduction);
    (void)MPI_Op_create(combine, true, &ranks->combine);
    return ranks;
}

static bool is_running(void)
{
    int has_started = 0;
    int has_ended = 0;
    (void)MPI_Initialized(&has_started);
    (void)MPI_Finalized(&has_ended);
    return has_started && !has_ended;
}

static bool is_usable(MPI_Comm communicator)
{
    int is_between_groups = 0;
    if (!is_running() || communicator == MPI_COMM_NULL)
        return false;
    (void)MPI_Comm_test_inter(communicator, &is_between_groups);
    return !is_between_groups;
}

rap_status rap_mpi_context_create(MPI_Comm communicator, const rap_context_options *options,
                                  rap_context **ctx)
{
    int rank = 0;
    int size = 0;
    if (ctx)
        *ctx = NULL;
    if (!is_usable(communicator))
        return RAP_ERROR_INVALID_ARGUMENT;
    (void)MPI_Comm_rank(communicator, &rank);
    (void)MPI_Comm_size(communicator, &size);
    const rap_transport transport = {.struct_size = sizeof transport,
                                     .self = open_link(communicator, size),
                                     .rank = rank,
                                     .ranks = size,
                                     .reduce = reduce,
                                     .gather = gather,
                                     .broadcast = broadcast,
                                     .announce = announce,
                                     .start = start,
                                     .finish = finish,
                                     .destroy = destroy};
    return transport.self ? rap_context_create_on(&transport, options, ctx)
                          : RAP_ERROR_OUT_OF_MEMORY;
}

rap_status rap_mpi_context_create_fortran(int communicator, const rap_context_options *options,
                                          rap_context **ctx)
{
    return rap_mpi_context_create(is_running() ? MPI_Comm_f2c(communicator) : MPI_COMM_NULL,
                                  options, ctx);
}
