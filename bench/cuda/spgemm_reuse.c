#include "cuda/spgemm_reuse.h"

/* The last two are the plan; the others go as soon as cuSPARSE allows. */
enum { WORK, COUNT, PATTERN, PLAN_FROM_COUNT, PLAN_FROM_COPY };

static cusparseStatus_t estimate_work(const peer_session *session, peer_product *p)
{
    return cusparseSpGEMMreuse_workEstimation(session->handle, PEER_AS_IS, PEER_AS_IS, p->a, p->b,
                                              p->c, p->algorithm, p->plan, &p->bytes[WORK],
                                              p->buffers[WORK]);
}

static cusparseStatus_t count_entries(const peer_session *session, peer_product *p)
{
    return cusparseSpGEMMreuse_nnz(session->handle, PEER_AS_IS, PEER_AS_IS, p->a, p->b, p->c,
                                   p->algorithm, p->plan, &p->bytes[COUNT], p->buffers[COUNT],
                                   &p->bytes[PATTERN], p->buffers[PATTERN],
                                   &p->bytes[PLAN_FROM_COUNT], p->buffers[PLAN_FROM_COUNT]);
}

static cusparseStatus_t copy_pattern(const peer_session *session, peer_product *p)
{
    return cusparseSpGEMMreuse_copy(session->handle, PEER_AS_IS, PEER_AS_IS, p->a, p->b, p->c,
                                    p->algorithm, p->plan, &p->bytes[PLAN_FROM_COPY],
                                    p->buffers[PLAN_FROM_COPY]);
}

static cusparseStatus_t make_plan(peer_session *session, peer_product *p)
{
    BENCH_TRY(estimate_work(session, p));
    BENCH_TRY(peer_allocate_buffer(session, p, WORK));
    BENCH_TRY(estimate_work(session, p));
    BENCH_TRY(count_entries(session, p));
    for (int index = COUNT; index <= PLAN_FROM_COUNT; index++)
        BENCH_TRY(peer_allocate_buffer(session, p, index));
    BENCH_TRY(count_entries(session, p));
    peer_release(session, &p->buffers[WORK], 2);
    BENCH_TRY(peer_allocate_entries(session, p));
    BENCH_TRY(copy_pattern(session, p));
    BENCH_TRY(peer_allocate_buffer(session, p, PLAN_FROM_COPY));
    BENCH_TRY(copy_pattern(session, p));
    peer_release(session, &p->buffers[PATTERN], 1);
    return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t time_values(peer_session *session, const peer_product *products, int count,
                                    bench_measurement *numeric)
{
    bench_timer timer = {.repeats = session->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        peer_start(session);
        for (const peer_product *p = products; p < products + count; p++)
            BENCH_TRY(cusparseSpGEMMreuse_compute(session->handle, PEER_AS_IS, PEER_AS_IS,
                                                  &peer_one, p->a, p->b, &peer_zero, p->c,
                                                  CUDA_R_64F, p->algorithm, p->plan));
        BENCH_TRY(peer_stop(session, &timer));
    }
    numeric->seconds = bench_timer_median(&timer);
    numeric->error = peer_products_error(session, products, count);
    for (const peer_product *p = products; p < products + count; p++)
        numeric->plan_bytes += (int64_t)(p->bytes[PLAN_FROM_COUNT] + p->bytes[PLAN_FROM_COPY]);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t peer_time_reuse(peer_session *session, peer_product *products, int count,
                                 bench_measurement *plan_and_numeric)
{
    bench_measurement *plan = &plan_and_numeric[0], *numeric = &plan_and_numeric[1];
    bench_timer timer = {.repeats = session->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        for (int i = 0; i < count; i++)
            BENCH_TRY(peer_product_reset(session, &products[i]));
        peer_start(session);
        for (int i = 0; i < count; i++)
            BENCH_TRY(make_plan(session, &products[i]));
        BENCH_TRY(peer_stop(session, &timer));
    }
    BENCH_TRY(time_values(session, products, count, numeric));
    plan->seconds = bench_timer_median(&timer);
    plan->error = numeric->error;
    return CUSPARSE_STATUS_SUCCESS;
}
