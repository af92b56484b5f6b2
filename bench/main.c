/* rapamg-bench: a run for each problem and thread count. */
#include "best.h"
#include "figures.h"
#include "libraries.h"
#include "parts.h"
#include "problem.h"
#include "report_json.h"
#include "report_table.h"
#include "summary.h"
#include "team/team.h"
#include "timer.h"

#include <errno.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_BAD_INPUT = 2 };

/* What lasts from one run to the next. */
typedef struct session {
    bench_options options;
    FILE *json;
    int runs;
    double bandwidths[BENCH_MAX_LIST];       /* by thread count; 0 until measured */
    bench_summary summaries[BENCH_MAX_LIST]; /* likewise */
    double serial_update;                    /* of the current problem; 0 until measured */
} session;

static rap_status time_copies(rap_context *ctx, rap_vector *to, const rap_vector *from,
                              double *bandwidth)
{
    enum { COPIES = 2 };
    const rap_array source = bench_array_of(from);
    bench_timer timer = {.repeats = 3};
    while (bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        for (int i = 0; i < COPIES; i++)
            BENCH_TRY(rap_dense_set_values(to, source.values, source.memory));
        BENCH_TRY(bench_timer_stop(&timer, ctx, start));
    }
    *bandwidth = COPIES * 2 * sizeof(double) * (double)source.rows / bench_timer_median(&timer);
    return RAP_SUCCESS;
}

static rap_status measure_bandwidth(rap_context *ctx, double *bandwidth)
{
    enum { BEYOND_CACHES = 1 << 26 };
    rap_vector *from = NULL, *to = NULL;
    rap_status status = rap_vector_create(ctx, RAP_VALUE_DOUBLE, BEYOND_CACHES, &from);
    if (status == RAP_SUCCESS)
        status = rap_vector_create(ctx, RAP_VALUE_DOUBLE, BEYOND_CACHES, &to);
    if (status == RAP_SUCCESS)
        status = time_copies(ctx, to, from, bandwidth);
    rap_vector_destroy(to);
    rap_vector_destroy(from);
    return status;
}

static rap_status prepare(session *all, int thread_index, const bench_problem *problem,
                          bench_run *run)
{
    BENCH_TRY(bench_open_loud_context(&all->options, thread_index, &run->ctx));
    run->context.struct_size = sizeof run->context;
    BENCH_TRY(rap_context_get_report(run->ctx, &run->context));
    bench_problem_lend(problem, run);
    if (all->bandwidths[thread_index] == 0)
        BENCH_TRY(measure_bandwidth(run->ctx, &all->bandwidths[thread_index]));
    run->bandwidth = all->bandwidths[thread_index];
    BENCH_TRY(bench_verifier_open(&run->verifier, run->ctx,
                                  run->a.rows > run->a.cols ? run->a.rows : run->a.cols));
    run->is_symmetric = bench_is_symmetric(&run->verifier, &run->a);
    return RAP_SUCCESS;
}

static void print_absent_libraries(const bench_run *run)
{
    for (const bench_library *const *library = bench_libraries; *library; library++)
        if (bench_obstacle(run, *library))
            (void)printf("%s is left out: %s\n", (*library)->name, bench_obstacle(run, *library));
}

static int measure(session *all, bench_run *run)
{
    bench_print_heading(run);
    print_absent_libraries(run);
    bench_print_column_names();
    bench_run_multigrid(run);
    bench_run_interfaces(run);
    bench_run_sequences(run);
    bench_run_sides(run);
    bench_run_square(run);
    bench_run_spmm(run);
    bench_derive_figures(run, all->serial_update);
    bench_compare_with_best(&run->results);
    if (run->context.threads == 1 && run->context.backend == RAP_BACKEND_CPU)
        all->serial_update = bench_hierarchy_seconds(&run->results, BENCH_UPDATE);
    bench_print_figures(&run->results);
    if (all->json && !bench_json_add_run(all->json, run, all->runs++ == 0)) {
        (void)fputs("rapamg-bench: out of memory for the JSON\n", stderr);
        return EXIT_FAILURE;
    }
    return run->results.rapamg_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int leave_out(const char *name, rap_status status)
{
    (void)fprintf(stderr, "rapamg-bench: %s is left out: %s\n", name, rap_status_string(status));
    return EXIT_BAD_INPUT;
}

static int run_once(session *all, const bench_problem *problem, int thread_index)
{
    bench_run *run = calloc(1, sizeof *run);
    if (!run) {
        perror("rapamg-bench");
        return EXIT_FAILURE;
    }
    run->options = &all->options;
    const rap_status status = prepare(all, thread_index, problem, run);
    const int exit_status =
        status == RAP_SUCCESS ? measure(all, run) : leave_out(problem->name, status);
    bench_summary_add(&all->summaries[thread_index], problem->name, &run->results);
    bench_verifier_close(&run->verifier);
    rap_context_destroy(run->ctx);
    free(run);
    return exit_status;
}

static int worse(int exit_status, int other)
{
    return exit_status > other ? exit_status : other;
}

static int run_problem(session *all, const char *name)
{
    bench_problem problem;
    const rap_status status = bench_problem_open(&all->options, name, &problem);
    int worst = status == RAP_SUCCESS ? EXIT_SUCCESS : leave_out(name, status);
    all->serial_update = 0;
    for (int t = 0; status == RAP_SUCCESS && t < all->options.threads.count; t++)
        worst = worse(worst, run_once(all, &problem, t));
    bench_problem_close(&problem);
    return worst;
}

static int run_all(session *all)
{
    const bench_options *options = &all->options;
    int worst = EXIT_SUCCESS;
    for (int i = 0; i < options->problem_count; i++)
        worst = worse(worst, run_problem(all, options->problems[i]));
    for (int t = 0; options->problem_count > 1 && t < options->threads.count; t++)
        bench_summary_print(&all->summaries[t], options->problem_count, options->threads.items[t]);
    return worst;
}

static int compare_counts(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* In rising order, so that the run on one thread is there for the others to be compared with. */
static bool choose_threads(bench_list *threads, int ranks)
{
    if (threads->count == 0)
        *threads = (bench_list){{ranks > 1 ? ranks : omp_get_max_threads()}, 1};
    qsort(threads->items, (size_t)threads->count, sizeof *threads->items, compare_counts);
    const int most = threads->items[threads->count - 1];
    if (most <= omp_get_num_procs())
        return true;
    (void)fprintf(stderr,
                  "rapamg-bench: %d threads would share %d processor(s); under mpirun, pass it "
                  "--bind-to none\n",
                  most, omp_get_num_procs());
    return false;
}

static int refuse_json(const char *path)
{
    (void)fprintf(stderr, "rapamg-bench: cannot write %s: %s\n", path, strerror(errno));
    return EXIT_BAD_INPUT;
}

static int run_command(int argc, char **argv, int ranks)
{
    session all = {0};
    const bench_request request = bench_parse_options(argc, argv, &all.options);
    if (request == BENCH_ANSWERED)
        return EXIT_SUCCESS;
    if (request == BENCH_BAD_USAGE || !choose_threads(&all.options.threads, ranks))
        return EXIT_BAD_INPUT;
    if (!all.options.json_path)
        return run_all(&all);
    all.json = fopen(all.options.json_path, "w");
    if (!all.json)
        return refuse_json(all.options.json_path);
    bench_json_begin(all.json);
    const int exit_status = run_all(&all);
    bench_json_end(all.json);
    const bool is_cut = ferror(all.json);
    return fclose(all.json) != 0 || is_cut ? refuse_json(all.options.json_path) : exit_status;
}

int main(int argc, char **argv)
{
    /* A peer that aborts must not take the rows before it along. */
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    const bool is_first_rank = team_open(bench_workers);
    int opened = 0, exit_status = EXIT_SUCCESS;
    for (; bench_libraries[opened]; opened++)
        if (bench_libraries[opened]->open)
            bench_libraries[opened]->open();
    if (is_first_rank) {
        exit_status = run_command(argc, argv, team_most_ranks());
        team_dismiss();
    } else
        team_serve();
    while (opened-- > 0)
        if (bench_libraries[opened]->close)
            bench_libraries[opened]->close();
    team_close();
    return exit_status;
}
