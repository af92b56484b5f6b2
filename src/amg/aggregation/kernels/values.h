/* Exports the value table of aggregation. */
#include "amg/aggregation/kernels.h"

#include "amg/aggregation/kernels/jacobi_matrix.h"
#include "amg/aggregation/kernels/node_smoothing.h"
#include "amg/aggregation/kernels/tentative.h"

RAP_KERNEL_TABLE(rap_aggregation_value_kernels) = {
    .constant_modes = constant_modes,
    .orthonormalise = orthonormalise,
    .count_missing_ranks = count_missing_ranks,
    .fill_ranks = fill_ranks,
    .count_tentative = count_tentative,
    .fill_tentative = fill_tentative,
    .coarsen_modes = coarsen_modes,
    .count_thinned = count_thinned,
    .fill_thinned = fill_thinned,
    .jacobi_matrix = jacobi_matrix,
    .damp = damp,
    .smooth_by_node = smooth_by_node,
};
