/* Exports the value table of the smoothers. */
#include "amg/smooth/kernels.h"

#include "amg/smooth/kernels/growth.h"
#include "amg/smooth/kernels/relax.h"
#include "amg/smooth/kernels/rotation.h"

RAP_KERNEL_TABLE(rap_smooth_value_kernels) = {
    .count_rotating_rows = count_rotating_rows,
    .count_larger = count_larger,
    .invert_plain_diagonal = invert_plain_diagonal,
    .relax_rows = relax_rows,
};
