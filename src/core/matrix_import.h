/* Makes matrices from the caller's arrays, and validates their structure. */
#ifndef RAP_CORE_MATRIX_IMPORT_H
#define RAP_CORE_MATRIX_IMPORT_H

#include "core/matrix.h"

/* How messages speak of a rank's rows: by the global index of the first, and all ranks' columns. */
typedef struct rap_placement {
    int64_t first_row, cols;
} rap_placement;

/* Makes a handle from a descriptor that has been read. The caller destroys *matrix also after a
 * failure. */
rap_status rap_import_matrix(rap_context *ctx, const rap_csr *csr, bool borrow, rap_placement whole,
                             rap_matrix **matrix);

#endif
