/* Fails each allocation of each operation in turn. */
#include "faults/suite.h"
#include "support/allocator.h"
#include "support/hierarchy.h"
#include "support/operations.h"
#include "support/plans.h"
#include "support/problems.h"

static const double ONE = 1;

static rap_status copy_matrix(job *j)
{
    const rap_csr csr = csr_of(j->h.matrix);
    return j->variant ? rap_matrix_copy(j->h.ctx, &csr, &j->matrix)
                      : rap_matrix_wrap(j->h.ctx, &csr, &j->matrix);
}

static rap_status multiply_blocks(job *j)
{
    const int32_t offsets[] = {0, 2, 3};
    const int32_t columns[] = {1, 0, 1};
    const double values[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3};
    const rap_bsr bsr = {
        sizeof bsr, 2, 2, 3, (void *)offsets, (void *)columns, (void *)values, .block_height = 2};
    rap_matrix *a = NULL;
    rap_status status = rap_matrix_wrap_bsr(j->h.ctx, &bsr, &a);
    const rap_csrgemm_terms terms = {sizeof terms, &ONE, a, a, &ONE, a, .op_a = RAP_OP_NONE};
    if (status == RAP_SUCCESS)
        status = rap_csrgemm(j->h.ctx, &terms, j->info, &j->matrix);
    rap_matrix_destroy(a);
    return status;
}

static rap_status transpose(job *j)
{
    return rap_matrix_transpose(j->h.matrix, RAP_OP_TRANSPOSE, &j->matrix);
}

static rap_status multiply_dense(job *j)
{
    const rap_spmm_terms terms = {sizeof terms, &ONE, j->h.matrix, j->b, &ONE, .op_a = 1};
    return rap_spmm(j->h.ctx, &terms, j->x);
}

static rap_status multiply(job *j)
{
    const rap_matrix *a = j->h.matrix;
    const rap_csrgemm_terms terms = {sizeof terms, &ONE, a, a, &ONE, a, .op_a = 1, .op_b = 1};
    return rap_csrgemm(j->h.ctx, &terms, j->variant ? j->info : NULL, &j->matrix);
}

static rap_status multiply_in_stages(job *j)
{
    const rap_matrix *a = j->h.matrix;
    const rap_csrgemm_terms terms = {sizeof terms, &ONE, a, j->identity, &ONE, a, .op_b = 1};
    const rap_status status = rap_csrgemm_nnz(j->info, &terms, NULL, &j->c, &j->c.nnz);
    return status ? status : rap_csrgemm_symbolic_numeric(j->info, &terms, NULL, &j->c, &j->matrix);
}

static rap_status galerkin_product(job *j)
{
    return rap_galerkin_setup(j->galerkin, NULL, j->h.matrix, j->h.matrix, &j->matrix);
}

static rap_status set_up(job *j)
{
    rap_amg_options options = j->options;
    options.struct_size = sizeof options;
    options.near_nullspace = options.method == RAP_METHOD_AGGREGATION ? j->b : NULL;
    options.prolongators = &j->identity;
    const rap_status status = rap_amg_setup(j->h.ctx, j->h.matrix, &options, &j->h.amg);
    keep_amg(j->h.amg);
    return status;
}

static const operation OPERATIONS[] = {
    {.run = copy_matrix},
    {copy_matrix, .variant = 1},
    {.run = transpose},
    {.run = multiply_dense},
    {.run = multiply},
    {multiply, .variant = 1},
    {.run = multiply_in_stages},
    {.run = multiply_blocks},
    {.run = galerkin_product},
    {.run = assemble},
    {.run = make_modes},
    {.run = interpolate},
    {set_up, .options = {.method = RAP_METHOD_CLASSICAL}},
    {set_up, .options = {.method = RAP_METHOD_AGGREGATION, .smoother = RAP_SMOOTHER_GAUSS_SEIDEL}},
    {set_up, .options = {.smoother = RAP_SMOOTHER_FSAI}},
    {set_up, .options = {.aggressive_levels = 1, .mixed_precision = RAP_MIXED_ON}},
    {set_up, .options = {.method = RAP_METHOD_CLASSICAL, .block_size = 2}},
    {set_up, .options = {.method = RAP_METHOD_AIR, .max_levels = 3}},
    {set_up, .options = {.block_size = 2, .mixed_precision = RAP_MIXED_ON}},
    {set_up, .options = {.method = RAP_METHOD_NODAL, .block_size = 2, .max_levels = 2}},
    {set_up, .options = {.coarse_rows = 300}},
    {set_up, .options = {.prolongator_count = 1, .max_levels = 2}},
    {update, .variant = RAP_REUSE_GALERKIN, .options = {.method = RAP_METHOD_CLASSICAL}},
    {update, .variant = RAP_REUSE_WEIGHTS, .options = {.method = RAP_METHOD_AGGREGATION}},
    {update, .variant = RAP_REUSE_AUTO, .options = {.method = RAP_METHOD_AGGREGATION}},
    {update, .variant = RAP_REUSE_REBUILD, .options = {.method = RAP_METHOD_CLASSICAL}},
    {update, .variant = RAP_REUSE_REBUILD, .options = {.method = RAP_METHOD_AGGREGATION}},
    {solve, .variant = RAP_KRYLOV_AUTO},
    {solve, .variant = RAP_KRYLOV_GMRES},
    {solve, .variant = RAP_KRYLOV_BICGSTAB},
    {solve, .variant = RAP_KRYLOV_NONE},
    {.run = set_up, .options = {.max_levels = 2}, .has_scaled_rows = true},
    {.run = update_to_subset, .options = {.max_levels = 2}},
    {.run = solve_in_vain},
    {.run = solve_transposed_columns},
};

/* Host arrays with base 1 make the library allocate most. */
static job new_job(rap_context *ctx, host_matrix a, const operation *op)
{
    const matrix_form form = {DOUBLE_32, WRAP_HOST, 1};
    job j = {.h = {ctx, form, a, new_matrix(ctx, a, form), NULL},
             .variant = op->variant,
             .options = op->options};
    j.options.coarse_rows = j.options.coarse_rows ? j.options.coarse_rows : 12;
    j.info = new_plan(ctx, 0);
    j.galerkin = new_galerkin(ctx, 0);
    j.c = new_csr(a, form);
    j.identity = new_matrix(ctx, identity_matrix(a.rows), form);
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
    const number *b = ones(j->h.a.rows);
    ck_assert(!j->matrix && !j->dense && !(op->run == set_up && j->h.amg));
    assert_matrix_near(read_matrix(j->h.matrix), j->h.a, 0);
    assert_same_bits(read_dense(j->b), b, j->h.a.rows);
    assert_same_bits(read_dense(j->x), b, j->h.a.rows);
    if (is_update(op))
        ASSERT_STATUS(j->h.ctx, rap_amg_apply(j->h.amg, j->b, j->x), RAP_ERROR_STAGE_ORDER, "");
}

/* Returns false once the operation needs fewer than n allocations. */
static bool fail_allocation(test_allocator *allocator, int n, const operation *op, job j,
                            uint64_t expected)
{
    const int64_t refusals = allocator->refusals;
    allocator->failing_request = allocator->requests + n;
    const rap_status status = op->run(&j);
    allocator->failing_request = 0;
    if (allocator->refusals == refusals) {
        ASSERT_OK(j.h.ctx, status);
        ck_assert_uint_eq(hash_results(&j), expected);
        return false;
    }
    ASSERT_STATUS(j.h.ctx, status, RAP_ERROR_OUT_OF_MEMORY, "memory");
    assert_nothing_changed(&j, op);
    /* The objects are destroyed as they are, or after another try. */
    if (n % test_size(3, 23) == 1) {
        ASSERT_OK(j.h.ctx, op->run(&j));
        ck_assert_msg(hash_results(&j) == expected, "a retry after allocation %d differs", n);
    }
    return true;
}

START_TEST(each_allocation_may_fail)
{
    const operation *op = &OPERATIONS[_i];
    const host_matrix a = matrix_for(op, test_size(12, 6));
    test_allocator *allocator = new_allocator();
    rap_context *ctx = new_context_with(allocator_options(allocator));
    job clean = new_job(ctx, a, op);
    ASSERT_OK(ctx, op->run(&clean));
    const uint64_t expected = hash_results(&clean);
    ck_assert(!clean.h.amg || amg_report(clean.h.amg).levels > 1);

    const int64_t held = bytes_held(allocator);
    bool failed = true;
    for (int n = 1; failed; n++) {
        const size_t mark = keep_mark();
        failed = fail_allocation(allocator, n, op, new_job(ctx, a, op), expected);
        release_to(mark);
        ck_assert_msg(bytes_held(allocator) == held, "failing allocation %d leaks", n);
    }
}

START_TEST(a_context_may_fail_to_be_made)
{
    rap_context *ctx = NULL;
    int n = 0;
    while (!ctx) {
        test_allocator *allocator = new_allocator();
        allocator->failing_request = ++n;
        const rap_context_options options = allocator_options(allocator);
        const rap_status status = rap_context_create_with(&options, &ctx);
        ASSERT_STATUS(NULL, status, allocator->refusals ? RAP_ERROR_OUT_OF_MEMORY : RAP_SUCCESS,
                      "");
    }
    rap_context_destroy(ctx);
    ck_assert_int_gt(n, 1);
}

START_TEST(a_hierarchy_recovers_from_a_byte_limit)
{
    test_allocator *allocator = new_allocator();
    rap_context *ctx = new_context_with(allocator_options(allocator));
    const rap_amg_options options = {.struct_size = sizeof options, .method = METHODS[_i]};
    const matrix_form form = {.type = DOUBLE_32};
    const hierarchy h = new_hierarchy(ctx, diffusion(test_size(30, 8), 0), form, options);
    const uint64_t original = fingerprint(&h);
    const rap_matrix *large = new_matrix(ctx, diffusion(test_size(300, 24), 0), form);

    allocator->byte_limit = allocator->bytes[test_memory()] + 24 * csr_of(large).nnz;
    const char *cause = test_memory() == RAP_MEMORY_HOST ? "host memory" : "device memory";
    const int64_t held = bytes_held(allocator);
    rap_amg *amg = NULL;
    ASSERT_STATUS(ctx, rap_amg_setup(ctx, large, &options, &amg), RAP_ERROR_OUT_OF_MEMORY, cause);
    ck_assert_int_eq(bytes_held(allocator), held);
    ck_assert_uint_eq(fingerprint(&h), original);

    ASSERT_STATUS(ctx, rap_amg_update(h.amg, large, RAP_REUSE_REBUILD), RAP_ERROR_OUT_OF_MEMORY,
                  cause);
    allocator->byte_limit = 0;
    ASSERT_OK(ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    ck_assert_uint_eq(fingerprint(&h), original);
    ASSERT_OK(ctx, rap_amg_update(h.amg, large, RAP_REUSE_REBUILD));
}

static int first_update(void)
{
    int first = 0;
    while (OPERATIONS[first].run != update)
        first++;
    return first;
}

/* These set up a hierarchy for each allocation, which is most of the suite's time on a GPU. */
void add_hierarchy_allocation_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_allocation_may_fail, first_update(), COUNT(OPERATIONS));
}

void add_allocation_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, first_update());
    tcase_add_test(tests, a_context_may_fail_to_be_made);
    tcase_add_loop_test(tests, a_hierarchy_recovers_from_a_byte_limit, 0, MAIN_METHODS);
}
