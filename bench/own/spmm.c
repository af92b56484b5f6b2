#include "own/spmm.h"
#include "own/measurement.h"
#include "timer.h"

typedef struct handles {
    rap_context *ctx;
    rap_matrix *a;
    rap_dense *b;
    rap_dense *c;
    rap_spmm_info *info;
} handles;

static rap_status time_spmm(const bench_run *run, const bench_spmm *spmm, handles *own,
                            bench_measurement *measured)
{
    BENCH_TRY(bench_open_context(run, &own->ctx));
    BENCH_TRY(rap_matrix_wrap(own->ctx, &run->a, &own->a));
    BENCH_TRY(rap_dense_wrap(own->ctx, &spmm->b, &own->b));
    BENCH_TRY(rap_dense_wrap(own->ctx, &spmm->c, &own->c));
    BENCH_TRY(rap_spmm_info_create(own->ctx, &own->info));
    const rap_spmm_terms terms = bench_spmm_terms(own->a, own->b);
    BENCH_TRY(rap_spmm_preprocess(own->info, &terms, NULL));
    bench_timer timer = {.repeats = run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        BENCH_TRY(rap_spmm_compute(own->info, &terms, own->c));
        BENCH_TRY(bench_timer_stop(&timer, own->ctx, start));
    }
    measured->seconds = bench_timer_median(&timer);
    measured->error = bench_dense_error(&spmm->check, run->ctx, spmm->result);
    return RAP_SUCCESS;
}

void own_spmm(bench_run *run, const bench_spmm *spmm)
{
    handles own = {0};
    bench_measurement measured = {.task = BENCH_NUMERIC};
    const rap_status status = time_spmm(run, spmm, &own, &measured);
    own_record(run, own.ctx, status, measured);
    rap_spmm_info_destroy(own.info);
    rap_dense_destroy(own.c);
    rap_dense_destroy(own.b);
    rap_matrix_destroy(own.a);
    rap_context_destroy(own.ctx);
}
