/* cuSPARSE as a peer. Its times leave out allocation, which is the caller's job in its API. */
#ifndef BENCH_CUDA_PEER_H
#define BENCH_CUDA_PEER_H

#include "bench.h"
#include "cuda/pool.h"
#include "timer.h"

#include <cusparse.h>

/* One measurement, on the null stream. */
typedef struct peer_session {
    bench_run *run;
    cusparseHandle_t handle;
    double start; /* of the current timing, moved on by the time that allocation takes */
} peer_session;

/* Close it even after a failure. Closing records the measurements, or the failure of each. */
cusparseStatus_t peer_open(peer_session *session, bench_run *run);
void peer_close(peer_session *session, cusparseStatus_t status, bench_measurement *measured,
                int count);

void peer_start(peer_session *session);
cusparseStatus_t peer_stop(const peer_session *session, bench_timer *timer);

/* These stop the clock while they work. A buffer of 0 bytes is not NULL, which cuSPARSE would take
 * for a question about its size. */
cusparseStatus_t peer_allocate(peer_session *session, size_t bytes, void **buffer);
void peer_release(peer_session *session, void **buffers, int count);

cusparseStatus_t peer_describe(const rap_csr *csr, cusparseSpMatDescr_t *matrix);

#define PEER_AS_IS CUSPARSE_OPERATION_NON_TRANSPOSE
extern const double peer_one, peer_zero;

#endif
