/* Finds null vectors that the caller has not given, once a solve has run into trouble. */
#ifndef RAP_KRYLOV_NULL_SEARCH_H
#define RAP_KRYLOV_NULL_SEARCH_H

#include "krylov/inner.h"

enum { RAP_MAX_FOUND_VECTORS = 16 };

/* Extends the basis, at the cost of about one solve for each vector and one more. The method's
 * vectors are reserved. Overwrites all shared vectors but the solution. */
rap_status rap_search_null_space(rap_solver *solver, const rap_krylov_method *method,
                                 const rap_solve_options *options, rap_basis *basis);

#endif
