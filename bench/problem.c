#include "problem.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_error(void *user, rap_log_level level, const char *message)
{
    (void)user;
    (void)level;
    (void)fprintf(stderr, "rapamg-bench: %s\n", message);
}

rap_status bench_open_loud_context(const bench_options *options, int thread_index,
                                   rap_context **ctx)
{
    const rap_context_options chosen = {.struct_size = sizeof chosen,
                                        .backend = options->backend,
                                        .threads = options->threads.items[thread_index],
                                        .log = print_error};
    return rap_context_create_with(&chosen, ctx);
}

static bench_physics physics_of(const char *spec)
{
    static const char *const starts[] = {
        [BENCH_STOKES] = "stokes:", [BENCH_RESERVOIR] = "reservoir:", [BENCH_EDGES] = "edges:"};
    for (int k = BENCH_STOKES; k <= BENCH_EDGES; k++)
        if (strncmp(spec, starts[k], strlen(starts[k])) == 0)
            return (bench_physics)k;
    return BENCH_ONE_FIELD;
}

static rap_status make_zero_diagonal(rap_context *ctx, int64_t rows, rap_matrix **diagonal)
{
    int32_t *numbers = malloc((size_t)(rows + 1) * sizeof *numbers);
    double *zeros = calloc((size_t)rows, sizeof *zeros);
    for (int32_t i = 0; numbers && i <= rows; i++)
        numbers[i] = i;
    const rap_csr csr = {.struct_size = sizeof csr,
                         .rows = rows,
                         .cols = rows,
                         .nnz = rows,
                         .row_offsets = numbers,
                         .columns = numbers,
                         .values = zeros};
    const rap_status status =
        numbers && zeros ? rap_matrix_copy(ctx, &csr, diagonal) : RAP_ERROR_OUT_OF_MEMORY;
    free(zeros);
    free(numbers);
    return status;
}

/* hypre takes each row's first entry for its diagonal. */
static rap_status store_diagonal(bench_problem *problem)
{
    rap_matrix *zero = NULL;
    BENCH_TRY(make_zero_diagonal(problem->ctx, bench_csr_of(problem->a).rows, &zero));
    rap_csrgemm_terms terms = bench_product_terms(zero, zero);
    terms.beta = terms.alpha;
    terms.d = problem->a;
    const rap_status status = rap_csrgemm(problem->ctx, &terms, NULL, &problem->with_diagonal);
    rap_matrix_destroy(zero);
    return status;
}

static rap_status generate_gradient(bench_problem *problem)
{
    const char *size = strchr(problem->name, ':');
    const int length = (int)strcspn(size, ",");
    char spec[BENCH_TEXT_BYTES];
    (void)snprintf(spec, sizeof spec, "gradient%.*s", length, size);
    BENCH_TRY(rap_problem_generate(problem->ctx, spec, NULL, &problem->gradient));
    (void)snprintf(spec, sizeof spec, "poisson7%.*s", length, size);
    return rap_problem_coordinates(problem->ctx, spec, NULL, &problem->vertices);
}

static rap_status generate(bench_problem *problem)
{
    rap_problem_report report = {.struct_size = sizeof report};
    BENCH_TRY(rap_problem_get_report(problem->ctx, problem->name, &report));
    BENCH_TRY(rap_problem_generate(problem->ctx, problem->name, NULL, &problem->a));
    problem->physics = physics_of(problem->name);
    if (problem->physics == BENCH_STOKES)
        return store_diagonal(problem);
    if (problem->physics == BENCH_EDGES)
        return generate_gradient(problem);
    if (report.block_size == 1)
        return RAP_SUCCESS;
    return rap_problem_coordinates(problem->ctx, problem->name, NULL, &problem->coordinates);
}

static rap_status read_coordinates(bench_problem *problem, const char *path)
{
    BENCH_TRY(rap_dense_read(problem->ctx, path, NULL, &problem->coordinates));
    const rap_array points = bench_array_of(problem->coordinates);
    const int64_t rows = bench_csr_of(problem->a).rows;
    if (points.rows * points.cols == rows)
        return RAP_SUCCESS;
    (void)fprintf(stderr,
                  "rapamg-bench: %s has %" PRId64 " x %" PRId64
                  " coordinates, but the matrix has %" PRId64 " rows\n",
                  path, points.rows, points.cols, rows);
    return RAP_ERROR_FORMAT;
}

static int length_before_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
}

static rap_status read_files(bench_problem *problem)
{
    const char *name = problem->name;
    BENCH_TRY(rap_matrix_read(problem->ctx, name, NULL, &problem->a));
    char *path = NULL;
    if (asprintf(&path, "%.*s.xyz.mtx", length_before_extension(name), name) < 0)
        return RAP_ERROR_OUT_OF_MEMORY;
    const rap_status status =
        access(path, F_OK) == 0 ? read_coordinates(problem, path) : RAP_SUCCESS;
    free(path);
    return status;
}

rap_status bench_problem_open(const bench_options *options, const char *name,
                              bench_problem *problem)
{
    *problem = (bench_problem){.name = name};
    const int most_threads = options->threads.count - 1;
    BENCH_TRY(bench_open_loud_context(options, most_threads, &problem->ctx));
    BENCH_TRY(rap_is_problem(name) ? generate(problem) : read_files(problem));
    if (problem->coordinates)
        BENCH_TRY(rap_rigid_body_modes(problem->coordinates, &problem->modes));
    return rap_context_synchronize(problem->ctx);
}

void bench_problem_close(const bench_problem *problem)
{
    rap_dense_destroy(problem->vertices);
    rap_matrix_destroy(problem->gradient);
    rap_matrix_destroy(problem->with_diagonal);
    rap_dense_destroy(problem->modes);
    rap_dense_destroy(problem->coordinates);
    rap_matrix_destroy(problem->a);
    rap_context_destroy(problem->ctx);
}

void bench_problem_lend(const bench_problem *problem, bench_run *run)
{
    run->problem = problem->name;
    run->a = bench_csr_of(problem->a);
    run->coordinates = problem->coordinates;
    run->physics = problem->physics;
    run->a_with_diagonal = problem->with_diagonal ? bench_csr_of(problem->with_diagonal) : run->a;
    run->block_size = run->physics == BENCH_RESERVOIR ? bench_cell_rows(run->physics) : 1;
    if (problem->gradient) {
        run->gradient = bench_csr_of(problem->gradient);
        run->vertices = bench_array_of(problem->vertices);
    }
    if (problem->coordinates) {
        run->block_size = (int32_t)bench_array_of(problem->coordinates).cols;
        run->near_nullspace = bench_array_of(problem->modes);
    }
    if (run->options->amg.block_size)
        run->block_size = run->options->amg.block_size;
}
