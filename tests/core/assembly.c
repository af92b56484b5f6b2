/* Assembly from triplets, on one rank. */
#include "core/suite.h"
#include "support/triplets.h"

static rap_triplets random_description(generator *random, test_type type, triplets t)
{
    const rap_triplets form = {.rows = t.rows,
                               .cols = t.cols ? t.cols : RAP_NONE,
                               .value_type = type.value,
                               .index_type = type.index,
                               .index_memory = memory_of(random_placement(random)),
                               .value_memory = memory_of(random_placement(random)),
                               .base = (int32_t)random_below(random, 2),
                               .wide_indices = (int32_t)random_below(random, 2)};
    return describe_triplets(t, form);
}

START_TEST(sums_go_in_the_order_of_the_triplets)
{
    const test_type type = type_at(_i);
    generator random = {.state = (uint64_t)_i, .type = type.value, .inexact = true};
    const int64_t shapes[][3] = {{0, 0, 0},
                                 {5, 0, 9},
                                 {1, 1, 50},
                                 {40, 31, 20},
                                 {test_size(1500, 30), 7, test_size(30000, 600)}};
    for (int k = 0; k < COUNT(shapes); k++) {
        rap_context *ctx = new_threaded_context(THREAD_COUNTS[(_i + k) % COUNT(THREAD_COUNTS)]);
        triplets t = random_triplets(&random, shapes[k][0], shapes[k][1], shapes[k][2]);
        const rap_triplets given = random_description(&random, type, t);
        rap_assembly *assembly = NULL;
        ASSERT_OK(ctx, rap_assembly_create(ctx, &given, &assembly));
        const rap_matrix *matrix = assembled_matrix(keep_assembly(assembly));
        assert_matrix_near(read_matrix(matrix), scaled_matrix(reference_assembly(t, type.value), 0),
                           0);
        for (int step = 0; step < 2; step++, t.values = random_numbers(&random, t.count)) {
            const void *values = values_of_triplets(t, given);
            const rap_context_report before = context_report(ctx);
            ASSERT_OK(ctx, rap_assembly_compute(assembly, values));
            assert_only_numeric_work(ctx, before);
            assert_matrix_near(read_matrix(matrix), reference_assembly(t, type.value), 0);
        }
    }
}

static void assert_refused(rap_triplets given, rap_status status, const char *text)
{
    rap_context *ctx = new_context();
    rap_assembly *assembly = (rap_assembly *)&given;
    ASSERT_STATUS(ctx, rap_assembly_create(ctx, &given, &assembly), status, text);
    ck_assert_ptr_null(assembly);
}

START_TEST(wrong_triplets_are_refused)
{
    const int32_t rows[] = {1, -1, 3};
    const int32_t columns[] = {0, 99, 2};
    const rap_triplets good = {.struct_size = sizeof good,
                               .rows = 4,
                               .count = 3,
                               .row_indices = rows,
                               .column_indices = columns};
    rap_triplets given = good;
    given.rows = 3;
    assert_refused(given, RAP_ERROR_INVALID_STRUCTURE,
                   "triplet 2 has row 3, but with base 0 the rows go from 0 to 2");
    given.base = 1;
    assert_refused(given, RAP_ERROR_INVALID_STRUCTURE, "triplet 1 has column 0");
    given.base = 2;
    assert_refused(given, RAP_ERROR_INVALID_ARGUMENT, "base");
    given = good;
    given.count = -1;
    assert_refused(given, RAP_ERROR_INVALID_SIZE, "count");
    given = good;
    given.column_indices = NULL;
    assert_refused(given, RAP_ERROR_NULL_POINTER, "column_indices");

    rap_context *ctx = new_context();
    rap_assembly *assembly = NULL;
    ASSERT_OK(ctx, rap_assembly_create(ctx, &good, &assembly));
    ASSERT_STATUS(ctx, rap_assembly_compute(keep_assembly(assembly), NULL), RAP_ERROR_NULL_POINTER,
                  "values");
    if (test_memory() == RAP_MEMORY_HOST)
        ASSERT_STATUS(ctx,
                      rap_assembly_compute(assembly, csr_of(assembled_matrix(assembly)).values),
                      RAP_ERROR_INVALID_ARGUMENT, "values");
}

void add_assembly_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sums_go_in_the_order_of_the_triplets, 0, type_count());
    tcase_add_test(tests, wrong_triplets_are_refused);
}
