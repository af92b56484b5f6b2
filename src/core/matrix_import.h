/* Makes matrices from the caller's arrays, and validates their structure. */
#ifndef RAP_CORE_MATRIX_IMPORT_H
#define RAP_CORE_MATRIX_IMPORT_H

#include "core/matrix.h"

/* What error messages need to name a rank's rows and columns by their global indices. */
typedef struct rap_placement {
    int64_t first_row, cols;
} rap_placement;

/* Makes a handle from a descriptor that has been read. The caller destroys *matrix also after a
 * failure. */
rap_status rap_import_matrix(rap_context *ctx, const rap_csr *csr, bool borrow, rap_placement whole,
                             rap_matrix **matrix);

#endif
