/* A solid whose supports fix single unknowns, with its rigid-body modes. */
#ifndef RAP_TEST_AMG_SUPPORTS_H
#define RAP_TEST_AMG_SUPPORTS_H

#include "amg/matrices.h"

enum { SOLID_MODES = 6 };

typedef struct supported {
    host_matrix a;
    int mode_count;
    number *modes; /* row-major */
} supported;

/* Eliminates the fixed unknowns, or gives them rows and columns of the identity. */
supported with_fixed_rows(supported floating, const bool *is_fixed, bool eliminates);

/* About one unknown in `one_in` is fixed, at random. The first form eliminates those, and the
 * second gives them rows and columns of the identity, which keep their pattern. */
supported solid_without_fixed_rows(int side, int one_in);
supported solid_with_identity_rows(int side, int one_in);

/* Of the rows from `first` on. */
const rap_dense *modes_of(rap_context *ctx, rap_value_type type, supported solid, int64_t first,
                          int64_t count);

#endif
