/* Random products over all types, terms and ops. */
#include "spgemm/product.h"
#include "spgemm/suite.h"
#include "support/problems.h"

#include <math.h>

/* op(A) is m x k and op(B) is k x n, with up to so many entries in a stored row. */
typedef struct shape {
    int m, k, n, longest_a, longest_b, longest_d;
} shape;

enum { TERM_PRODUCT = 1, TERM_D = 2, BOTH_TERMS = 3 };

static product random_product(generator *random, test_type type, shape size, int terms)
{
    const rap_op op_a = random_op(random);
    const rap_op op_b = random_op(random);
    const host_matrix a = random_operand(random, op_a, size.m, size.k, size.longest_a);
    const host_matrix b = random_operand(random, op_b, size.k, size.n, size.longest_b);
    /* The order in which D's duplicates add up is not promised, so their sums must be exact. */
    const row_order order = random->inexact ? ROWS_SHUFFLED : random_order(random);
    const host_matrix d = random_matrix(random, size.m, size.n, size.longest_d, order);
    product p = with_d(random, product_of(random, type, a, b), d);
    p.op_a = op_a;
    p.op_b = op_b;
    p.has_product = terms & TERM_PRODUCT;
    p.has_d = terms & TERM_D;
    return p;
}

/* From 1 to 2^bits, with small values as likely as large ones. */
static int random_size(generator *random, int bits)
{
    return 1 + (int)random_below(random, INT64_C(2) << random_below(random, bits));
}

START_TEST(random_products_match_the_reference)
{
    static const int terms[] = {TERM_PRODUCT, BOTH_TERMS, TERM_PRODUCT, BOTH_TERMS, TERM_D};
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i, .type = type_at(_i).value};
    for (int i = 0; i < test_size(100, 10); i++) {
        const size_t mark = keep_mark();
        const int bits = test_size(9, 6);
        shape size = {.m = random_size(&random, bits)};
        size.k = random_size(&random, bits);
        size.n = random_size(&random, bits + 3);
        size.longest_a = random_size(&random, bits - 3);
        size.longest_b = random_size(&random, bits - 3);
        size.longest_d = random_size(&random, bits - 3);
        random.inexact = i % 2;
        check_product(ctx, &random,
                      random_product(&random, type_at(_i), size, terms[i % COUNT(terms)]));
        release_to(mark);
    }
}

START_TEST(every_empty_shape_gives_a_valid_result)
{
    static const shape shapes[] = {{0, 0, 0, 3, 3, 3}, {0, 0, 5, 3, 3, 3}, {0, 4, 0, 3, 3, 3},
                                   {3, 0, 0, 3, 3, 3}, {0, 4, 5, 3, 3, 3}, {3, 0, 5, 3, 3, 3},
                                   {3, 4, 0, 3, 3, 3}, {3, 4, 5, 0, 3, 3}, {3, 4, 5, 3, 0, 3},
                                   {3, 4, 5, 3, 3, 0}, {3, 4, 5, 0, 0, 0}};
    rap_context *ctx = new_context();
    const test_type type = sampled_type_at(_i);
    generator random = {.state = (uint64_t)_i, .type = type.value};
    for (int i = 0; i < COUNT(shapes); i++)
        for (int terms = 0; terms <= BOTH_TERMS; terms++)
            check_product(ctx, &random, random_product(&random, type, shapes[i], terms));
}

START_TEST(b_may_have_a_single_column)
{
    rap_context *ctx = new_context();
    const test_type type = sampled_type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    for (row_order order = 0; order < ROW_ORDERS; order++) {
        const host_matrix a = random_matrix(&random, test_size(900, 30), 700, 40, order);
        const host_matrix b = random_matrix(&random, 700, 1, 5, order);
        check_product(ctx, &random, product_of(&random, type, a, b));
    }
}

/* transpose(A) * A */
static void check_normal_product(host_matrix a)
{
    generator random = {.state = (uint64_t)a.nnz, .inexact = true};
    product p = product_of(&random, DOUBLE_32, a, a);
    p.op_a = RAP_OP_TRANSPOSE;
    p.d.rows = a.cols;
    check_product(new_context(), &random, p);
}

START_TEST(graphs_and_meshes_match_the_reference)
{
    check_normal_product(generated("powerlaw:%d", test_size(4000, 200)));
    check_normal_product(generated("mesh:%d", test_size(16, 4)));
    check_normal_product(generated("elasticity:%d", test_size(5, 1)));
}

START_TEST(real_matrices_match_the_reference)
{
    static const char *const names[] = {"ca-GrQc", "Franz6_aug", "vt2010", "hypre_maxwell_grad"};
    host_matrix a;
    for (int i = 0; i < COUNT(names); i++)
        if (read_shared(names[i], DOUBLE_32, &a))
            check_normal_product(a);
}

START_TEST(cancelled_entries_keep_their_place)
{
    rap_context *ctx = new_context();
    generator random = {.state = 1};
    const host_matrix b = random_matrix(&random, 40, 50, 9, ROWS_SORTED);
    product p = with_d(&random, product_of(&random, DOUBLE_32, identity_matrix(40), b), b);
    p.beta = -p.alpha;
    const rap_matrix *c = take_route(ctx, &random, &p, new_plan(ctx, BUDGETS[_i]), ROUTE_STAGES);
    assert_matrix_near(read_matrix(c), scaled_matrix(b, 0), 0);
}

START_TEST(nan_and_infinity_reach_only_their_own_entries)
{
    rap_context *ctx = new_context();
    const test_type type = sampled_type_at(_i);
    generator random = {.state = (uint64_t)_i, .type = type.value};
    for (int longest = 3; longest <= test_size(200, 50); longest *= 4) {
        const shape size = {test_size(60, 12), 200, 300, longest, longest, 4};
        const product p = random_product(&random, type, size, BOTH_TERMS);
        /* Padding lanes tend to read the first and the last entry. */
        p.a.values[0] = p.b.values[0] = p.d.values[0] = NAN;
        p.a.values[p.a.nnz - 1] = p.b.values[p.b.nnz - 1] = is_complex(type.value) ? NAN : INFINITY;
        check_product(ctx, &random, p);
    }
}

START_TEST(thread_count_does_not_change_the_bits)
{
    const test_type type = sampled_type_at(_i);
    const int n = test_size(4000, 250);
    host_matrix first = {0};
    for (int i = 0; i < COUNT(THREAD_COUNTS); i++) {
        rap_context *ctx = new_threaded_context(THREAD_COUNTS[i]);
        generator random = {(uint64_t)_i, type.value, true};
        const product p = random_product(&random, type, (shape){n, n, n, 14, 14, 3}, BOTH_TERMS);
        if (i == 0)
            first = expected_c(&p);
        for (int j = 0; j <= COUNT(BUDGETS); j++) {
            rap_csrgemm_info *info = j < COUNT(BUDGETS) ? new_plan(ctx, BUDGETS[j]) : NULL;
            const host_matrix c =
                read_matrix(take_route(ctx, &random, &p, info, info ? (route)i : ROUTE_ONE_CALL));
            assert_matrix_near(c, first, 0);
            if (i + j == 0)
                first = c;
            assert_same_bits(c.values, first.values, c.nnz);
        }
    }
}

void add_property_tests(TCase *tests)
{
    const int some_types = sampled_type_count();
    tcase_add_loop_test(tests, random_products_match_the_reference, 0, type_count());
    tcase_add_loop_test(tests, every_empty_shape_gives_a_valid_result, 0, some_types);
    tcase_add_loop_test(tests, b_may_have_a_single_column, 0, some_types);
    tcase_add_test(tests, graphs_and_meshes_match_the_reference);
    if (!test_is_small())
        tcase_add_test(tests, real_matrices_match_the_reference);
    tcase_add_loop_test(tests, cancelled_entries_keep_their_place, 0, COUNT(BUDGETS));
    tcase_add_loop_test(tests, nan_and_infinity_reach_only_their_own_entries, 0, some_types);
    tcase_add_loop_test(tests, thread_count_does_not_change_the_bits, 0, some_types);
}
