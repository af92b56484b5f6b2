/* Fails each allocation of each collective call in turn, on one rank of three. */
#include "amg/supports.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/allocator.h"
#include "support/operations.h"
#include "support/plans.h"

static rap_status make_matrix(job *j)
{
    return j->variant ? rap_matrix_copy_rows(j->h.ctx, &j->rows, &j->matrix)
                      : rap_matrix_wrap_rows(j->h.ctx, &j->rows, &j->matrix);
}

static rap_status triple_product(job *j)
{
    const rap_matrix *a = j->h.matrix;
    return rap_galerkin_setup(j->galerkin, j->variant ? a : NULL, a, a, &j->matrix);
}

static rap_status set_up(job *j)
{
    rap_amg_options options = j->options;
    options.struct_size = sizeof options;
    options.coarse_rows = options.coarse_rows ? options.coarse_rows : FEW_COARSE_ROWS;
    options.near_nullspace = options.method == RAP_METHOD_AGGREGATION ? j->b : NULL;
    options.prolongators = &j->identity;
    const rap_status status = rap_amg_setup(j->h.ctx, j->h.matrix, &options, &j->h.amg);
    keep_amg(j->h.amg);
    return status;
}

static const operation OPERATIONS[] = {
    {.run = make_matrix},
    {.run = make_matrix, .variant = 1},
    {.run = triple_product},
    {.run = triple_product, .variant = 1},
    {.run = assemble},
    {.run = make_modes},
    {.run = interpolate},
    {.run = set_up, .options = {.method = RAP_METHOD_CLASSICAL, .rank_rows = RAP_NONE}},
    {.run = set_up,
     .options = {.method = RAP_METHOD_AGGREGATION,
                 .smoother = RAP_SMOOTHER_GAUSS_SEIDEL,
                 .rank_rows = RAP_NONE}},
    {.run = set_up, .options = {.method = RAP_METHOD_AGGREGATION, .block_size = 2}},
    {.run = set_up, .options = {.smoother = RAP_SMOOTHER_FSAI, .rank_rows = RAP_NONE}},
    {.run = set_up,
     .options = {.rank_rows = RAP_NONE, .aggressive_levels = 1, .mixed_precision = RAP_MIXED_ON}},
    {.run = set_up, .options = {.method = RAP_METHOD_CLASSICAL, .block_size = 2, .max_levels = 3}},
    {.run = set_up, .options = {.method = RAP_METHOD_AIR, .max_levels = 3}},
    {.run = set_up, .options = {.block_size = 2, .max_levels = 3, .rank_rows = RAP_NONE}},
    {.run = set_up, .options = {.method = RAP_METHOD_NODAL, .block_size = 2, .max_levels = 2}},
    {.run = set_up, .options = {.coarse_rows = 300, .rank_rows = RAP_NONE}},
    {.run = set_up, .options = {.prolongator_count = 1, .max_levels = 2}},
    {.run = update, .variant = RAP_REUSE_REBUILD, .options = {.max_levels = 2}},
    {.run = solve, .variant = RAP_KRYLOV_AUTO},
    {.run = solve, .variant = RAP_KRYLOV_GMRES},
    {.run = solve, .variant = RAP_KRYLOV_BICGSTAB},
    {.run = solve, .variant = RAP_KRYLOV_NONE},
    {.run = set_up, .options = {.max_levels = 2}, .has_scaled_rows = true},
    {.run = update_to_subset, .options = {.max_levels = 2}},
    {.run = solve_in_vain},
    {.run = solve_transposed_columns},
};

/* Host arrays with base 1 make the library allocate most. */
static job new_job(rap_context *ctx, host_matrix a, const operation *op)
{
    const dist_form form = {.local = {.type = DOUBLE_32, .place = WRAP_HOST, .base = 1}};
    const range mine = own_range(a.rows, 2, UNEVEN);
    job j = {.h = {.ctx = ctx, .form = form.local, .a = rows_of(a, mine)},
             .variant = op->variant,
             .options = op->options};
    j.rows = new_rows(j.h.a, mine.count, form);
    j.h.matrix = import_rows(ctx, j.rows, WRAP_HOST);
    const host_matrix identity = rows_of(identity_matrix(a.rows), mine);
    j.identity = import_rows(ctx, new_rows(identity, mine.count, form), WRAP_HOST);
    j.galerkin = new_galerkin(ctx, 0);
    j.coordinates = new_dense(ctx, (rap_array){.rows = 4, .cols = 3}, a.values, WRAP_HOST);
    add_vectors(&j);
    if (needs_hierarchy(op))
        ASSERT_OK(ctx, set_up(&j));
    return j;
}

static uint64_t hash_results(job *j)
{
    uint64_t hash = hash_matrix(j->h.amg ? fingerprint(&j->h) : 1, keep_matrix(j->matrix));
    if (keep_dense(j->dense))
        hash = hash_values(hash, read_dense(j->dense), array_extent(array_of(j->dense)));
    return hash_values(hash, read_dense(j->x), j->h.a.rows);
}

static void assert_nothing_changed(const job *j, const operation *op)
{
    ck_assert(!j->matrix && !j->dense && !(op->run == set_up && j->h.amg));
    assert_same_bits(read_dense(j->x), ones(j->h.a.rows), j->h.a.rows);
    if (is_update(op))
        ASSERT_STATUS(j->h.ctx, rap_amg_apply(j->h.amg, j->b, j->x), RAP_ERROR_STAGE_ORDER, "");
}

/* Makes the n-th request from now fail, if this is the rank. */
static void arm(test_allocator *allocator, int rank, int n)
{
    describe("allocation %d fails on rank %d", n, rank);
    allocator->refusals = 0;
    allocator->failing_request = team_rank() == rank ? allocator->requests + n : 0;
}

/* Returns whether any rank was refused. */
static bool disarm(test_allocator *allocator)
{
    allocator->failing_request = 0;
    return sum_of_team(allocator->refusals) > 0;
}

typedef struct sweep {
    const operation *op;
    test_allocator *allocator;
    int failing_rank;
    uint64_t expected;
} sweep;

/* Returns false once the operation needs fewer than n allocations. */
static bool fail_allocation(const sweep *s, job j, int n, bool retries)
{
    arm(s->allocator, s->failing_rank, n);
    const rap_status status = s->op->run(&j);
    const bool has_failed = disarm(s->allocator);
    if (has_failed) {
        ASSERT_SHARED_STATUS(j.h.ctx, status, RAP_ERROR_OUT_OF_MEMORY, "memory");
        assert_nothing_changed(&j, s->op);
        if (!retries)
            return true;
    }
    ASSERT_OK(j.h.ctx, has_failed ? s->op->run(&j) : status);
    ck_assert_uint_eq(hash_results(&j), s->expected);
    return has_failed;
}

/* The first rank takes the merged levels and the coarsest solve, and the second hands its rows
 * over.
 */
enum { FAILING_RANKS = 2 };

START_TEST(each_allocation_may_fail)
{
    if (!join_team(USUAL_TEAM))
        return;
    const host_matrix a = matrix_for(&OPERATIONS[_i / FAILING_RANKS], 8);
    sweep s = {.op = &OPERATIONS[_i / FAILING_RANKS],
               .allocator = new_allocator(),
               .failing_rank = _i % FAILING_RANKS % team_size()};
    rap_context *ctx = new_team_context_with(allocator_options(s.allocator));
    job clean = new_job(ctx, a, s.op);
    ASSERT_OK(ctx, s.op->run(&clean));
    s.expected = hash_results(&clean);
    ck_assert(!clean.h.amg || amg_report(clean.h.amg).levels > 1);

    const int64_t held = bytes_held(s.allocator);
    const int stride = test_size(1, 13);
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        const size_t mark = keep_mark();
        has_failed =
            fail_allocation(&s, new_job(ctx, a, s.op), 1 + failures * stride, failures % 8 == 0);
        release_to(mark);
        ck_assert_int_eq(bytes_held(s.allocator), held);
    }
    ck_assert_int_gt(failures, 0);
}

START_TEST(padding_nodes_may_fail)
{
    if (!join_team(USUAL_TEAM))
        return;
    test_allocator *allocator = new_allocator();
    rap_context *ctx = new_team_context_with(allocator_options(allocator));
    const supported solid = solid_without_fixed_rows(2, 8);
    const twins t = start_twins(ctx, solid.a, plain_form(UNEVEN), 1);
    const rap_amg_options options = {
        .struct_size = sizeof options,
        .max_levels = 2,
        .near_nullspace = modes_of(ctx, RAP_VALUE_DOUBLE, solid, t.rows.first, t.rows.count)};
    const int64_t held = bytes_held(allocator);
    bool has_failed = true;
    for (int n = 1; has_failed; n += test_size(3, 13)) {
        rap_amg *amg = NULL;
        arm(allocator, _i % team_size(), n);
        const rap_status status = rap_amg_setup(ctx, t.distributed.matrix, &options, &amg);
        has_failed = disarm(allocator);
        ASSERT_STATUS(ctx, status, has_failed ? RAP_ERROR_OUT_OF_MEMORY : RAP_SUCCESS, "");
        rap_amg_destroy(amg);
        ck_assert_int_eq(bytes_held(allocator), held);
    }
}

START_TEST(a_context_may_fail_to_be_made)
{
    if (!join_team(USUAL_TEAM))
        return;
    test_allocator *allocator = new_allocator();
    const rap_context_options options = allocator_options(allocator);
    rap_context *ctx = NULL;
    int n = 0;
    while (!ctx) {
        ck_assert_int_eq(bytes_held(allocator), 0);
        arm(allocator, _i % team_size(), ++n);
        const rap_status status = rap_mpi_context_create(team_communicator(), &options, &ctx);
        ASSERT_STATUS(NULL, status, disarm(allocator) ? RAP_ERROR_OUT_OF_MEMORY : RAP_SUCCESS, "");
    }
    rap_context_destroy(ctx);
    ck_assert_int_gt(n, 1);
}

void add_allocation_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_context_may_fail_to_be_made, 0, FAILING_RANKS);
    tcase_add_loop_test(tests, padding_nodes_may_fail, 0, FAILING_RANKS);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, FAILING_RANKS * COUNT(OPERATIONS));
}
