/* The part that follows a coefficient which moves with time. */
#include "libraries.h"
#include "parts.h"
#include "record.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* They have a context of their own, whose end returns their memory to the device. */
typedef struct generated_steps {
    rap_context *ctx;
    rap_matrix *owners[BENCH_MAX_STEPS];
    rap_csr matrices[BENCH_MAX_STEPS];
} generated_steps;

static bool moves_with_time(const char *problem)
{
    static const char *const starts[] = {"diffusion", "upwind", "supg"};
    for (size_t k = 0; k < sizeof starts / sizeof *starts; k++)
        if (strncmp(problem, starts[k], strlen(starts[k])) == 0)
            return rap_is_problem(problem);
    return false;
}

/* Of a key that is given twice, the last counts. */
static double starting_time(const char *problem)
{
    static const char key[] = ",time=";
    double time = 0;
    for (const char *found = strstr(problem, key); found; found = strstr(found + 1, key))
        time = strtod(found + strlen(key), NULL);
    return time;
}

static rap_status generate_at(rap_context *ctx, const char *problem, double time, rap_matrix **a)
{
    char *spec = NULL;
    if (asprintf(&spec, "%s,time=%.17g", problem, time) < 0)
        return RAP_ERROR_OUT_OF_MEMORY;
    const rap_status status = rap_problem_generate(ctx, spec, NULL, a);
    free(spec);
    return status;
}

static rap_status generate_steps(const bench_run *run, double time_step, generated_steps *made)
{
    BENCH_TRY(bench_open_context(run, &made->ctx));
    for (int32_t step = 0; step < run->options->steps; step++) {
        const double time = starting_time(run->problem) + step * time_step;
        BENCH_TRY(generate_at(made->ctx, run->problem, time, &made->owners[step]));
        made->matrices[step] = bench_csr_of(made->owners[step]);
    }
    return rap_context_synchronize(made->ctx);
}

static void time_sequence(bench_run *run, const char *part, const bench_sequence *sequence)
{
    bench_begin_part(run, part, (bench_work){0});
    for (const bench_library *const *library = bench_libraries; *library; library++) {
        if ((*library)->sequence && bench_takes_part(run, *library))
            (*library)->sequence(run, sequence);
        /* rapamg comes first. A matrix that it refuses may crash a peer. */
        if (bench_find(&run->results, part, "rapamg", BENCH_STEP).seconds == 0)
            break;
    }
}

static void run_sequence(bench_run *run, double time_step)
{
    char part[BENCH_NAME_BYTES];
    (void)snprintf(part, sizeof part, "sequence %g", time_step);
    generated_steps made = {0};
    const rap_status status = generate_steps(run, time_step, &made);
    bench_record_unprepared(run, part, made.ctx, status);
    if (status == RAP_SUCCESS)
        time_sequence(run, part, &(bench_sequence){made.matrices, run->options->steps});
    for (int32_t step = 0; step < run->options->steps; step++)
        rap_matrix_destroy(made.owners[step]);
    rap_context_destroy(made.ctx);
}

void bench_run_sequences(bench_run *run)
{
    const bench_options *options = run->options;
    if (!(options->parts & BENCH_PART_SEQUENCE))
        return;
    if (!moves_with_time(run->problem)) {
        (void)puts("sequence is left out: it takes diffusion2d, diffusion3d, upwind or supg");
        return;
    }
    for (int i = 0; i < options->time_steps.count; i++)
        run_sequence(run, options->time_steps.items[i]);
}
