/* No output lands on an input, on another output, or in the place of a closed descriptor. */
#include "command/suite.h"

#define ONTO_INPUT "would overwrite the input "
#define SAME_FILE "two outputs are the same file: "

/* `old` is an earlier output, and nothing is named `new`. */
static const char SETUP[] =
    "mkdir d d/sub d/levels && cd d && rapamg convert poisson5:2 -o A0.mtx && "
    "for copy in A1.mtx A31.mtx A32.mtx P0.mtx; do cp A0.mtx $copy; done && cp ../b ../xy . && "
    "cp b x && echo old >old && ln A0.mtx hard && ln old old-hard && ln -s A0.mtx soft && "
    "ln -s new dangling && ln -s ../dangling sub/chain && ln -s d/sub ../deep && "
    "ln -s ../x levels/P3.mtx && ln -s new/A0.mtx into-new && ln -s /dev/stdout out";

static const char *const clashes[][2] = {
    {"solve A0.mtx --update A1.mtx --write-levels .",
     "./A0.mtx (--write-levels) " ONTO_INPUT "A0.mtx"},
    {"solve poisson5:2 --update A1.mtx --write-levels sub/..", ONTO_INPUT "A1.mtx (--update)"},
    {"solve A31.mtx --write-levels .", ONTO_INPUT "A31.mtx"},
    {"solve poisson5:2 --prolongator P0.mtx --write-levels .", ONTO_INPUT "P0.mtx"},
    {"solve A0.mtx --rhs x --write-levels levels", ONTO_INPUT "x (--rhs)"},
    {"solve hard --write-levels .", ONTO_INPUT "hard"},
    {"solve A0.mtx -o A0.mtx", "A0.mtx (--output) " ONTO_INPUT "A0.mtx"},
    {"solve A0.mtx -o soft", ONTO_INPUT},
    {"solve soft -o hard", ONTO_INPUT},
    {"solve A0.mtx -o \"$PWD/../deep/..//A0.mtx\"", ONTO_INPUT},
    {"solve - -o A0.mtx <A0.mtx", ONTO_INPUT "-"},
    {"solve /dev/stdin --history A0.mtx <A0.mtx", ONTO_INPUT},
    {"solve A0.mtx -o - >>A0.mtx", ONTO_INPUT},
    {"solve A0.mtx -o /dev/fd/3 3>>A0.mtx", ONTO_INPUT},
    {"solve A0.mtx >>A0.mtx", "standard output " ONTO_INPUT},
    {"solve A0.mtx --update A0.mtx --update A1.mtx -o A1.mtx", ONTO_INPUT},
    {"solve A0.mtx --near-nullspace b -o b", ONTO_INPUT},
    {"solve A0.mtx --coordinates xy -o xy", ONTO_INPUT},
    {"solve A0.mtx --near-nullspace x --initial-guess x -o x", ONTO_INPUT "x (--near-nullspace)"},
    {"solve A0.mtx --history hard", ONTO_INPUT},
    {"solve A0.mtx --rhs b --history b", ONTO_INPUT},
    {"solve A0.mtx --initial-guess x --history x", ONTO_INPUT},
    {"convert A0.mtx -o new --write-vector soft", ONTO_INPUT},
    {"convert A0.mtx -o /dev/stdout >>A0.mtx", ONTO_INPUT},
    {"multiply A0.mtx A0.mtx --add A1.mtx -o - >>A1.mtx", ONTO_INPUT "A1.mtx (--add)"},
    {"galerkin A0.mtx P0.mtx --restriction A1.mtx -o - >>A1.mtx", ONTO_INPUT},

    {"solve A0.mtx -o new --history ./new", SAME_FILE "./new (--history) and new (--output)"},
    {"solve A0.mtx -o sub/chain --history ../deep/../new", SAME_FILE},
    {"solve A0.mtx -o old --history old-hard", SAME_FILE},
    {"solve A0.mtx -o sub/A1.mtx --write-levels ../deep", SAME_FILE},
    {"solve A0.mtx --history x --write-levels levels", SAME_FILE},
    {"solve A0.mtx -o dangling --write-levels new/", SAME_FILE},
    {"solve A0.mtx -o - --history old >>old", SAME_FILE},
    {"solve A0.mtx -o - --history out >>old", SAME_FILE},
    {"solve A0.mtx -o - --history /dev/fd/3 >>old 3>&1", SAME_FILE},
    {"solve A0.mtx --history old >>old", SAME_FILE "old (--history) and standard output"},
    {"convert elasticity:2 -o new --write-coordinates dangling", SAME_FILE},
    {"multiply A0.mtx A0.mtx -o old >>old", SAME_FILE},

    {"solve A0.mtx -o into-new --write-levels new", "cannot write into-new: No such file"},
    {"solve A0.mtx --history new/A0.mtx --write-levels new", "cannot write new/A0.mtx"},
    {"solve A0.mtx --history new -o /dev/fd/3 3>&-", "cannot write /dev/fd/3: Bad file descriptor"},
    {"solve A0.mtx --history new -o - >&-", "cannot write -: Bad file descriptor"},
    {"solve A0.mtx --history new -o out >&-", "cannot write out"},
    {"solve A0.mtx --rhs - <&- >/dev/null", "standard input is closed"},
};

static const char *const harmless[] = {
    "solve A0.mtx -o /dev/null --history /dev/null >/dev/null",
    "solve A0.mtx --update A0.mtx --rhs b --initial-guess b",
    "solve A0.mtx --write-levels sub -o sub/x.mtx --history sub/A01.mtx",
    "solve A0.mtx -o new --history sub/new",
    "solve A32.mtx --write-levels .",
    "solve A1.mtx --max-levels 1 --write-levels . -o P0.mtx",
    "solve poisson5:2 -o poisson5:2 && rapamg solve poisson5:2 -o poisson5:2",
    "solve A0.mtx -o - >new 2>&1",
    "solve A0.mtx -o /dev/stderr >new 2>&1",
};

static void set_up(void)
{
    scratch_file("b", ARRAY "4 1\n2\n2\n2\n2\n");
    scratch_file("xy", ARRAY "2 2\n0\n1\n0\n1\n");
    run(DONE, SETUP);
}

static outcome run_inside(int status, const char *arguments)
{
    return run(status, text_of("cd d && rapamg %s", arguments));
}

static const char *names_and_checksums(void)
{
    return run(DONE, "find d | sort; find d -type f -exec cksum {} + | sort").out;
}

static const char *contents_of(const char *name)
{
    return file_contents(scratch_path(name), NULL);
}

static void assert_solution_is_ones(const char *name)
{
    const number *x = vector_named(name);
    for (int i = 0; i < 4; i++)
        ck_assert_double_le(cabs(x[i] - 1), 1e-12);
}

START_TEST(a_clash_is_refused_before_any_work)
{
    set_up();
    const char *before = names_and_checksums();
    const outcome result = run_inside(BAD_INPUT, clashes[_i][0]);
    assert_contains(result.err, clashes[_i][1]);
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(names_and_checksums(), before);
}

START_TEST(a_clash_is_an_error_in_json)
{
    set_up();
    assert_contains(json_at(run_inside(BAD_INPUT, "solve soft -o hard --json").out, "error"),
                    ONTO_INPUT);
    run_inside(BAD_INPUT, "solve A0.mtx --json -o /dev/fd/3 >new 3>&1");
    assert_contains(json_at(contents_of("d/new"), "error"), SAME_FILE);
}

START_TEST(what_loses_nothing_is_accepted)
{
    set_up();
    run_inside(DONE, harmless[_i]);
}

START_TEST(a_solution_replaces_its_guess_or_rhs)
{
    set_up();
    run_inside(DONE, "solve A0.mtx --rhs b --initial-guess x -o x");
    assert_solution_is_ones("d/x");
    run_inside(DONE, "solve A0.mtx --rhs b -o b");
    assert_solution_is_ones("d/b");
}

START_TEST(a_matrix_replaces_its_operand)
{
    const char *const lines[] = {"convert m -o m", "convert - -o m <m", "multiply m m -o m",
                                 "multiply m m --add m -o m", "galerkin m m -o m"};
    const number expected[] = {3, 3, 9, 12, 27};
    scratch_file("m", COORDINATE "1 1 2\n1 1 1\n1 1 2\n");
    run(DONE, text_of("rapamg %s", lines[_i]));
    assert_contains(contents_of("m"), "\n1 1 1\n");
    assert_entries(matrix_named("m", DOUBLE_32), 1, 1, &expected[_i]);
}

/* The matrix chooses a coupled method, whose parts add levels beyond --max-levels. */
START_TEST(levels_that_were_not_foreseen_overwrite_nothing)
{
    set_up();
    run_inside(DONE, "convert stokes:3 -o A2.mtx");
    const char *before = contents_of("d/A2.mtx");
    run_inside(BAD_INPUT, "solve A2.mtx --max-levels 1 --write-levels . 2>said");
    assert_contains(contents_of("d/said"), ONTO_INPUT "A2.mtx");
    ck_assert_str_eq(contents_of("d/A2.mtx"), before);
    run_inside(DONE, "solve A2.mtx --max-levels 1 --write-levels sub");
}

START_TEST(a_history_on_a_descriptor_follows_what_is_there)
{
    set_up();
    run_inside(DONE, "solve A0.mtx --history /dev/stderr 2>>old");
    assert_contains(contents_of("d/old"), "old\nstep,iteration,residual\n0,0,1\n");
}

START_TEST(closed_descriptors_do_not_redirect_output)
{
    const char *const closings[] = {"<&-", ">&-", "2>&-", "<&- >&- 2>&-"};
    static const char line[] = "solve A0.mtx --rhs b --trace --history %s -o %s %s";
    set_up();
    run_inside(DONE, text_of(line, "expected", "/dev/null", ""));
    const bool loses_report = _i % 2;
    run_inside(loses_report ? BAD_INPUT : DONE, text_of(line, "history", "x", closings[_i]));
    ck_assert_str_eq(contents_of("d/history"), contents_of("d/expected"));
    assert_solution_is_ones("d/x");
}

void add_overwrite_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "overwrites");
    tcase_add_loop_test(tests, a_clash_is_refused_before_any_work, 0, COUNT(clashes));
    tcase_add_test(tests, a_clash_is_an_error_in_json);
    tcase_add_loop_test(tests, what_loses_nothing_is_accepted, 0, COUNT(harmless));
    tcase_add_test(tests, a_solution_replaces_its_guess_or_rhs);
    tcase_add_loop_test(tests, a_matrix_replaces_its_operand, 0, 5);
    tcase_add_test(tests, levels_that_were_not_foreseen_overwrite_nothing);
    tcase_add_test(tests, a_history_on_a_descriptor_follows_what_is_there);
    tcase_add_loop_test(tests, closed_descriptors_do_not_redirect_output, 0, 4);
}
