/* What cuSPARSE's two kinds of sparse product share. */
#ifndef BENCH_CUDA_PRODUCTS_H
#define BENCH_CUDA_PRODUCTS_H

#include "cuda/peer.h"

/* One sparse product, of either kind. */
enum { PEER_BUFFERS = 5 };
typedef struct peer_product {
    const bench_product *problem;
    cusparseSpGEMMAlg_t algorithm;
    cusparseSpGEMMDescr_t plan;
    cusparseSpMatDescr_t a;
    cusparseSpMatDescr_t b;
    cusparseSpMatDescr_t c;
    rap_csr result;
    void *buffers[PEER_BUFFERS]; /* numbered as in cuSPARSE's manual, less one */
    size_t bytes[PEER_BUFFERS];
} peer_product;

/* Releases all that the product holds, and keeps its problem and algorithm. */
void peer_product_drop(peer_session *session, peer_product *product);

/* Makes the descriptors and C's row offsets, dropping any that there were. */
cusparseStatus_t peer_product_reset(peer_session *session, peer_product *product);
cusparseStatus_t peer_allocate_buffer(peer_session *session, peer_product *product, int index);

/* Once cuSPARSE knows C's number of entries: its columns, and values of zero. */
cusparseStatus_t peer_allocate_entries(peer_session *session, peer_product *product);

double peer_products_error(const peer_session *session, const peer_product *products, int count);

#endif
