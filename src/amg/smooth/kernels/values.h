/* Exports the value table of the smoothers. */
#include "amg/smooth/kernels.h"

#include "amg/smooth/kernels/classes.h"
#include "amg/smooth/kernels/coupling.h"
#include "amg/smooth/kernels/fsai.h"
#include "amg/smooth/kernels/growth.h"
#include "amg/smooth/kernels/lower_pattern.h"
#include "amg/smooth/kernels/node_scales.h"
#include "amg/smooth/kernels/relax.h"
#include "amg/smooth/kernels/rotation.h"

RAP_KERNEL_TABLE(rap_smooth_value_kernels) = {
    .count_rotating_rows = count_rotating_rows,
    .invert_by_kind = invert_by_kind,
    .find_node_scales = find_node_scales,
    .count_larger = count_larger,
    .mark_coarse_points = mark_coarse_points,
    .scale_by_class = scale_by_class,
    .relax_rows = relax_rows,
    .count_lower = count_lower,
    .fill_lower = fill_lower,
    .find_fsai = find_fsai,
};
