/* hypre's products, and what its jobs share. Its times include allocation. */
#include "hypre/jobs.h"

#include "record.h"
#include "timer.h"

#include <math.h>

#ifdef HYPRE_USING_CUDA
#include <cuda_runtime_api.h>
#endif

double job_now_when_done(MPI_Comm team)
{
#ifdef HYPRE_USING_CUDA
    (void)cudaDeviceSynchronize();
#endif
    return team_now_when_done(team);
}

bridge_solver job_set_up(MPI_Comm team, hypre_ParCSRMatrix *a, bridge_settings settings,
                         double *seconds)
{
    const bridge_solver solver = bridge_solver_create(a, settings);
    const double start = job_now_when_done(team);
    bridge_set_up(&solver);
    *seconds = job_now_when_done(team) - start;
    return solver;
}

void job_record(bench_run *run, const char *library, bench_measurement measured)
{
    char description[BENCH_TEXT_BYTES] = "";
    HYPRE_DescribeError(HYPRE_GetError(), description);
    measured.library = library;
    measured.peer = "hypre";
    measured.failure = HYPRE_GetError() ? description : NULL;
    bench_record(run, measured);
}

typedef struct product {
    hypre_ParCSRMatrix *a;
    hypre_ParCSRMatrix *b;
    hypre_ParCSRMatrix *c;
} product;

static double digest(hypre_ParCSRMatrix *c)
{
    hypre_ParVector *x = bridge_column_vector(c, bench_right_probe);
    hypre_ParVector *y = bridge_row_vector(c, bench_left_probe);
    hypre_ParVector *image = bridge_row_vector(c, bench_left_probe);
    hypre_ParCSRMatrixMatvec(1, c, x, 0, image);
    const double value = hypre_ParVectorInnerProd(y, image);
    hypre_ParVectorDestroy(image);
    hypre_ParVectorDestroy(y);
    hypre_ParVectorDestroy(x);
    return value;
}

static double time_products(MPI_Comm team, const job *order, product *products)
{
    bench_timer timer = {.repeats = order->repeats};
    while (bench_timer_wants_more(&timer)) {
        for (product *p = products; p < products + order->product_count; p++)
            hypre_ParCSRMatrixDestroy(p->c);
        const double start = job_now_when_done(team);
        for (product *p = products; p < products + order->product_count; p++)
            p->c = hypre_ParCSRMatMat(p->a, p->b);
        bench_timer_add(&timer, job_now_when_done(team) - start);
    }
    return bench_timer_median(&timer);
}

void job_multiply(MPI_Comm team, const job *order, job_data *data)
{
    const bench_product *given = data->products;
    product *products =
        hypre_CAlloc((size_t)order->product_count, sizeof *products, HYPRE_MEMORY_HOST);
    for (int i = 0; i < order->product_count; i++) {
        products[i].a = bridge_matrix(team, given ? &given[i].a : NULL);
        products[i].b = bridge_matrix(team, given ? &given[i].b : NULL);
    }
    data->measured.seconds = time_products(team, order, products);
    for (int i = 0; i < order->product_count; i++) {
        const double value = products[i].c ? digest(products[i].c) : NAN;
        if (given)
            data->measured.error =
                bench_worse(data->measured.error, bench_digest_error(value, given[i].expected));
        hypre_ParCSRMatrixDestroy(products[i].c);
        hypre_ParCSRMatrixDestroy(products[i].b);
        hypre_ParCSRMatrixDestroy(products[i].a);
    }
    hypre_Free(products, HYPRE_MEMORY_HOST);
}
