#include "amg/pseudo_inverse.h"
#include "support/hierarchy.h"
#include "support/problems.h"
#include "support/random.h"

#include <math.h>
#include <omp.h>

static const double NOISE = 1e-13;
static const double TOLERANCE = 1e-9;

/* Square, and stored by columns. */
typedef struct square {
    int64_t rows;
    number *values;
} square;

static square new_square(int64_t rows)
{
    return (square){rows, new_array(rows * rows, sizeof(number))};
}

static square product(square a, square b)
{
    const int64_t n = a.rows;
    const square c = new_square(n);
    for (int64_t j = 0; j < n; j++)
        for (int64_t k = 0; k < n; k++)
            for (int64_t i = 0; i < n; i++)
                c.values[j * n + i] += a.values[k * n + i] * b.values[j * n + k];
    return c;
}

static square adjoint(square a)
{
    const square result = new_square(a.rows);
    for (int64_t j = 0; j < a.rows; j++)
        for (int64_t i = 0; i < a.rows; i++)
            result.values[j * a.rows + i] = conj(a.values[i * a.rows + j]);
    return result;
}

static square random_columns(generator *random, int64_t rows, int64_t columns)
{
    const square a = new_square(rows);
    for (int64_t k = 0; k < rows * columns; k++)
        a.values[k] = random_number(random);
    return a;
}

static square pseudo_inverse(square a, rap_value_type type, double noise, int64_t expected_rank)
{
    const int64_t n = a.rows;
    const int64_t parts = is_complex(type) ? 2 : 1;
    const rap_inversion job = {.rows = n,
                               .parts = parts,
                               .matrix = pack_values(a.values, n * n, type),
                               .inverse = new_array(n * n * parts, sizeof(double)),
                               .work = new_array(n * RAP_INVERSION_WORK * parts, sizeof(double)),
                               .pivots = new_array(n, sizeof(int64_t))};
    ck_assert_int_eq(rap_pseudo_invert(job, noise), expected_rank);
    return (square){n, unpack_values(job.inverse, n * n, type)};
}

static void assert_near(square found, square expected)
{
    assert_values_near(found.values, expected.values, found.rows * found.rows, TOLERANCE);
}

static void assert_penrose_conditions(square a, square x)
{
    const square ax = product(a, x);
    const square xa = product(x, a);
    assert_near(product(ax, a), a);
    assert_near(product(xa, x), x);
    assert_near(adjoint(ax), ax);
    assert_near(adjoint(xa), xa);
}

static const rap_value_type WIDE_TYPES[] = {RAP_VALUE_DOUBLE, RAP_VALUE_COMPLEX_DOUBLE};

START_TEST(a_matrix_of_any_rank_gets_its_moore_penrose_inverse)
{
    generator random = {.state = 1, .type = WIDE_TYPES[_i], .inexact = true};
    for (int64_t rows = 1; rows <= 31; rows += 5) {
        for (int64_t rank = 0; rank <= rows; rank++) {
            const square a = product(random_columns(&random, rows, rank),
                                     adjoint(random_columns(&random, rows, rank)));
            assert_penrose_conditions(a, pseudo_inverse(a, random.type, NOISE, rank));
        }
    }
}

START_TEST(zero_diagonals_and_extreme_scales_are_inverted)
{
    for (int exponent = -900; exponent <= 900; exponent += 900) {
        const square shift = new_square(4);
        for (int64_t j = 1; j < shift.rows; j++)
            shift.values[j * shift.rows + j - 1] = ldexp((double)j, exponent);
        assert_penrose_conditions(shift,
                                  pseudo_inverse(shift, WIDE_TYPES[_i], ldexp(NOISE, exponent), 3));
    }
}

/* Its smallest singular value is `shift`, with a constant vector. */
static square shifted_ring(int64_t n, double shift)
{
    const square a = new_square(n);
    for (int64_t i = 0; i < n; i++) {
        a.values[i * n + i] = 2 + shift;
        a.values[i * n + (i + 1) % n] = a.values[(i + 1) % n * n + i] = -1;
    }
    return a;
}

START_TEST(the_rank_drops_where_a_singular_value_meets_the_noise)
{
    (void)pseudo_inverse(shifted_ring(100, 2 * NOISE), WIDE_TYPES[_i], NOISE, 100);
    (void)pseudo_inverse(shifted_ring(100, NOISE / 2), WIDE_TYPES[_i], NOISE, 99);
}

/* OpenMP's own count is set too, because that is what a threaded dependency would follow. */
static uint64_t fingerprint_of_one_level(host_matrix a, test_type type, int threads)
{
    const int usual_threads = omp_get_max_threads();
    omp_set_num_threads(threads);
    const hierarchy h = new_hierarchy(new_threaded_context(threads), a, (matrix_form){.type = type},
                                      (rap_amg_options){.coarse_rows = (int32_t)a.rows});
    omp_set_num_threads(usual_threads);
    ck_assert_int_eq(amg_report(h.amg).levels, 1);
    return fingerprint(&h);
}

START_TEST(a_large_coarsest_level_has_the_same_bits_at_any_thread_count)
{
    const host_matrix a = diffusion(_i == 0 ? test_size(32, 15) : 15, 0);
    const uint64_t expected = fingerprint_of_one_level(a, type_at(_i), THREAD_COUNTS[0]);
    for (int i = 1; i < COUNT(THREAD_COUNTS); i++)
        ck_assert_uint_eq(fingerprint_of_one_level(a, type_at(_i), THREAD_COUNTS[i]), expected);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("coarsest");
    TCase *dense = add_case(suite, "dense");
    const int types = COUNT(WIDE_TYPES);
    tcase_add_loop_test(dense, a_matrix_of_any_rank_gets_its_moore_penrose_inverse, 0, types);
    tcase_add_loop_test(dense, zero_diagonals_and_extreme_scales_are_inverted, 0, types);
    tcase_add_loop_test(dense, the_rank_drops_where_a_singular_value_meets_the_noise, 0, types);
    tcase_add_loop_test(add_case(suite, "threads"),
                        a_large_coarsest_level_has_the_same_bits_at_any_thread_count, 0,
                        type_count());
    return suite;
}
