/* Exports the pattern table of the smoothers. */
#include "amg/smooth/kernels.h"

#include "amg/smooth/kernels/colouring.h"

RAP_KERNEL_TABLE(rap_smooth_pattern_kernels) = {
    .fill_priorities = fill_priorities,
    .colour_round = colour_round,
    .label_colours = label_colours,
};
