#include "own/own.h"

void own_record(bench_run *run, rap_context *ctx, rap_status status, bench_measurement measured)
{
    measured.library = "rapamg";
    measured.failure = bench_failure(ctx, status);
    measured.peak_bytes = bench_peak_bytes(ctx);
    bench_record(run, measured);
}

const bench_library bench_rapamg = {.name = "rapamg",
                                    .hierarchy = own_hierarchy,
                                    .sequence = own_sequence,
                                    .products = own_products,
                                    .spmm = own_spmm};
