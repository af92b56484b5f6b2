/* Exports the value table of aggregation. */
#include "amg/aggregation/kernels.h"

#include "amg/aggregation/kernels/reach.h"
#include "amg/aggregation/kernels/smoothing.h"
#include "amg/aggregation/kernels/tentative.h"

RAP_KERNEL_TABLE(rap_aggregation_value_kernels) = {
    .constant_modes = constant_modes,
    .clear_fixed_rows = clear_fixed_rows,
    .orthonormalise = orthonormalise,
    .count_missing_ranks = count_missing_ranks,
    .fill_ranks = fill_ranks,
    .count_tentative = count_tentative,
    .fill_tentative = fill_tentative,
    .coarsen_modes = coarsen_modes,
    .count_sparse = count_sparse,
    .fill_sparse = fill_sparse,
    .count_reach = count_reach,
    .fill_reach = fill_reach,
    .list_first_columns = list_first_columns,
    .smooth_p = smooth_p,
};
