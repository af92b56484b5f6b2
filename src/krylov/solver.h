/* A Krylov solver: its vectors, an operator A, and a preconditioner M of which it knows no more
 * than how to apply it. */
#ifndef RAP_KRYLOV_SOLVER_H
#define RAP_KRYLOV_SOLVER_H

#include "krylov/callback.h"
#include "krylov/preconditioner.h"
#include "krylov/workspace.h"
#include "parallel/dist_matrix.h"

/* The owner sets all before `a`, and the workspace, and calls rap_solver_set for the rest. */
typedef struct rap_solver {
    rap_context *ctx;
    rap_preconditioner_form m;
    double condition; /* about A's, which says how far rounding can move x unseen */
    /* M r may be this many times smaller than the error that it stands for: from 1 to infinity. */
    double shortfall;
    bool is_hermitian; /* both A and M */
    /* The tolerance is a default that this precision may be unable to meet; see rap_stopping_test.
     */
    bool accepts_rounding;
    bool has_default_restart; /* which may grow, if M allows */
    /* A is the conjugate of the caller's operator, so vectors are conjugated on the way in and
     * out. */
    bool is_conjugated;
    /* If not NULL, this applies A, and `a` only stands in for the sizes of its entries. */
    rap_callback *callback;
    const rap_dist_matrix *a;
    /* For each row, 1 / |a_ii|. It is 0 for a zero row, which is left out of the solve. */
    rap_vec scales;
    uint64_t version;      /* of the values that those are for, or 0 */
    const void *row_sizes; /* each row's sum of sizes, if the owner has them; else NULL */
    bool has_zero_rows;
    /* Over all ranks: the entries, the largest sum of sizes, and the largest times its scale. */
    double entries, largest_row, largest_scaled_row;
    double weighted_entries; /* as in weigh_entries, or else all of them */
    rap_workspace workspace;
} rap_solver;

static inline rap_solver rap_empty_solver(rap_context *ctx)
{
    return (rap_solver){.ctx = ctx, .workspace.arena.ctx = ctx};
}

/* Collective, once it has M: takes an operator, or its new values. `version` is as in
 * rap_preconditioner_form, and saves work if it and `a` are those of the last call. 0 is unknown.
 */
rap_status rap_solver_set(rap_solver *solver, const rap_dist_matrix *a, rap_row_facts known,
                          uint64_t version);

/* Makes `multi` the same solver for multivectors, with an A and an M that are fitted to them. */
void rap_solver_set_multi(rap_solver *multi, const rap_solver *solver, const rap_dist_matrix *a,
                          const rap_preconditioner_form *m);

/* to = A x, and r = b - A x, where r is not b. */
void rap_solver_multiply(const rap_solver *solver, rap_vec x, rap_vec to);
void rap_solver_residual(const rap_solver *solver, rap_vec x, rap_vec b, rap_vec r);

static inline bool rap_has_failed(const rap_solver *solver)
{
    return solver->callback && solver->callback->status != RAP_SUCCESS;
}

/* Whether A is Hermitian to rounding, by two products with hashed vectors. */
rap_status rap_test_symmetry(rap_solver *solver, bool *is_hermitian);

/* A vector that may be overwritten before a solve begins. */
rap_status rap_solver_scratch(rap_solver *solver, rap_vec *scratch);

/* `count` vectors, in one of the workspace's lists. */
static inline rap_status rap_reserve(rap_solver *solver, int64_t count, rap_vec_list *list)
{
    return rap_reserve_vectors(&solver->workspace, count, list);
}

static inline void rap_precondition(const rap_solver *solver, rap_vec r, rap_vec z)
{
    solver->m.apply(solver->m.self, r, z, NULL);
}

static inline rap_row_weights rap_scaling(const rap_solver *solver)
{
    return (rap_row_weights){.scales = solver->scales.values};
}

void rap_weigh(const rap_solver *solver, rap_weighing how, rap_row_weights weights, rap_vec x,
               rap_vec to);

/* Sets x to 0 in the zero rows. */
void rap_clear_zero_rows(const rap_solver *solver, rap_vec x);

static inline const rap_krylov_value_kernels *rap_krylov_kernels(const rap_solver *solver)
{
    return RAP_VALUE_KERNELS(rap_krylov_value_tables, solver->ctx, solver->a->csr);
}

#endif
