/* Long runs, and calls from inside the caller's own parallel region. */
#include "faults/suite.h"
#include "faults/workload.h"
#include "support/hierarchy.h"
#include "support/problems.h"

#include <omp.h>

/* A sequence of updates, which ends in the state that it starts from. */
static const rap_reuse SEQUENCE[] = {RAP_REUSE_GALERKIN, RAP_REUSE_AUTO,     RAP_REUSE_WEIGHTS,
                                     RAP_REUSE_GALERKIN, RAP_REUSE_AUTO,     RAP_REUSE_WEIGHTS,
                                     RAP_REUSE_GALERKIN, RAP_REUSE_GALERKIN, RAP_REUSE_WEIGHTS,
                                     RAP_REUSE_REBUILD};

static void run_sequence(hierarchy *h, const host_matrix values[2], const rap_vector *b,
                         rap_vector *x)
{
    const rap_solve_options options = {.struct_size = sizeof options, .tolerance = 1e-2};
    const bool classical = amg_report(h->amg).method == RAP_METHOD_CLASSICAL;
    for (int i = 0; i < COUNT(SEQUENCE); i++) {
        const bool possible = !classical || SEQUENCE[i] != RAP_REUSE_WEIGHTS;
        ASSERT_OK(h->ctx, update_values(h, values[i % 2], possible ? SEQUENCE[i] : RAP_REUSE_AUTO));
        ASSERT_OK(h->ctx, rap_amg_solve(h->amg, b, x, &options, NULL));
    }
}

START_TEST(memory_stays_flat_over_10000_updates_and_solves)
{
    const int side = test_size(12, 7);
    const host_matrix values[] = {generated("diffusion2d:%d,contrast=5", side),
                                  generated("diffusion2d:%d,contrast=7", side)};
    hierarchy h = new_plain_hierarchy(values[1], (rap_amg_options){.method = METHODS[_i]});
    const rap_vector *b = vector_for(&h, ones(h.a.rows));
    rap_vector *x = vector_for(&h, NULL);
    const uint64_t original = fingerprint(&h);
    run_sequence(&h, values, b, x);
    run_sequence(&h, values, b, x);
    const rap_context_report steady = context_report(h.ctx);
    for (int repeat = 0; repeat < test_size(10000 / COUNT(SEQUENCE), 1); repeat++)
        run_sequence(&h, values, b, x);
    ck_assert_int_eq(context_report(h.ctx).bytes, steady.bytes);
    ck_assert_int_eq(context_report(h.ctx).peak_bytes, steady.peak_bytes);
    ck_assert_uint_eq(fingerprint(&h), original);
}

/* Without nesting the library gets a team of one where it asked for three. */
START_TEST(calls_work_inside_an_openmp_region)
{
    const int levels = omp_get_max_active_levels();
    workload works[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        works[i] = new_workload(i, 3);
    omp_set_max_active_levels(_i);
#pragma omp parallel for num_threads(WORKERS - 1) schedule(static, 1)
    for (int i = 0; i < WORKERS; i++)
        run_workload(&works[i]);
    omp_set_max_active_levels(levels);
    for (int i = 0; i < WORKERS; i++)
        assert_undisturbed(&works[i]);
}

void add_endurance_tests(TCase *tests)
{
    tcase_add_loop_test(tests, memory_stays_flat_over_10000_updates_and_solves, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, calls_work_inside_an_openmp_region, 1, test_size(3, 2));
}
