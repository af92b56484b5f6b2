#include "own/sequence.h"
#include "own/measurement.h"
#include "own/threads.h"
#include "timer.h"

/* What one pass through the sequence took. */
typedef struct totals {
    double seconds;
    int64_t iterations;
    int setups; /* the first, and the rebuilds */
} totals;

/* New values are stored before the clock starts, as the peers' are. */
static rap_status take_step(solver *own, const rap_csr *a, bool is_first, totals *sum)
{
    double setup_seconds = 0;
    int64_t iterations = 0;
    BENCH_TRY(rap_matrix_set_values(own->a, a->values, a->memory));
    BENCH_TRY(is_first ? solver_set_up(own, &setup_seconds) : rap_context_synchronize(own->ctx));
    const double start = bench_now();
    if (!is_first)
        BENCH_TRY(rap_amg_update(own->amg, own->a, RAP_REUSE_AUTO));
    BENCH_TRY(solver_solve(own, &iterations));
    BENCH_TRY(rap_context_synchronize(own->ctx));
    sum->seconds += setup_seconds + bench_now() - start;
    sum->iterations += iterations;
    sum->setups += solver_report(own).reuse == RAP_REUSE_REBUILD;
    return RAP_SUCCESS;
}

static rap_status time_steps(solver *own, const bench_sequence *sequence,
                             bench_measurement *measured)
{
    bench_results *results = &own->run->results;
    bench_timer timer = {.repeats = own->run->options->repeats};
    totals sum = {0};
    BENCH_TRY(solver_make_vectors(own));
    while (bench_timer_wants_more(&timer)) {
        sum = (totals){0};
        for (int32_t step = 0; step < sequence->steps; step++) {
            const rap_csr *a = &sequence->matrices[step];
            BENCH_TRY(take_step(own, a, step == 0, &sum));
            measured->error = bench_worse(measured->error, solver_residual(own, a));
        }
        bench_timer_add(&timer, sum.seconds);
    }
    measured->seconds = bench_timer_median(&timer) / sequence->steps;
    measured->iterations = sum.iterations;
    bench_add_figure(results, sum.setups, "%s setups", results->part);
    return RAP_SUCCESS;
}

void own_sequence(bench_run *run, const bench_sequence *sequence)
{
    solver own;
    bench_measurement step = {.task = BENCH_STEP};
    rap_status status = solver_open(run, &own);
    if (status == RAP_SUCCESS)
        status = time_steps(&own, sequence, &step);
    own_record(run, own.ctx, status, step);
    solver_close(&own);
}
