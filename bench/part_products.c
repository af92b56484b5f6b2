/* The parts that need sparse products: the hierarchy, its Galerkin products, and A * A. */
#include "libraries.h"
#include "parts.h"
#include "record.h"

#include <stdio.h>

enum { MAX_LEVELS = 32 };

/* They have a context of their own, whose end returns their memory to the device. */
typedef struct operands {
    rap_context *ctx;
    rap_matrix *a;
    rap_amg *amg;
    rap_matrix *ap[MAX_LEVELS];
    bench_product items[2 * MAX_LEVELS];
    int count;
} operands;

static rap_status open_operands(const bench_run *run, operands *made)
{
    BENCH_TRY(bench_open_context(run, &made->ctx));
    return rap_matrix_wrap(made->ctx, &run->a, &made->a);
}

static void close_operands(operands *made)
{
    for (int level = 0; level < MAX_LEVELS; level++)
        rap_matrix_destroy(made->ap[level]);
    rap_amg_destroy(made->amg);
    rap_matrix_destroy(made->a);
    rap_context_destroy(made->ctx);
}

/* Computes a * b to learn its sizes. `c` may be NULL. */
static rap_status add_product(const bench_run *run, operands *made, const rap_matrix *a,
                              const rap_matrix *b, rap_matrix **c)
{
    const rap_csrgemm_options options = {.struct_size = sizeof options, .plan_budget = RAP_NONE};
    const rap_csrgemm_terms terms = bench_product_terms(a, b);
    rap_csrgemm_report report = {.struct_size = sizeof report};
    rap_csrgemm_info *info = NULL;
    rap_matrix *unwanted = NULL;
    BENCH_TRY(rap_csrgemm_info_create(made->ctx, &options, &info));
    rap_status status = rap_csrgemm(made->ctx, &terms, info, c ? c : &unwanted);
    if (status == RAP_SUCCESS)
        status = rap_csrgemm_get_report(info, &report);
    rap_matrix_destroy(unwanted);
    rap_csrgemm_info_destroy(info);
    BENCH_TRY(status);
    const rap_csr factors[] = {bench_csr_of(a), bench_csr_of(b)};
    made->items[made->count++] =
        (bench_product){factors[0], factors[1], report.products, report.nnz,
                        bench_digest_of(&run->verifier, factors, 2)};
    return RAP_SUCCESS;
}

static rap_status make_galerkin_operands(const bench_run *run, operands *made)
{
    BENCH_TRY(open_operands(run, made));
    BENCH_TRY(bench_set_up(run, made->ctx, made->a, RAP_NONE, &made->amg));
    for (int32_t i = 0; i < MAX_LEVELS; i++) {
        rap_level_report level = {.struct_size = sizeof level};
        BENCH_TRY(rap_amg_get_level(made->amg, i, &level));
        if (!level.p)
            break;
        BENCH_TRY(add_product(run, made, level.a, level.p, &made->ap[i]));
        BENCH_TRY(add_product(run, made, level.r, made->ap[i], NULL));
    }
    return RAP_SUCCESS;
}

/* The least traffic reads A's columns and values and B's values, and writes C's values. */
static bench_work work_of(const bench_products *products)
{
    bench_work work = {0};
    for (const bench_product *p = products->items; p < products->items + products->count; p++) {
        work.flops += 2 * (double)p->multiplications;
        work.bytes += (double)(12 * p->a.nnz + 8 * p->b.nnz + 8 * p->nnz);
    }
    return work;
}

static void time_products(bench_run *run, const char *part, const bench_products *products)
{
    bench_begin_part(run, part, work_of(products));
    if (products->count == 0)
        return;
    for (const bench_library *const *library = bench_libraries; *library; library++)
        if ((*library)->products && bench_takes_part(run, *library))
            (*library)->products(run, products);
}

static void time_each_level(bench_run *run, const bench_products *all)
{
    for (int i = 0; i < all->count; i++) {
        char part[BENCH_NAME_BYTES];
        (void)snprintf(part, sizeof part, "level %d %s", i / 2, i % 2 ? "R*AP" : "A*P");
        time_products(run, part, &(bench_products){&all->items[i], 1, false});
    }
}

/* Returns the work of all levels, which is also the least that an update does. */
static bench_work run_galerkin_products(bench_run *run)
{
    const unsigned parts = run->options->parts;
    operands made = {0};
    const rap_status status = make_galerkin_operands(run, &made);
    const bench_products all = {made.items, status == RAP_SUCCESS ? made.count : 0, true};
    bench_record_unprepared(run, "rap", made.ctx, status);
    if (status == RAP_SUCCESS && parts & BENCH_PART_RAP)
        time_products(run, "rap", &all);
    if (parts & BENCH_PART_LEVELS)
        time_each_level(run, &all);
    const bench_work work = work_of(&all);
    close_operands(&made);
    return work;
}

void bench_run_multigrid(bench_run *run)
{
    const bool has_products = run->options->parts & (BENCH_PART_RAP | BENCH_PART_LEVELS);
    const bench_work work = has_products ? run_galerkin_products(run) : (bench_work){0};
    if (!(run->options->parts & BENCH_PART_HIERARCHY))
        return;
    bench_begin_part(run, "hierarchy", work);
    for (const bench_library *const *library = bench_libraries; *library; library++) {
        if ((*library)->hierarchy && bench_takes_part(run, *library))
            (*library)->hierarchy(run);
        /* rapamg comes first. A matrix that it refuses may crash a peer. */
        if (bench_hierarchy_seconds(&run->results, BENCH_SETUP) == 0)
            break;
    }
}

void bench_run_square(bench_run *run)
{
    if (!(run->options->parts & BENCH_PART_SQUARE))
        return;
    operands made = {0};
    rap_status status = open_operands(run, &made);
    if (status == RAP_SUCCESS)
        status = add_product(run, &made, made.a, made.a, NULL);
    bench_record_unprepared(run, "square", made.ctx, status);
    close_operands(&made);
    if (status == RAP_SUCCESS)
        time_products(run, "square", &(bench_products){made.items, 1, false});
}
