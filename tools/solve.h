/* rapamg solve: a setup and a solve, then an update and a solve for each --update. */
#ifndef RAP_TOOLS_SOLVE_H
#define RAP_TOOLS_SOLVE_H

#include "session.h"

rap_status run_solve(session *s);

#endif
