/* A program's own transport, in tables of the released size and of others; and Fortran handles. */
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/allocator.h"
#include "support/buffers.h"
#include "support/columns.h"
#include "support/random.h"

#include <rapamg/transport.h>

#include <stdlib.h>
#include <string.h>

typedef struct courier {
    MPI_Request requests[2 * USUAL_TEAM];
    int pending;
    /* An exchange's messages, the incoming ones first, and the host memory that MPI gets for each.
     */
    rap_message messages[2 * USUAL_TEAM];
    char *on_host[2 * USUAL_TEAM];
    int incoming_count;
    int64_t device_messages;
    int destructions;
    int64_t narrow_reductions, wide_reductions;
    int64_t finishes;
    /* The call that is to report a failure, counting from 1; or 0. */
    int64_t failing_reduction, failing_finish;
    bool has_failed; /* in the latest call */
} courier;

/* MPI_SUM may take another order for another count. */
static void add_in_rank_order(double *sums, int count)
{
    double all[USUAL_TEAM * sizeof(rap_wide_reduction) / sizeof(double)];
    (void)MPI_Allgather(sums, count, MPI_DOUBLE, all, count, MPI_DOUBLE, team_communicator());
    for (int k = 0; k < count; k++) {
        sums[k] = all[k];
        for (int rank = 1; rank < team_size(); rank++)
            sums[k] += all[rank * count + k];
    }
}

static void combine(rap_reduction *values)
{
    MPI_Comm team = team_communicator();
    add_in_rank_order(values->sums, COUNT(values->sums));
    (void)MPI_Allreduce(MPI_IN_PLACE, &values->count, 1, MPI_UINT64_T, MPI_SUM, team);
    uint64_t all[USUAL_TEAM][3];
    (void)MPI_Allgather(values->maxima, 3, MPI_UINT64_T, all, 3, MPI_UINT64_T, team);
    for (int rank = 0; rank < team_size(); rank++)
        for (int k = 0; k < 3; k++)
            values->maxima[k] = all[rank][k] > values->maxima[k] ? all[rank][k] : values->maxima[k];
}

static int64_t reductions_of(const courier *c)
{
    return c->narrow_reductions + c->wide_reductions;
}

static void reduce(void *self, rap_reduction *values)
{
    courier *c = self;
    combine(values);
    c->narrow_reductions++;
    c->has_failed = reductions_of(c) == c->failing_reduction;
}

static void reduce_wide(void *self, rap_wide_reduction *values)
{
    courier *c = self;
    combine(&values->base);
    add_in_rank_order(values->sums, COUNT(values->sums));
    c->wide_reductions++;
    c->has_failed = reductions_of(c) == c->failing_reduction;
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

/* As an MPI that takes device memory does. The tests' copies are of whole words. */
static void copy_device_message(rap_message m, char *on_host, bool is_upload)
{
    const size_t word = 4;
    const size_t skipped = (uintptr_t)m.data % word;
    const size_t bytes = (skipped + (size_t)m.bytes + word - 1) / word * word;
    const size_t mark = keep_mark();
    char *start = (char *)m.data - skipped;
    char *words = read_buffer(start, bytes, RAP_MEMORY_DEVICE);
    memcpy(is_upload ? words + skipped : on_host, is_upload ? on_host : words + skipped,
           (size_t)m.bytes);
    if (is_upload)
        write_buffer(start, words, bytes, RAP_MEMORY_DEVICE);
    release_to(mark);
}

/* The requests are persistent ones, as clang-tidy 14 crashes on MPI_Isend with a variable index. */
static void add_request(courier *c, rap_message m, bool is_outgoing)
{
    const bool is_on_device = m.memory == RAP_MEMORY_DEVICE;
    char *data = c->on_host[c->pending] = is_on_device ? malloc((size_t)m.bytes) : m.data;
    MPI_Request *request = &c->requests[c->pending];
    c->messages[c->pending++] = m;
    c->device_messages += is_on_device;
    if (is_on_device && is_outgoing)
        copy_device_message(m, data, false);
    if (is_outgoing)
        (void)MPI_Send_init(data, (int)m.bytes, MPI_BYTE, m.rank, 0, team_communicator(), request);
    else
        (void)MPI_Recv_init(data, (int)m.bytes, MPI_BYTE, m.rank, 0, team_communicator(), request);
}

static void start(void *self, const rap_message *outgoing, int32_t outgoing_count,
                  const rap_message *incoming, int32_t incoming_count)
{
    courier *c = self;
    c->incoming_count = incoming_count;
    for (const rap_message *m = incoming; m < incoming + incoming_count; m++)
        add_request(c, *m, false);
    for (const rap_message *m = outgoing; m < outgoing + outgoing_count; m++)
        add_request(c, *m, true);
    (void)MPI_Startall(c->pending, c->requests);
}

static void finish(void *self)
{
    courier *c = self;
    for (int done = 0; done != MPI_UNDEFINED;)
        (void)MPI_Waitany(c->pending, c->requests, &done, MPI_STATUS_IGNORE);
    while (c->pending > 0) {
        const int k = --c->pending;
        (void)MPI_Request_free(&c->requests[k]);
        if (c->messages[k].memory == RAP_MEMORY_HOST)
            continue;
        if (k < c->incoming_count)
            copy_device_message(c->messages[k], c->on_host[k], true);
        free(c->on_host[k]);
    }
    c->has_failed = ++c->finishes == c->failing_finish;
}

static void destroy(void *self)
{
    ((courier *)self)->destructions++;
}

static const char *failure(void *self)
{
    courier *c = self;
    const bool has_failed = c->has_failed;
    c->has_failed = false;
    return has_failed ? "the line is down" : NULL;
}

static void never_called(void *self, rap_wide_reduction *values)
{
    (void)self, (void)values;
    abort();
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
    transport.reduce_wide = never_called;
    assert_taken(&transport);
}

/* Which ranks' tables reach as far as reduce_wide. */
typedef enum width { ALL_WIDE, NONE_WIDE, LAST_NARROW, WIDTHS } width;

static rap_context *context_of_width(width w, rap_context_options options, courier **c)
{
    const bool is_narrow = w == NONE_WIDE || (w == LAST_NARROW && is_last_rank());
    rap_transport transport =
        new_transport(is_narrow ? offsetof(rap_transport, reduce_wide) : sizeof transport);
    transport.failure = failure;
    transport.reduce_wide = w == ALL_WIDE ? reduce_wide : never_called;
    rap_context *ctx = NULL;
    ASSERT_OK(NULL, rap_context_create_on(&transport, &options, &ctx));
    *c = transport.self;
    return keep_context(ctx);
}

/* All ranks allow that, or only the last, or none. */
START_TEST(messages_are_in_device_memory_where_that_is_allowed)
{
    if (!join_team(USUAL_TEAM) || team_size() == 1)
        return;
    const bool is_allowed = _i == 0 || (_i == 1 && is_last_rank());
    rap_context_options options = on_test_backend();
    options.message_memory = is_allowed ? RAP_MEMORY_DEVICE : RAP_MEMORY_HOST;
    const rap_transport transport = new_transport(sizeof transport);
    rap_context *ctx = NULL;
    ASSERT_OK(NULL, rap_context_create_on(&transport, &options, &ctx));
    assert_solves(ctx);
    ck_assert_int_eq(((courier *)transport.self)->device_messages > 0,
                     is_allowed && test_backend() == RAP_BACKEND_GPU);
}

enum { COLUMNS = 8 };

static twins twins_of_type(rap_context *ctx, test_type type)
{
    dist_form form = plain_form(UNEVEN);
    form.local.type = type;
    return new_twins(ctx, grid(144), form, (rap_amg_options){.rank_rows = FEW_RANK_ROWS});
}

/* The tolerance is out of reach, so all columns take all the iterations. */
static solutions iterate(const twins *t, rap_krylov krylov, int count, int64_t iterations)
{
    generator random = {
        .state = (uint64_t)team_rank(), .type = t->whole.form.type.value, .inexact = true};
    const columns b = {.count = count, .values = random_numbers(&random, count * t->rows.count)};
    return solve_columns(
        &t->distributed, b, NULL,
        (rap_solve_options){.krylov = krylov, .tolerance = 1e-30, .max_iterations = iterations});
}

static int64_t reductions_of_solve(const twins *t, rap_krylov krylov, int count, int64_t iterations)
{
    const int64_t before = context_report(t->distributed.ctx).reductions;
    ASSERT_STATUS(t->distributed.ctx, iterate(t, krylov, count, iterations).status,
                  RAP_ERROR_NOT_CONVERGED, "");
    return context_report(t->distributed.ctx).reductions - before;
}

static int64_t reductions_of_iteration(const twins *t, rap_krylov krylov, int count)
{
    (void)reductions_of_solve(t, krylov, count, 1); /* which also allocates */
    return reductions_of_solve(t, krylov, count, 2) - reductions_of_solve(t, krylov, count, 1);
}

/* CG has two dot products and a norm. BiCGStab has two norms and four dot products, of which two go
 * together unless they are more than 16 numbers. */
START_TEST(eight_columns_take_the_reductions_of_one)
{
    if (!join_team(USUAL_TEAM) || team_size() == 1)
        return;
    const twins t = twins_of_type(new_team_context(), type_at(_i));
    ck_assert_int_eq(reductions_of_iteration(&t, RAP_KRYLOV_CG, 1), 3);
    ck_assert_int_eq(reductions_of_iteration(&t, RAP_KRYLOV_CG, COLUMNS), 3);
    ck_assert_int_eq(reductions_of_iteration(&t, RAP_KRYLOV_BICGSTAB, 1), 5);
    ck_assert_int_eq(reductions_of_iteration(&t, RAP_KRYLOV_BICGSTAB, COLUMNS),
                     5 + is_complex(type_at(_i).value));
}

START_TEST(a_table_without_the_wide_reduction_gives_the_same_bits)
{
    if (!join_team(USUAL_TEAM) || team_size() == 1)
        return;
    const int64_t narrow_per_dot = is_complex(type_at(_i).value) ? COLUMNS : COLUMNS / 2;
    const number *expected = NULL;
    for (width w = ALL_WIDE; w < WIDTHS; w++) {
        courier *c = NULL;
        const twins t = twins_of_type(context_of_width(w, on_test_backend(), &c), type_at(_i));
        ck_assert_int_eq(reductions_of_iteration(&t, RAP_KRYLOV_CG, COLUMNS),
                         3 * (w == ALL_WIDE ? 1 : narrow_per_dot));
        const number *x = iterate(&t, RAP_KRYLOV_BICGSTAB, COLUMNS, 2).x;
        expected = expected ? expected : x;
        assert_values_near(x, expected, COLUMNS * t.rows.count, 0);
        ck_assert_int_eq(context_report(t.distributed.ctx).reductions, reductions_of(c));
        ck_assert_int_eq(c->narrow_reductions, w == ALL_WIDE ? 1 : reductions_of(c));
    }
}

/* Each of these makes the n-th event of its kind in a solve fail, and returns false if the solve
 * has fewer. */
static bool fail_reduction(width w, int64_t n)
{
    courier *c = NULL;
    const twins t = twins_of_type(context_of_width(w, on_test_backend(), &c), DOUBLE_32);
    c->failing_reduction = reductions_of(c) + n;
    const rap_status status = iterate(&t, RAP_KRYLOV_BICGSTAB, COLUMNS, 2).status;
    if (reductions_of(c) < c->failing_reduction)
        return false;
    ASSERT_STATUS(t.distributed.ctx, status, RAP_ERROR_TRANSPORT, "the line is down");
    ck_assert_int_eq(reductions_of(c), c->failing_reduction);
    return true;
}

/* The others learn of it in the first reduction of a dot product. */
static bool fail_exchange(width w, int64_t n)
{
    courier *c = NULL;
    const twins t = twins_of_type(context_of_width(w, on_test_backend(), &c), DOUBLE_32);
    c->failing_finish = is_last_rank() ? c->finishes + n : 0;
    const rap_status status = iterate(&t, RAP_KRYLOV_BICGSTAB, COLUMNS, 2).status;
    if (sum_of_team(c->finishes < c->failing_finish) > 0)
        return false;
    ASSERT_SHARED_STATUS(t.distributed.ctx, status, RAP_ERROR_TRANSPORT, "the line is down");
    return true;
}

/* The rank that fails has no sums to give, while the others may come with theirs. */
static bool fail_allocation(width w, int64_t n)
{
    courier *c = NULL;
    test_allocator *allocator = new_allocator();
    const twins t = twins_of_type(context_of_width(w, allocator_options(allocator), &c), DOUBLE_32);
    const int64_t rows = t.rows.count;
    const rap_array shape = {.rows = rows, .cols = COLUMNS};
    const rap_dense *b = new_dense(t.distributed.ctx, shape, ones(rows * COLUMNS), WRAP_NATIVE);
    rap_dense *x = new_dense(t.distributed.ctx, shape, ones(rows * COLUMNS), WRAP_NATIVE);
    allocator->failing_request = is_last_rank() ? allocator->requests + n : 0;
    const rap_status status = rap_amg_solve_many(t.distributed.amg, b, x, NULL, NULL);
    allocator->failing_request = 0;
    if (sum_of_team(allocator->refusals) == 0)
        return false;
    ASSERT_SHARED_STATUS(t.distributed.ctx, status, RAP_ERROR_OUT_OF_MEMORY, "memory");
    ASSERT_OK(t.distributed.ctx, rap_amg_solve_many(t.distributed.amg, b, x, NULL, NULL));
    return true;
}

static bool (*const FAILURES[])(width, int64_t) = {fail_reduction, fail_exchange, fail_allocation};

START_TEST(a_solve_of_many_columns_may_fail_at_any_time)
{
    if (!join_team(USUAL_TEAM) || team_size() == 1)
        return;
    int tries = 0;
    for (bool has_failed = true; has_failed; tries++) {
        const size_t mark = keep_mark();
        const int n = 1 + tries * test_size(7, 23);
        describe("event %d fails", n);
        has_failed = FAILURES[_i / WIDTHS]((width)(_i % WIDTHS), n);
        release_to(mark);
    }
    ck_assert_int_gt(tries, 2);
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
    tcase_add_loop_test(tests, messages_are_in_device_memory_where_that_is_allowed, 0, 3);
    tcase_add_loop_test(tests, eight_columns_take_the_reductions_of_one, 0, type_count());
    tcase_add_loop_test(tests, a_table_without_the_wide_reduction_gives_the_same_bits, 0,
                        type_count());
    tcase_add_loop_test(tests, a_solve_of_many_columns_may_fail_at_any_time, 0,
                        COUNT(FAILURES) * WIDTHS);
    tcase_add_test(tests, a_newer_table_is_taken_unless_it_has_a_new_function);
    tcase_add_test(tests, an_incomplete_table_is_refused);
    tcase_add_test(tests, a_fortran_handle_names_its_communicator);
}
