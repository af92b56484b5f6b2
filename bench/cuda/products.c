#include "cuda/products.h"

void peer_product_drop(peer_session *session, peer_product *product)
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
    peer_product_drop(session, product);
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
