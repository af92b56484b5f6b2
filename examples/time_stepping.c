/* Heat in a cube with cold walls, through which a well-conducting ball moves. Each backward Euler
 * step solves (I + dt * K(t)) u = u_old, whose values change and whose pattern does not.
 *
 *   time_stepping [POINTS PER SIDE [STEPS]] */
#include "example.h"

#include <math.h>
#include <time.h>

enum { DEFAULT_SIDE = 48, MAX_SIDE = 600, DEFAULT_STEPS = 20, MAX_STEPS = 1000000 };

static const double END_TIME = 0.1, CONTRAST = 100, BALL_RADIUS = 0.2, TOLERANCE = 1e-8;

/* The solver's own arrays, which rapamg borrows. */
typedef struct heat {
    int32_t side, rows;
    int32_t *offsets, *columns;
    double *values, *conductivity, *u, *u_old;
} heat;

static void move_ball(const heat *h, double time)
{
    const double centre[3] = {0.3 + 0.4 * time / END_TIME, 0.5, 0.5};
    for (int32_t i = 0; i < h->rows; i++) {
        double squared = 0;
        for (int32_t d = 0, stride = 1; d < 3; d++, stride *= h->side) {
            const int32_t along = i / stride % h->side;
            squared += pow((along + 1.0) / (h->side + 1) - centre[d], 2);
        }
        h->conductivity[i] = 1 + CONTRAST * exp(-squared / (BALL_RADIUS * BALL_RADIUS));
    }
}

/* Rows need not be sorted: the diagonal comes last. */
static void assemble(const heat *h, double time, double dt)
{
    move_ball(h, time);
    const double scale = dt * (h->side + 1) * (h->side + 1);
    int32_t next = 0;
    for (int32_t i = 0; i < h->rows; i++) {
        double diagonal = 1;
        for (int32_t stride = 1; stride < h->rows; stride *= h->side)
            for (int32_t way = -1; way <= 1; way += 2) {
                const int32_t along = i / stride % h->side + way;
                const int32_t j = along >= 0 && along < h->side ? i + way * stride : i;
                const double link = scale * (h->conductivity[i] + h->conductivity[j]) / 2;
                diagonal += link;
                if (j != i) {
                    h->columns[next] = j;
                    h->values[next++] = -link;
                }
            }
        h->columns[next] = i;
        h->values[next++] = diagonal;
        h->offsets[i + 1] = next;
    }
}

static double relative_residual(const heat *h)
{
    double residual = 0;
    double right_hand_side = 0;
    for (int32_t i = 0; i < h->rows; i++) {
        double r = h->u_old[i];
        for (int32_t k = h->offsets[i]; k < h->offsets[i + 1]; k++)
            r -= h->values[k] * h->u[h->columns[k]];
        residual += r * r;
        right_hand_side += h->u_old[i] * h->u_old[i];
    }
    return sqrt(residual / right_hand_side);
}

static double milliseconds(rap_context *ctx)
{
    check(ctx, rap_context_synchronize(ctx));
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void solve(rap_context *ctx, rap_amg *amg, const heat *h, rap_solve_report *report)
{
    for (int32_t i = 0; i < h->rows; i++)
        h->u_old[i] = h->u[i];
    rap_vector *b = NULL;
    rap_vector *x = NULL;
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, h->rows, h->u_old, RAP_MEMORY_HOST, &b));
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, h->rows, h->u, RAP_MEMORY_HOST, &x));
    const rap_solve_options options = {
        .struct_size = sizeof options, .tolerance = TOLERANCE, .use_initial_guess = 1};
    check(ctx, rap_amg_solve(amg, b, x, &options, report));
    require(relative_residual(h) < 1.01 * TOLERANCE, "the solution is wrong");
    rap_vector_destroy(x);
    rap_vector_destroy(b);
}

static void run(rap_context *ctx, const heat *h, const rap_matrix *a, int32_t steps)
{
    static const char *const depths[] = {"galerkin", "weights", "rebuild"};
    double setup_ms = 0;
    double updates_ms = 0;
    rap_amg *amg = NULL;
    printf("step  hierarchy   took ms   solve ms  iterations  residual\n");
    for (int32_t step = 0; step < steps; step++) {
        assemble(h, END_TIME * step / steps, END_TIME / steps);

        const double start = milliseconds(ctx);
        check(ctx, step == 0 ? rap_amg_setup(ctx, a, NULL, &amg)
                             : rap_amg_update(amg, a, RAP_REUSE_AUTO));
        const double took = milliseconds(ctx) - start;
        *(step == 0 ? &setup_ms : &updates_ms) += took;

        rap_amg_report hierarchy = {.struct_size = sizeof hierarchy};
        rap_solve_report solved = {.struct_size = sizeof solved};
        check(ctx, rap_amg_get_report(amg, &hierarchy));
        solve(ctx, amg, h, &solved);
        printf("%4d  %-9s %9.1f  %9.1f  %10d  %.2e\n", step,
               step == 0 ? "setup" : depths[hierarchy.reuse], took, 1e3 * solved.seconds,
               (int)solved.iterations, solved.residual);
    }
    const double update_ms = updates_ms / (steps - 1);
    printf("The setup took %.1f ms and the average update %.1f ms: %.1f times faster.\n", setup_ms,
           update_ms, setup_ms / update_ms);
    rap_amg_destroy(amg);
}

int main(int argc, char **argv)
{
    static const char usage[] =
        "usage: time_stepping [POINTS PER SIDE, 2 to 600 [STEPS, 2 to 1000000]]";
    const int32_t side = argc > 1 ? count_from(argv[1], MAX_SIDE, usage) : DEFAULT_SIDE;
    const int32_t steps = argc > 2 ? count_from(argv[2], MAX_STEPS, usage) : DEFAULT_STEPS;
    const int32_t rows = side * side * side;
    const heat h = {.side = side,
                    .rows = rows,
                    .offsets = allocate(rows + 1, sizeof(int32_t)),
                    .columns = allocate(7 * rows, sizeof(int32_t)),
                    .values = allocate(7 * rows, sizeof(double)),
                    .conductivity = allocate(rows, sizeof(double)),
                    .u = allocate(rows, sizeof(double)),
                    .u_old = allocate(rows, sizeof(double))};
    for (int32_t i = 0; i < rows; i++)
        h.u[i] = 1;
    assemble(&h, 0, 0); /* the pattern must be there when the arrays are wrapped */

    rap_context *ctx = NULL;
    rap_context_report where = {.struct_size = sizeof where};
    check(NULL, rap_context_create(RAP_BACKEND_AUTO, &ctx));
    check(ctx, rap_context_get_report(ctx, &where));
    printf("%d implicit steps with %d unknowns (%s)\n", steps, rows, where.device_name);
    const rap_csr csr = {.struct_size = sizeof csr,
                         .rows = rows,
                         .cols = rows,
                         .nnz = h.offsets[rows],
                         .row_offsets = h.offsets,
                         .columns = h.columns,
                         .values = h.values};
    rap_matrix *a = NULL;
    check(ctx, rap_matrix_wrap(ctx, &csr, &a));
    run(ctx, &h, a, steps);

    rap_matrix_destroy(a);
    rap_context_destroy(ctx);
    void *const arrays[] = {h.offsets, h.columns, h.values, h.conductivity, h.u, h.u_old};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    return 0;
}
