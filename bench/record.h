/* Takes measurements as they are made: checks them, keeps them and prints them. */
#ifndef BENCH_RECORD_H
#define BENCH_RECORD_H

#include "bench.h"

/* What is recorded from now on belongs to this part. */
void bench_begin_part(bench_run *run, const char *name, bench_work work);

/* Judges the error, keeps the measurement and prints its row. */
void bench_record(bench_run *run, bench_measurement measured);

/* Records that a part's operands could not be made. Does nothing for RAP_SUCCESS. */
void bench_record_unprepared(bench_run *run, const char *part, const rap_context *ctx,
                             rap_status status);

#endif
