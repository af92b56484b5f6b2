/* MGR and AMS as preconditioners. They are created in hypre's global precision. */
#ifndef BENCH_HYPRE_BRIDGE_COUPLED_H
#define BENCH_HYPRE_BRIDGE_COUPLED_H

#include "hypre/bridge.h"

/* Takes over both BoomerAMGs. Only Stokes flow uses the first. */
bridge_preconditioner bridge_create_mgr(bridge_settings settings, HYPRE_Solver for_velocity,
                                        HYPRE_Solver for_pressure);

bridge_preconditioner bridge_create_ams(bridge_settings settings);

#endif
