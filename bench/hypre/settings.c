/* Beside hypre's default and the setting that matches rapamg's classical method, these are the ones
 * that did best on the corpus and the generated problems: on an H100, and on 1, 2 and 16 cores. The
 * first that converges sets the iteration limit of the rest, so a list starts with a strong one. */
#include "hypre/settings.h"

#include <stddef.h>

/* Damped Jacobi takes about a quarter fewer iterations than l1-Jacobi, at the same cost for each.
 * The heaviest weight that converges is the best: 0.85 diverges on quadratic tetrahedra and on
 * solids, and 0.7 on quadratic solids. */
#define JACOBI(weight) .relax_type = BRIDGE_RELAX_JACOBI, .relax_wt = (weight)

#define EXTENDED_E .interp_type = BRIDGE_INTERP_EXTENDED_E
#define STRICT .strong_threshold = 0.5

/* Only the settings that win a step on the corpus are also run in float. */
#define IN_FLOAT .is_float = true

/* The finest level is coarsened twice over, and these interpolate across both steps. */
#define AGGRESSIVE(interpolation) .agg_num_levels = 1, .agg_interp_type = (interpolation)
#define MULTIPASS AGGRESSIVE(BRIDGE_AGG_MULTIPASS)
#define MULTIPASS_BY_PRODUCTS AGGRESSIVE(BRIDGE_AGG_MULTIPASS_BY_PRODUCTS)
#define TWO_STAGE AGGRESSIVE(BRIDGE_AGG_TWO_STAGE_EXTENDED_E)
#define TRUNCATED_STAGES .agg_p12_max_elmts = 4, .agg_p_max_elmts = 4

#define AIR(distance)                                                                              \
    .restriction = (distance), .interp_type = BRIDGE_INTERP_ONE_POINT, .strong_threshold = 0.25,   \
    .strong_threshold_r = 0.05, .a_drop_tol = 1e-4

enum { SCALAR = KIND_SHORT_ROWS | KIND_LONG_ROWS, SYMMETRIC = SCALAR | KIND_SYSTEM };

const named_setting settings_for_cpu[] = {
    {"hypre AIR 1", KIND_NONSYMMETRIC, false, {AIR(1)}},
    {"hypre AIR 2", KIND_NONSYMMETRIC, false, {AIR(2)}},
    {"hypre default", KIND_NONSYMMETRIC, false, {0}},
    {"hypre matched", 0, true, {0}},
    {"hypre Jacobi ext+e 0.7", SYMMETRIC, true, {JACOBI(0.7), EXTENDED_E}},
    {"hypre Jacobi ext+e 0.5", KIND_SYSTEM, true, {JACOBI(0.5), EXTENDED_E}},
    {"hypre Jacobi multipass", KIND_SHORT_ROWS, true, {JACOBI(0.85), MULTIPASS_BY_PRODUCTS}},
    {"hypre Jacobi multipass 0.7",
     KIND_LONG_ROWS | KIND_SYSTEM,
     true,
     {JACOBI(0.7), EXTENDED_E, MULTIPASS_BY_PRODUCTS}},
    {"hypre Jacobi multipass 0.5",
     KIND_SYSTEM,
     true,
     {JACOBI(0.5), EXTENDED_E, MULTIPASS_BY_PRODUCTS}},
    {"hypre multipass", SCALAR, false, {MULTIPASS}},
    {"hypre PMIS multipass",
     KIND_LONG_ROWS | KIND_NONSYMMETRIC,
     false,
     {.coarsen_type = BRIDGE_COARSEN_PMIS, MULTIPASS}},
    {"hypre two-stage 4", SCALAR, false, {EXTENDED_E, TWO_STAGE, TRUNCATED_STAGES}},
    {"hypre two-stage", KIND_SHORT_ROWS | KIND_SYSTEM, false, {EXTENDED_E, TWO_STAGE}},
#ifdef HYPRE_MIXED_PRECISION
    {"hypre float Jacobi ext+e 0.7", KIND_LONG_ROWS, true, {JACOBI(0.7), EXTENDED_E, IN_FLOAT}},
    {"hypre float Jacobi ext+e 0.5", KIND_SYSTEM, true, {JACOBI(0.5), EXTENDED_E, IN_FLOAT}},
    {"hypre float Jacobi multipass",
     KIND_SHORT_ROWS,
     true,
     {JACOBI(0.85), MULTIPASS_BY_PRODUCTS, IN_FLOAT}},
    {"hypre float Jacobi multipass 0.7",
     KIND_LONG_ROWS | KIND_SYSTEM,
     true,
     {JACOBI(0.7), EXTENDED_E, MULTIPASS_BY_PRODUCTS, IN_FLOAT}},
    {"hypre float multipass", KIND_SHORT_ROWS, false, {MULTIPASS, IN_FLOAT}},
#endif
    {NULL, 0, false, {0}}};

/* On the GPU, hypre's default is the matched setting. */
const named_setting settings_for_gpu[] = {
    {"hypre matched", KIND_NONSYMMETRIC, true, {0}},
    {"hypre ext+e 0.7", SYMMETRIC, true, {JACOBI(0.7), EXTENDED_E}},
    {"hypre ext+e 0.5", KIND_SYSTEM, true, {JACOBI(0.5), EXTENDED_E}},
    {"hypre ext+e", SCALAR | KIND_NONSYMMETRIC, true, {JACOBI(0.85), EXTENDED_E}},
    {"hypre ext+i", SCALAR | KIND_NONSYMMETRIC, true, {JACOBI(0.85)}},
    {"hypre strict ext+e 0.7",
     KIND_SHORT_ROWS | KIND_SYSTEM,
     true,
     {JACOBI(0.7), EXTENDED_E, STRICT}},
    {"hypre strict ext+e", KIND_SHORT_ROWS, true, {JACOBI(0.85), EXTENDED_E, STRICT}},
    {"hypre multipass 0.7", SYMMETRIC, true, {JACOBI(0.7), EXTENDED_E, MULTIPASS_BY_PRODUCTS}},
    {"hypre multipass 0.5", KIND_SYSTEM, true, {JACOBI(0.5), EXTENDED_E, MULTIPASS_BY_PRODUCTS}},
    {"hypre multipass", SCALAR | KIND_NONSYMMETRIC, true, {JACOBI(0.85), MULTIPASS_BY_PRODUCTS}},
    {"hypre two-stage 4", KIND_SHORT_ROWS, true, {JACOBI(0.85), TWO_STAGE, TRUNCATED_STAGES}},
#ifdef HYPRE_MIXED_PRECISION
    {"hypre float ext+e 0.7",
     KIND_LONG_ROWS | KIND_SYSTEM,
     true,
     {JACOBI(0.7), EXTENDED_E, IN_FLOAT}},
    {"hypre float ext+e 0.5", KIND_SYSTEM, true, {JACOBI(0.5), EXTENDED_E, IN_FLOAT}},
    {"hypre float ext+e", SCALAR, true, {JACOBI(0.85), EXTENDED_E, IN_FLOAT}},
    {"hypre float strict ext+e 0.7",
     KIND_SHORT_ROWS,
     true,
     {JACOBI(0.7), EXTENDED_E, STRICT, IN_FLOAT}},
    {"hypre float multipass 0.7",
     KIND_LONG_ROWS,
     true,
     {JACOBI(0.7), EXTENDED_E, MULTIPASS_BY_PRODUCTS, IN_FLOAT}},
#endif
    {NULL, 0, false, {0}}};

/* MGR's numbers, for its transfers and its smoothers on A. */
enum { BY_DIAGONAL = 2, BY_OWN_BLOCK = 13, BY_COLUMN_SUMS = 14 };
enum { BLOCK_JACOBI = 0, BLOCK_GAUSS_SEIDEL = 1, ILU = 16 };

#define BY_JACOBI JACOBI(0.85), EXTENDED_E
#define BICGSTAB .uses_bicgstab = true

/* A cycle for the velocity, and then the diagonal of the Schur complement. hypre 3 gets a zero
 * there on the CPU. */
#define TRIANGULAR .mgr = {.coarse_grid_method = 1, .num_relax_sweeps = 1, .scales_pressure = true}
/* The same, and then the pressure corrects the velocity through the velocity's diagonal. */
#define CORRECTED                                                                                  \
    .mgr = {.interp_type = BY_DIAGONAL, .num_relax_sweeps = 1, .scales_pressure = true}
/* That with a cycle on the Schur complement. */
#define SIMPLE .mgr = {.interp_type = BY_DIAGONAL, .num_relax_sweeps = 1}

static const named_setting stokes_on_cpu[] = {
    {"hypre MGR corrected", 0, false, {CORRECTED}},
    {"hypre MGR corrected multipass", 0, false, {CORRECTED, MULTIPASS}},
    {"hypre MGR corrected multipass BiCGStab", 0, false, {CORRECTED, MULTIPASS, BICGSTAB}},
#if HYPRE_RELEASE_NUMBER < 30000
    {"hypre MGR triangular multipass", 0, false, {TRIANGULAR, MULTIPASS}},
    {"hypre MGR triangular multipass BiCGStab", 0, false, {TRIANGULAR, MULTIPASS, BICGSTAB}},
#endif
    {NULL, 0, false, {0}}};

static const named_setting stokes_on_gpu[] = {
    {"hypre MGR corrected", 0, true, {CORRECTED, BY_JACOBI}},
    {"hypre MGR corrected multipass", 0, true, {CORRECTED, BY_JACOBI, MULTIPASS_BY_PRODUCTS}},
    {"hypre MGR triangular", 0, true, {TRIANGULAR, BY_JACOBI}},
    {"hypre MGR triangular BiCGStab", 0, true, {TRIANGULAR, BY_JACOBI, BICGSTAB}},
    {"hypre MGR triangular multipass", 0, true, {TRIANGULAR, BY_JACOBI, MULTIPASS_BY_PRODUCTS}},
    {"hypre MGR SIMPLE", 0, true, {SIMPLE, BY_JACOBI}},
    {NULL, 0, false, {0}}};

#define SMOOTHING(type, sweeps) .global_smooth_type = (type), .max_global_smooth_iters = (sweeps)
/* A smoother on A, and then Jacobi eliminates the saturation. */
#define REDUCED(smoother)                                                                          \
    .mgr = {.interp_type = BY_DIAGONAL, .num_relax_sweeps = 1, SMOOTHING(smoother, 1)}
/* A cycle on weighted equations, and then a smoother on A. */
#define CPR(weights, smoother, sweeps)                                                             \
    .mgr = {.restrict_type = (weights), .smooths_afterwards = true, SMOOTHING(smoother, sweeps)}

static const named_setting reservoir_on_cpu[] = {
    {"hypre MGR CPR", 0, false, {CPR(BY_OWN_BLOCK, BLOCK_GAUSS_SEIDEL, 1)}},
    {"hypre MGR CPR multipass", 0, false, {CPR(BY_OWN_BLOCK, BLOCK_GAUSS_SEIDEL, 1), MULTIPASS}},
    {"hypre MGR CPR ILU", 0, false, {CPR(BY_OWN_BLOCK, ILU, 1)}},
#if HYPRE_RELEASE_NUMBER >= 30000
    {"hypre MGR IMPES ILU", 0, false, {CPR(BY_COLUMN_SUMS, ILU, 1)}},
#endif
    {NULL, 0, false, {0}}};

/* The weights from a cell's own block are not written for the GPU. */
static const named_setting reservoir_on_gpu[] = {
#if HYPRE_RELEASE_NUMBER >= 30000
    {"hypre MGR IMPES 3", 0, true, {CPR(BY_COLUMN_SUMS, BLOCK_JACOBI, 3), BY_JACOBI}},
    {"hypre MGR IMPES 6", 0, true, {CPR(BY_COLUMN_SUMS, BLOCK_JACOBI, 6), BY_JACOBI}},
    {"hypre MGR IMPES multipass",
     0,
     true,
     {CPR(BY_COLUMN_SUMS, BLOCK_JACOBI, 3), BY_JACOBI, MULTIPASS_BY_PRODUCTS}},
    {"hypre MGR IMPES ILU", 0, true, {CPR(BY_COLUMN_SUMS, ILU, 1), BY_JACOBI}},
#endif
    {"hypre MGR CPR 3", 0, true, {CPR(BY_DIAGONAL, BLOCK_JACOBI, 3), BY_JACOBI}},
    {"hypre MGR reduced ILU", 0, true, {REDUCED(ILU), BY_JACOBI}},
    {NULL, 0, false, {0}}};

/* AMS's numbers for its smoothers on A. */
enum { L1_JACOBI = 1, L1_GAUSS_SEIDEL = 2 };

#define AMS_BY_GAUSS_SEIDEL(cycle)                                                                 \
    .ams = {(cycle), L1_GAUSS_SEIDEL, 1, 1}, .coarsen_type = BRIDGE_COARSEN_HMIS,                  \
    .relax_type = BRIDGE_RELAX_SYMMETRIC_GAUSS_SEIDEL, .interp_type = BRIDGE_INTERP_EXTENDED_I,    \
    .agg_num_levels = 1

/* Over the l1 diagonal, any weight below 2 converges. */
#define AMS_BY_JACOBI(cycle, sweeps, aggressive)                                                   \
    .ams = {(cycle), L1_JACOBI, (sweeps), 1.5}, .coarsen_type = BRIDGE_COARSEN_PMIS,               \
    .relax_type = BRIDGE_RELAX_L1_JACOBI, EXTENDED_E, .agg_num_levels = (aggressive)

static const named_setting edges_on_cpu[] = {
    {"hypre AMS 13 multipass", 0, false, {AMS_BY_GAUSS_SEIDEL(13)}},
    {"hypre AMS 14 multipass", 0, false, {AMS_BY_GAUSS_SEIDEL(14)}},
    {"hypre AMS 14 Jacobi", 0, false, {AMS_BY_JACOBI(14, 2, 1)}},
    {NULL, 0, false, {0}}};

static const named_setting edges_on_gpu[] = {
    {"hypre AMS 14", 0, false, {AMS_BY_JACOBI(14, 2, 0)}},
    {"hypre AMS 14 multipass", 0, false, {AMS_BY_JACOBI(14, 2, 1)}},
    {"hypre AMS 13", 0, false, {AMS_BY_JACOBI(13, 2, 0)}},
    {"hypre AMS 13 multipass", 0, false, {AMS_BY_JACOBI(13, 2, 1)}},
    {"hypre AMS 1", 0, false, {AMS_BY_JACOBI(1, 2, 0)}},
    {"hypre AMS 1 multipass", 0, false, {AMS_BY_JACOBI(1, 2, 1)}},
    {NULL, 0, false, {0}}};

const named_setting *settings_for(bench_physics physics, bool is_on_gpu)
{
    static const named_setting *const lists[][2] = {
        [BENCH_ONE_FIELD] = {settings_for_cpu, settings_for_gpu},
        [BENCH_STOKES] = {stokes_on_cpu, stokes_on_gpu},
        [BENCH_RESERVOIR] = {reservoir_on_cpu, reservoir_on_gpu},
        [BENCH_EDGES] = {edges_on_cpu, edges_on_gpu}};
    return lists[physics][is_on_gpu];
}

bridge_settings with_setting(bridge_settings problem, const named_setting *setting)
{
    problem.is_matched = setting->is_matched;
    problem.tuning = setting->tuning;
    return problem;
}
