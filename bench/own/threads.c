#include "own/threads.h"
#include "own/measurement.h"
#include "timer.h"

static double now(const solver *own)
{
    (void)own;
    return bench_now();
}

static rap_status double_values(const solver *own)
{
    const double two = 2;
    const rap_csrgemm_terms terms = {.struct_size = sizeof terms, .beta = &two, .d = own->a};
    rap_csrgemm_info *info = NULL;
    BENCH_TRY(rap_csrgemm_info_create(own->ctx, NULL, &info));
    const rap_status status = rap_csrgemm_numeric(info, &terms, own->a);
    rap_csrgemm_info_destroy(info);
    return status;
}

static double level_error(const solver *own, const rap_level_report *fine, const rap_matrix *coarse)
{
    const bench_verifier *verifier = &own->run->verifier;
    const rap_csr factors[] = {bench_csr_of(fine->r), bench_csr_of(fine->a), bench_csr_of(fine->p)};
    const rap_csr found = bench_csr_of(coarse);
    return bench_matrix_error(verifier, &found, bench_digest_of(verifier, factors, 3));
}

static double residual(const solver *own)
{
    const rap_csr current = bench_csr_of(own->a);
    return solver_residual(own, &current);
}

static void record(const solver *own, rap_status status, bench_measurement measured)
{
    own_record(own->run, own->ctx, status, measured);
}

static const solver_kind on_threads = {.figure_prefix = "",
                                       .now = now,
                                       .make_vectors = solver_make_vectors,
                                       .double_values = double_values,
                                       .level_error = level_error,
                                       .residual = residual,
                                       .record = record};

rap_status solver_open(bench_run *run, solver *own)
{
    *own = (solver){.kind = &on_threads, .run = run, .results = &run->results};
    BENCH_TRY(bench_open_context(run, &own->ctx));
    return rap_matrix_copy(own->ctx, &run->a, &own->a);
}
