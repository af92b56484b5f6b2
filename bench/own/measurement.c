#include "own/measurement.h"
#include "record.h"

void own_record(bench_run *run, rap_context *ctx, rap_status status, bench_measurement measured)
{
    measured.library = "rapamg";
    measured.failure = bench_failure(ctx, status);
    measured.peak_bytes = bench_peak_bytes(ctx);
    measured.held_bytes = bench_held_bytes(ctx);
    bench_record(run, measured);
}
