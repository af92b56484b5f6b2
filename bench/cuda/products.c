/* What cuSPARSE's two kinds of sparse product share. */
#include "cuda/peer.h"

#include <stdlib.h>

static void drop_product(peer_session *session, peer_product *product)
{
    const cusparseSpMatDescr_t matrices[] = {product->a, product->b, product->c};
    void *arrays[] = {product->result.row_offsets, product->result.columns, product->result.values};
    peer_release(session, product->buffers, PEER_BUFFERS);
    peer_release(session, arrays, 3);
    if (product->plan)
        (void)cusparseSpGEMM_destroyDescr(product->plan);
    for (int i = 0; i < 3; i++)
        if (matrices[i])
            (void)cusparseDestroySpMat(matrices[i]);
    *product = (peer_product){.problem = product->problem, .algorithm = product->algorithm};
}

cusparseStatus_t peer_product_reset(peer_session *session, peer_product *product)
{
    const bench_product *problem = product->problem;
    drop_product(session, product);
    product->result = (rap_csr){.struct_size = sizeof(rap_csr),
                                .rows = problem->a.rows,
                                .cols = problem->b.cols,
                                .memory = RAP_MEMORY_DEVICE};
    BENCH_TRY(peer_allocate(session, (size_t)(problem->a.rows + 1) * sizeof(int32_t),
                            &product->result.row_offsets));
    BENCH_TRY(peer_describe(&problem->a, &product->a));
    BENCH_TRY(peer_describe(&problem->b, &product->b));
    BENCH_TRY(peer_describe(&product->result, &product->c));
    return cusparseSpGEMM_createDescr(&product->plan);
}

cusparseStatus_t peer_allocate_buffer(peer_session *session, peer_product *product, int index)
{
    return peer_allocate(session, product->bytes[index], &product->buffers[index]);
}

cusparseStatus_t peer_allocate_entries(peer_session *session, peer_product *product)
{
    rap_csr *c = &product->result;
    BENCH_TRY(cusparseSpMatGetSize(product->c, &c->rows, &c->cols, &c->nnz));
    BENCH_TRY(peer_allocate(session, (size_t)c->nnz * sizeof(int32_t), &c->columns));
    BENCH_TRY(peer_allocate(session, (size_t)c->nnz * sizeof(double), &c->values));
    /* In case beta = 0 multiplies what is there. The stream is idle, and this is not timed. */
    const double paused = bench_now();
    if (cudaMemsetAsync(c->values, 0, (size_t)c->nnz * sizeof(double), NULL) != cudaSuccess ||
        cudaStreamSynchronize(NULL) != cudaSuccess)
        return CUSPARSE_STATUS_EXECUTION_FAILED;
    session->start += bench_now() - paused;
    return cusparseCsrSetPointers(product->c, c->row_offsets, c->columns, c->values);
}

double peer_products_error(const peer_session *session, const peer_product *products, int count)
{
    double error = 0;
    for (const peer_product *p = products; p < products + count; p++)
        error = bench_worse(
            error, bench_matrix_error(&session->run->verifier, &p->result, p->problem->expected));
    return error;
}

static void measure(bench_run *run, const bench_products *problems,
                    cusparseStatus_t (*time_them)(peer_session *, peer_product *, int,
                                                  bench_measurement *),
                    bench_measurement *measured, int tasks)
{
    peer_product *products = calloc((size_t)problems->count, sizeof *products);
    const int count = products ? problems->count : 0;
    for (int i = 0; i < count; i++)
        products[i] =
            (peer_product){.problem = &problems->items[i], .algorithm = CUSPARSE_SPGEMM_DEFAULT};
    peer_session session;
    cusparseStatus_t status = peer_open(&session, run);
    if (status == CUSPARSE_STATUS_SUCCESS)
        status = products ? time_them(&session, products, count, measured)
                          : CUSPARSE_STATUS_ALLOC_FAILED;
    for (int i = 0; i < count; i++)
        drop_product(&session, &products[i]);
    free(products);
    peer_close(&session, status, measured, tasks);
}

void peer_products(bench_run *run, const bench_products *products)
{
    bench_measurement scratch = {.task = BENCH_SCRATCH};
    measure(run, products, peer_time_spgemm, &scratch, 1);
#ifdef BENCH_WITH_SPGEMM_REUSE
    bench_measurement reuse[] = {{.task = BENCH_PLAN}, {.task = BENCH_NUMERIC}};
    measure(run, products, peer_time_reuse, reuse, 2);
#endif
}
