/* cuSPARSE's entry in the table of libraries. */
#include "cuda/spgemm.h"
#include "cuda/spgemm_reuse.h"
#include "cuda/spmm.h"

#include <stdlib.h>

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
        peer_product_drop(&session, &products[i]);
    free(products);
    peer_close(&session, status, measured, tasks);
}

static void peer_products(bench_run *run, const bench_products *products)
{
    bench_measurement scratch = {.task = BENCH_SCRATCH};
    measure(run, products, peer_time_spgemm, &scratch, 1);
#ifdef BENCH_WITH_SPGEMM_REUSE
    bench_measurement reuse[] = {{.task = BENCH_PLAN}, {.task = BENCH_NUMERIC}};
    measure(run, products, peer_time_reuse, reuse, 2);
#endif
}

static const char *obstacle(const bench_run *run)
{
    return run->context.backend == RAP_BACKEND_GPU ? NULL : "this run is on the CPU";
}

const bench_library bench_cusparse = {
    .name = "cusparse", .obstacle = obstacle, .products = peer_products, .spmm = peer_spmm};
