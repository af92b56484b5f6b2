/* The coupled methods as preconditioners. Each splits A into parts that multigrid can solve. */
#ifndef RAP_COUPLED_COUPLED_H
#define RAP_COUPLED_COUPLED_H

#include "core/scratch.h"
#include "krylov/preconditioner.h"

bool rap_is_coupled(rap_method method);

/* Collective: as rap_make_multigrid, for options from rap_choose_method that name such a method. */
rap_status rap_make_coupled(const rap_matrix *a, const rap_amg_options *options,
                            rap_shared_buffer *shared, rap_preconditioner *m);

#endif
