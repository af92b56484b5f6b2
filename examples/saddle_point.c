/* Stokes flow on a staggered grid, with a viscosity that changes from step to step. The zero
 * diagonal of the pressure's rows selects the Schur method, so the calls need no option. */
#include "example.h"

#include <math.h>

/* Each cell has the velocities on its right and upper faces, and then its pressure. */
enum { SIDE = 48, UNKNOWNS = 3, PRESSURE = 2, ROWS = SIDE * SIDE * UNKNOWNS, STEPS = 4 };
enum { MOST_TRIPLETS = ROWS * 8 };

typedef struct triplets {
    int32_t rows[MOST_TRIPLETS], columns[MOST_TRIPLETS];
    double values[MOST_TRIPLETS];
    int64_t count;
} triplets;

/* The assembly skips the negative index of an unknown outside the grid, which is then zero. */
static int32_t row_at(int x, int y, int unknown)
{
    return x < 0 || y < 0 || x >= SIDE || y >= SIDE ? -1 : (y * SIDE + x) * UNKNOWNS + unknown;
}

static void add(triplets *t, int32_t row, int32_t column, double value)
{
    t->rows[t->count] = row;
    t->columns[t->count] = column;
    t->values[t->count++] = value;
}

static void add_velocity(triplets *t, int x, int y, int axis, int step)
{
    static const int neighbours[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const int32_t row = row_at(x, y, axis);
    for (int k = 0; k < 4; k++) {
        const int dx = neighbours[k][0];
        const double viscosity = exp(sin(6.0 * (x + dx / 2.0) / SIDE + 0.1 * step));
        add(t, row, row, viscosity);
        add(t, row, row_at(x + dx, y + neighbours[k][1], axis), -viscosity);
    }
    for (int side = 0; side < 2; side++) {
        const int32_t pressure = row_at(x + side * (1 - axis), y + side * axis, PRESSURE);
        add(t, row, pressure, side ? 1 : -1);
        add(t, pressure, row, side ? 1 : -1);
    }
}

static void fill(triplets *t, int step)
{
    t->count = 0;
    for (int k = 0; k < 2 * SIDE * SIDE; k++)
        add_velocity(t, k / 2 % SIDE, k / 2 / SIDE, k % 2, step);
}

static void print_parts(rap_context *ctx, const rap_amg *amg)
{
    rap_amg_report report = {.struct_size = sizeof report};
    check(ctx, rap_amg_get_report(amg, &report));
    require(report.method == RAP_METHOD_SCHUR, "the saddle point was not found");
    printf("Schur complement: %s\n", rap_schur_approximation_name(report.schur_approximation));
    for (int32_t k = 0; k < report.levels; k++) {
        rap_level_report level = {.struct_size = sizeof level};
        check(ctx, rap_amg_get_level(amg, k, &level));
        printf("%s, level %d: %d rows\n", rap_part_name(level.part), (int)level.level_in_part,
               (int)level.rows);
    }
}

int main(void)
{
    rap_context *ctx = NULL;
    rap_assembly *assembly = NULL;
    const rap_matrix *a = NULL;
    triplets *t = allocate(1, sizeof *t);
    fill(t, 0);
    const rap_triplets pattern = {.struct_size = sizeof pattern,
                                  .rows = ROWS,
                                  .count = t->count,
                                  .row_indices = t->rows,
                                  .column_indices = t->columns};
    check(NULL, rap_context_create(RAP_BACKEND_AUTO, &ctx));
    check(ctx, rap_assembly_create(ctx, &pattern, &assembly));
    check(ctx, rap_assembly_get_matrix(assembly, &a));

    /* A force to the right in the upper half. */
    double *force = allocate(ROWS, sizeof *force);
    for (int row = ROWS / 2; row < ROWS; row += UNKNOWNS)
        force[row] = 1;
    rap_vector *b = NULL;
    rap_vector *x = NULL;
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, ROWS, force, RAP_MEMORY_HOST, &b));
    check(ctx, rap_vector_create(ctx, RAP_VALUE_DOUBLE, ROWS, &x));

    rap_amg *amg = NULL;
    for (int step = 0; step < STEPS; step++) {
        rap_solve_report report = {.struct_size = sizeof report};
        fill(t, step);
        check(ctx, rap_assembly_compute(assembly, t->values));
        check(ctx,
              amg ? rap_amg_update(amg, a, RAP_REUSE_AUTO) : rap_amg_setup(ctx, a, NULL, &amg));
        check(ctx, rap_amg_solve(amg, b, x, NULL, &report));
        printf("step %d: %d iterations, residual %.2e\n", step, (int)report.iterations,
               report.residual);
    }
    print_parts(ctx, amg);

    rap_amg_destroy(amg);
    rap_vector_destroy(x);
    rap_vector_destroy(b);
    rap_assembly_destroy(assembly);
    rap_context_destroy(ctx);
    free(force);
    free(t);
    return 0;
}
