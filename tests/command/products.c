/* rapamg multiply, galerkin and convert */
#include "command/suite.h"
#include "support/reference.h"

#define A "random:9,density=0.3,seed=1"
#define B "random:9,density=0.3,seed=2"
#define D "random:9,density=0.3,seed=3"
#define P "random:9x4,density=0.4"
#define R "random:3x9,density=0.4"

static const struct {
    const char *flags;
    rap_op op_a, op_b;
    number alpha, beta;
} products[] = {
    {"", .alpha = 1},
    {"--transpose-a --alpha -2.5", RAP_OP_TRANSPOSE, .alpha = -2.5},
    {"--transpose-b --add " D, RAP_OP_NONE, RAP_OP_TRANSPOSE, 1, 1},
    {"--alpha 0 --add " D " --beta 3", .beta = 3},
    {"--conjugate-transpose-a --transpose-b --alpha 1-0.5i", RAP_OP_CONJUGATE_TRANSPOSE,
     RAP_OP_TRANSPOSE, .alpha = 1 - 0.5 * I},
    {"--conjugate-transpose-b --add " D " --beta 2i", RAP_OP_NONE, RAP_OP_CONJUGATE_TRANSPOSE, 1,
     2 * I},
};

START_TEST(multiply_follows_its_flags)
{
    test_type type = DOUBLE_32;
    if (cimag(products[_i].alpha + products[_i].beta) != 0 && !find_complex_type(&type))
        return;
    const char *json = run(DONE, text_of("rapamg multiply " A " " B " -o c.mtx --json %s %s",
                                         products[_i].flags, type_flags(type)))
                           .out;
    const host_matrix expected = reference_csrgemm((reference_terms){
        .type = type.value,
        .alpha = &products[_i].alpha,
        .a = reference_op(matrix_named(A, type), products[_i].op_a),
        .b = reference_op(matrix_named(B, type), products[_i].op_b),
        .beta = products[_i].beta != 0 ? &products[_i].beta : NULL,
        .d = matrix_named(D, type),
    });
    assert_matrix_near(matrix_named("c.mtx", type), expected, 1e-15);
    ck_assert_double_eq(json_number(json, "nnz"), (double)expected.nnz);
}

START_TEST(galerkin_takes_r_or_the_transpose_of_p)
{
    run(DONE, text_of("rapamg galerkin " A " " P " -o c.mtx %s", _i ? "--restriction " R : ""));
    const host_matrix p = matrix_named(P, DOUBLE_32);
    const host_matrix r = _i ? matrix_named(R, DOUBLE_32) : reference_op(p, RAP_OP_TRANSPOSE);
    assert_matrix_near(matrix_named("c.mtx", DOUBLE_32),
                       reference_galerkin(RAP_VALUE_DOUBLE, r, matrix_named(A, DOUBLE_32), p),
                       1e-15);
}

START_TEST(an_input_may_be_the_output)
{
    scratch_file("a.mtx", COORDINATE "1 1 1\n1 1 3\n");
    run(DONE, "rapamg multiply a.mtx a.mtx -o a.mtx");
    ck_assert_str_eq(file_contents(scratch_path("a.mtx"), NULL), COORDINATE "1 1 1\n1 1 9\n");
}

START_TEST(convert_keeps_every_bit_through_formats_and_pipes)
{
    run(DONE, "rapamg convert " P " -o a.csr.gz && "
              "rapamg convert a.csr.gz -o - --output-format csr-text | "
              "rapamg convert - --cols 4 -o /dev/stdout | rapamg convert - -o b.mtx");
    assert_identical(matrix_named("b.mtx", DOUBLE_32), matrix_named(P, DOUBLE_32));
}

START_TEST(standard_output_holds_the_file_alone)
{
    const outcome result = run(DONE, "echo before; rapamg convert poisson5:1 -o /dev/stdout");
    ck_assert_str_eq(result.out, "before\n" COORDINATE "1 1 1\n1 1 4\n");
    assert_contains(result.err, "1 x 1 with 1 entries");
}

START_TEST(the_vector_of_csr_text_is_never_dropped_in_silence)
{
    scratch_file("a.txt", "title\n5\n0\n0 1\n7 8\n");
    assert_contains(run(DONE, "rapamg convert a.txt -o a.mtx").err, "--write-vector");
    const outcome kept = run(DONE, "rapamg convert a.txt -o b.csr && "
                                   "rapamg convert b.csr -o b.mtx --write-vector v.mtx");
    ck_assert_str_eq(kept.err, "");
    assert_same_bits(vector_named("v.mtx"), (number[]){7, 8}, 2);
    assert_entries(matrix_named("b.mtx", DOUBLE_32), 1, 2, (number[]){5, 0});
}

void add_product_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "products");
    tcase_add_loop_test(tests, multiply_follows_its_flags, 0, COUNT(products));
    tcase_add_loop_test(tests, galerkin_takes_r_or_the_transpose_of_p, 0, 2);
    tcase_add_test(tests, an_input_may_be_the_output);
    tcase_add_test(tests, convert_keeps_every_bit_through_formats_and_pipes);
    tcase_add_test(tests, standard_output_holds_the_file_alone);
    tcase_add_test(tests, the_vector_of_csr_text_is_never_dropped_in_silence);
}
