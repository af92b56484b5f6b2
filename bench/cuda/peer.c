/* The session that every cuSPARSE measurement runs in. */
#include "cuda/peer.h"
#include "record.h"

const double peer_one = 1, peer_zero = 0;

cusparseStatus_t peer_open(peer_session *session, bench_run *run)
{
    *session = (peer_session){.run = run};
    pool_begin();
    return cusparseCreate(&session->handle);
}

void peer_close(peer_session *session, cusparseStatus_t status, bench_measurement *measured,
                int count)
{
    if (session->handle)
        (void)cusparseDestroy(session->handle);
    const int64_t peak = pool_end();
    for (int i = 0; i < count; i++) {
        measured[i].library = "cuSPARSE";
        measured[i].peak_bytes = peak;
        measured[i].failure = status ? cusparseGetErrorString(status) : NULL;
        bench_record(session->run, measured[i]);
    }
}

static double now_when_idle(void)
{
    (void)cudaStreamSynchronize(NULL);
    return bench_now();
}

void peer_start(peer_session *session)
{
    session->start = now_when_idle();
}

cusparseStatus_t peer_stop(const peer_session *session, bench_timer *timer)
{
    if (cudaStreamSynchronize(NULL) != cudaSuccess)
        return CUSPARSE_STATUS_EXECUTION_FAILED;
    bench_timer_add(timer, bench_now() - session->start);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t peer_allocate(peer_session *session, size_t bytes, void **buffer)
{
    const double paused = now_when_idle();
    pool_allocate(buffer, bytes);
    session->start += now_when_idle() - paused;
    return *buffer ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

void peer_release(peer_session *session, void **buffers, int count)
{
    const double paused = now_when_idle();
    for (int i = 0; i < count; i++) {
        pool_release(buffers[i]);
        buffers[i] = NULL;
    }
    session->start += now_when_idle() - paused;
}

cusparseStatus_t peer_describe(const rap_csr *csr, cusparseSpMatDescr_t *matrix)
{
    return cusparseCreateCsr(matrix, csr->rows, csr->cols, csr->nnz, csr->row_offsets, csr->columns,
                             csr->values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                             CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
}
