#include "cuda/spmm.h"
#include "cuda/peer.h"

typedef struct operands {
    cusparseSpMatDescr_t a;
    cusparseDnMatDescr_t b;
    cusparseDnMatDescr_t c;
    void *buffer;
} operands;

static cusparseStatus_t describe_dense(const rap_array *array, cusparseDnMatDescr_t *dense)
{
    return cusparseCreateDnMat(
        dense, array->rows, array->cols, array->leading_dimension, array->values, CUDA_R_64F,
        array->layout == RAP_LAYOUT_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
}

static cusparseStatus_t prepare(peer_session *session, const bench_spmm *spmm, operands *made)
{
    size_t bytes = 0;
    BENCH_TRY(peer_describe(&session->run->a, &made->a));
    BENCH_TRY(describe_dense(&spmm->b, &made->b));
    BENCH_TRY(describe_dense(&spmm->c, &made->c));
    BENCH_TRY(cusparseSpMM_bufferSize(session->handle, PEER_AS_IS, PEER_AS_IS, &peer_one, made->a,
                                      made->b, &peer_zero, made->c, CUDA_R_64F,
                                      CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
    BENCH_TRY(peer_allocate(session, bytes, &made->buffer));
    const cusparseStatus_t status = cusparseSpMM_preprocess(
        session->handle, PEER_AS_IS, PEER_AS_IS, &peer_one, made->a, made->b, &peer_zero, made->c,
        CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT, made->buffer);
    /* The step is optional, and only some algorithms have one. */
    return status == CUSPARSE_STATUS_NOT_SUPPORTED ? CUSPARSE_STATUS_SUCCESS : status;
}

static cusparseStatus_t time_spmm(peer_session *session, const bench_spmm *spmm, operands *made,
                                  bench_measurement *measured)
{
    BENCH_TRY(prepare(session, spmm, made));
    bench_timer timer = {.repeats = session->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        peer_start(session);
        BENCH_TRY(cusparseSpMM(session->handle, PEER_AS_IS, PEER_AS_IS, &peer_one, made->a, made->b,
                               &peer_zero, made->c, CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT,
                               made->buffer));
        BENCH_TRY(peer_stop(session, &timer));
    }
    measured->seconds = bench_timer_median(&timer);
    measured->error = bench_dense_error(&spmm->check, session->run->ctx, spmm->result);
    return CUSPARSE_STATUS_SUCCESS;
}

void peer_spmm(bench_run *run, const bench_spmm *spmm)
{
    peer_session session;
    operands made = {0};
    bench_measurement measured = {.task = BENCH_NUMERIC};
    cusparseStatus_t status = peer_open(&session, run);
    if (status == CUSPARSE_STATUS_SUCCESS)
        status = time_spmm(&session, spmm, &made, &measured);
    peer_release(&session, &made.buffer, 1);
    if (made.c)
        (void)cusparseDestroyDnMat(made.c);
    if (made.b)
        (void)cusparseDestroyDnMat(made.b);
    if (made.a)
        (void)cusparseDestroySpMat(made.a);
    peer_close(&session, status, &measured, 1);
}
