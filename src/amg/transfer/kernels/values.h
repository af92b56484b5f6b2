/* Exports the value table of the transfer methods. */
#include "amg/transfer/kernels.h"

#include "amg/transfer/kernels/jacobi_matrix.h"
#include "amg/transfer/kernels/node_smoothing.h"
#include "amg/transfer/kernels/tentative.h"

#if !RAP_COMPLEX
#include "amg/transfer/kernels/interpolation.h"
#include "amg/transfer/kernels/multipass.h"
#include "amg/transfer/kernels/reduction.h"
#include "amg/transfer/kernels/truncation.h"
#endif

RAP_KERNEL_TABLE(rap_transfer_value_kernels) = {
    .count_factors = RAP_REAL_ONLY(count_factors),
    .fill_direct = RAP_REAL_ONLY(fill_direct),
    .fill_spread = RAP_REAL_ONLY(fill_spread),
    .count_truncated = RAP_REAL_ONLY(count_truncated),
    .fill_truncated = RAP_REAL_ONLY(fill_truncated),
    .label_coarse_points = RAP_REAL_ONLY(label_coarse_points),
    .pass_labels_on = RAP_REAL_ONLY(pass_labels_on),
    .count_multipass = RAP_REAL_ONLY(count_multipass),
    .fill_multipass = RAP_REAL_ONLY(fill_multipass),
    .count_reduction = RAP_REAL_ONLY(count_reduction),
    .list_reduction = RAP_REAL_ONLY(list_reduction),
    .fill_reduction = RAP_REAL_ONLY(fill_reduction),
    .label_by_strongest = RAP_REAL_ONLY(label_by_strongest),
    .constant_modes = constant_modes,
    .copy_modes = copy_modes,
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
