/* AMGCL behind a C interface: smoothed aggregation with SPAI-0 in single precision, under a Krylov
 * method in double precision, on OpenMP's threads. */
#ifndef BENCH_AMGCL_BRIDGE_H
#define BENCH_AMGCL_BRIDGE_H

#include <rapamg/rapamg.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct amgcl_tuning {
    bool links_are_strong; /* all of them: eps_strong is 0 */
    bool stores_blocks;    /* of 3 x 3, by its hybrid back end; for CG only */
} amgcl_tuning;

/* Its arrays are in host memory, and must outlive the solver. */
typedef struct amgcl_problem {
    const rap_csr *a;
    rap_array coordinates; /* a row for each node of a solid; else without values */
    int32_t block_size;
    bool uses_gmres;
    double tolerance;
    int max_iterations;
} amgcl_problem;

typedef struct amgcl_solver amgcl_solver;

/* Allocates x and a b of ones, and finds the rigid-body modes. NULL if memory runs out. */
amgcl_solver *amgcl_create(const amgcl_problem *problem, amgcl_tuning tuning);
void amgcl_destroy(amgcl_solver *solver);

/* Each returns NULL, or why it failed, which lasts as long as the solver. */
const char *amgcl_set_up(amgcl_solver *solver);
const char *amgcl_rebuild(amgcl_solver *solver);                    /* keeps P and R */
const char *amgcl_solve(amgcl_solver *solver, int64_t *iterations); /* from x = 0 */

/* Frees the hierarchy, so that the next setup is not timed with that. */
void amgcl_tear_down(amgcl_solver *solver);

rap_array amgcl_solution(amgcl_solver *solver);

#ifdef __cplusplus
}
#endif

#endif
