/* rapamg on a sequence of matrices: one setup, and then updates whose depth it chooses itself. */
#ifndef BENCH_OWN_SEQUENCE_H
#define BENCH_OWN_SEQUENCE_H

#include "bench.h"

void own_sequence(bench_run *run, const bench_sequence *sequence);

#endif
