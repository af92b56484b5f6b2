/* rapamg-mpi solve gives what rapamg solve gives. */
#include "command/coupled_files.h"
#include "mpi_command/launch.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* Sums over ranks round otherwise than on one, so solutions agree only to about the tolerance. */
static const double SOLUTIONS_AGREE = 1e-6;

static void write_inputs(void)
{
    run(DONE, "rapamg convert elasticity:3x3x4 -o beam.mtx --write-coordinates nodes.mtx &&"
              "rapamg convert diffusion2d:14 -o a0.mtx &&"
              "rapamg convert diffusion2d:14,time=0.02 -o a1.csr.gz &&"
              "rapamg solve a0.mtx -o b.mtx --write-levels given &&"
              "rapamg solve a1.csr.gz -o guess.mtx &&"
              "rapamg solve elasticity:3x3x4 -o mode.mtx");
    const char *ring = COORDINATE "50 50 150\n";
    const char *ones = ARRAY "50 1\n";
    const char *ramp = ARRAY "50 1\n";
    for (int i = 1; i <= 50; i++) {
        ring = text_of("%s%d %d 2\n%d %d -1\n%d %d -1\n", ring, i, i, i, i % 50 + 1, i % 50 + 1, i);
        ones = text_of("%s1\n", ones);
        ramp = text_of("%s%d\n", ramp, i);
    }
    scratch_file("ring.mtx", ring);
    scratch_file("ones.mtx", ones);
    scratch_file("ramp.mtx", ramp);
    scratch_file("pair.mtx", COORDINATE "2 2 3\n1 1 2\n2 1 -1\n2 2 4\n");
}

static void assert_same_solution(int64_t rows)
{
    const number *expected = vector_named("x.mtx");
    const number *found = vector_named("y.mtx");
    double size = 0;
    double error = 0;
    for (int64_t i = 0; i < rows; i++) {
        size = fmax(size, (double)cabsl(expected[i]));
        error = fmax(error, (double)cabsl(expected[i] - found[i]));
    }
    ck_assert_double_le(error, SOLUTIONS_AGREE * size);
}

static void assert_same_member(const char *found, const char *expected, const char *path)
{
    assert_json(found, path, json_at(expected, path));
}

static void assert_same_report(const char *found, const char *expected)
{
    assert_same_member(found, expected, "operator_complexity");
    assert_same_member(found, expected, "levels.0.rows");
    assert_same_member(found, expected, "levels.0.nnz");
    for (int i = 0; json_at(expected, text_of("steps.%d", i)); i++) {
        const char *iterations = text_of("steps.%d.iterations", i);
        assert_same_member(found, expected, text_of("steps.%d.kind", i));
        ck_assert_double_le(
            fabs(json_number(found, iterations) - json_number(expected, iterations)), 1);
    }
}

static void compare_with_plain(int ranks, const char *arguments)
{
    const char *solve = text_of("solve %s --tol 1e-10 --json", arguments);
    const outcome plain = run(DONE, text_of("rapamg %s -o x.mtx --write-levels plain", solve));
    const outcome distributed =
        run_on_ranks(DONE, ranks, text_of("%s -o y.mtx --write-levels distributed", solve));
    ck_assert_str_eq(distributed.err, "");
    assert_json(distributed.out, "ranks", text_of("%d", ranks));
    assert_same_report(distributed.out, plain.out);
    assert_same_solution((int64_t)json_number(plain.out, "levels.0.rows"));
    run(DONE, "diff -r plain distributed >&2 && rm -r plain distributed");
}

static const char *const SOLVES[] = {
    "diffusion3d:8 --update diffusion3d:8,time=0.02 --rank-rows 0",
    "a0.mtx --rhs b.mtx --initial-guess guess.mtx --update a1.csr.gz --rank-rows 20",
    "elasticity:3x3x4 --update beam.mtx --reuse weights",
    "beam.mtx --coordinates nodes.mtx --update elasticity:3x3x4,poisson=0.2",
    "beam.mtx --near-nullspace mode.mtx --add-translations --block-size 3",
    "poisson5:10 --block-size 4",
    "poisson7:6x6x10 --coordinates nodes.mtx --block-size 6",
    "diffusion2d:14 --prolongator given/P0.mtx --prolongator given/P1.mtx",
    "ring.mtx --rhs ramp.mtx --null-space ones.mtx",
    "mesh:5 --update pair.mtx --reuse rebuild",
};

START_TEST(three_ranks_write_the_files_of_plain_rapamg)
{
    write_inputs();
    compare_with_plain(3, SOLVES[_i]);
}

START_TEST(so_does_one_rank)
{
    write_inputs();
    compare_with_plain(1, SOLVES[0]);
    compare_with_plain(1, SOLVES[1]);
    run(DONE, "cmp x.mtx y.mtx");
}

START_TEST(a_complex_file_makes_every_rank_complex)
{
    test_type type;
    if (!find_complex_type(&type))
        return;
    scratch_file("b.mtx", "%%MatrixMarket matrix array complex general\n4 1\n1 2\n3 4\n5 6\n7 8\n");
    compare_with_plain(3, text_of("poisson5:2 --rhs b.mtx %s", type_flags(type)));
}

/* A middle rank sends a plane of 8 x 8 values to each side for every product with A. Under the
 * plain norm, the first solve has no more products than the second. */
START_TEST(json_counts_what_the_busiest_rank_sends)
{
    const char *json = run_on_ranks(DONE, 3,
                                    "solve poisson7:8x8x12 --update poisson7:8x8x12 --max-levels 1"
                                    " --coarse-rows 1 --smoother l1-jacobi --norm plain --json")
                           .out;
    const double messages = json_number(json, "steps.1.solve_traffic.levels.0.messages");
    assert_json(json, "levels.0.ranks", "3");
    ck_assert_double_ge(messages, 2 * json_number(json, "steps.1.iterations"));
    ck_assert_double_eq(json_number(json, "steps.1.solve_traffic.bytes"), messages * 8 * 8 * 8);
    ck_assert_double_eq(json_number(json, "steps.0.solve_traffic.levels.0.messages"), messages);
    ck_assert_double_gt(json_number(json, "steps.1.solve_traffic.reductions"), 0);
    const double peak = json_number(json, "rank_peak_bytes");
    ck_assert_double_gt(json_number(json, "peak_bytes"), 2 * peak);
    ck_assert_double_le(json_number(json, "peak_bytes"), 3 * peak);
}

START_TEST(one_rank_prints_the_report_and_the_history)
{
    const outcome result = run_on_ranks(DONE, 3, "solve poisson7:8 --history h.csv");
    assert_contains(result.out, "\nranks: 3\n");
    assert_contains(result.out, "\n    0          512           3200");
    assert_contains(result.out, "\n    1      1 ");
    ck_assert_ptr_null(strstr(strstr(result.out, "method:") + 1, "method:"));
    ck_assert_str_eq(run(DONE, "grep -c '^0,0,' h.csv").out, "1\n");
}

START_TEST(plain_rapamg_says_nothing_of_ranks)
{
    ck_assert_ptr_null(strstr(run(DONE, "rapamg solve mesh:5 --rank-rows 9").out, "rank"));
    const char *json = run(DONE, "rapamg solve mesh:5 --json").out;
    ck_assert(!strstr(json, "rank") && !strstr(json, "traffic"));
}

START_TEST(a_coupled_method_gives_what_one_rank_does)
{
    const coupled_problem problem = coupled_variety(_i, 0);
    const char *arguments = text_of("solve %s --json", write_problem(problem));
    const char *expected = run(DONE, text_of("rapamg %s -o x.mtx", arguments)).out;
    assert_same_report(run_on_ranks(DONE, 3, text_of("%s -o y.mtx", arguments)).out, expected);
    assert_same_solution(problem.a.rows);
}

void add_result_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "results");
    tcase_add_loop_test(tests, three_ranks_write_the_files_of_plain_rapamg, 0,
                        sizeof SOLVES / sizeof *SOLVES);
    tcase_add_test(tests, so_does_one_rank);
    tcase_add_test(tests, a_complex_file_makes_every_rank_complex);
    tcase_add_test(tests, json_counts_what_the_busiest_rank_sends);
    tcase_add_test(tests, one_rank_prints_the_report_and_the_history);
    tcase_add_test(tests, plain_rapamg_says_nothing_of_ranks);
    tcase_add_loop_test(tests, a_coupled_method_gives_what_one_rank_does, FIRST_WITH_OPERANDS,
                        coupled_count());
}
