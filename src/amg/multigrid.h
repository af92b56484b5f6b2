/* Multigrid as a preconditioner: a hierarchy, its cycles, and the choice of each update's depth. */
#ifndef RAP_AMG_MULTIGRID_H
#define RAP_AMG_MULTIGRID_H

#include "core/scratch.h"
#include "krylov/preconditioner.h"

/* Makes one that has no levels until its first update. The options are checked, and have their
 * defaults filled in; for `other_options`, see rap_hierarchy. `shared` must outlive it. If m->self
 * is set, the caller destroys it, also after a failure. */
rap_status rap_make_multigrid(const rap_matrix *a, const rap_amg_options *options,
                              const rap_amg_options *other_options, rap_shared_buffer *shared,
                              rap_preconditioner *m);

#endif
