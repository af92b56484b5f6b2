/* The multigrid hierarchy: set up once, updated for new values, applied as a preconditioner. */
#ifndef RAPAMG_AMG_H
#define RAPAMG_AMG_H

#include <rapamg/dense.h>
#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rap_amg rap_amg;

typedef enum rap_method {
    /* A coupled method if an option of its own is given. SCHUR also if the first A has a block of
     * zero diagonals, or diagonals of both signs that are coupled as in a saddle point. Else CPR if
     * it has a block size, diagonals of both signs, and in each node an equation that refers to no
     * other. Otherwise:
     *
     * Classical for a real scalar problem, or one with row_kinds. Aggregation for a complex matrix
     * or a solid's near-nullspace. Other systems with a block size go by the first A:
     * - far from symmetric: classical, or nodal;
     * - with blocks that lack most of their entries: classical;
     * - with blocks that store mostly zeros, and over 3 unknowns a node or 3 and as many modes:
     *   classical, or aggregation;
     * - else aggregation.
     * Of two, the setup tries the first for 10 iterations. If that is slow it tries the second too,
     * and keeps the one that gains more for its work. A WEIGHTS update rebuilds once, for
     * aggregation. */
    RAP_METHOD_AUTO = 0,
    /* PMIS and extended+i interpolation, for real problems. A system is coarsened by unknown. */
    RAP_METHOD_CLASSICAL = 1,
    RAP_METHOD_AGGREGATION = 2, /* smoothed aggregation */
    RAP_METHOD_PLAIN_AGGREGATION = 3,
    /* Approximate ideal restriction, for real scalar transport. R is not the transpose of P, and a
     * coarse A is R * A * P with its small entries added to the diagonal. */
    RAP_METHOD_AIR = 4,

    /* The coupled methods split A into parts, each with a hierarchy that the options for cycles and
     * coarsening apply to. They take no prolongators. */

    /* For a saddle point [K G; B C], with its rows in any order: a block triangular solve, with a
     * cycle for K. The second field is the rows whose diagonal is zero or has the rarer sign. With
     * row_kinds or a block size, it is the kinds in which most rows are like that; and if no
     * diagonal tells, the greatest kind or a node's last unknown. */
    RAP_METHOD_SCHUR = 5,
    /* For a reservoir: a cycle on a pressure matrix, and then `sweeps` of block Jacobi on A. A
     * cell's rows are consecutive, begin with its pressure, and lie on one rank. A block size gives
     * the cells, or else row_kinds do, in which each pressure is of kind 0. So a well is one more
     * cell, of any size up to 32. */
    RAP_METHOD_CPR = 6,
    /* For curl-curl plus a mass term on edge elements: `sweeps` of the smoother on A, around cycles
     * in the space of the gradients and in one for each direction. It needs `gradient`, and either
     * vertex_coordinates or edge_interpolations. The mass term may be complex, and may be zero in
     * any region; x then has an arbitrary gradient there, and b must have no divergence. */
    RAP_METHOD_AMS = 7,

    /* Not a coupled method: classical AMG with one P for all unknowns of a node, whose blocks
     * the default smoother inverts. For real systems whose unknowns mostly act on each other, as
     * Cahn-Hilliard's do. Where the blocks lack most of their entries it coarsens by unknown. */
    RAP_METHOD_NODAL = 8
} rap_method;

/* What stands for the inverse of the Schur complement C - B inverse(K) G. D is K's diagonal, L is
 * B inverse(D) G, and a matrix is inverted by one cycle. */
typedef enum rap_schur_approximation {
    /* GIVEN with a schur_matrix, and else chosen from A. If A's values move on to a later one of
     * these, an AUTO update rebuilds. */
    RAP_SCHUR_AUTO = 0,
    RAP_SCHUR_DIAGONAL = 1,     /* of C - L; for steady Stokes flow */
    RAP_SCHUR_FIXED_STRESS = 2, /* C with a multiple of L's diagonal; for poroelasticity */
    RAP_SCHUR_SIMPLE = 3,       /* C - L; for multipliers */
    /* 1 - t times DIAGONAL, plus t times the inverse of t C - L, where each update estimates t as
     * the share of mass in K. For time steps, mixed Darcy flow and mild convection. */
    RAP_SCHUR_CAHOUET_CHABARD = 4,
    /* The least-squares commutator -inverse(L) B inverse(D) K inverse(D) G inverse(L), plus a part
     * of DIAGONAL; for strong convection, where C is zero. */
    RAP_SCHUR_COMMUTATOR = 5,
    RAP_SCHUR_GIVEN = 6 /* schur_matrix */
} rap_schur_approximation;

/* What a level belongs to. */
typedef enum rap_part {
    RAP_PART_WHOLE = 0, /* A itself, and without a coupled method all levels */
    RAP_PART_FIRST_FIELD = 1,
    RAP_PART_SCHUR = 2,
    RAP_PART_PRESSURE = 3,
    RAP_PART_GRADIENT = 4,
    RAP_PART_VECTOR_X = 5,
    RAP_PART_VECTOR_Y = 6,
    RAP_PART_VECTOR_Z = 7
} rap_part;

typedef enum rap_smoother {
    RAP_SMOOTHER_AUTO = 0, /* Chebyshev; for AIR, FC_JACOBI */
    RAP_SMOOTHER_L1_JACOBI = 1,
    RAP_SMOOTHER_CHEBYSHEV =
        2, /* over the l1 diagonal, or the blocks of a Hermitian matrix's nodes */
    RAP_SMOOTHER_GAUSS_SEIDEL = 3, /* multicolour; a sweep goes forward and back */
    /* After the coarse correction only: `sweeps` of Jacobi on AIR's fine points, and one on its
     * coarse points. Under another method all points count as fine. It is not symmetric. */
    RAP_SMOOTHER_FC_JACOBI = 4,
    /* Chebyshev over a factorised sparse approximate inverse. It is CHEBYSHEV where the matrix is
     * not Hermitian or its diagonal has both signs, and for complex values under AMS. */
    RAP_SMOOTHER_FSAI = 5
} rap_smoother;

/* V and W are symmetric positive definite when A is. F is not symmetric. */
typedef enum rap_cycle { RAP_CYCLE_V = 0, RAP_CYCLE_W = 1, RAP_CYCLE_F = 2 } rap_cycle;

/* A level in mixed precision stores the entries of its A, P and R for the cycle in 32 bits, or
 * those of A in 16, with their rows' sums kept. Vectors and sums keep the matrix's type, so the
 * cycle stays linear and symmetric, and serves any Krylov method to any tolerance. The matrices of
 * rap_level_report are never rounded. Single-precision matrices have nothing to round. */
typedef enum rap_mixed_precision {
    /* On large levels, unless they are ill-conditioned; in 16 bits for diffusion on well-shaped
     * elements. */
    RAP_MIXED_AUTO = 0,
    /* In 32 bits, on every level that is smoothed and has no row of over 1,024 entries. */
    RAP_MIXED_ON = 1,
    RAP_MIXED_OFF = 2,
    RAP_MIXED_SHORT = 3 /* as ON, but in 16 bits if A is real and not stored by nodes */
} rap_mixed_precision;

/* How much of the hierarchy an update keeps. */
typedef enum rap_reuse {
    RAP_REUSE_GALERKIN = 0, /* keep P; recompute coarse operators, smoothers and coarsest solve */
    RAP_REUSE_WEIGHTS = 1,  /* aggregation and AIR: keep every pattern, recompute P or R too */
    RAP_REUSE_REBUILD = 2,  /* keep nothing but the options */
    /* The cheapest that serves. It rebuilds for another pattern and where RAP_NOTE_REBUILD_DUE
     * would apply, and goes deeper after a failed solve or once slower convergence has cost as
     * much. It never rebuilds for the values of the last rebuild, and for unchanged values it
     * leaves the coarse levels alone. Where solves take few cycles and the values have changed
     * little, only the finest level takes them; see coarse_lag in the report. For AIR it takes at
     * least WEIGHTS. */
    RAP_REUSE_AUTO = 3
} rap_reuse;

/* Where a hierarchy is less than its options suggest. Each note is one bit, and goes to the log at
 * RAP_LOG_INFO too. */
typedef enum rap_note {
    /* Since the last rebuild, rows have been fixed or freed, or have lost much of their diagonal
     * dominance, as with a longer time step; or a contrast above 5,000 has appeared or moved.
     * Until the next, solves are slow, and under a new contrast a cycle can miss part of the error.
     */
    RAP_NOTE_REBUILD_DUE = 1,
    RAP_NOTE_UNSMOOTHED_P = 2, /* aggregation: on a level that convection rules, or in dense rows */
    RAP_NOTE_LEAN_P = 4,       /* P has fewer entries, to keep memory proportional to A */
    /* It is too large for a dense solve, and sparse factors would cost too much, gain nothing or be
     * singular. */
    RAP_NOTE_SMOOTHED_LAST_LEVEL = 8,
    RAP_NOTE_MILD_SMOOTHER = 16, /* in place of Chebyshev, where that would diverge */
    RAP_NOTE_FEWER_VISITS = 32,  /* of a W- or F-cycle, where the levels shrink slowly */
    RAP_NOTE_ZERO_ROWS = 64,     /* which are left out */
    /* Rows or columns differ in scale, so the finest level is a scaled copy of A. Cycles and solves
     * are for A itself. */
    RAP_NOTE_SCALED = 128,
    /* Neighbouring rows lie far apart, so the cycle works in an order of its own. No result
     * changes. A matrix that is numbered well, as by Cuthill-McKee, is faster still. */
    RAP_NOTE_REORDERED = 256,
    /* On a GPU: the last level has sparse factors, which are on the host. Each cycle waits for the
     * solve with them, and is not replayed as a graph. */
    RAP_NOTE_HOST_SOLVE = 512,
    RAP_NOTE_NO_FSAI = 1024 /* the level's values do not allow it; see RAP_SMOOTHER_FSAI */
} rap_note;

typedef struct rap_amg_options {
    size_t struct_size;
    rap_method method;
    rap_smoother smoother;
    rap_cycle cycle;
    /* Sweeps before and after the coarse correction; for Chebyshev, the degree. At most 16.
     * Default: 1; 2 for FC_JACOBI; 3 for CPR; for Chebyshev and FSAI from 1 to 4, by level. */
    int32_t sweeps;
    int32_t max_levels; /* at most 60; default 32, and for AIR 60 */
    /* Stop at a level this small, and solve it directly; at most 131,072. Above 128 rows that is by
     * sparse factors, unless it is singular. Default: 32, but a wave equation stops at the last
     * level that resolves its waves. */
    int32_t coarse_rows;
    /* A connection is strong above this share of its row's strongest, in (0, 1). Default 0.27
     * (classical), 0.1 (aggregation; 0.27 on solids) or 0.5 (AIR). RAP_NONE: above 0. */
    double strength_threshold;
    /* Classical: a row whose sum exceeds this share of its diagonal is left to the smoother;
     * default 0.9, and 1 turns the rule off. */
    double max_row_sum;
    /* Classical: the entries kept in a row of P. Default: 4, but 3 on the finest level of a large
     * diffusion problem with long, uneven rows. RAP_NONE: no truncation. */
    int32_t interpolation_entries;
    /* Consecutive unknowns of a node. Default: 1, or that of a matrix made from block CSR. With 1
     * and several modes, the nodes are found from the pattern. */
    int32_t block_size;
    /* Aggregation: one vector a column, copied. Default: a constant for each unknown of a node.
     * SCHUR uses it for K; it then has A's rows or only the first field's, in any partition. */
    const rap_dense *near_nullspace;
    /* The caller's own P for the first levels, finest first, copied; no update changes them.
     * Coarsening goes on below them, as for a scalar problem, unless max_levels or coarse_rows
     * stops it. */
    const rap_matrix *const *prolongators;
    int64_t prolongator_count;
    /* As in rap_csrgemm_options, for all levels together. RAP_NONE also does without most of the
     * cycle's SELL copies. No budget changes the bits of a result. */
    int64_t plan_budget;
    /* Across ranks, a coarse level merges onto fewer until each has this many of its rows. That
     * changes no level's values. Default: 1,000 on the CPU, 50,000 on the GPU. RAP_NONE: never. */
    int64_t rank_rows;
    /* Classical: so many levels, from the finest, keep about a third as many coarse points as
     * usual, unless they have hubs. Default: chosen for the finest level of a large, symmetric
     * diffusion problem under Chebyshev smoothing, which for high-order elements leads to their
     * linear space instead. RAP_NONE: neither. */
    int32_t aggressive_levels;
    rap_mixed_precision mixed_precision;
    /* Classical, SCHUR and CPR: in place of a block size, a number for each of the rank's rows,
     * equal where they stand for the same physical unknown. A host array, copied. */
    const int32_t *row_kinds;

    rap_schur_approximation schur_approximation;
    int32_t reserved; /* zero */
    /* The caller's own approximation of the Schur complement, of either sign, such as the
     * pressure's mass matrix over the viscosity. It has the second field's rows in their order, in
     * any partition. It is borrowed for the hierarchy's life, and each update reads its values. */
    const rap_matrix *schur_matrix;
    /* CPR: each row's factor in its cell's pressure equation. Borrowed and read likewise. Default:
     * the true IMPES weights, from the sums of each cell's columns. */
    const rap_vector *pressure_weights;
    /* AMS, all copied. The discrete gradient has A's rows and types, and a column for each vertex
     * or nodal unknown. At the lowest order, give the vertices: real, with a row for each of those
     * columns in any partition, and 2 or 3 columns. At any order, give instead a matrix for each of
     * the 2 or 3 directions, which interpolates that component of a nodal field to A's rows. */
    const rap_matrix *gradient;
    const rap_dense *vertex_coordinates;
    const rap_matrix *const *edge_interpolations;
    int64_t edge_interpolation_count;

    /* RAP_REUSE_AUTO lets the coarse levels lag until an entry of A has fallen by this factor, or
     * risen by about 3/4 of it; from 2, the default, to 100. More saves updates where a few entries
     * change fast, and in longer steps, but a cycle can then misjudge some errors by that factor.
     * In short steps it also rebuilds for freed rows or a longer time step only once that pays.
     * So raise it only for a Krylov method that stops on the true residual. */
    double max_drift;
} rap_amg_options;

typedef struct rap_amg_report {
    size_t struct_size;
    int32_t levels;
    rap_method method; /* these three are never AUTO */
    rap_smoother smoother;
    rap_reuse reuse;            /* the depth of the latest update; REBUILD after setup */
    double operator_complexity; /* entries of all levels' A over the finest's */
    double grid_complexity;     /* likewise, rows */
    int64_t bytes;              /* held by the hierarchy, without the caller's A */
    int64_t schedule_bytes;     /* the part of that which plan_budget limits */
    /* Seconds of the latest setup or update, by phase. */
    double coarsening_seconds;    /* strength, and splitting or aggregation */
    double interpolation_seconds; /* P */
    double symbolic_seconds;      /* R, and the patterns and schedules of R * A * P */
    double numeric_seconds;       /* the values of R * A * P */
    double smoother_seconds;
    double coarsest_seconds;
    /* The rap_note bits of all levels. RAP_NOTE_MILD_SMOOTHER and RAP_NOTE_NO_FSAI follow an update
     * only with the first cycle or solve. */
    uint32_t notes;
    int32_t reserved; /* zero */
    /* The AUTO updates in a row whose new values only the finest level has taken, which count as
     * GALERKIN. The coarser levels' A are those of the update before them. */
    int64_t coarse_lag;
    /* A coupled method's hierarchies; else 0. Its level 0 is A, and each part's levels follow. The
     * figures above are for all together, with the deepest of their updates. */
    int32_t parts;
    rap_schur_approximation schur_approximation; /* AUTO under any other method */
} rap_amg_report;

/* The finest `a` is the caller's, unless it has RAP_NOTE_SCALED. The other matrices belong to the
 * hierarchy, and live until it is rebuilt or destroyed. */
typedef struct rap_level_report {
    size_t struct_size;
    const rap_matrix *a;
    const rap_matrix *p; /* from the next coarser level to this one; NULL on the coarsest */
    const rap_matrix *r; /* likewise, the other way */
    int64_t rows;
    int64_t nnz;      /* with duplicates added up */
    int64_t products; /* multiplications in R * A * P */
    int64_t bytes;
    uint32_t notes;       /* rap_note bits */
    int32_t is_low_order; /* 1 if the next level is the linear space of high-order elements */
    /* Across ranks, the rows, nnz and products above are global, and the bytes are this rank's. */
    int64_t ranks; /* that own rows of the level */
    /* What this rank has sent for the level since it was built: parts of vectors, as cycles do, and
     * values of matrix rows, as updates do. */
    int64_t vector_messages, vector_bytes;
    int64_t matrix_messages, matrix_bytes;
    int32_t is_aggressive; /* 1 if the next level was made by aggressive coarsening, else 0 */
    int32_t is_mixed;      /* 1 if the cycle is in mixed precision here, for the current values */
    /* What the options have set for the level, or the defaults have chosen. */
    int32_t sweeps;                /* 0 on a level that is solved directly */
    int32_t interpolation_entries; /* classical: the most in a row of P; 0 if there is no limit */
    double correction_weight; /* multiplies the next level's correction; 0 on the coarsest level */
    /* Each part has a finest level, 0, and a coarsest. A coupled method's A is both. */
    rap_part part;
    int32_t level_in_part;
    int64_t entry_bits; /* in which the cycle reads each real number of A: 16, 32 or 64 */
} rap_level_report;

/* Builds the hierarchy of a square matrix. Its diagonal is nonzero, but for rows that are wholly
 * zero along with their columns, and for a saddle point's second field. The hierarchy borrows `a`:
 * until the next update, `a` must exist whenever the hierarchy is used. */
RAP_API rap_status rap_amg_setup(rap_context *ctx, const rap_matrix *a,
                                 const rap_amg_options *options, rap_amg **amg);
RAP_API void rap_amg_destroy(rap_amg *amg);

/* Makes the hierarchy current for `a`, which it borrows from now on: the same matrix with new
 * values, or another with the same pattern. Entries that it lacks count as zeros. Only REBUILD and
 * AUTO accept new entries. GALERKIN and WEIGHTS do no symbolic work and allocate nothing, except to
 * find the places of a pattern that lacks other entries than the last, or new pivots for a last
 * level's sparse factors. `a` is none of the hierarchy's own matrices.
 *
 * After a failure the hierarchy answers RAP_ERROR_STAGE_ORDER until an update succeeds. If the
 * failure spoilt P or the patterns, that update goes as deep as the failed one, whatever it asks.
 */
RAP_API rap_status rap_amg_update(rap_amg *amg, const rap_matrix *a, rap_reuse reuse);

/* One cycle from a zero guess: z is about inverse(A) * r. Allocates nothing. z is not r. `a` has
 * the values of the latest update or solve. With Chebyshev smoothing the first cycle after an
 * update waits for the GPU, to learn whether A is Hermitian. */
RAP_API rap_status rap_amg_apply(rap_amg *amg, const rap_vector *r, rap_vector *z);

/* z = op(cycle) r for each column of r, in either layout. Three or more columns share each pass
 * over the matrices. The first such call allocates vectors, and the first with a transposing op
 * makes transposed copies of the levels; the hierarchy keeps both until it is rebuilt. */
RAP_API rap_status rap_amg_apply_many(rap_amg *amg, rap_op op, const rap_dense *r, rap_dense *z);

/* For a loop that stops on the preconditioned residual: about how many times smaller than an error
 * one cycle on its residual can be, because of barriers that the levels do not resolve. Divide the
 * tolerance by it. It is 1 for most matrices, and infinite for one that is singular to rounding.
 * The first call after an update may run cycles. */
RAP_API rap_status rap_amg_find_blind_spot(rap_amg *amg, double *factor);

/* Tell RAP_REUSE_AUTO that the caller's own Krylov loop has finished a solve, or has given one up.
 * rap_amg_solve does this itself. `reduction` is the norm of the last residual over that of the
 * first. The second call serves a loop whose solves all reach about the same reduction. */
RAP_API rap_status rap_amg_record_reduction(rap_amg *amg, int64_t iterations, double reduction);
RAP_API rap_status rap_amg_record_solve(rap_amg *amg, int64_t iterations);
RAP_API rap_status rap_amg_record_failure(rap_amg *amg);

RAP_API rap_status rap_amg_get_report(const rap_amg *amg, rap_amg_report *report);

/* A constant description of one note. */
RAP_API const char *rap_note_string(rap_note note);

/* Level 0 is the finest. */
RAP_API rap_status rap_amg_get_level(const rap_amg *amg, int32_t level, rap_level_report *report);

/* Extended+i interpolation, in its matrix-matrix form, for the caller's own splitting: `is_coarse`
 * is a host array with a nonzero byte for each row that is a coarse point. */
RAP_API rap_status rap_classical_prolongator(const rap_matrix *a, const uint8_t *is_coarse,
                                             const rap_amg_options *options, rap_matrix **p);

/* The near-nullspace of elasticity. `coordinates` is real, with a row for each node and 2 or 3
 * columns. The 3 or 6 modes have its value type, and each node's unknowns are consecutive. */
RAP_API rap_status rap_rigid_body_modes(const rap_dense *coordinates, rap_dense **modes);

/* The same for shells and beams. A node has 6 unknowns: its displacements along x, y and z, and
 * then its right-handed rotations about those axes, in radians. In a plane it has 3: two
 * displacements, and the rotation from x towards y. */
RAP_API rap_status rap_rigid_body_modes_with_rotations(const rap_dense *coordinates,
                                                       rap_dense **modes);

#ifdef __cplusplus
}
#endif
#endif
