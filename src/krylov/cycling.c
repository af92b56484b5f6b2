/* Plain cycling, which is Richardson's iteration:  z = M r,  e += z,  r -= A z. */
#include "krylov/inner.h"

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return 2;
}

static void run(rap_inner_solve *inner)
{
    const rap_vec z = inner->work[0];
    const rap_vec az = inner->work[1];
    const rap_scalars ones = {{1, 1, 1, 1, 1, 1, 1, 1}};
    rap_scalars norms;
    do {
        rap_inner_precondition(inner, inner->r, z);
        rap_inner_multiply(inner, z, az);
        norms = rap_update_iterate(inner, ones, z, az);
    } while (rap_end_iteration(inner, norms));
}

const rap_krylov_method rap_cycling = {.name = "cycling", .vector_count = vector_count, .run = run};
