/* The generated problems, against their definitions. */
#include "io/suite.h"
#include "support/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static host_matrix generated(const char *spec)
{
    const host_matrix a = read_matrix(must_generate(new_context(), spec, DOUBLE_32));
    assert_sorted(a);
    return a;
}

/* Column-major. */
static const number *coordinates_of(const char *spec)
{
    rap_context *ctx = new_context();
    rap_dense *coordinates = NULL;
    ASSERT_OK(ctx, rap_problem_coordinates(ctx, spec, NULL, &coordinates));
    return read_dense(keep_dense(coordinates));
}

static const struct {
    const char *spec;
    int rows, dimensions;
    double diagonal, reach; /* the greatest squared distance of a neighbour */
} stencils[] = {{"poisson5:4x3", 12, 2, 4, 1},    {"poisson7:4x3x2", 24, 3, 6, 1},
                {"poisson7:1", 1, 3, 6, 1},       {"poisson27:3x4x5", 60, 3, 26, 3},
                {"poisson27:1x2x1", 2, 3, 26, 3}, {"diffusion3d:3,contrast=1", 27, 3, 6, 1}};

START_TEST(a_stencil_links_the_points_within_reach)
{
    const int n = stencils[_i].rows;
    const number *position = coordinates_of(stencils[_i].spec);
    number *expected = new_array(n * n, sizeof *expected);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double squared = 0;
            for (int d = 0; d < stencils[_i].dimensions; d++)
                squared += pow(creal(position[d * n + i] - position[d * n + j]), 2);
            expected[i * n + j] = i == j ? stencils[_i].diagonal : -(squared <= stencils[_i].reach);
        }
    assert_entries(generated(stencils[_i].spec), n, n, expected);
}

/* Gaussian elimination without pivoting meets only positive pivots. */
static void assert_positive_definite(host_matrix a)
{
    const int64_t n = a.rows;
    double *dense = new_array(n * n, sizeof *dense);
    for (int64_t row = 0; row < n; row++)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
            dense[row * n + a.columns[k]] = creal(a.values[k]);
    for (int64_t k = 0; k < n; k++) {
        ck_assert_double_gt(dense[k * n + k], 1e-6);
        for (int64_t i = k + 1; i < n; i++)
            for (int64_t j = k + 1; j < n; j++)
                dense[i * n + j] -= dense[i * n + k] * dense[k * n + j] / dense[k * n + k];
    }
}

static const char *const definite[] = {"diffusion2d:9x7,time=0.3",
                                       "diffusion3d:5x4x6,seed=9",
                                       "elasticity:3x2x4",
                                       "elasticity:1,poisson=0.49",
                                       "mesh:6x5x4",
                                       "mesh:1"};

START_TEST(the_matrix_is_symmetric_positive_definite)
{
    const host_matrix a = generated(definite[_i]);
    const host_matrix transposed = reference_op(a, RAP_OP_TRANSPOSE);
    assert_matrix_near(transposed, a, 0);
    assert_positive_definite(a);

    rap_context *ctx = new_context();
    rap_problem_report report = {.struct_size = sizeof report};
    ASSERT_OK(ctx, rap_problem_get_report(ctx, definite[_i], &report));
    ck_assert(report.rows == a.rows && report.cols == a.cols);
}

static double relative_change(host_matrix from, host_matrix to)
{
    assert_same_pattern(to, from);
    double sum = 0;
    for (int64_t k = 0; k < from.nnz; k++)
        sum += fabs(log(creal(to.values[k] / from.values[k])));
    return sum / (double)from.nnz;
}

START_TEST(the_coefficient_has_its_contrast_and_moves_on_a_fixed_pattern)
{
    const host_matrix start = generated("diffusion2d:64,contrast=1e4");
    double least = INFINITY;
    double most = 0;
    for (int64_t k = 0; k < start.nnz; k++)
        if (creal(start.values[k]) < 0) {
            least = fmin(least, -creal(start.values[k]));
            most = fmax(most, -creal(start.values[k]));
        }
    ck_assert_double_eq_tol(least, 1, 1e-12);
    ck_assert_double_eq_tol(most, 1e4, 1e-8);
    const double soon = relative_change(start, generated("diffusion2d:64,contrast=1e4,time=1e-3"));
    const double late = relative_change(start, generated("diffusion2d:64,contrast=1e4,time=0.5"));
    ck_assert(soon > 0 && soon < 0.2 && late > 1);
}

/* u = gradient * position, which elements reproduce exactly. */
static const number *displacement(const number *position, int64_t nodes,
                                  const double gradient[3][3])
{
    number *u = new_array(3 * nodes, sizeof *u);
    for (int64_t k = 0; k < 3 * nodes; k++)
        for (int d = 0; d < 3; d++)
            u[k] += gradient[k % 3][d] * position[d * nodes + k / 3];
    return u;
}

START_TEST(elasticity_has_the_energy_of_a_uniform_strain_and_none_for_rotation)
{
    const char *spec = "elasticity:4x3x2,poisson=0.25";
    const double cells = 24;
    const double lambda = 0.4;
    const double mu = 0.4;
    const host_matrix a = generated(spec);
    const int64_t nodes = a.rows / 3;
    const number *position = coordinates_of(spec);

    const number *u = displacement(position, nodes, (const double[3][3]){{1}, {2}, {3}});
    const double energy = creal(reference_dot(u, reference_spmv(a, u), a.rows));
    ck_assert_double_eq_tol(energy, cells * (lambda + 2 * mu + mu * (2 * 2 + 3 * 3)), 1e-10);

    const double rotation[3][3] = {{0, 1, 2}, {-1, 0, 3}, {-2, -3, 0}};
    const number *force = reference_spmv(a, displacement(position, nodes, rotation));
    for (int64_t k = 0; k < a.rows; k++)
        if (creal(position[k / 3]) > 1) /* not next to the clamped face */
            ck_assert_double_lt(cabs(force[k]), 1e-12);
}

START_TEST(the_mesh_has_uneven_rows)
{
    const host_matrix a = generated("mesh:16");
    ck_assert_int_gt(longest_row(a), 3 * a.nnz / a.rows);
}

START_TEST(a_random_matrix_has_its_shape_and_density)
{
    const host_matrix a = generated("random:300x500,density=0.1,seed=5");
    ck_assert(a.rows == 300 && a.cols == 500);
    ck_assert_int_lt(llabs(a.nnz - 15000), 600); /* five standard deviations */
    ck_assert_int_ne(generated("random:300x500,density=0.1,seed=6").nnz, a.nnz);
    ck_assert_int_eq(generated("random:7x9,density=1").nnz, 63);
    ck_assert_int_eq(generated("random:7,density=0").nnz, 0);
    ck_assert_int_eq(generated("random:0x4").cols, 4);
    /* Visiting each of these 10^13 places would never end. */
    ck_assert_int_lt(llabs(generated("random:5000x2000000000,density=1e-9").nnz - 10000), 500);
}

START_TEST(a_power_law_graph_is_symmetric_and_has_hubs)
{
    const host_matrix a = generated("powerlaw:5000,degree=6");
    assert_identical(reference_op(a, RAP_OP_TRANSPOSE), a);
    ck_assert(a.nnz > 5 * a.rows && a.nnz <= 6 * a.rows);
    ck_assert_int_gt(longest_row(a), 100 * 6);
    ck_assert_int_lt(longest_row(generated("powerlaw:5000,degree=6,exponent=20")), 10 * 6);
}

static const char *const every_kind[] = {"poisson5:40",    "poisson7:11",    "poisson27:11",
                                         "diffusion2d:40", "diffusion3d:11", "elasticity:9x5x6",
                                         "mesh:11",        "random:1100",    "powerlaw:1100"};

START_TEST(threads_and_types_change_nothing_but_the_rounding)
{
    const host_matrix a =
        read_matrix(must_generate(new_threaded_context(1), every_kind[_i], DOUBLE_32));
    rap_context *ctx = new_threaded_context(5);
    assert_identical(read_matrix(must_generate(ctx, every_kind[_i], DOUBLE_32)), a);
    for (int i = 0; i < type_count(); i++) {
        const host_matrix typed = read_matrix(must_generate(ctx, every_kind[_i], type_at(i)));
        for (int64_t k = 0; k < typed.nnz; k++)
            typed.values[k] = creal(typed.values[k]);
        assert_matrix_near(typed, a, is_single(type_at(i).value) ? 1e-6 : 0);
    }
}

static const struct {
    const char *spec;
    rap_status status;
    const char *message;
} refusals[] = {
    {"poisson9:4", RAP_ERROR_INVALID_ARGUMENT, "one of poisson5, poisson7"},
    {"poisson7", RAP_ERROR_INVALID_ARGUMENT, "write NAME:SIZE"},
    {"poisson7:", RAP_ERROR_INVALID_ARGUMENT, "not a whole number"},
    {"poisson7:0", RAP_ERROR_INVALID_ARGUMENT, "at least 1"},
    {"random:-1", RAP_ERROR_INVALID_ARGUMENT, "at least 0"},
    {"poisson7:4x4", RAP_ERROR_INVALID_ARGUMENT, "N or NxMxK"},
    {"poisson5:4x4x4", RAP_ERROR_INVALID_ARGUMENT, "N or NxM"},
    {"poisson7:4,time=1", RAP_ERROR_INVALID_ARGUMENT, "'time' is not a key"},
    {"diffusion2d:4,time", RAP_ERROR_INVALID_ARGUMENT, "time must be a number"},
    {"diffusion2d:4,time=nan", RAP_ERROR_INVALID_ARGUMENT, "time must be a number"},
    {"random:4,density=2", RAP_ERROR_INVALID_ARGUMENT, "from 0 to 1"},
    {"random:4,seed=1.5", RAP_ERROR_INVALID_ARGUMENT, "whole number"},
    {"poisson7:700", RAP_ERROR_OVERFLOW, "RAP_INDEX_MIXED"},
    {"mesh:600", RAP_ERROR_OVERFLOW, "RAP_INDEX_MIXED"},
    {"poisson7:1300", RAP_ERROR_OVERFLOW, "RAP_INDEX_64"},
    {"poisson7:3000000", RAP_ERROR_OVERFLOW, "any index type"},
    {"poisson7:99999999999999999999", RAP_ERROR_OVERFLOW, "any index type"},
};

static void assert_refused(const char *spec, test_type type, rap_status status, const char *message)
{
    rap_context *ctx = new_context();
    const rap_problem_options options = {
        .struct_size = sizeof options, .value_type = type.value, .index_type = type.index};
    const int64_t before = context_report(ctx).allocations;
    rap_matrix *matrix = NULL;
    ASSERT_STATUS(ctx, rap_problem_generate(ctx, spec, &options, &matrix), status, message);
    ck_assert_ptr_null(strstr(rap_context_message(ctx), "--")); /* no flag of the command */
    ck_assert_int_eq(context_report(ctx).allocations, before);
}

START_TEST(a_bad_spec_is_refused_before_any_allocation)
{
    assert_refused(refusals[_i].spec, DOUBLE_32, refusals[_i].status, refusals[_i].message);
}

START_TEST(more_than_physical_memory_is_refused_before_any_allocation)
{
    const char *const specs[] = {"random:2000000000,density=1e-4",
                                 "powerlaw:2000000000,degree=1e5"};
    for (int i = 0; i < type_count(); i++)
        if (type_at(i).index != RAP_INDEX_32)
            assert_refused(specs[_i], type_at(i), RAP_ERROR_OUT_OF_MEMORY, "this machine has");
    assert_refused(specs[_i], DOUBLE_32, RAP_ERROR_OVERFLOW, "RAP_INDEX_MIXED");
}

START_TEST(a_problem_is_told_from_a_file)
{
    ck_assert(rap_is_problem("poisson7:100") && rap_is_problem("mesh:nonsense"));
    ck_assert(!rap_is_problem("poisson7.mtx") && !rap_is_problem("./mesh:4") &&
              !rap_is_problem(NULL));
    rap_context *ctx = new_context();
    rap_dense *coordinates = NULL;
    ASSERT_STATUS(ctx, rap_problem_coordinates(ctx, "random:4", NULL, &coordinates),
                  RAP_ERROR_INVALID_ARGUMENT, "no coordinates");
}

/* Both are consistent, so away from the edge they map u = x and u = y to the wind. The elements
 * weigh that with a cell's area. */
START_TEST(transport_has_its_wind)
{
    enum { SIDE = 39 };
    const char *name = _i % 2 ? "supg" : "upwind";
    const bool swirls = _i / 2;
    const char *spec = text_of("%s:%d,swirl=%d,time=%g", name, SIDE, swirls, swirls ? 0 : 0.25);
    const host_matrix a = generated(spec);
    const number *position = coordinates_of(spec);
    const double weight = _i % 2 ? pow(SIDE + 1, -2) : 1;
    const number *found[] = {reference_spmv(a, position), reference_spmv(a, position + a.rows)};
    for (int64_t i = SIDE; i < a.rows - SIDE; i++) {
        const double x = 2 * creal(position[i]) - 1;
        const double y = 2 * creal(position[a.rows + i]) - 1;
        const double wind[] = {swirls ? 2 * y * (1 - x * x) : -0.5,
                               swirls ? -2 * x * (1 - y * y) : sqrt(0.75)};
        for (int d = 0; d < 2 && i % SIDE > 0 && i % SIDE < SIDE - 1; d++)
            ck_assert_double_eq_tol(creal(found[d][i]) / weight, wind[d], _i == 3 ? 0.15 : 1e-9);
    }
    assert_same_pattern(generated(text_of("%s:%d,time=0.6", name, SIDE)), a);
}

void add_problem_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "problems");
    tcase_add_loop_test(tests, a_stencil_links_the_points_within_reach, 0, COUNT(stencils));
    tcase_add_loop_test(tests, the_matrix_is_symmetric_positive_definite, 0, COUNT(definite));
    tcase_add_test(tests, the_coefficient_has_its_contrast_and_moves_on_a_fixed_pattern);
    tcase_add_test(tests, elasticity_has_the_energy_of_a_uniform_strain_and_none_for_rotation);
    tcase_add_loop_test(tests, transport_has_its_wind, 0, 4);
    tcase_add_test(tests, the_mesh_has_uneven_rows);
    tcase_add_test(tests, a_random_matrix_has_its_shape_and_density);
    tcase_add_test(tests, a_power_law_graph_is_symmetric_and_has_hubs);
    tcase_add_loop_test(tests, threads_and_types_change_nothing_but_the_rounding, 0,
                        COUNT(every_kind));
    tcase_add_loop_test(tests, a_bad_spec_is_refused_before_any_allocation, 0, COUNT(refusals));
    tcase_add_loop_test(tests, more_than_physical_memory_is_refused_before_any_allocation, 0, 2);
    tcase_add_test(tests, a_problem_is_told_from_a_file);
}
