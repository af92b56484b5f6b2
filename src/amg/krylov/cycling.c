/* Plain cycling: e += M r. */
#include "amg/krylov/krylov.h"

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return 2;
}

static void run(rap_round *round)
{
    void *z = round->work[0];
    void *az = round->work[1];
    do {
        rap_apply_cycle(round->amg, round->r, z);
        rap_multiply(round->amg, z, az);
    } while (rap_next_iteration(round, rap_advance(round, 1, z, az)));
}

const rap_krylov_method rap_cycling = {"cycling", vector_count, NULL, run};
