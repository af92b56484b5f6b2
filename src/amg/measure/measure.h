/* What the rules of defaults.c know of a matrix. All answers are the same on every rank, and calls
 * that read values or row lengths are collective. */
#ifndef RAP_AMG_MEASURE_MEASURE_H
#define RAP_AMG_MEASURE_MEASURE_H

#include "amg/hierarchy.h"

/* For a finest level that has its diagonal. */
rap_matrix_facts rap_measure_finest(rap_hierarchy *h);

bool rap_is_diagonally_dominant(const rap_operator *a);

/* An operator with fewer entries is too cheap to economise on. */
bool rap_is_large(const rap_operator *a);

/* Whether its vectors and its P weigh as much as its entries do. */
bool rap_has_short_rows(const rap_operator *a);

bool rap_has_rows_of_one_length(const rap_operator *a);

/* Smoothed aggregation on nodes that have more modes than rows. */
bool rap_is_solid(const rap_hierarchy *h);

/* Fixed rows whose columns are kept do not count against it. */
bool rap_is_nearly_hermitian(rap_hierarchy *h);

rap_matrix_facts rap_measure_diffusion(const rap_operator *a, bool is_large_diffusion);

/* Whether two rows in three have a sum that opposes their l1 diagonal by this fraction of it. The
 * sums are weighted by the level's form of the constant. */
bool rap_are_rows_opposed(const rap_hierarchy *h, const rap_level *level, double fraction);

bool rap_stores_mostly_zeros(const rap_operator *a);

#endif
