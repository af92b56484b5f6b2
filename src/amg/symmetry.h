/* How far a level's A is from Hermitian, from products with hashed vectors. Both tests
 * overwrite the level's spare vector and `scratch`, which is another. */
#ifndef RAP_AMG_SYMMETRY_H
#define RAP_AMG_SYMMETRY_H

#include "amg/level.h"

/* To rounding. */
bool rap_level_is_hermitian(const rap_level *level, rap_vec scratch);

/* As far from it as convection makes a matrix, Dirichlet rows aside. For a level whose diagonal is
 * balanced. */
bool rap_level_is_skew(const rap_level *level, rap_vec scratch);

#endif
