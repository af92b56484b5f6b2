/* The transport over MPI. It is one file, which the PETSc plug-in compiles for itself.
 *
 * A call that fails must not leave other ranks waiting if that can be helped. So an exchange is
 * completed by other means, and the library's next reduction tells all ranks. Where that is not
 * possible, as when a collective call fails, the connection is broken: it makes no more calls that
 * could wait, so that at least this rank returns to its program. */
#include <rapamg/mpi.h>
#include <rapamg/transport.h>

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Announcements alternate between two tags, since a rank may start the next before a slower one has
 * seen the end of the last. */
enum { DATA_TAG, FIRST_ANNOUNCEMENT_TAG };

enum {
    TEXT_BYTES = MPI_MAX_ERROR_STRING + 64,
    RETRIES = 3,         /* of a call that only polls */
    PATIENCE_SECONDS = 2 /* for the messages that are on their way after a failure */
};

typedef struct connection {
    MPI_Comm communicator;
    MPI_Datatype reduction; /* a rap_wide_reduction */
    MPI_Op combine;
    int rank, size;
    int announcements;
    bool has_failed; /* in the latest call of the transport */
    bool is_broken;
    char cause[TEXT_BYTES]; /* of the first failure in that call */
    rap_log_fn log;
    void *log_user;
    int pending;
    MPI_Request requests[]; /* two for each rank */
} connection;

static bool has_succeeded(connection *ranks, const char *function, int code)
{
    if (code == MPI_SUCCESS || ranks->has_failed)
        return code == MPI_SUCCESS;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    if (MPI_Error_string(code, text, &length) != MPI_SUCCESS)
        (void)snprintf(text, sizeof text, "error code %d", code);
    /* MPICH gives a stack of calls, a line each. */
    for (char *end = strchr(text, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    (void)snprintf(ranks->cause, sizeof ranks->cause, "%s: %s", function, text);
    ranks->has_failed = true;
    return false;
}

/* Calls MPI. False, with the cause in the connection, if that fails. */
#define CALL(ranks, function, ...) has_succeeded(ranks, #function, function(__VA_ARGS__))

/* Starts a call of the transport. False if it must fail at once. */
static bool begin(connection *ranks)
{
    ranks->has_failed = ranks->is_broken;
    return !ranks->is_broken;
}

static const char *failure(void *self)
{
    const connection *ranks = self;
    return ranks->has_failed ? ranks->cause : NULL;
}

static void combine_base(const rap_reduction *other, rap_reduction *result)
{
    for (size_t i = 0; i < sizeof result->sums / sizeof *result->sums; i++)
        result->sums[i] += other->sums[i];
    result->count += other->count;
    for (size_t i = 0; i < sizeof result->maxima / sizeof *result->maxima; i++)
        if (other->maxima[i] > result->maxima[i])
            result->maxima[i] = other->maxima[i];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's */
static void combine(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int k = 0; k < *count; k++) {
        const rap_wide_reduction *other = (const rap_wide_reduction *)from + k;
        rap_wide_reduction *result = (rap_wide_reduction *)into + k;
        combine_base(&other->base, &result->base);
        for (size_t i = 0; i < sizeof result->sums / sizeof *result->sums; i++)
            result->sums[i] += other->sums[i];
    }
}

static void reduce_wide(void *self, rap_wide_reduction *values)
{
    connection *ranks = self;
    if (begin(ranks))
        ranks->is_broken = !CALL(ranks, MPI_Allreduce, MPI_IN_PLACE, values, 1, ranks->reduction,
                                 ranks->combine, ranks->communicator);
}

static void reduce(void *self, rap_reduction *values)
{
    rap_wide_reduction wide = {.base = *values};
    reduce_wide(self, &wide);
    *values = wide.base;
}

static void gather(void *self, int64_t mine, int64_t *of_each_rank)
{
    connection *ranks = self;
    if (begin(ranks))
        ranks->is_broken = !CALL(ranks, MPI_Allgather, &mine, 1, MPI_INT64_T, of_each_rank, 1,
                                 MPI_INT64_T, ranks->communicator);
}

static void broadcast(void *self, int32_t root, void *data, int32_t bytes)
{
    connection *ranks = self;
    if (begin(ranks))
        ranks->is_broken =
            !CALL(ranks, MPI_Bcast, data, bytes, MPI_BYTE, root, ranks->communicator);
}

static bool ends_before(connection *ranks, MPI_Request *request, double deadline)
{
    int is_done = 0;
    do {
        if (!CALL(ranks, MPI_Test, request, &is_done, MPI_STATUS_IGNORE))
            return *request == MPI_REQUEST_NULL;
    } while (!is_done && MPI_Wtime() < deadline);
    return is_done;
}

/* After a failure, a message may never arrive. But the library is about to release its memory, so
 * each gets some time before it is withdrawn. */
static void retire_pending(connection *ranks)
{
    const double deadline = MPI_Wtime() + PATIENCE_SECONDS;
    for (; ranks->pending > 0; ranks->pending--) {
        MPI_Request *request = &ranks->requests[ranks->pending - 1];
        if (ends_before(ranks, request, deadline))
            continue;
        ranks->is_broken = true;
        (void)CALL(ranks, MPI_Cancel, request);
        (void)CALL(ranks, MPI_Request_free, request);
    }
}

typedef struct inbox {
    int tag;
    int32_t count;
    rap_message *messages;
} inbox;

static bool poll_for_announcement(connection *ranks, inbox *in)
{
    int has_come = 0;
    MPI_Status status;
    if (!CALL(ranks, MPI_Iprobe, MPI_ANY_SOURCE, in->tag, ranks->communicator, &has_come, &status))
        return false;
    if (!has_come)
        return true;
    rap_message message = {.rank = status.MPI_SOURCE};
    if (!CALL(ranks, MPI_Recv, &message.bytes, 1, MPI_INT64_T, message.rank, in->tag,
              ranks->communicator, MPI_STATUS_IGNORE))
        return false;
    in->messages[in->count++] = message;
    return true;
}

/* Receives announcements until the request is complete. False if it gives up. */
static bool listen_until(connection *ranks, MPI_Request *request, inbox *in)
{
    for (int failures = 0; failures <= RETRIES;) {
        int is_done = 0;
        if (!poll_for_announcement(ranks, in) ||
            !CALL(ranks, MPI_Test, request, &is_done, MPI_STATUS_IGNORE))
            failures++;
        else if (is_done)
            return true;
    }
    return false;
}

static bool listen_in_barrier(connection *ranks, inbox *in)
{
    MPI_Request *barrier = &ranks->requests[0];
    for (int failures = 0; failures <= RETRIES; failures++)
        if (CALL(ranks, MPI_Ibarrier, ranks->communicator, barrier))
            return listen_until(ranks, barrier, in);
    /* Other ranks come to the barrier, and to its failure, only once this one has heard them. */
    const double deadline = MPI_Wtime() + PATIENCE_SECONDS;
    while (poll_for_announcement(ranks, in) && MPI_Wtime() < deadline)
        continue;
    return false;
}

/* Hoefler, Siebert and Lumsdaine (2010): a rank enters a barrier once its own announcements have
 * been received, and listens until the barrier is complete. No rank waits for an announcement that
 * could not be sent. */
static int32_t announce(void *self, const rap_message *outgoing, int32_t count,
                        rap_message *incoming)
{
    connection *ranks = self;
    if (!begin(ranks))
        return 0;
    inbox in = {.tag = FIRST_ANNOUNCEMENT_TAG + ranks->announcements, .messages = incoming};
    ranks->announcements ^= 1;
    for (int32_t k = 0; k < count; k++)
        if (CALL(ranks, MPI_Issend, &outgoing[k].bytes, 1, MPI_INT64_T, outgoing[k].rank, in.tag,
                 ranks->communicator, &ranks->requests[ranks->pending]))
            ranks->pending++;
    while (ranks->pending > 0 && listen_until(ranks, &ranks->requests[ranks->pending - 1], &in))
        ranks->pending--;
    ranks->is_broken = ranks->pending > 0 || !listen_in_barrier(ranks, &in);
    retire_pending(ranks);
    return in.count;
}

/* MPI counts in int, so a longer message is one item of a type of its own, which the caller frees.
 */
static bool make_type_of_bytes(connection *ranks, int64_t bytes, MPI_Datatype *type)
{
    const int chunk = 1 << 30;
    const int lengths[] = {(int)(bytes / chunk), (int)(bytes % chunk)};
    const MPI_Aint starts[] = {0, (MPI_Aint)(bytes - lengths[1])};
    MPI_Datatype parts[] = {MPI_BYTE, MPI_BYTE};
    if (!CALL(ranks, MPI_Type_contiguous, chunk, MPI_BYTE, &parts[0]))
        return false;
    const bool is_made = CALL(ranks, MPI_Type_create_struct, 2, lengths, starts, parts, type);
    (void)CALL(ranks, MPI_Type_free, &parts[0]);
    if (!is_made || CALL(ranks, MPI_Type_commit, type))
        return is_made;
    (void)CALL(ranks, MPI_Type_free, type);
    return false;
}

/* With a request this only starts the transfer, and without one it waits for it too. */
static bool transfer_items(connection *ranks, const rap_message *m, int count, MPI_Datatype type,
                           bool is_outgoing, MPI_Request *request)
{
    MPI_Comm all = ranks->communicator;
    if (is_outgoing && request)
        return CALL(ranks, MPI_Isend, m->data, count, type, m->rank, DATA_TAG, all, request);
    if (is_outgoing)
        return CALL(ranks, MPI_Send, m->data, count, type, m->rank, DATA_TAG, all);
    if (request)
        return CALL(ranks, MPI_Irecv, m->data, count, type, m->rank, DATA_TAG, all, request);
    return CALL(ranks, MPI_Recv, m->data, count, type, m->rank, DATA_TAG, all, MPI_STATUS_IGNORE);
}

static bool transfer(connection *ranks, const rap_message *m, bool is_outgoing,
                     MPI_Request *request)
{
    if (m->bytes <= INT_MAX)
        return transfer_items(ranks, m, (int)m->bytes, MPI_BYTE, is_outgoing, request);
    MPI_Datatype type = MPI_DATATYPE_NULL;
    if (!make_type_of_bytes(ranks, m->bytes, &type))
        return false;
    const bool is_started = transfer_items(ranks, m, 1, type, is_outgoing, request);
    (void)CALL(ranks, MPI_Type_free, &type);
    return is_started;
}

/* The messages of an exchange that go one way. One that could not be started has a null request. */
typedef struct direction {
    const rap_message *messages;
    int32_t count;
    bool is_outgoing;
    MPI_Request *requests;
} direction;

static void post(connection *ranks, direction d)
{
    for (int32_t k = 0; k < d.count; k++)
        if (!transfer(ranks, &d.messages[k], d.is_outgoing, &d.requests[k]))
            d.requests[k] = MPI_REQUEST_NULL;
}

static void make_up_with(connection *ranks, direction d, int other)
{
    for (int32_t k = 0; k < d.count && !ranks->is_broken; k++)
        if (d.messages[k].rank == other && d.requests[k] == MPI_REQUEST_NULL)
            ranks->is_broken = !transfer(ranks, &d.messages[k], d.is_outgoing, NULL);
}

/* The neighbours wait for the messages that could not be started, so those go by blocking calls.
 * That cannot deadlock, as all ranks keep one order: pairs by their ranks, and the lower sends
 * first. */
static void make_up(connection *ranks, direction out, direction in)
{
    for (int other = 0; other < ranks->size; other++) {
        make_up_with(ranks, ranks->rank < other ? out : in, other);
        make_up_with(ranks, ranks->rank < other ? in : out, other);
    }
}

static void start(void *self, const rap_message *outgoing, int32_t outgoing_count,
                  const rap_message *incoming, int32_t incoming_count)
{
    connection *ranks = self;
    if (!begin(ranks))
        return;
    const direction in = {incoming, incoming_count, false, ranks->requests};
    const direction out = {outgoing, outgoing_count, true, ranks->requests + incoming_count};
    ranks->pending = incoming_count + outgoing_count;
    post(ranks, in);
    post(ranks, out);
    if (ranks->has_failed)
        make_up(ranks, out, in);
}

static void finish(void *self)
{
    connection *ranks = self;
    while (ranks->pending > 0 && !ranks->is_broken &&
           CALL(ranks, MPI_Wait, &ranks->requests[ranks->pending - 1], MPI_STATUS_IGNORE))
        ranks->pending--;
    if (ranks->pending > 0)
        retire_pending(ranks);
}

static bool is_running(void)
{
    int has_started = 0;
    int has_ended = 0;
    return MPI_Initialized(&has_started) == MPI_SUCCESS && has_started &&
           MPI_Finalized(&has_ended) == MPI_SUCCESS && !has_ended;
}

/* For failures that have no context to hold their message. */
static rap_status report(const connection *ranks, rap_status status, const char *message)
{
    if (ranks->log)
        ranks->log(ranks->log_user, RAP_LOG_ERROR, message);
    return status;
}

static void free_handles(connection *ranks)
{
    ranks->has_failed = false;
    if (ranks->combine != MPI_OP_NULL)
        (void)CALL(ranks, MPI_Op_free, &ranks->combine);
    if (ranks->reduction != MPI_DATATYPE_NULL)
        (void)CALL(ranks, MPI_Type_free, &ranks->reduction);
    if (ranks->communicator != MPI_COMM_NULL)
        (void)CALL(ranks, MPI_Comm_free, &ranks->communicator);
    if (ranks->has_failed)
        (void)report(ranks, RAP_ERROR_TRANSPORT, ranks->cause);
}

static void destroy(void *self)
{
    if (is_running())
        free_handles(self);
    free(self);
}

/* A call that fails may leave anything in its result, so a handle stays null until it is made. */
static bool make_handles(connection *ranks, MPI_Comm communicator)
{
    MPI_Comm duplicate = MPI_COMM_NULL;
    MPI_Datatype reduction = MPI_DATATYPE_NULL;
    MPI_Op operation = MPI_OP_NULL;
    if (!CALL(ranks, MPI_Comm_dup, communicator, &duplicate))
        return false;
    ranks->communicator = duplicate;
    if (!CALL(ranks, MPI_Op_create, combine, true, &operation))
        return false;
    ranks->combine = operation;
    if (!CALL(ranks, MPI_Type_contiguous, (int)sizeof(rap_wide_reduction), MPI_BYTE, &reduction))
        return false;
    ranks->reduction = reduction;
    return CALL(ranks, MPI_Type_commit, &ranks->reduction);
}

typedef struct outcome {
    rap_status status;
    char message[TEXT_BYTES + 64];
} outcome;

static outcome own_outcome(const connection *ranks, bool has_memory)
{
    outcome own = {RAP_SUCCESS, ""};
    if (has_memory && !ranks->has_failed)
        return own;
    own.status = ranks->has_failed ? RAP_ERROR_TRANSPORT : RAP_ERROR_OUT_OF_MEMORY;
    (void)snprintf(own.message, sizeof own.message, "rank %d cannot make a context: %s",
                   ranks->rank, ranks->has_failed ? ranks->cause : "out of host memory");
    return own;
}

/* That of the lowest rank that has failed. The duplicate may be missing, so this uses the original.
 */
static outcome shared_outcome(connection *ranks, MPI_Comm communicator, bool has_memory)
{
    outcome news = own_outcome(ranks, has_memory);
    int lowest = news.status == RAP_SUCCESS ? ranks->size : ranks->rank;
    const bool is_shared =
        CALL(ranks, MPI_Allreduce, MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, communicator) &&
        (lowest == ranks->size ||
         CALL(ranks, MPI_Bcast, &news, (int)sizeof news, MPI_BYTE, lowest, communicator));
    return is_shared ? news : own_outcome(ranks, has_memory);
}

/* On success, *opened is a copy of `draft` with room for the requests. */
static rap_status open_connection(connection *draft, MPI_Comm communicator, connection **opened)
{
    connection *ranks = malloc(sizeof *ranks + 2 * (size_t)draft->size * sizeof(MPI_Request));
    (void)make_handles(draft, communicator);
    const outcome shared = shared_outcome(draft, communicator, ranks != NULL);
    if (ranks && shared.status == RAP_SUCCESS) {
        *ranks = *draft;
        *opened = ranks;
        return RAP_SUCCESS;
    }
    free(ranks);
    free_handles(draft);
    return report(draft, shared.status, shared.message);
}

static connection draft_connection(const rap_context_options *options)
{
    const bool has_log =
        options && options->struct_size >= offsetof(rap_context_options, log_level);
    return (connection){.communicator = MPI_COMM_NULL,
                        .reduction = MPI_DATATYPE_NULL,
                        .combine = MPI_OP_NULL,
                        .log = has_log ? options->log : NULL,
                        .log_user = has_log ? options->log_user : NULL};
}

/* Finds the rank and the size. Returns NULL, or what is wrong with the communicator. */
static const char *examine(connection *draft, MPI_Comm communicator)
{
    int is_between_groups = 0;
    if (!is_running())
        return "MPI has not been initialised, or has been finalised";
    if (communicator == MPI_COMM_NULL)
        return "the communicator is MPI_COMM_NULL";
    if (!CALL(draft, MPI_Comm_test_inter, communicator, &is_between_groups) ||
        !CALL(draft, MPI_Comm_rank, communicator, &draft->rank) ||
        !CALL(draft, MPI_Comm_size, communicator, &draft->size))
        return draft->cause;
    return is_between_groups ? "the communicator is an intercommunicator" : NULL;
}

rap_status rap_mpi_context_create(MPI_Comm communicator, const rap_context_options *options,
                                  rap_context **ctx)
{
    if (ctx)
        *ctx = NULL;
    connection draft = draft_connection(options);
    const char *refusal = examine(&draft, communicator);
    if (refusal)
        return report(&draft, RAP_ERROR_INVALID_ARGUMENT, refusal);
    /* One rank sends nothing, and MPICH has only 2048 communicators to give. */
    if (draft.size == 1)
        return rap_context_create_with(options, ctx);
    connection *ranks = NULL;
    const rap_status status = open_connection(&draft, communicator, &ranks);
    const rap_transport transport = {.struct_size = sizeof transport,
                                     .self = ranks,
                                     .rank = draft.rank,
                                     .ranks = draft.size,
                                     .reduce = reduce,
                                     .gather = gather,
                                     .broadcast = broadcast,
                                     .announce = announce,
                                     .start = start,
                                     .finish = finish,
                                     .destroy = destroy,
                                     .failure = failure,
                                     .reduce_wide = reduce_wide};
    return ranks ? rap_context_create_on(&transport, options, ctx) : status;
}

/* The standard ABI of MPI 5 has no MPI_Comm_f2c. Its Fortran handles are MPI_Comm_toint's. */
static MPI_Comm from_fortran(int communicator)
{
#if MPI_VERSION >= 5 && defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
    return MPI_Comm_fromint(communicator);
#else
    return MPI_Comm_f2c(communicator);
#endif
}

rap_status rap_mpi_context_create_fortran(int communicator, const rap_context_options *options,
                                          rap_context **ctx)
{
    return rap_mpi_context_create(is_running() ? from_fortran(communicator) : MPI_COMM_NULL,
                                  options, ctx);
}
