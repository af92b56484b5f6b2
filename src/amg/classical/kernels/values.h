/* Exports the value table of classical interpolation. */
#include "amg/classical/kernels.h"
#include "backend/kernel.h"

#if !RAP_COMPLEX
#include "amg/classical/kernels/aggressive.h"
#include "amg/classical/kernels/extended.h"
#include "amg/classical/kernels/nodal.h"
#include "amg/classical/kernels/truncation.h"
#endif

RAP_KERNEL_TABLE(rap_classical_value_kernels) = {
    .count_factors = RAP_REAL_ONLY(count_factors),
    .fill_direct = RAP_REAL_ONLY(fill_direct),
    .fill_distribution = RAP_REAL_ONLY(fill_distribution),
    .count_truncated = RAP_REAL_ONLY(count_truncated),
    .fill_truncated = RAP_REAL_ONLY(fill_truncated),
    .label_coarse_points = RAP_REAL_ONLY(label_coarse_points),
    .pass_labels_on = RAP_REAL_ONLY(pass_labels_on),
    .fill_aggressive = RAP_REAL_ONLY(fill_aggressive),
    .condense_nodes = RAP_REAL_ONLY(condense_nodes),
    .spread_weights = RAP_REAL_ONLY(spread_weights),
};
