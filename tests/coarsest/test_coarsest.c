#include "amg/coarse/pseudo_inverse.h"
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
                               .work = new_array(rap_inversion_work(n) * parts, sizeof(double))};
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

/* Blocks v * v^H, where v has `size` entries that are equal but for their signs. */
static square tied_blocks(int64_t blocks, int64_t size, double weight)
{
    const square a = new_square(blocks * size);
    for (int64_t j = 0; j < a.rows; j++)
        for (int64_t i = j / size * size; i < (j / size + 1) * size; i++)
            a.values[j * a.rows + i] = (i + j) % 2 == 0 ? weight : -weight;
    return a;
}

/* xGESVJ alone fails on many of these. */
START_TEST(tied_semidefinite_blocks_get_a_semidefinite_inverse)
{
    for (int64_t size = 2; size <= 7; size++) {
        for (int64_t blocks = 1; blocks <= 8; blocks++) {
            const double weight = 1 / (double)blocks;
            assert_near(
                pseudo_inverse(tied_blocks(blocks, size, weight), WIDE_TYPES[_i], NOISE, blocks),
                tied_blocks(blocks, size, 1 / (weight * (double)(size * size))));
        }
    }
}

/* A method that pivots on the largest entry would leave the diagonal here. */
START_TEST(rounding_in_a_tie_leaves_the_inverse_hermitian)
{
    const square a = tied_blocks(1, 2, 1);
    a.values[1] = a.values[2] = nextafter(-1, -2);
    assert_near(pseudo_inverse(a, WIDE_TYPES[_i], NOISE, 1), tied_blocks(1, 2, 0.25));
}

/* Chains of `size` rows with random links, each row tied to the ground as well. */
static square separate_chains(generator *random, int64_t rows, int64_t size)
{
    const square a = new_square(rows);
    for (int64_t i = 0; i < rows; i++) {
        a.values[i * rows + i] += 0.1;
        if (i % size == 0)
            continue;
        const double link = cabs(random_number(random));
        a.values[i * rows + i] += link;
        a.values[(i - 1) * rows + i - 1] += link;
        a.values[i * rows + i - 1] = a.values[(i - 1) * rows + i] = -link;
    }
    return a;
}

/* One run of xGESVJ stops too early on a few in a thousand of these. */
START_TEST(a_matrix_that_falls_into_blocks_is_inverted)
{
    generator random = {.state = 1, .type = WIDE_TYPES[_i], .inexact = true};
    for (int trial = 0; trial < test_size(2000, 100); trial++) {
        const size_t mark = keep_mark();
        const square a = separate_chains(&random, 12 + trial % 13, 2 + trial % 3);
        assert_penrose_conditions(a, pseudo_inverse(a, random.type, NOISE, a.rows));
        release_to(mark);
    }
}

START_TEST(an_entry_that_is_not_finite_gives_nan)
{
    const double entries[] = {(double)INFINITY, (double)NAN};
    for (int i = 0; i < COUNT(entries); i++) {
        const square a = shifted_ring(4, 1);
        a.values[5] = entries[i];
        const square inverse = pseudo_inverse(a, WIDE_TYPES[_i], NOISE, -1);
        for (int64_t k = 0; k < a.rows * a.rows; k++)
            ck_assert(isnan(creal(inverse.values[k])));
    }
}

/* The entries of its inverse are about 5000 / scale. */
static host_matrix nearly_singular_pair(double scale)
{
    host_matrix a = start_matrix(2, 2, 4);
    for (int64_t i = 0; i < 2; i++) {
        for (int64_t j = 0; j < 2; j++)
            add_entry(&a, j, i == j ? scale : -0.9999 * scale);
        end_row(&a);
    }
    return a;
}

START_TEST(an_inverse_that_overflows_is_refused)
{
    const matrix_form form = {.type = type_at(_i)};
    const host_matrix tiny = nearly_singular_pair(is_single(form.type.value) ? 1e-36 : 1e-306);
    const char *cause = "the inverse of the coarsest operator overflows";
    rap_context *ctx = new_context();
    rap_amg *amg = NULL;
    ASSERT_STATUS(ctx, rap_amg_setup(ctx, new_matrix(ctx, tiny, form), NULL, &amg),
                  RAP_ERROR_NOT_FINITE, cause);
    hierarchy h = new_hierarchy(ctx, nearly_singular_pair(1), form, (rap_amg_options){0});
    ASSERT_STATUS(ctx, update_values(&h, tiny, RAP_REUSE_GALERKIN), RAP_ERROR_NOT_FINITE, cause);
    ASSERT_OK(ctx, update_values(&h, nearly_singular_pair(2), RAP_REUSE_GALERKIN));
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

/* Only a singular level of this size is left to LAPACK. */
static host_matrix with_zero_row_sums(host_matrix a)
{
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] = a.columns[k] == i ? (double)(a.offsets[i + 1] - a.offsets[i] - 1) : -1;
    return a;
}

START_TEST(a_large_coarsest_level_has_the_same_bits_at_any_thread_count)
{
    const host_matrix a = with_zero_row_sums(diffusion(_i == 0 ? test_size(20, 15) : 15, 0));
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
    tcase_add_loop_test(dense, tied_semidefinite_blocks_get_a_semidefinite_inverse, 0, types);
    tcase_add_loop_test(dense, rounding_in_a_tie_leaves_the_inverse_hermitian, 0, types);
    tcase_add_loop_test(dense, a_matrix_that_falls_into_blocks_is_inverted, 0, types);
    tcase_add_loop_test(dense, an_entry_that_is_not_finite_gives_nan, 0, types);
    tcase_add_loop_test(add_case(suite, "errors"), an_inverse_that_overflows_is_refused, 0,
                        type_count());
    tcase_add_loop_test(add_case(suite, "threads"),
                        a_large_coarsest_level_has_the_same_bits_at_any_thread_count, 0,
                        type_count());
    return suite;
}
