/* Gives the README's C code the arrays that it speaks of, and checks its last solution. */
#include <rapamg/rapamg.h>

#include <math.h>
#include <stdio.h>

enum { ROWS = 500 };

static int32_t offsets[ROWS + 1], columns[3 * ROWS];

/* A chain, with a right-hand side whose solution is step + 1 everywhere. */
static void assemble(int step, double *values, double *rhs)
{
    for (int32_t i = 0, k = 0; i < ROWS; offsets[++i] = k) {
        rhs[i] = 0;
        for (int32_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j < ROWS; j++, k++) {
            columns[k] = j;
            values[k] = i == j ? 2.01 + 0.01 * step : -1;
            rhs[i] += values[k] * (step + 1);
        }
    }
}

int main(void)
{
    static double values[3 * ROWS], rhs[ROWS], solution[ROWS];
    const int n = ROWS, steps = 3;
    assemble(0, values, rhs);
#include "readme_code.inc"
    for (int i = 0; i < n; i++)
        if (!(fabs(solution[i] - steps) < 1e-5))
            return 1;
    return 0;
}
