/* A reservoir's cells, with the weights that combine each one's equations into one for its
 * pressure, the matrix of those, and the inverses of the cells' diagonal blocks. */
#ifndef RAP_COUPLED_CPR_CELLS_H
#define RAP_COUPLED_CPR_CELLS_H

#include "coupled/cpr/kernels.h"
#include "coupled/field.h"
#include "coupled/system.h"

typedef struct rap_cells {
    rap_field pressure;
    rap_dist_matrix pressure_matrix; /* finalized */
    rap_transposition transposition; /* of A, unless the caller gives the weights */
    rap_cell_arrays arrays;
} rap_cells;

/* Collective: from the options' kinds or block size. */
rap_status rap_plan_cells(rap_coupled_system *system, rap_cells *cells);

/* Collective: the numeric work. */
rap_status rap_compute_cells(const rap_coupled_system *system, const rap_cells *cells);

/* to = op(inverse(D)) from, or that is added to it. Then E `pressures` is added, if not NULL. */
void rap_apply_inverses(rap_context *ctx, const rap_cells *cells, bool is_transposed, rap_vec from,
                        bool adds, const void *pressures, rap_vec to);

/* to = W from; or, transposed, to += W^T from. */
void rap_apply_weights(rap_context *ctx, const rap_cells *cells, bool is_transposed, rap_vec from,
                       rap_vec to);

/* Collective: whether nearly all nodes have an equation among their own unknowns alone, as the
 * volume balance of a compositional model is. Multigrid by unknown cannot use such an equation. */
bool rap_has_local_constraints(const rap_matrix *a, int32_t block_size);

#endif
