/* Beside hypre's default and the setting that matches rapamg's classical method, these are the ones
 * that did best on the generated problems: on an H100, and on 2 and 16 cores. */
#include "hypre/settings.h"

#include <stddef.h>

/* It takes about a quarter fewer iterations than l1-Jacobi, at the same cost for each. */
#define DAMPED_JACOBI .relax_type = BRIDGE_RELAX_JACOBI, .relax_wt = 0.85

/* The finest level is coarsened twice over, and these interpolate across both steps. */
#define AGGRESSIVE(interpolation) .agg_num_levels = 1, .agg_interp_type = (interpolation)
#define TRUNCATED_STAGES .agg_p12_max_elmts = 4, .agg_p_max_elmts = 4

#define AIR(distance)                                                                              \
    .restriction = (distance), .interp_type = BRIDGE_INTERP_ONE_POINT, .strong_threshold = 0.25,   \
    .strong_threshold_r = 0.05, .a_drop_tol = 1e-4

const named_setting settings_for_cpu[] = {
    {"hypre default", false, {0}},
    {"hypre matched", true, {0}},
    {"hypre multipass", false, {AGGRESSIVE(BRIDGE_AGG_MULTIPASS)}},
    {"hypre PMIS multipass",
     false,
     {.coarsen_type = BRIDGE_COARSEN_PMIS, AGGRESSIVE(BRIDGE_AGG_MULTIPASS)}},
    {"hypre two-stage 4",
     false,
     {.interp_type = BRIDGE_INTERP_EXTENDED_E,
      AGGRESSIVE(BRIDGE_AGG_TWO_STAGE_EXTENDED_E),
      TRUNCATED_STAGES}},
    {"hypre two-stage",
     false,
     {.interp_type = BRIDGE_INTERP_EXTENDED_E, AGGRESSIVE(BRIDGE_AGG_TWO_STAGE_EXTENDED_E)}},
    {"hypre AIR 1", false, {AIR(1)}},
    {"hypre AIR 2", false, {AIR(2)}},
    {NULL, false, {0}}};

/* On the GPU, hypre's default is the matched setting. */
const named_setting settings_for_gpu[] = {
    {"hypre matched", true, {0}},
    {"hypre ext+i", true, {DAMPED_JACOBI}},
    {"hypre ext+e", true, {DAMPED_JACOBI, .interp_type = BRIDGE_INTERP_EXTENDED_E}},
    {"hypre multipass", true, {DAMPED_JACOBI, AGGRESSIVE(BRIDGE_AGG_MULTIPASS_BY_PRODUCTS)}},
    {"hypre two-stage 4",
     true,
     {DAMPED_JACOBI, AGGRESSIVE(BRIDGE_AGG_TWO_STAGE_EXTENDED_E), TRUNCATED_STAGES}},
    {NULL, false, {0}}};
