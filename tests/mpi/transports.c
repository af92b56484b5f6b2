/* A program's own transport, in tables of the released size and of others; and Fortran handles. */
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"

#include <rapamg/transport.h>

#include <stdlib.h>

typedef struct courier {
    MPI_Request requests[2 * USUAL_TEAM];
    int pending;
    int destructions;
} courier;

static void reduce(void *self, rap_reduction *values)
{
    (void)self;
    MPI_Comm team = team_communicator();
    (void)MPI_Allreduce(MPI_IN_PLACE, values->sums, 2, MPI_DOUBLE, MPI_SUM, team);
    (void)MPI_Allreduce(MPI_IN_PLACE, &values->count, 1, MPI_UINT64_T, MPI_SUM, team);
    uint64_t all[USUAL_TEAM][3];
    (void)MPI_Allgather(values->maxima, 3, MPI_UINT64_T, all, 3, MPI_UINT64_T, team);
    for (int rank = 0; rank < team_size(); rank++)
        for (int k = 0; k < 3; k++)
            values->maxima[k] = all[rank][k] > values->maxima[k] ? all[rank][k] : values->maxima[k];
}

static void gather(void *self, int64_t mine, int64_t *of_each_rank)
{
    (void)self;
    (void)MPI_Allgather(&mine, 1, MPI_INT64_T, of_each_rank, 1, MPI_INT64_T, team_communicator());
}

static void broadcast(void *self, int32_t root, void *data, int32_t bytes)
{
    (void)self;
    (void)MPI_Bcast(data, bytes, MPI_BYTE, root, team_communicator());
}

static int32_t announce(void *self, const rap_message *outgoing, int32_t count,
                        rap_message *incoming)
{
    (void)self;
    int64_t to[USUAL_TEAM] = {0};
    int64_t from[USUAL_TEAM];
    for (int32_t k = 0; k < count; k++)
        to[outgoing[k].rank] = 1 + outgoing[k].bytes;
    (void)MPI_Alltoall(to, 1, MPI_INT64_T, from, 1, MPI_INT64_T, team_communicator());
    int32_t found = 0;
    for (int32_t rank = 0; rank < team_size(); rank++)
        if (from[rank] > 0)
            incoming[found++] = (rap_message){.bytes = from[rank] - 1, .rank = rank};
    return found;
}

/* The requests are persistent ones, as clang-tidy 14 crashes on MPI_Isend with a variable index. */
static void start(void *self, const rap_message *outgoing, int32_t outgoing_count,
                  const rap_message *incoming, int32_t incoming_count)
{
    courier *c = self;
    for (const rap_message *m = incoming; m < incoming + incoming_count; m++)
        (void)MPI_Recv_init(m->data, (int)m->bytes, MPI_BYTE, m->rank, 0, team_communicator(),
                            &c->requests[c->pending++]);
    for (const rap_message *m = outgoing; m < outgoing + outgoing_count; m++)
        (void)MPI_Send_init(m->data, (int)m->bytes, MPI_BYTE, m->rank, 0, team_communicator(),
                            &c->requests[c->pending++]);
    (void)MPI_Startall(c->pending, c->requests);
}

static void finish(void *self)
{
    courier *c = self;
    for (int done = 0; done != MPI_UNDEFINED;)
        (void)MPI_Waitany(c->pending, c->requests, &done, MPI_STATUS_IGNORE);
    while (c->pending > 0)
        (void)MPI_Request_free(&c->requests[--c->pending]);
}

static void destroy(void *self)
{
    ((courier *)self)->destructions++;
}

static const char *never_asked(void *self)
{
    (void)self;
    abort();
}

static rap_transport new_transport(size_t struct_size)
{
    return (rap_transport){.struct_size = struct_size,
                           .self = new_array(1, sizeof(courier)),
                           .rank = team_rank(),
                           .ranks = team_size(),
                           .reduce = reduce,
                           .gather = gather,
                           .broadcast = broadcast,
                           .announce = announce,
                           .start = start,
                           .finish = finish,
                           .destroy = destroy};
}

static rap_context_options on_test_backend(void)
{
    return (rap_context_options){.struct_size = sizeof(rap_context_options),
                                 .backend = test_backend()};
}

static void assert_solves(rap_context *ctx)
{
    const twins t = new_twins(keep_context(ctx), grid(144), plain_form(UNEVEN),
                              (rap_amg_options){.rank_rows = FEW_RANK_ROWS});
    assert_same_solve(&t, (rap_solve_options){0});
}

static void assert_taken(const rap_transport *transport)
{
    const rap_context_options options = on_test_backend();
    const size_t mark = keep_mark();
    rap_context *ctx = NULL;
    ASSERT_OK(NULL, rap_context_create_on(transport, &options, &ctx));
    assert_solves(ctx);
    release_to(mark);
    ck_assert_int_eq(((courier *)transport->self)->destructions, 1);
}

static void assert_refused(const rap_transport *transport, rap_status status)
{
    rap_context *ctx = NULL;
    ASSERT_STATUS(NULL, rap_context_create_on(transport, NULL, &ctx), status, "");
    ck_assert(!ctx && (!transport || ((courier *)transport->self)->destructions == 0));
}

/* The size, `self`, two ranks and seven functions. */
static const size_t RELEASED_SIZE = sizeof(size_t) + 8 * sizeof(void *) + 2 * sizeof(int32_t);

START_TEST(the_released_table_is_read_no_further_than_its_size)
{
    if (!join_team(USUAL_TEAM))
        return;
    rap_transport transport = new_transport(RELEASED_SIZE);
    transport.failure = never_asked;
    assert_taken(&transport);
}

START_TEST(a_newer_table_is_taken_unless_it_has_a_new_function)
{
    if (!join_team(USUAL_TEAM))
        return;
    struct {
        rap_transport transport;
        void (*new_function)(void *self);
    } newer = {new_transport(sizeof newer), destroy};
    assert_refused(&newer.transport, RAP_ERROR_UNSUPPORTED);
    newer.new_function = NULL;
    assert_taken(&newer.transport);
}

START_TEST(an_incomplete_table_is_refused)
{
    (void)join_team(WHOLE_LAUNCH);
    rap_transport transport = new_transport(RELEASED_SIZE - sizeof(void *));
    assert_refused(&transport, RAP_ERROR_INVALID_ARGUMENT);
    transport = new_transport(sizeof transport);
    transport.gather = NULL;
    assert_refused(&transport, RAP_ERROR_INVALID_ARGUMENT);
    assert_refused(NULL, RAP_ERROR_NULL_POINTER);
}

START_TEST(a_fortran_handle_names_its_communicator)
{
    if (!join_team(2))
        return;
#if MPI_VERSION >= 5 && defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
    const int handle = MPI_Comm_toint(team_communicator());
#else
    const int handle = MPI_Comm_c2f(team_communicator());
#endif
    const rap_context_options options = on_test_backend();
    rap_context *ctx = NULL;
    ASSERT_OK(NULL, rap_mpi_context_create_fortran(handle, &options, &ctx));
    ck_assert_int_eq(context_report(ctx).ranks, team_size());
    assert_solves(ctx);
}

void add_transport_tests(TCase *tests)
{
    tcase_add_test(tests, the_released_table_is_read_no_further_than_its_size);
    tcase_add_test(tests, a_newer_table_is_taken_unless_it_has_a_new_function);
    tcase_add_test(tests, an_incomplete_table_is_refused);
    tcase_add_test(tests, a_fortran_handle_names_its_communicator);
}
