/* Plain cycling: e += M r. */
#include "krylov/round.h"

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return 2;
}

static void run(rap_round *round)
{
    const rap_vec z = round->work[0];
    const rap_vec az = round->work[1];
    const rap_scalars ones = {{1, 1, 1, 1, 1, 1, 1, 1}};
    do {
        rap_round_precondition(round, round->r, z);
        rap_round_multiply(round, z, az);
    } while (rap_next_iteration(round, rap_advance(round, ones, z, az)));
}

const rap_krylov_method rap_cycling = {.name = "cycling", .vector_count = vector_count, .run = run};
