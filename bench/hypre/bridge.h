/* rapamg's matrices in hypre, and its preconditioners under a Krylov method. The tests against
 * hypre use this too. All ranks of the communicator make each call; errors go to hypre's global
 * flag. */
#ifndef BENCH_HYPRE_BRIDGE_H
#define BENCH_HYPRE_BRIDGE_H

#include "physics.h"

#include <_hypre_parcsr_ls.h>
#include <rapamg/matrix.h>
#include <stdbool.h>

_Static_assert(sizeof(HYPRE_BigInt) == sizeof(int32_t) && sizeof(HYPRE_Complex) == sizeof(double) &&
                   sizeof(HYPRE_Real) == sizeof(double),
               "hypre must be built for double values and 32-bit indices");

/* A copy, split evenly by rows and with each diagonal entry first. Only rank 0's `csr` is read. It
 * has base 0 and no duplicates, and may be in device memory if there is one rank. */
hypre_ParCSRMatrix *bridge_matrix(MPI_Comm comm, const rap_csr *csr);

/* The same, with each cell's rows on one rank. */
hypre_ParCSRMatrix *bridge_matrix_of_cells(MPI_Comm comm, const rap_csr *csr, int cell_rows);

/* A vector with a value for each row of `a`, or each column, and in the same memory. */
hypre_ParVector *bridge_row_vector(hypre_ParCSRMatrix *a, double (*value_of)(int64_t));
hypre_ParVector *bridge_column_vector(hypre_ParCSRMatrix *a, double (*value_of)(int64_t));

/* One reduction, to the pressure. Each number goes to the HYPRE_MGRSet function of its name. */
typedef struct bridge_mgr {
    int interp_type, restrict_type, coarse_grid_method;
    int num_relax_sweeps; /* of Jacobi on the saturation; the velocity gets one cycle */
    int global_smooth_type, max_global_smooth_iters;
    bool smooths_afterwards;
    bool scales_pressure; /* by its inverse diagonal, in place of a cycle */
} bridge_mgr;

/* The cycle, and the smoother on A. */
typedef struct bridge_ams {
    int cycle_type;
    int relax_type, relax_times;
    double relax_weight;
} bridge_ams;

/* Each member goes to the HYPRE_BoomerAMGSet function of its name, unless it is 0. That includes
 * the cycles within MGR. AMS passes on only the three types and agg_num_levels. */
typedef struct bridge_tuning {
    int coarsen_type;
    int interp_type;
    int agg_num_levels;
    int agg_interp_type;
    int agg_p12_max_elmts;
    int agg_p_max_elmts;
    int relax_type;
    double relax_wt;
    double strong_threshold;
    /* AIR, within this distance. It smooths only after the correction: F, F and then C points. */
    int restriction;
    double strong_threshold_r, a_drop_tol;
    /* Not a setter: all of BoomerAMG runs in float. It needs HYPRE_MIXED_PRECISION. */
    bool is_float;
    bool uses_bicgstab; /* nor is this one */
    bridge_mgr mgr;
    bridge_ams ams;
} bridge_tuning;

/* hypre's numbers for its methods. "By products" is what it calls the matrix-matrix form. */
enum {
    BRIDGE_COARSEN_PMIS = 8,
    BRIDGE_COARSEN_HMIS = 10,
    BRIDGE_INTERP_EXTENDED_I = 6,
    BRIDGE_INTERP_EXTENDED_E = 18,
    BRIDGE_INTERP_ONE_POINT = 100,
    BRIDGE_AGG_MULTIPASS = 4,
    BRIDGE_AGG_TWO_STAGE_EXTENDED_E = 7,
    BRIDGE_AGG_MULTIPASS_BY_PRODUCTS = 8,
    BRIDGE_RELAX_JACOBI = 7,
    BRIDGE_RELAX_SYMMETRIC_GAUSS_SEIDEL = 8,
    BRIDGE_RELAX_L1_JACOBI = 18
};

typedef struct bridge_settings {
    /* PMIS, strength 0.25, extended+i with 4 entries, l1-Jacobi; otherwise hypre's defaults. */
    bool is_matched;
    bridge_tuning tuning; /* on top of that */
    bool uses_gmres;      /* otherwise CG */
    /* Whether the cycle's finest level stays the A of the setup once A is replaced. If not, it is
     * the new A with the old one's smoother, which often takes fewer iterations but may fail. */
    bool keeps_old_matrix;
    int32_t block_size;
    bench_physics physics;        /* selects BoomerAMG, MGR or AMS */
    hypre_ParCSRMatrix *gradient; /* for AMS; borrowed */
    double tolerance;
    int max_iterations; /* default 1000 */
} bridge_settings;

typedef struct bridge_preconditioner {
    HYPRE_Solver data;
    HYPRE_PtrToParSolverFcn set_up, cycle;
    HYPRE_Int (*destroy)(HYPRE_Solver);
} bridge_preconditioner;

/* For A x = b with b all ones. It borrows A. `amg` takes further settings until the setup. After
 * that, `a` may be replaced by a matrix of the same size, which the old hierarchy then serves. */
typedef struct bridge_solver {
    const struct bridge_krylov *method;
    int max_iterations;
    hypre_ParCSRMatrix *a;
    hypre_ParVector *b;
    hypre_ParVector *x;
    HYPRE_Solver amg; /* NULL if it is in float, or is not BoomerAMG */
    bridge_preconditioner preconditioner;
    HYPRE_Solver krylov;
} bridge_solver;

bridge_solver bridge_solver_create(hypre_ParCSRMatrix *a, bridge_settings settings);
void bridge_solver_destroy(const bridge_solver *solver);
void bridge_set_up(const bridge_solver *solver);

/* From x = 0. Returns the iterations; not to converge is no error. */
int bridge_solve(const bridge_solver *solver);

/* A solve that is just long enough to touch all the memory that a whole one uses. */
void bridge_warm_up(const bridge_solver *solver);

/* The true |b - A x| / |b|. */
double bridge_residual(const bridge_solver *solver);

/* 0 without `amg`. In float, hypre's struct of levels has another layout. */
double bridge_operator_complexity(const bridge_solver *solver);

#endif
