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

bridge_settings with_setting(bridge_settings problem, const named_setting *setting)
{
    problem.is_matched = setting->is_matched;
    problem.tuning = setting->tuning;
    return problem;
}
