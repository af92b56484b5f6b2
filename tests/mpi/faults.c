/* Failures of MPI itself, where it returns them. Each context checks that it holds nothing more. */
#include "mpi/faulty_mpi.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/allocator.h"
#include "support/log.h"
#include "support/problems.h"

#include <string.h>

static bool join_several_ranks(void)
{
    return join_team(USUAL_TEAM) && team_size() > 1;
}

static const char *text_of_mpi(void)
{
    char *text = new_array(MPI_MAX_ERROR_STRING, 1);
    int length = 0;
    (void)MPI_Error_string(MPI_ERR_INTERN, text, &length);
    return text;
}

/* A program's calls, from its rows to a solve. */
typedef struct program {
    rap_context *ctx;
    rap_rows rows;
    rap_vector *b, *x;
    rap_amg_options options;
} program;

static const rap_amg_options OPTIONS[] = {
    {.method = RAP_METHOD_CLASSICAL, .rank_rows = FEW_RANK_ROWS},
    {.method = RAP_METHOD_AGGREGATION, .smoother = RAP_SMOOTHER_GAUSS_SEIDEL},
    {.method = RAP_METHOD_AIR, .max_levels = 3},
    {.block_size = 2, .max_levels = 3, .rank_rows = RAP_NONE},
    {.aggressive_levels = 1, .mixed_precision = RAP_MIXED_ON, .rank_rows = RAP_NONE},
};

/* The allocator's buffers start as garbage, which data that has not come would leave there. */
static program new_program(host_matrix a, rap_amg_options options)
{
    const range mine = own_range(a.rows, 2, UNEVEN);
    program p = {.ctx = new_team_context_with(allocator_options(new_allocator())),
                 .rows = new_rows(rows_of(a, mine), mine.count, plain_form(UNEVEN)),
                 .options = options};
    p.options.struct_size = sizeof options;
    p.options.coarse_rows = FEW_COARSE_ROWS;
    p.b = new_vector(p.ctx, RAP_VALUE_DOUBLE, mine.count, ones(mine.count), WRAP_HOST);
    p.x = new_vector(p.ctx, RAP_VALUE_DOUBLE, mine.count, ones(mine.count), WRAP_HOST);
    return p;
}

static rap_status run_program(const program *p)
{
    const rap_solve_options solve = {
        .struct_size = sizeof solve, .tolerance = 1e-2, .op = RAP_OP_TRANSPOSE};
    rap_matrix *a = NULL;
    rap_amg *amg = NULL;
    rap_status status = rap_matrix_wrap_rows(p->ctx, &p->rows, &a);
    if (status == RAP_SUCCESS)
        status = rap_amg_setup(p->ctx, a, &p->options, &amg);
    if (status == RAP_SUCCESS)
        status = rap_amg_update(amg, a,
                                p->options.method == RAP_METHOD_AGGREGATION ? RAP_REUSE_WEIGHTS
                                                                            : RAP_REUSE_GALERKIN);
    if (status == RAP_SUCCESS)
        status = rap_amg_solve(amg, p->b, p->x, &solve, NULL);
    rap_amg_destroy(amg);
    rap_matrix_destroy(a);
    return status;
}

typedef enum reach { LAST_RANK, ALL_RANKS } reach;

static const struct breakdown {
    const char *functions;
    reach where;
    bool is_lasting;
    bool cuts_off; /* the ranks cannot tell each other */
} BREAKDOWNS[] = {
    {.functions = "MPI_Isend "},
    {.functions = "MPI_Irecv "},
    {.functions = "MPI_Wait "},
    {.functions = "Delivery "},
    {.functions = "MPI_Issend "},
    {.functions = "MPI_Iprobe MPI_Test "},
    {.functions = "MPI_Recv "},
    {.functions = "MPI_Ibarrier "},
    {.functions = "MPI_Isend MPI_Irecv ", .where = ALL_RANKS, .is_lasting = true},
    {.functions = "MPI_Allreduce ", .where = ALL_RANKS, .cuts_off = true},
    {.functions = "MPI_Allgather ", .where = ALL_RANKS, .cuts_off = true},
};

static void assert_broken_down(const program *p, rap_status status, bool cuts_off)
{
    ASSERT_STATUS(p->ctx, status, RAP_ERROR_TRANSPORT, text_of_mpi());
    const char *message = rap_context_message(p->ctx);
    ck_assert_int_eq(strstr(message, "could not be told") != NULL, cuts_off);
    if (!cuts_off)
        assert_same_text(message);
}

/* Returns the calls that this rank has made. How many a poll takes differs from run to run. */
static int64_t try_breakdown(const struct breakdown *b, program p, int64_t first)
{
    const bool is_reached = b->where == ALL_RANKS || is_last_rank();
    describe("%sfails at call %d", b->functions, (int)first);
    start_fault((fault){b->functions, is_reached ? first : 0, b->is_lasting});
    const rap_status status = run_program(&p);
    const int64_t calls = end_fault();
    if (first == 0 || sum_of_team(is_reached && calls >= first) == 0) {
        ASSERT_OK(p.ctx, status);
        return calls;
    }
    assert_broken_down(&p, status, b->cuts_off);
    assert_broken_down(&p, run_program(&p), b->cuts_off);
    return calls;
}

START_TEST(mpi_may_fail_at_any_time)
{
    if (!join_several_ranks())
        return;
    const struct breakdown *b = &BREAKDOWNS[_i % COUNT(BREAKDOWNS)];
    const rap_amg_options options = OPTIONS[_i % COUNT(OPTIONS)];
    const host_matrix a = diffusion(8, 0);
    const int64_t own_calls = try_breakdown(b, new_program(a, options), 0);
    const int64_t calls = sum_of_team(is_last_rank() ? own_calls : 0);
    const int handles = count_handles();
    ck_assert_int_gt(calls, 0);
    for (int64_t first = 1; first <= calls; first += 1 + calls / test_size(16, 4)) {
        const size_t mark = keep_mark();
        (void)try_breakdown(b, new_program(a, options), first);
        release_to(mark);
        ck_assert_int_eq(count_handles(), handles);
    }
}

/* Each rank waits a while for the others' messages, so these are tried only once. */
static const char *const DEAD_ENDS[] = {"MPI_Isend MPI_Send ", "MPI_Ibarrier "};

START_TEST(ranks_give_up_on_what_keeps_failing)
{
    if (!join_several_ranks())
        return;
    const struct breakdown b = {DEAD_ENDS[_i], ALL_RANKS, true, true};
    (void)try_breakdown(&b, new_program(diffusion(8, 0), OPTIONS[0]), 1);
}

START_TEST(the_news_of_a_failure_may_fail)
{
    if (!join_several_ranks())
        return;
    program p = new_program(diffusion(8, 0), OPTIONS[0]);
    p.rows.rows = is_last_rank() ? -1 : p.rows.rows;
    (void)try_breakdown(&(struct breakdown){"MPI_Bcast ", ALL_RANKS, false, true}, p, 1);
}

static void assert_no_context(fault f, rap_status expected, const char *cause)
{
    test_log *log = NULL;
    const rap_context_options options = log_options(RAP_LOG_ERROR, &log);
    const int handles = count_handles();
    rap_context *ctx = (void *)log;
    start_fault(f);
    const rap_status status = rap_mpi_context_create(team_communicator(), &options, &ctx);
    (void)end_fault();
    ASSERT_STATUS(NULL, status, expected, "");
    ck_assert_ptr_null(ctx);
    ck_assert_int_eq(count_handles(), handles);
    assert_logged(log, cause);
}

static const struct {
    const char *functions;
    reach where;
    int first;
    rap_status status;
} BAD_STARTS[] = {
    {"MPI_Comm_test_inter ", ALL_RANKS, 1, RAP_ERROR_INVALID_ARGUMENT},
    {"MPI_Comm_rank ", ALL_RANKS, 1, RAP_ERROR_INVALID_ARGUMENT},
    {"MPI_Comm_size ", ALL_RANKS, 1, RAP_ERROR_INVALID_ARGUMENT},
    {"MPI_Comm_dup ", ALL_RANKS, 1, RAP_ERROR_TRANSPORT},
    {"MPI_Op_create ", LAST_RANK, 1, RAP_ERROR_TRANSPORT},
    {"MPI_Type_contiguous ", LAST_RANK, 1, RAP_ERROR_TRANSPORT},
    {"MPI_Type_commit ", LAST_RANK, 1, RAP_ERROR_TRANSPORT},
    {"MPI_Allreduce ", ALL_RANKS, 1, RAP_ERROR_TRANSPORT},
    {"MPI_Allreduce ", ALL_RANKS, 2, RAP_ERROR_TRANSPORT},
    {"MPI_Allgather ", ALL_RANKS, 2, RAP_ERROR_TRANSPORT},
};

START_TEST(mpi_may_fail_while_a_context_is_made)
{
    if (!join_several_ranks())
        return;
    const bool is_reached = BAD_STARTS[_i].where == ALL_RANKS || is_last_rank();
    const fault f = {BAD_STARTS[_i].functions, is_reached ? BAD_STARTS[_i].first : 0, false};
    assert_no_context(f, BAD_STARTS[_i].status, text_of_mpi());
    const program p = new_program(diffusion(8, 0), OPTIONS[0]);
    ASSERT_OK(p.ctx, run_program(&p));
}

START_TEST(a_failure_to_free_is_logged)
{
    if (!join_several_ranks())
        return;
    test_log *log = NULL;
    const rap_context_options options = log_options(RAP_LOG_ERROR, &log);
    const int handles = count_handles();
    rap_context *ctx = NULL;
    ASSERT_OK(NULL, rap_mpi_context_create(team_communicator(), &options, &ctx));
    start_fault((fault){"MPI_Type_free ", 1, false});
    rap_context_destroy(ctx);
    (void)end_fault();
    assert_logged(log, "MPI_Type_free: ");
    ck_assert_int_eq(count_handles(), handles);
}

/* MPICH has 2048, and other MPIs may have more than this test takes. */
enum { MOST_COMMUNICATORS = 2048 };

START_TEST(one_rank_may_have_used_up_its_communicators)
{
    if (!join_several_ranks())
        return;
    MPI_Comm *taken = new_array(MOST_COMMUNICATORS + 1, sizeof(MPI_Comm));
    int count = 0;
    (void)MPI_Comm_set_errhandler(team_communicator(), MPI_ERRORS_RETURN);
    (void)MPI_Comm_split(team_communicator(), team_rank(), 0, &taken[0]);
    while (is_last_rank() && count < MOST_COMMUNICATORS &&
           MPI_Comm_dup(taken[0], &taken[count + 1]) == MPI_SUCCESS)
        count++;
    const bool are_used_up = sum_of_team(count) < MOST_COMMUNICATORS;
    if (are_used_up)
        assert_no_context((fault){0}, RAP_ERROR_TRANSPORT, "MPI_Comm_dup: ");
#ifdef MPICH
    ck_assert(are_used_up);
#endif
    rap_context *alone = NULL;
    ASSERT_OK(NULL, rap_mpi_context_create(taken[0], NULL, &alone));
    rap_context_destroy(alone);
    while (count >= 0)
        (void)MPI_Comm_free(&taken[count--]);
    const program p = new_program(diffusion(8, 0), OPTIONS[0]);
    ASSERT_OK(p.ctx, run_program(&p));
}

void add_fault_tests(TCase *tests)
{
    /* The two counts have no common factor, so the full loop has every pair. */
    tcase_add_loop_test(tests, mpi_may_fail_at_any_time, 0,
                        COUNT(BREAKDOWNS) * test_size(COUNT(OPTIONS), 1));
    tcase_add_loop_test(tests, ranks_give_up_on_what_keeps_failing, 0, COUNT(DEAD_ENDS));
    tcase_add_test(tests, the_news_of_a_failure_may_fail);
    tcase_add_loop_test(tests, mpi_may_fail_while_a_context_is_made, 0, COUNT(BAD_STARTS));
    tcase_add_test(tests, a_failure_to_free_is_logged);
    tcase_add_test(tests, one_rank_may_have_used_up_its_communicators);
}
