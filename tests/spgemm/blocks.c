/* Block CSR, and products that go block by block. */
#include "support/blocks.h"
#include "spgemm/suite.h"
#include "support/plans.h"
#include "support/random.h"
#include "support/reference.h"

/* The tuned sizes, some others, and one that is too small for blocks. */
static const struct {
    int rows, inner, cols;
} SIZES[] = {{3, 3, 6}, {6, 3, 6}, {6, 6, 6}, {3, 3, 3}, {2, 2, 3},  {3, 2, 3},
             {2, 2, 2}, {5, 1, 7}, {1, 9, 1}, {2, 1, 2}, {1, 2, 300}};

typedef struct operand {
    host_matrix entries;
    rap_bsr bsr;
    rap_matrix *matrix;
} operand;

static operand new_operand(rap_context *ctx, generator *random, test_type type, host_matrix pattern,
                           block_shape shape)
{
    operand made = {.entries = with_random_values(random, kronecker(pattern, shape, NULL))};
    made.bsr = new_bsr(made.entries, shape, random_form(random, type),
                       (rap_layout)random_below(random, 2));
    made.matrix = wrap_bsr(ctx, made.bsr);
    return made;
}

static void renew_values(generator *random, operand *changed)
{
    changed->entries = with_random_values(random, changed->entries);
    write_blocks(changed->bsr, changed->entries);
}

/* With D in every third case, and a transposed A in every fourth. */
static void check_blocks(rap_context *ctx, generator *random, test_type type, int size, int variant)
{
    const block_shape left = {SIZES[size].rows, SIZES[size].inner};
    const block_shape right = {SIZES[size].inner, SIZES[size].cols};
    const rap_op op = variant % 4 == 1 ? RAP_OP_CONJUGATE_TRANSPOSE : RAP_OP_NONE;
    const int n = test_size(9, 4);
    operand a = new_operand(ctx, random, type, random_matrix(random, n, n, n, random_order(random)),
                            op ? (block_shape){left.width, left.height} : left);
    operand b = new_operand(ctx, random, type,
                            random_matrix(random, n, n + 2, 4, random_order(random)), right);
    const operand d =
        new_operand(ctx, random, type, random_matrix(random, n, n + 2, 3, ROWS_SORTED),
                    (block_shape){left.height, right.width});
    const number scalars[] = {random_number(random), random_number(random)};
    const rap_csrgemm_terms terms = {
        sizeof terms,
        new_scalar(scalars[0], type.value, RAP_MEMORY_HOST),
        a.matrix,
        b.matrix,
        variant % 3 ? NULL : new_scalar(scalars[1], type.value, RAP_MEMORY_HOST),
        d.matrix,
        .op_a = op};
    rap_csrgemm_info *plan = variant % 5 ? new_plan(ctx, BUDGETS[variant % 2]) : NULL;
    rap_matrix *c = NULL;
    ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, plan, &c));
    keep_matrix(c);
    for (int pass = 0;; pass++) {
        const reference_terms same = {type.value,
                                      &scalars[0],
                                      reference_op(a.entries, op),
                                      b.entries,
                                      terms.beta ? &scalars[1] : NULL,
                                      d.entries};
        assert_matrix_near(read_matrix(c), reference_csrgemm(same), 0);
        if (!plan || pass == 1)
            return;
        renew_values(random, &a);
        renew_values(random, &b);
        const rap_context_report before = context_report(ctx);
        ASSERT_OK(ctx, rap_csrgemm_numeric(plan, &terms, c));
        assert_only_numeric_work(ctx, before);
        ck_assert_int_eq(plan_report(plan).products, count_products(same.a, same.b));
    }
}

START_TEST(a_product_of_blocks_has_the_bits_of_the_reference)
{
    const test_type type = sampled_type_at(_i);
    generator random = {.state = (uint64_t)_i, .type = type.value, .inexact = true};
    rap_context *ctx = new_context();
    for (int variant = 0; variant < COUNT(SIZES) * test_size(8, 2); variant++) {
        const size_t mark = keep_mark();
        check_blocks(ctx, &random, type, variant % COUNT(SIZES), variant);
        release_to(mark);
    }
}

static host_matrix rows_of_length(generator *random, int rows, int cols, int length)
{
    host_matrix a = start_matrix(rows, cols, (int64_t)rows * length);
    for (int i = 0; i < rows; i++)
        add_random_row(random, &a, length, ROWS_SHUFFLED);
    return a;
}

/* Rows of A longer than a GPU's chunk, and of C larger than its shared memory. */
START_TEST(long_rows_of_blocks_are_right_and_their_schedule_is_small)
{
    generator random = {.state = 7, .inexact = true};
    rap_context *ctx = new_threaded_context(2);
    const operand a = new_operand(ctx, &random, DOUBLE_32, rows_of_length(&random, 3, 90, 70),
                                  (block_shape){6, 3});
    const operand b = new_operand(ctx, &random, DOUBLE_32, rows_of_length(&random, 90, 160, 5),
                                  (block_shape){3, 6});
    const rap_csrgemm_terms terms = plain_terms(a.matrix, b.matrix);
    rap_csrgemm_info *plan = new_plan(ctx, BUDGETS[_i]);
    rap_matrix *c = NULL;
    ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, plan, &c));
    assert_matrix_near(read_matrix(keep_matrix(c)),
                       reference_product(RAP_VALUE_DOUBLE, a.entries, b.entries), 0);
    ck_assert_int_eq(plan_report(plan).schedule_bytes > 0, BUDGETS[_i] == 0);
    ck_assert_int_lt(plan_report(plan).schedule_bytes, plan_report(plan).products / 40);
}

START_TEST(a_galerkin_product_of_blocks_goes_back_to_blocks)
{
    const test_type type = sampled_type_at(_i);
    const block_shape coarse = {6, 6};
    generator random = {.state = 3, .type = type.value, .inexact = true};
    rap_context *ctx = new_context();
    operand a = new_operand(ctx, &random, type, random_matrix(&random, 12, 12, 5, ROWS_SHUFFLED),
                            (block_shape){3, 3});
    const operand p = new_operand(ctx, &random, type, random_matrix(&random, 12, 4, 2, ROWS_SORTED),
                                  (block_shape){3, 6});
    const host_matrix r = reference_op(p.entries, RAP_OP_CONJUGATE_TRANSPOSE);
    rap_galerkin *galerkin = new_galerkin(ctx, 0);
    rap_matrix *ac = NULL;
    ASSERT_OK(ctx, rap_galerkin_setup(galerkin, NULL, a.matrix, p.matrix, &ac));
    keep_matrix(ac);

    const matrix_form form = random_form(&random, type);
    host_matrix expected = reference_galerkin(type.value, r, a.entries, p.entries);
    const host_matrix spoilt = with_moved_entry(scaled_matrix(expected, 0), 0);
    const rap_bsr out = new_bsr(spoilt, coarse, form, RAP_LAYOUT_COLUMN_MAJOR);
    ASSERT_OK(ctx, rap_matrix_export_bsr(ac, &out));
    assert_same_blocks(out, new_bsr(expected, coarse, form, out.block_layout));

    renew_values(&random, &a);
    expected = reference_galerkin(type.value, r, a.entries, p.entries);
    ASSERT_OK(ctx, rap_galerkin_numeric(galerkin, NULL, a.matrix, p.matrix, wrap_bsr(ctx, out)));
    assert_same_blocks(out, new_bsr(expected, coarse, form, out.block_layout));
}

START_TEST(bad_block_descriptors_are_refused)
{
    rap_context *ctx = new_context();
    const block_shape shape = {2, 2};
    const host_matrix a = kronecker(identity_matrix(3), shape, NULL);
    const rap_bsr good = new_bsr(a, shape, (matrix_form){.place = WRAP_HOST}, RAP_LAYOUT_ROW_MAJOR);
    rap_bsr bad[] = {good, good, good, good, good};
    bad[0].block_height = 0;
    bad[1].block_width = 1025;
    bad[2].block_layout = (rap_layout)2;
    bad[3].cols = 2;
    bad[4].wide_columns = 1;
    const char *causes[] = {"block_height", "block_width", "block_layout", "row 2", "wide_columns"};
    const rap_status range = RAP_ERROR_INVALID_ARGUMENT;
    const rap_status statuses[] = {range, range, RAP_ERROR_INVALID_ENUM,
                                   RAP_ERROR_INVALID_STRUCTURE, range};
    for (int k = 0; k < COUNT(bad); k++) {
        rap_matrix *refused = (void *)ctx;
        ASSERT_STATUS(ctx, rap_matrix_wrap_bsr(ctx, &bad[k], &refused), statuses[k], causes[k]);
        ck_assert_ptr_null(refused);
    }
    rap_matrix *matrix = wrap_bsr(ctx, good);
    ASSERT_STATUS(ctx, rap_matrix_set_values(matrix, a.values, RAP_MEMORY_HOST),
                  RAP_ERROR_UNSUPPORTED, "borrows");
    ASSERT_STATUS(ctx, rap_matrix_export_bsr(matrix, &good), range, "shares memory");
    ASSERT_STATUS(ctx, rap_matrix_export_bsr(matrix, &bad[3]), RAP_ERROR_SHAPE_MISMATCH, "3 x 3");
    ASSERT_STATUS(ctx, rap_matrix_export_bsr(new_plain_matrix(ctx, identity_matrix(6)), &good),
                  RAP_ERROR_INVALID_STRUCTURE, "whole blocks");
}

void add_block_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_product_of_blocks_has_the_bits_of_the_reference, 0,
                        sampled_type_count());
    tcase_add_loop_test(tests, long_rows_of_blocks_are_right_and_their_schedule_is_small, 0,
                        COUNT(BUDGETS));
    tcase_add_loop_test(tests, a_galerkin_product_of_blocks_goes_back_to_blocks, 0,
                        sampled_type_count());
    tcase_add_test(tests, bad_block_descriptors_are_refused);
}
