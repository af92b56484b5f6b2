/* Records rapamg's measurements on threads. */
#ifndef BENCH_OWN_MEASUREMENT_H
#define BENCH_OWN_MEASUREMENT_H

#include "bench.h"

/* Records `measured` as rapamg's, with the context's memory and the status as its failure. */
void own_record(bench_run *run, rap_context *ctx, rap_status status, bench_measurement measured);

#endif
