/* PETSc as a peer: MatPtAP with reuse over all levels, on one rank, by both of its algorithms. */
#include "bench.h"
#include "petsc_session.h"
#include "record.h"
#include "timer.h"

#include <petscmat.h>

typedef struct level {
    Mat a;
    Mat p;
    Mat coarse;
} level;

static PetscErrorCode plan(const bench_product *ap, const char *algorithm, level *made)
{
    BENCH_TRY(bench_petsc_wrap(&ap->a, &made->a));
    BENCH_TRY(bench_petsc_wrap(&ap->b, &made->p));
    BENCH_TRY(MatProductCreate(made->a, made->p, NULL, &made->coarse));
    BENCH_TRY(MatProductSetType(made->coarse, MATPRODUCT_PtAP));
    BENCH_TRY(MatProductSetAlgorithm(made->coarse, algorithm));
    BENCH_TRY(MatProductSetFill(made->coarse, 2));
    BENCH_TRY(MatProductSetFromOptions(made->coarse));
    return MatProductSymbolic(made->coarse);
}

static PetscErrorCode find_error(const bench_run *run, Mat coarse, bench_digest expected,
                                 double *error)
{
    PetscInt rows = 0;
    const PetscInt *offsets = NULL, *columns = NULL;
    const PetscScalar *values = NULL;
    PetscBool is_done = PETSC_FALSE;
    BENCH_TRY(
        MatGetRowIJ(coarse, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
    BENCH_TRY(MatSeqAIJGetArrayRead(coarse, &values));
    const rap_csr csr = {.struct_size = sizeof csr,
                         .rows = rows,
                         .cols = rows,
                         .nnz = offsets[rows],
                         .row_offsets = (void *)offsets,
                         .columns = (void *)columns,
                         .values = (void *)values};
    *error = bench_worse(*error, bench_matrix_error(&run->verifier, &csr, expected));
    BENCH_TRY(MatSeqAIJRestoreArrayRead(coarse, &values));
    return MatRestoreRowIJ(coarse, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns,
                           &is_done);
}

static PetscErrorCode time_levels(const bench_run *run, const bench_products *products,
                                  const char *algorithm, level *levels, bench_measurement *measured)
{
    const int count = products->count / 2;
    for (int i = 0; i < count; i++)
        BENCH_TRY(plan(&products->items[2 * i], algorithm, &levels[i]));
    bench_timer timer = {.repeats = run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        for (int i = 0; i < count; i++)
            BENCH_TRY(MatProductNumeric(levels[i].coarse));
        bench_timer_add(&timer, bench_now() - start);
    }
    measured->seconds = bench_timer_median(&timer);
    for (int i = 0; i < count; i++)
        BENCH_TRY(find_error(run, levels[i].coarse, products->items[2 * i + 1].expected,
                             &measured->error));
    return 0;
}

static void measure(bench_run *run, const bench_products *products, const char *library,
                    const char *algorithm)
{
    bench_measurement measured = {.library = library, .task = BENCH_NUMERIC};
    level *levels = calloc((size_t)products->count / 2, sizeof *levels);
    PetscErrorCode status = levels ? bench_start_petsc() : PETSC_ERR_MEM;
    if (!status)
        status = time_levels(run, products, algorithm, levels, &measured);
    measured.failure = bench_petsc_failure(status);
    bench_record(run, measured);
    for (int i = 0; levels && i < products->count / 2; i++) {
        (void)MatDestroy(&levels[i].coarse);
        (void)MatDestroy(&levels[i].p);
        (void)MatDestroy(&levels[i].a);
    }
    free(levels);
}

static void multiply(bench_run *run, const bench_products *products)
{
    if (!products->are_galerkin)
        return;
    measure(run, products, "PETSc scalable", "scalable");
    measure(run, products, "PETSc rap", "rap");
}

static const char *obstacle(const bench_run *run)
{
    const bool is_serial = run->context.backend == RAP_BACKEND_CPU && run->context.threads == 1;
    return is_serial ? NULL : "its products are compared on one CPU thread only";
}

const bench_library bench_petsc = {
    .name = "petsc", .close = bench_close_petsc, .obstacle = obstacle, .products = multiply};
