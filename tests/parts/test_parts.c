/* The interfaces between the library's parts, with stand-ins that no public call can give. */
#include "amg/options.h"
#include "amg/setup.h"
#include "amg/update.h"
#include "solver/handle.h"
#include "support/hierarchy.h"
#include "support/problems.h"
#include "support/reference.h"

/* M = I / 4, which offers no multivectors and no copy of A. */
typedef struct scaling {
    rap_dist_matrix a;
    rap_context *ctx;
    uint64_t version;
    int64_t recorded_iterations;
} scaling;

static rap_status update(void *self, const rap_matrix *a, rap_reuse reuse)
{
    scaling *m = self;
    (void)reuse;
    *m = (scaling){.a = rap_dist_of(a), .ctx = a->ctx, .version = m->version + 1};
    return RAP_SUCCESS;
}

static rap_status follow(void *self)
{
    (void)self;
    return RAP_SUCCESS;
}

static void scale(const void *self, rap_vec r, rap_vec z, rap_scalars *dot)
{
    rap_context *ctx = ((const scaling *)self)->ctx;
    rap_scale(ctx, 0.25, r, z);
    if (dot)
        *dot = rap_dot_each(ctx, r, z);
}

static rap_status prepare(void *self, rap_op op, int width, rap_preconditioner_form *form)
{
    const scaling *m = self;
    *form = (rap_preconditioner_form){.apply = width ? NULL : scale,
                                      .self = m,
                                      .shape = rap_column_shape(&m->a),
                                      .op = op,
                                      .version = m->version};
    return RAP_SUCCESS;
}

static bool is_hermitian(void *self)
{
    (void)self;
    return true;
}

static rap_status assess(void *self, bool may_probe, rap_accuracy *accuracy)
{
    (void)self, (void)may_probe;
    *accuracy = (rap_accuracy){.condition = 100, .blind_spot = 1, .new_contrast = 1};
    return RAP_SUCCESS;
}

static void record(void *self, rap_solve_record solve)
{
    ((scaling *)self)->recorded_iterations += solve.iterations;
}

static const char *advise(const void *self, rap_krylov krylov)
{
    (void)self, (void)krylov;
    return "use multigrid";
}

static void report(void *self, rap_amg_report *whole, int which, rap_level_report *level)
{
    (void)self, (void)which, (void)level;
    *whole = (rap_amg_report){0};
}

static void destroy(void *self)
{
    (void)self;
}

static hierarchy with_scaling(scaling *m)
{
    static const rap_preconditioner_calls calls = {update, follow, prepare, is_hermitian, assess,
                                                   record, advise, report,  destroy};
    hierarchy h = new_plain_hierarchy(generated("poisson5:%d", 15), (rap_amg_options){0});
    h.amg->m.calls->destroy(h.amg->m.self);
    h.amg->m = (rap_preconditioner){&calls, m};
    ASSERT_OK(h.ctx, update_values(&h, h.a, RAP_REUSE_AUTO));
    return h;
}

START_TEST(the_solver_takes_any_preconditioner)
{
    scaling *m = new_array(1, sizeof *m);
    const hierarchy h = with_scaling(m);
    const number *x = ones(h.a.rows);
    const rap_solve_options options = {.op = _i ? RAP_OP_TRANSPOSE : RAP_OP_NONE};
    const solution found = try_solve(&h, reference_spmv(h.a, x), NULL, options);
    ASSERT_OK(h.ctx, found.status);
    assert_values_near(found.x, x, h.a.rows, 1e-7);
    ck_assert_int_eq(found.report.krylov, RAP_KRYLOV_CG);
    ck_assert_int_gt(found.report.iterations, 20);
    ck_assert_int_eq(m->recorded_iterations, found.report.iterations);
    ck_assert(apply(&h, x)[7] == 0.25);
}

START_TEST(a_slow_solve_gets_the_preconditioners_advice)
{
    const hierarchy h = with_scaling(new_array(1, sizeof(scaling)));
    const solution found =
        try_solve(&h, ones(h.a.rows), NULL, (rap_solve_options){.max_iterations = 3});
    ASSERT_STATUS(h.ctx, found.status, RAP_ERROR_NOT_CONVERGED, "use multigrid");
}

static rap_status refuse(rap_smoother_instance *smoother)
{
    return RAP_FAIL(smoother->a->ctx, RAP_ERROR_INDEFINITE, "a pivot is negative");
}

/* On the finest level and on a coarse one, at either depth. */
START_TEST(a_smoothers_failure_fails_the_update)
{
    rap_context *ctx = new_context();
    const rap_matrix *a = new_plain_matrix(ctx, generated("poisson5:%d", 30));
    const rap_amg_options given = {.struct_size = sizeof given, .method = RAP_METHOD_AGGREGATION};
    const rap_smoother_method failing = {.update = refuse};
    rap_shared_buffer shared = {.arena.ctx = ctx};
    rap_hierarchy *h = new_array(1, sizeof *h);
    rap_amg_options options;
    ASSERT_OK(ctx, rap_read_amg_options(ctx, &given, a, &options));
    ASSERT_OK(ctx, rap_start_hierarchy(h, a, &options, &(rap_amg_options){0}, &shared));
    h->a = a;
    h->watch = rap_start_stopwatch(ctx);
    ASSERT_OK(ctx, rap_set_up_levels(h));
    h->levels[_i % 2].smoother.method = &failing;
    ASSERT_STATUS(ctx, rap_update_levels(h, (rap_reuse)(_i / 2), rap_take_finest(h)),
                  RAP_ERROR_INDEFINITE, "a pivot is negative");
    rap_release_hierarchy(h);
    rap_release_all(&shared.arena);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("parts");
    TCase *tests = add_case(suite, "interfaces");
    tcase_add_loop_test(tests, the_solver_takes_any_preconditioner, 0, 2);
    tcase_add_test(tests, a_slow_solve_gets_the_preconditioners_advice);
    tcase_add_loop_test(tests, a_smoothers_failure_fails_the_update, 0, 4);
    return suite;
}
