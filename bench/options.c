#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: [mpirun -n RANKS --bind-to none] rapamg-bench [OPTION]... MATRIX...\n"
    "Times rapamg and its peers on each MATRIX, a file or a problem such as poisson7:100,\n"
    "and verifies every result. Beside a file NAME.EXT, NAME.xyz.mtx gives the coordinates\n"
    "of a solid's nodes.\n\n"
    "  --parts LIST         default: hierarchy,depths,rap,square,spmm\n"
    "                         hierarchy  setup, solve, update, and a time step\n"
    "                         depths     the same, and the weights and rebuild updates\n"
    "                         interfaces a time step from C, Fortran and PETSc on host\n"
    "                                    arrays, and one cycle from C\n"
    "                         sequence   time steps of diffusion2d, diffusion3d, upwind or\n"
    "                                    supg, whose coefficient or wind moves\n"
    "                         sides      eight right sides at once, and one by one\n"
    "                         rap        A*P and R*(A*P) of all levels, as a whole\n"
    "                         levels     each of those products alone\n"
    "                         square     A*A\n"
    "                         spmm       A times a dense matrix, in both layouts\n"
    "  --peers LIST         of amgcl, cusparse, hypre, petsc and ranks (rapamg across MPI\n"
    "                       ranks), or none; default: all in this build\n"
    "  --settings LIST      hypre's, such as multipass,two-stage, or all; default: those\n"
    "                       that can win on each kind of problem\n"
    "  --tol X              on the relative residual; default 1e-8\n"
    "  --backend NAME       auto, cpu or gpu\n"
    "  --threads LIST       a run for each; default: RANKS, else OpenMP's. On the CPU hypre\n"
    "                       and ranks get as many ranks, as does PETSc's fieldsplit. Its\n"
    "                       products join the run with one thread\n"
    "  --repeats N          the least number of timed runs after the warm-up; default 3\n"
    "  --columns LIST       of the dense matrices; default 4,16,64\n"
    "  --steps N            in a sequence; default 12\n"
    "  --time-steps LIST    a sequence for each; default 0.002,0.02\n"
    "  --method NAME        auto, classical, aggregation, plain-aggregation or air\n"
    "  --smoother NAME      auto, l1-jacobi, chebyshev, gauss-seidel, fc-jacobi or fsai\n"
    "  --sweeps N           for Chebyshev, the degree\n"
    "  --block-size N       default: the problem's, else 1\n"
    "  --plan-budget BYTES  for schedules; 0 for none. Default: no limit\n"
    "  --json FILE          write the results there too\n"
    "  --help, --version\n\n"
    "Exit status: 0 done, 1 rapamg failed or was wrong, 2 bad usage or input.\n";

static const struct option flags[] = {{"parts", required_argument, NULL, 'p'},
                                      {"peers", required_argument, NULL, 'e'},
                                      {"settings", required_argument, NULL, 'g'},
                                      {"backend", required_argument, NULL, 'b'},
                                      {"threads", required_argument, NULL, 't'},
                                      {"repeats", required_argument, NULL, 'r'},
                                      {"columns", required_argument, NULL, 'c'},
                                      {"steps", required_argument, NULL, 'n'},
                                      {"time-steps", required_argument, NULL, 'd'},
                                      {"method", required_argument, NULL, 'm'},
                                      {"smoother", required_argument, NULL, 's'},
                                      {"sweeps", required_argument, NULL, 'w'},
                                      {"block-size", required_argument, NULL, 'k'},
                                      {"plan-budget", required_argument, NULL, 'u'},
                                      {"json", required_argument, NULL, 'j'},
                                      {"help", no_argument, NULL, 'h'},
                                      {"version", no_argument, NULL, 'v'},
                                      {"tol", required_argument, NULL, 'o'},
                                      {NULL, 0, NULL, 0}};

/* The name of a value, or NULL after the last. */
typedef const char *name_fn(int value);

/* In the order of the parts' bits. */
static const char *part_name(int bit)
{
    static const char *const names[] = {"hierarchy", "rap",   "levels", "square",     "spmm",
                                        "sequence",  "sides", "depths", "interfaces", NULL};
    return names[bit];
}

static const char *peer_name(int bit)
{
    static const char *const names[] = {"amgcl", "cusparse", "hypre", "petsc",
                                        "ranks", "none",     NULL};
    return names[bit];
}

enum { MAX_THREADS = 1024, MAX_COLUMNS = 1024, MAX_SWEEPS = 16, MAX_BLOCK_SIZE = 1024 };

/* The value of one flag. After a bad one, parsing goes on with harmless values. */
typedef struct argument {
    const char *flag;
    char *text;
    bool is_bad;
} argument;

static int find_name(name_fn *name_of, const char *text)
{
    for (int i = 0; name_of(i); i++)
        if (strcmp(name_of(i), text) == 0)
            return i;
    return -1;
}

static int parse_name(argument *from, const char *text, name_fn *name_of)
{
    const int found = find_name(name_of, text);
    if (found >= 0)
        return found;
    (void)fprintf(stderr, "rapamg-bench: --%s: '%s' is not one of", from->flag, text);
    for (int i = 0; name_of(i); i++)
        (void)fprintf(stderr, " %s%s", name_of(i), name_of(i + 1) ? "," : "\n");
    from->is_bad = true;
    return 0;
}

static int64_t parse_number(argument *from, const char *text, int64_t least, int64_t most)
{
    char *end = NULL;
    errno = 0;
    const int64_t number = strtoll(text, &end, 10);
    if (end != text && !*end && !errno && number >= least && number <= most)
        return number;
    (void)fprintf(stderr,
                  "rapamg-bench: --%s: '%s' is not an integer from %" PRId64 " to %" PRId64 "\n",
                  from->flag, text, least, most);
    from->is_bad = true;
    return least;
}

static int32_t parse_count(argument *from, int32_t most)
{
    return (int32_t)parse_number(from, from->text, 1, most);
}

static unsigned parse_set(argument *from, name_fn *name_of)
{
    unsigned set = 0;
    for (const char *item = NULL; (item = strsep(&from->text, ","));)
        set |= 1U << parse_name(from, item, name_of);
    return set;
}

/* For a list that is full, or has ended. */
static void refuse_further_items(argument *from)
{
    if (!from->text)
        return;
    (void)fprintf(stderr, "rapamg-bench: --%s takes at most %d items\n", from->flag,
                  BENCH_MAX_LIST);
    from->is_bad = true;
}

static bench_list parse_list(argument *from, int32_t most)
{
    bench_list list = {0};
    for (const char *item = NULL; list.count < BENCH_MAX_LIST && (item = strsep(&from->text, ","));)
        list.items[list.count++] = (int32_t)parse_number(from, item, 1, most);
    refuse_further_items(from);
    return list;
}

static double parse_time_step(argument *from, const char *text)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    if (end != text && !*end && number >= 0 && number <= 1)
        return number;
    (void)fprintf(stderr, "rapamg-bench: --%s: '%s' is not a number from 0 to 1\n", from->flag,
                  text);
    from->is_bad = true;
    return 0;
}

static double parse_tolerance(argument *from)
{
    char *end = NULL;
    const double number = strtod(from->text, &end);
    if (!*end && number > 0 && number < 1)
        return number;
    (void)fprintf(stderr, "rapamg-bench: --%s: '%s' is not a number above 0 and below 1\n",
                  from->flag, from->text);
    from->is_bad = true;
    return 0;
}

static bench_real_list parse_time_steps(argument *from)
{
    bench_real_list list = {0};
    for (const char *item = NULL; list.count < BENCH_MAX_LIST && (item = strsep(&from->text, ","));)
        list.items[list.count++] = parse_time_step(from, item);
    refuse_further_items(from);
    return list;
}

static bench_name_list parse_names(argument *from)
{
    bench_name_list list = {0};
    for (const char *item = NULL; list.count < BENCH_MAX_LIST && (item = strsep(&from->text, ","));)
        list.items[list.count++] = item;
    refuse_further_items(from);
    return list;
}

static void parse_amg_flag(int code, argument *from, rap_amg_options *amg)
{
    if (code == 'm')
        amg->method = (rap_method)parse_name(from, from->text, rap_method_name);
    else if (code == 's')
        amg->smoother = (rap_smoother)parse_name(from, from->text, rap_smoother_name);
    else if (code == 'w')
        amg->sweeps = parse_count(from, MAX_SWEEPS);
    else if (code == 'k')
        amg->block_size = parse_count(from, MAX_BLOCK_SIZE);
    else {
        const int64_t bytes = parse_number(from, from->text, 0, INT64_MAX);
        amg->plan_budget = bytes ? bytes : RAP_NONE;
    }
}

static void parse_flag(int code, argument *from, bench_options *options)
{
    if (code == 'p')
        options->parts = parse_set(from, part_name);
    else if (code == 'e')
        options->peers = parse_set(from, peer_name);
    else if (code == 'g')
        options->settings = parse_names(from);
    else if (code == 'b')
        options->backend = (rap_backend)parse_name(from, from->text, rap_backend_name);
    else if (code == 't')
        options->threads = parse_list(from, MAX_THREADS);
    else if (code == 'r')
        options->repeats = parse_count(from, BENCH_MAX_REPEATS);
    else if (code == 'c')
        options->columns = parse_list(from, MAX_COLUMNS);
    else if (code == 'n')
        options->steps = parse_count(from, BENCH_MAX_STEPS);
    else if (code == 'd')
        options->time_steps = parse_time_steps(from);
    else if (code == 'o')
        options->tolerance = parse_tolerance(from);
    else if (code == 'j')
        options->json_path = from->text;
    else
        parse_amg_flag(code, from, &options->amg);
}

static bench_request answer(int code)
{
    if (code == 'h')
        (void)fputs(usage, stdout);
    else
        (void)printf("rapamg-bench %s\n", rap_version());
    return BENCH_ANSWERED;
}

bench_request bench_parse_options(int argc, char **argv, bench_options *options)
{
    *options = (bench_options){.parts = BENCH_PART_DEPTHS | BENCH_PART_RAP | BENCH_PART_SQUARE |
                                        BENCH_PART_SPMM,
                               .peers = ~0U,
                               .columns = {{4, 16, 64}, 3},
                               .time_steps = {{0.002, 0.02}, 2},
                               .steps = 12,
                               .repeats = 3,
                               .tolerance = 1e-8,
                               .amg = {.struct_size = sizeof options->amg}};
    int code = 0, index = 0;
    while ((code = getopt_long(argc, argv, "", flags, &index)) != -1) {
        if (code == '?')
            return BENCH_BAD_USAGE;
        if (!optarg)
            return answer(code);
        argument from = {flags[index].name, optarg, false};
        parse_flag(code, &from, options);
        if (from.is_bad)
            return BENCH_BAD_USAGE;
    }
    if (options->parts & BENCH_PART_DEPTHS)
        options->parts |= BENCH_PART_HIERARCHY;
    options->problems = argv + optind;
    options->problem_count = argc - optind;
    if (options->problem_count > 0)
        return BENCH_RUN;
    (void)fputs("rapamg-bench: no matrix was given; try --help\n", stderr);
    return BENCH_BAD_USAGE;
}

bool bench_wants_peer(const bench_options *options, const char *name)
{
    const int index = find_name(peer_name, name);
    return index >= 0 && (options->peers >> index & 1U);
}
