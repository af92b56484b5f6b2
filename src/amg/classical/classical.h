#ifndef RAP_AMG_CLASSICAL_CLASSICAL_H
#define RAP_AMG_CLASSICAL_CLASSICAL_H

#include "amg/method.h"

enum { RAP_DEFAULT_INTERPOLATION_ENTRIES = 4, RAP_CLASSICAL_FALLBACKS = 2 };

/* Stretched bilinear and trilinear elements tie a node to its diagonal neighbours by a quarter of
 * its strongest link, or a little more. Those must be weak. */
#define RAP_CLASSICAL_THRESHOLD 0.27

extern const rap_amg_method rap_classical;

/* The most entries in a row of P that the options ask for. */
static inline int32_t rap_usual_entries(const rap_amg_options *options)
{
    return options->interpolation_entries ? options->interpolation_entries
                                          : RAP_DEFAULT_INTERPOLATION_ENTRIES;
}

/* Collective: all three steps, with the caller's splitting in the place of PMIS. `is_coarse` is in
 * host memory, and has the rank's own points. */
rap_status rap_interpolate_for_splitting(rap_coarsening *job, const uint8_t *is_coarse);

#endif
