/* Heat in a cube with cold walls, whose conductivity grows with time, on the ranks of an MPI job.
 * Each backward Euler step solves (I + dt * k(t) * L) u = u_old for the Laplacian L. The first u is
 * an eigenvector of L, so the right answer is known at every step.
 *
 *   mpiexec -n 4 time_stepping_mpi [POINTS PER SIDE [STEPS]] */
#include "example.h"

#include <rapamg/mpi.h>

#include <math.h>

enum { DEFAULT_SIDE = 48, MAX_SIDE = 600, DEFAULT_STEPS = 10, MAX_STEPS = 1000 };

static const double PI = 3.14159265358979323846, END_TIME = 0.05, TOLERANCE = 1e-10;

/* This rank's part of the solver's arrays, which rapamg borrows. */
typedef struct heat {
    int32_t side;
    int32_t first_row, rows;
    int32_t *offsets, *columns; /* the columns are global */
    double *values, *u, *u_old;
} heat;

/* `dt_k` is dt * k(t). */
static void assemble(const heat *h, double dt_k)
{
    const double link = dt_k * (h->side + 1) * (h->side + 1);
    int32_t next = 0;
    for (int32_t i = 0; i < h->rows; i++) {
        const int32_t row = h->first_row + i;
        for (int32_t d = 0, stride = 1; d < 3; d++, stride *= h->side)
            for (int32_t way = -1; way <= 1; way += 2) {
                const int32_t along = row / stride % h->side + way;
                if (along >= 0 && along < h->side) {
                    h->columns[next] = row + way * stride;
                    h->values[next++] = -link;
                }
            }
        h->columns[next] = row;
        h->values[next++] = 1 + 6 * link;
        h->offsets[i + 1] = next;
    }
}

static double eigenvector(const heat *h, int32_t row)
{
    double product = 1;
    for (int32_t d = 0, stride = 1; d < 3; d++, stride *= h->side)
        product *= sin(PI * (row / stride % h->side + 1) / (h->side + 1));
    return product;
}

static double eigenvalue(const heat *h)
{
    return 6 * (1 - cos(PI / (h->side + 1))) * (h->side + 1) * (h->side + 1);
}

static double greatest_error(const heat *h, double amplitude)
{
    double error = 0;
    for (int32_t i = 0; i < h->rows; i++) {
        require(isfinite(h->u[i]), "the solution is not finite");
        error = fmax(error, fabs(h->u[i] / amplitude - eigenvector(h, h->first_row + i)));
    }
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return error;
}

/* A vector is an ordinary one, of this rank's rows. */
static int64_t solve(rap_context *ctx, rap_amg *amg, const heat *h)
{
    for (int32_t i = 0; i < h->rows; i++)
        h->u_old[i] = h->u[i];
    rap_vector *b = NULL;
    rap_vector *x = NULL;
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, h->rows, h->u_old, RAP_MEMORY_HOST, &b));
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, h->rows, h->u, RAP_MEMORY_HOST, &x));
    const rap_solve_options options = {.struct_size = sizeof options, .tolerance = TOLERANCE};
    rap_solve_report report = {.struct_size = sizeof report};
    check(ctx, rap_amg_solve(amg, b, x, &options, &report));
    rap_vector_destroy(x);
    rap_vector_destroy(b);
    return report.iterations;
}

/* Every rank makes the same calls, and a failure on one is returned on all. */
static void run(rap_context *ctx, const heat *h, const rap_matrix *a, int32_t steps, int rank)
{
    double amplitude = 1;
    rap_amg *amg = NULL;
    for (int32_t step = 0; step < steps; step++) {
        const double dt_k = END_TIME / steps * (1 + (double)step / steps);
        assemble(h, dt_k);
        check(ctx, step == 0 ? rap_amg_setup(ctx, a, NULL, &amg)
                             : rap_amg_update(amg, a, RAP_REUSE_AUTO));
        const int64_t iterations = solve(ctx, amg, h);
        amplitude /= 1 + dt_k * eigenvalue(h);
        const double error = greatest_error(h, amplitude);
        if (rank == 0)
            printf("step %d: %d iterations, error %.1e\n", step, (int)iterations, error);
        require(error < 1e-6, "the solution is wrong");
    }
    rap_amg_destroy(amg);
}

/* Each rank takes consecutive rows, which follow those of the rank before. */
static heat make_heat(int32_t side, int rank, int ranks)
{
    const int64_t all_rows = (int64_t)side * side * side;
    const int32_t first_row = (int32_t)(all_rows * rank / ranks);
    const int32_t rows = (int32_t)(all_rows * (rank + 1) / ranks) - first_row;
    const heat h = {.side = side,
                    .first_row = first_row,
                    .rows = rows,
                    .offsets = allocate(rows + 1, sizeof(int32_t)),
                    .columns = allocate(7 * rows, sizeof(int32_t)),
                    .values = allocate(7 * rows, sizeof(double)),
                    .u = allocate(rows, sizeof(double)),
                    .u_old = allocate(rows, sizeof(double))};
    for (int32_t i = 0; i < rows; i++)
        h.u[i] = eigenvector(&h, first_row + i);
    assemble(&h, 0); /* the pattern must be there when the arrays are wrapped */
    return h;
}

static void simulate(const heat *h, int32_t steps, int rank)
{
    const rap_context_options options = {.struct_size = sizeof options, .backend = RAP_BACKEND_CPU};
    const rap_rows rows = {.struct_size = sizeof rows,
                           .rows = h->rows,
                           .nnz = h->offsets[h->rows],
                           .row_offsets = h->offsets,
                           .columns = h->columns,
                           .values = h->values};
    rap_context *ctx = NULL;
    rap_matrix *a = NULL;
    check(NULL, rap_mpi_context_create(MPI_COMM_WORLD, &options, &ctx));
    check(ctx, rap_matrix_wrap_rows(ctx, &rows, &a));
    run(ctx, h, a, steps, rank);
    rap_matrix_destroy(a);
    rap_context_destroy(ctx);
}

int main(int argc, char **argv)
{
    static const char usage[] =
        "usage: time_stepping_mpi [POINTS PER SIDE, 2 to 600 [STEPS, 2 to 1000]]";
    int thread_support = 0;
    int rank = 0;
    int ranks = 1;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int32_t side = argc > 1 ? count_from(argv[1], MAX_SIDE, usage) : DEFAULT_SIDE;
    const int32_t steps = argc > 2 ? count_from(argv[2], MAX_STEPS, usage) : DEFAULT_STEPS;
    if (rank == 0)
        printf("%d implicit steps with %d unknowns on %d ranks\n", steps, side * side * side,
               ranks);

    const heat h = make_heat(side, rank, ranks);
    simulate(&h, steps, rank);
    void *const arrays[] = {h.offsets, h.columns, h.values, h.u, h.u_old};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    MPI_Finalize();
    return 0;
}
