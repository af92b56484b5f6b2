/* What a Krylov solver works on: an operator A and a preconditioner M, of which it knows no more
 * than how to apply it. */
#ifndef RAP_KRYLOV_SYSTEM_H
#define RAP_KRYLOV_SYSTEM_H

#include "krylov/kernels.h"
#include "krylov/workspace.h"
#include "parallel/operator.h"

typedef struct rap_preconditioner {
    /* z is not r. If `dot` is not NULL, it gets the sum of conj(r) * z. */
    void (*apply)(const void *self, rap_vec r, rap_vec z, double complex *dot);
    const void *self;
} rap_preconditioner;

/* The owner sets the first three and the last, and calls rap_system_set for the rest. */
typedef struct rap_system {
    rap_context *ctx;
    rap_preconditioner m;
    bool is_hermitian; /* both A and M */
    const rap_operator *a;
    /* For each row, 1 / |a_ii|. It is 0 for a zero row, which is left out of the solve. */
    rap_vec scales;
    const void *row_sizes; /* each row's sum of sizes, if the owner has them; else NULL */
    bool has_zero_rows;
    rap_workspace workspace;
} rap_system;

/* Takes an operator without duplicates, or its new values. `diagonal` has the offset of each row's
 * diagonal entry, or -1. `row_sizes` may be NULL. `shape` has the room that A and M need beside a
 * vector. */
rap_status rap_system_set(rap_system *system, const rap_operator *a, const void *diagonal,
                          const void *row_sizes, rap_vec shape);

/* A vector that the owner may overwrite between solves. */
rap_status rap_system_scratch(rap_system *system, rap_vec *scratch);

/* `count` vectors, in one of the workspace's lists. */
static inline rap_status rap_reserve(rap_system *system, int64_t count, rap_vec_list *list)
{
    return rap_reserve_vectors(&system->workspace, count, list);
}

static inline void rap_precondition(const rap_system *system, rap_vec r, rap_vec z)
{
    system->m.apply(system->m.self, r, z, NULL);
}

static inline rap_row_weights rap_scaling(const rap_system *system)
{
    return (rap_row_weights){.scales = system->scales.values};
}

void rap_weigh(const rap_system *system, rap_weighing how, rap_row_weights weights, rap_vec x,
               rap_vec to);

/* Sets x to 0 in the zero rows. */
void rap_clear_zero_rows(const rap_system *system, rap_vec x);

/* The first global row that any rank's kernel has reported in the context's first cell, or -1. */
int64_t rap_reported_row(const rap_system *system);

static inline const rap_krylov_value_kernels *rap_krylov_kernels(const rap_system *system)
{
    return RAP_VALUE_KERNELS(rap_krylov_value_tables, system->ctx, system->a->view);
}

#endif
