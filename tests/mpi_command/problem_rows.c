/* Run on three ranks: a rank's part of each generated problem has the bits of the whole. */
#include <rapamg/mpi.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool holds, const char *spec, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s: wrong: %s\n", spec, what);
    (void)MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

#define REQUIRE(condition) require(condition, spec, #condition)

static void compare_rows(const char *spec, const rap_matrix *whole, const rap_matrix *distributed,
                         rap_rows_report own)
{
    rap_csr all = {.struct_size = sizeof all};
    REQUIRE(rap_matrix_get_csr(whole, &all) == RAP_SUCCESS);
    REQUIRE(own.global_rows == all.rows && own.global_cols == all.cols);
    const int32_t *starts = (const int32_t *)all.row_offsets + own.first_row;
    const size_t nnz = (size_t)own.nnz;
    int32_t *offsets = calloc((size_t)own.rows + 1, sizeof *offsets);
    int32_t *columns = calloc(nnz + 1, sizeof *columns);
    double *values = calloc(nnz + 1, sizeof *values);
    REQUIRE(offsets && columns && values);
    const rap_rows rows = {.struct_size = sizeof rows,
                           .rows = own.rows,
                           .nnz = own.nnz,
                           .row_offsets = offsets,
                           .columns = columns,
                           .values = values};
    REQUIRE(rap_matrix_export_rows(distributed, &rows) == RAP_SUCCESS);
    for (int64_t row = 0; row <= own.rows; row++)
        REQUIRE(offsets[row] == starts[row] - starts[0]);
    REQUIRE(!nnz || !memcmp(columns, (int32_t *)all.columns + starts[0], nnz * sizeof *columns));
    REQUIRE(!nnz || !memcmp(values, (double *)all.values + starts[0], nnz * sizeof *values));
    free(offsets);
    free(columns);
    free(values);
}

static void compare_nodes(rap_context *ctx, const char *spec, int64_t first, int64_t count)
{
    rap_dense *whole = NULL;
    rap_dense *part = NULL;
    rap_array all = {.struct_size = sizeof all};
    rap_array own = {.struct_size = sizeof own};
    REQUIRE(rap_problem_coordinates(ctx, spec, NULL, &whole) == RAP_SUCCESS);
    REQUIRE(rap_problem_coordinates_of_rows(ctx, spec, NULL, &part) == RAP_SUCCESS);
    REQUIRE(rap_dense_get_array(whole, &all) == RAP_SUCCESS);
    REQUIRE(rap_dense_get_array(part, &own) == RAP_SUCCESS);
    REQUIRE(own.rows == count && own.cols == all.cols);
    for (int64_t d = 0; d < own.cols; d++)
        for (int64_t i = 0; i < count; i++)
            REQUIRE(((double *)own.values)[i + d * count] ==
                    ((double *)all.values)[first + i + d * all.rows]);
    rap_dense_destroy(part);
    rap_dense_destroy(whole);
}

static void compare_problem(rap_context *ctx, int ranks, const char *spec)
{
    rap_matrix *whole = NULL;
    rap_matrix *distributed = NULL;
    rap_problem_report problem = {.struct_size = sizeof problem};
    rap_rows_report own = {.struct_size = sizeof own};
    REQUIRE(rap_problem_get_report(ctx, spec, &problem) == RAP_SUCCESS);
    REQUIRE(rap_problem_generate(ctx, spec, NULL, &whole) == RAP_SUCCESS);
    REQUIRE(rap_problem_generate_rows(ctx, spec, NULL, &distributed) == RAP_SUCCESS);
    REQUIRE(rap_matrix_get_rows_report(distributed, &own) == RAP_SUCCESS);
    const int64_t block = problem.block_size;
    const int64_t extra = own.rows - problem.rows / block / ranks * block;
    REQUIRE(extra == 0 || extra == block);
    compare_rows(spec, whole, distributed, own);
    if (problem.dimensions > 0)
        compare_nodes(ctx, spec, own.first_row / block, own.rows / block);
    rap_matrix_destroy(distributed);
    rap_matrix_destroy(whole);
}

static void check_refusal(rap_context *ctx, const char *spec, const char *cause)
{
    rap_matrix *matrix = NULL;
    rap_dense *nodes = NULL;
    REQUIRE(rap_problem_generate_rows(ctx, spec, NULL, &matrix) == RAP_ERROR_INVALID_ARGUMENT);
    REQUIRE(!matrix && strstr(rap_context_message(ctx), cause));
    REQUIRE(rap_problem_coordinates_of_rows(ctx, spec, NULL, &nodes) == RAP_ERROR_INVALID_ARGUMENT);
    REQUIRE(!nodes && strstr(rap_context_message(ctx), cause));
}

/* 14 rows are four groups of three, and two more. */
static void check_groups(rap_context *ctx, int rank)
{
    static const int64_t expected[] = {6, 3, 5};
    const char *spec = "poisson5:7x2";
    rap_problem_options options = {.struct_size = sizeof options, .group_rows = 3};
    rap_rows_report own = {.struct_size = sizeof own};
    rap_matrix *matrix = NULL;
    REQUIRE(rap_problem_generate_rows(ctx, spec, &options, &matrix) == RAP_SUCCESS);
    REQUIRE(rap_matrix_get_rows_report(matrix, &own) == RAP_SUCCESS);
    REQUIRE(rank < 3 && own.rows == expected[rank] && own.cols == own.rows);
    rap_matrix_destroy(matrix);
    spec = "elasticity:2";
    options.group_rows = 2;
    REQUIRE(rap_problem_generate_rows(ctx, spec, &options, &matrix) == RAP_ERROR_INVALID_ARGUMENT);
}

int main(int argc, char **argv)
{
    static const char *const specs[] = {"poisson5:7x5",
                                        "poisson7:1x1x2",
                                        "poisson27:4x3x7",
                                        "diffusion2d:9x20",
                                        "diffusion3d:3x4x17,time=0.3",
                                        "elasticity:2x3x4",
                                        "elasticity:1",
                                        "mesh:4x3x23",
                                        "mesh:1",
                                        "random:20x2,density=0.5",
                                        "random:0x4",
                                        "powerlaw:100"};
    const rap_context_options options = {
        .struct_size = sizeof options, .backend = RAP_BACKEND_CPU, .threads = 1};
    rap_context *ctx = NULL;
    int rank = 0;
    int ranks = 0;
    (void)MPI_Init(&argc, &argv);
    (void)MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    (void)MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    require(rap_mpi_context_create(MPI_COMM_WORLD, &options, &ctx) == RAP_SUCCESS, "", "context");
    check_refusal(ctx, rank == 1 ? "mesh:0" : "mesh:4", "the size '0'");
    check_refusal(ctx, rank == 1 ? "mesh:5" : "mesh:4", "the ranks differ");
    check_groups(ctx, rank);
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++)
        compare_problem(ctx, ranks, specs[i]);
    rap_context_destroy(ctx);
    return MPI_Finalize();
}
