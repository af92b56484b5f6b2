/* hypre's solves and products. Its times include allocation. */
#include "hypre/jobs.h"

#include "resident.h"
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

/* Does not repeat a solve that fails, which may have run to the iteration limit. */
static void time_solves(MPI_Comm team, const job *order, const bridge_solver *solver,
                        bench_measurement *solve)
{
    bench_timer timer = {.repeats = order->repeats};
    do {
        const double start = job_now_when_done(team);
        solve->iterations = bridge_solve(solver);
        bench_timer_add(&timer, job_now_when_done(team) - start);
        solve->error = bridge_residual(solver);
    } while (bench_timer_wants_more(&timer) && bench_is_solved(solve->error));
    solve->seconds = bench_timer_median(&timer);
}

/* The sum over the team; 0 if a rank does not know its own. */
static int64_t total_bytes(MPI_Comm team, double own)
{
    const double total = team_sum(team, own);
    return total > 0 ? (int64_t)total : 0;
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

/* The solves use the warm-up's hierarchy, so that the host's peak leaves out the fragments that
 * repeated setups make. It includes A, but not the scratch of A's assembly. */
void job_solve(MPI_Comm team, const job *order, job_data *data)
{
    const double bytes_before = resident_reset_peak();
    hypre_ParCSRMatrix *a = bridge_matrix(team, data->a);
    (void)resident_reset_peak();
    bench_timer timer = {.repeats = order->repeats};
    while (bench_timer_wants_more(&timer)) {
        double seconds = 0;
        const bridge_solver solver = job_set_up(team, a, order->settings, &seconds);
        if (!timer.is_warm) {
            time_solves(team, order, &solver, &data->solve);
            data->operator_complexity = bridge_operator_complexity(&solver);
            data->host_peak_bytes = total_bytes(team, resident_peak_bytes() - bytes_before);
        }
        bench_timer_add(&timer, seconds);
        bridge_solver_destroy(&solver);
    }
    data->first.seconds = bench_timer_median(&timer);
    hypre_ParCSRMatrixDestroy(a);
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
    data->first.seconds = time_products(team, order, products);
    for (int i = 0; i < order->product_count; i++) {
        const double value = products[i].c ? digest(products[i].c) : NAN;
        if (given)
            data->first.error =
                bench_worse(data->first.error, bench_digest_error(value, given[i].expected));
        hypre_ParCSRMatrixDestroy(products[i].c);
        hypre_ParCSRMatrixDestroy(products[i].b);
        hypre_ParCSRMatrixDestroy(products[i].a);
    }
    hypre_Free(products, HYPRE_MEMORY_HOST);
}
