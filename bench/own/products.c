#include "own/products.h"
#include "own/measurement.h"
#include "timer.h"

#include <stdlib.h>

enum { CSR_ARRAYS = 3 };

typedef struct slot {
    const bench_product *product;
    rap_matrix *a;
    rap_matrix *b;
    rap_matrix *c;
    rap_csrgemm_terms terms;
    rap_csrgemm_info *info;
    rap_vector *storage[CSR_ARRAYS]; /* memory of the back end, for the arrays of csr */
    rap_csr csr;
} slot;

typedef struct batch {
    bench_run *run;
    rap_context *ctx;
    slot *slots;
    int count;
} batch;

static rap_status open_batch(batch *all, const bench_products *products)
{
    all->slots = calloc((size_t)products->count, sizeof *all->slots);
    if (!all->slots)
        return RAP_ERROR_OUT_OF_MEMORY;
    all->count = products->count;
    BENCH_TRY(bench_open_context(all->run, &all->ctx));
    for (int i = 0; i < all->count; i++) {
        slot *one = &all->slots[i];
        one->product = &products->items[i];
        BENCH_TRY(rap_matrix_wrap(all->ctx, &one->product->a, &one->a));
        BENCH_TRY(rap_matrix_wrap(all->ctx, &one->product->b, &one->b));
        one->terms = bench_product_terms(one->a, one->b);
    }
    return RAP_SUCCESS;
}

static void drop_results(const batch *all)
{
    for (slot *one = all->slots; one < all->slots + all->count; one++) {
        rap_matrix_destroy(one->c);
        rap_csrgemm_info_destroy(one->info);
        one->c = NULL;
        one->info = NULL;
    }
}

static void close_batch(const batch *all)
{
    drop_results(all);
    for (const slot *one = all->slots; one < all->slots + all->count; one++) {
        for (int i = 0; i < CSR_ARRAYS; i++)
            rap_vector_destroy(one->storage[i]);
        rap_matrix_destroy(one->b);
        rap_matrix_destroy(one->a);
    }
    rap_context_destroy(all->ctx);
    free(all->slots);
}

static double batch_error(const batch *all)
{
    double error = 0;
    for (const slot *one = all->slots; one < all->slots + all->count; one++) {
        const rap_csr c = bench_csr_of(one->c);
        error =
            bench_worse(error, bench_matrix_error(&all->run->verifier, &c, one->product->expected));
    }
    return error;
}

static rap_status multiply_once(rap_context *ctx, slot *one)
{
    return rap_csrgemm(ctx, &one->terms, NULL, &one->c);
}

static rap_status count_entries(rap_context *ctx, slot *one)
{
    (void)ctx;
    return rap_csrgemm_nnz(one->info, &one->terms, NULL, &one->csr, &one->csr.nnz);
}

static rap_status find_pattern(rap_context *ctx, slot *one)
{
    (void)ctx;
    return rap_csrgemm_symbolic(one->info, &one->terms, NULL, &one->csr, &one->c);
}

static rap_status find_values(rap_context *ctx, slot *one)
{
    (void)ctx;
    return rap_csrgemm_numeric(one->info, &one->terms, one->c);
}

/* One step of every product, with one synchronisation at the end. */
static rap_status time_step(const batch *all, rap_status (*step)(rap_context *, slot *),
                            bench_timer *timer)
{
    BENCH_TRY(rap_context_synchronize(all->ctx));
    const double start = bench_now();
    for (slot *one = all->slots; one < all->slots + all->count; one++)
        BENCH_TRY(step(all->ctx, one));
    return bench_timer_stop(timer, all->ctx, start);
}

static rap_status time_scratch(const batch *all)
{
    bench_timer timer = {.repeats = all->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        drop_results(all);
        BENCH_TRY(time_step(all, multiply_once, &timer));
    }
    own_record(all->run, all->ctx, RAP_SUCCESS,
               (bench_measurement){.task = BENCH_SCRATCH,
                                   .seconds = bench_timer_median(&timer),
                                   .error = batch_error(all)});
    return RAP_SUCCESS;
}

static rap_status allocate_result(const batch *all, slot *one)
{
    const bench_product *product = one->product;
    const int64_t doubles[CSR_ARRAYS] = {product->a.rows / 2 + 1, product->nnz / 2 + 1,
                                         product->nnz};
    for (int i = 0; i < CSR_ARRAYS; i++)
        BENCH_TRY(rap_vector_create(all->ctx, RAP_VALUE_DOUBLE, doubles[i], &one->storage[i]));
    one->csr = (rap_csr){.struct_size = sizeof one->csr,
                         .rows = product->a.rows,
                         .cols = product->b.cols,
                         .row_offsets = bench_array_of(one->storage[0]).values,
                         .columns = bench_array_of(one->storage[1]).values,
                         .values = bench_array_of(one->storage[2]).values,
                         .memory = all->run->context.memory};
    return RAP_SUCCESS;
}

/* Each plan gets a fraction of the budget by its number of multiplications. */
static rap_status create_plans(const batch *all)
{
    const int64_t budget = all->run->options->amg.plan_budget;
    double multiplications = 1;
    for (const slot *one = all->slots; one < all->slots + all->count; one++)
        multiplications += (double)one->product->multiplications;
    for (slot *one = all->slots; one < all->slots + all->count; one++) {
        const double fraction = (double)one->product->multiplications / multiplications;
        const rap_csrgemm_options options = {
            .struct_size = sizeof options,
            .plan_budget = budget > 0 ? 1 + (int64_t)(fraction * (double)(budget - 1)) : budget};
        BENCH_TRY(rap_csrgemm_info_create(all->ctx, &options, &one->info));
    }
    return RAP_SUCCESS;
}

static int64_t plan_bytes(const batch *all)
{
    int64_t bytes = 0;
    for (const slot *one = all->slots; one < all->slots + all->count; one++) {
        rap_csrgemm_report report = {.struct_size = sizeof report};
        (void)rap_csrgemm_get_report(one->info, &report);
        bytes += report.plan_bytes;
    }
    return bytes;
}

static void record_stages(const batch *all, double nnz, double symbolic, double numeric)
{
    const double error = batch_error(all);
    const bench_measurement stages[] = {
        {.task = BENCH_NNZ, .seconds = nnz, .error = error},
        {.task = BENCH_SYMBOLIC, .seconds = symbolic, .error = error},
        {.task = BENCH_PLAN, .seconds = nnz + symbolic, .error = error},
        {.task = BENCH_NUMERIC, .seconds = numeric, .error = error, .plan_bytes = plan_bytes(all)}};
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++)
        own_record(all->run, all->ctx, RAP_SUCCESS, stages[i]);
}

static rap_status time_stages(const batch *all)
{
    bench_timer nnz = {.repeats = all->run->options->repeats}, symbolic = nnz, numeric = nnz;
    for (slot *one = all->slots; one < all->slots + all->count; one++)
        BENCH_TRY(allocate_result(all, one));
    while (bench_timer_wants_more(&symbolic)) {
        drop_results(all);
        BENCH_TRY(create_plans(all));
        BENCH_TRY(time_step(all, count_entries, &nnz));
        BENCH_TRY(time_step(all, find_pattern, &symbolic));
    }
    while (bench_timer_wants_more(&numeric))
        BENCH_TRY(time_step(all, find_values, &numeric));
    record_stages(all, bench_timer_median(&nnz), bench_timer_median(&symbolic),
                  bench_timer_median(&numeric));
    return RAP_SUCCESS;
}

static void measure(bench_run *run, const bench_products *products, bench_task task,
                    rap_status (*time_it)(const batch *))
{
    batch all = {.run = run};
    rap_status status = open_batch(&all, products);
    if (status == RAP_SUCCESS)
        status = time_it(&all);
    if (status != RAP_SUCCESS)
        own_record(run, all.ctx, status, (bench_measurement){.task = task});
    close_batch(&all);
}

void own_products(bench_run *run, const bench_products *products)
{
    measure(run, products, BENCH_SCRATCH, time_scratch);
    measure(run, products, BENCH_NUMERIC, time_stages);
}
