#include "cuda/spgemm.h"

#include <stdio.h>

enum { WORK, COMPUTE, ESTIMATE };

/* The fraction of the multiplications that the third algorithm holds at a time. */
static const float chunk_fraction = 0.2F;

static cusparseStatus_t estimate_work(const peer_session *session, peer_product *p)
{
    return cusparseSpGEMM_workEstimation(session->handle, PEER_AS_IS, PEER_AS_IS, &peer_one, p->a,
                                         p->b, &peer_zero, p->c, CUDA_R_64F, p->algorithm, p->plan,
                                         &p->bytes[WORK], p->buffers[WORK]);
}

static cusparseStatus_t estimate_memory(const peer_session *session, peer_product *p,
                                        size_t *compute_bytes)
{
    return cusparseSpGEMM_estimateMemory(session->handle, PEER_AS_IS, PEER_AS_IS, &peer_one, p->a,
                                         p->b, &peer_zero, p->c, CUDA_R_64F, p->algorithm, p->plan,
                                         chunk_fraction, &p->bytes[ESTIMATE], p->buffers[ESTIMATE],
                                         compute_bytes);
}

static cusparseStatus_t compute(const peer_session *session, peer_product *p)
{
    return cusparseSpGEMM_compute(session->handle, PEER_AS_IS, PEER_AS_IS, &peer_one, p->a, p->b,
                                  &peer_zero, p->c, CUDA_R_64F, p->algorithm, p->plan,
                                  &p->bytes[COMPUTE], p->buffers[COMPUTE]);
}

static cusparseStatus_t size_compute_buffer(peer_session *session, peer_product *p)
{
    if (p->algorithm == CUSPARSE_SPGEMM_DEFAULT)
        return compute(session, p);
    BENCH_TRY(estimate_memory(session, p, NULL));
    BENCH_TRY(peer_allocate_buffer(session, p, ESTIMATE));
    BENCH_TRY(estimate_memory(session, p, &p->bytes[COMPUTE]));
    peer_release(session, &p->buffers[ESTIMATE], 1);
    return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t multiply(peer_session *session, peer_product *p)
{
    BENCH_TRY(estimate_work(session, p));
    BENCH_TRY(peer_allocate_buffer(session, p, WORK));
    BENCH_TRY(estimate_work(session, p));
    BENCH_TRY(size_compute_buffer(session, p));
    BENCH_TRY(peer_allocate_buffer(session, p, COMPUTE));
    BENCH_TRY(compute(session, p));
    BENCH_TRY(peer_allocate_entries(session, p));
    BENCH_TRY(cusparseSpGEMM_copy(session->handle, PEER_AS_IS, PEER_AS_IS, &peer_one, p->a, p->b,
                                  &peer_zero, p->c, CUDA_R_64F, p->algorithm, p->plan));
    peer_release(session, p->buffers, PEER_BUFFERS);
    return CUSPARSE_STATUS_SUCCESS;
}

/* The default is the fastest and needs the most memory. The warm-up finds the first that fits. */
static cusparseStatus_t choose_algorithm(peer_session *session, peer_product *p)
{
    static const cusparseSpGEMMAlg_t algorithms[] = {CUSPARSE_SPGEMM_DEFAULT, CUSPARSE_SPGEMM_ALG2,
                                                     CUSPARSE_SPGEMM_ALG3};
    cusparseStatus_t status = CUSPARSE_STATUS_SUCCESS;
    for (size_t i = 0; i < sizeof algorithms / sizeof *algorithms; i++) {
        p->algorithm = algorithms[i];
        BENCH_TRY(peer_product_reset(session, p));
        status = multiply(session, p);
        if (status == CUSPARSE_STATUS_SUCCESS)
            break;
        (void)cudaGetLastError();
        (void)printf("  cuSPARSE's algorithm %zu is left out of one product: %s\n", i + 1,
                     cusparseGetErrorString(status));
    }
    return status;
}

cusparseStatus_t peer_time_spgemm(peer_session *session, peer_product *products, int count,
                                  bench_measurement *scratch)
{
    bench_timer timer = {.repeats = session->run->options->repeats, .is_warm = true};
    for (int i = 0; i < count; i++)
        BENCH_TRY(choose_algorithm(session, &products[i]));
    while (bench_timer_wants_more(&timer)) {
        for (int i = 0; i < count; i++)
            BENCH_TRY(peer_product_reset(session, &products[i]));
        peer_start(session);
        for (int i = 0; i < count; i++)
            BENCH_TRY(multiply(session, &products[i]));
        BENCH_TRY(peer_stop(session, &timer));
    }
    scratch->seconds = bench_timer_median(&timer);
    scratch->error = peer_products_error(session, products, count);
    return CUSPARSE_STATUS_SUCCESS;
}
