/* A small residual does not make x right: a region that is tied only weakly to the rest can be far
 * off, and leave next to none. So RAP_NORM_AUTO also asks for a small estimate of x's error.
 *
 * The estimate is M r, times a factor for an M that is weak. Where it is safe, the method's last
 * change of x serves instead, which costs nothing. If M r is too large, the rest of the solve
 * iterates on the norm |M r|. */
#ifndef RAP_KRYLOV_ERROR_H
#define RAP_KRYLOV_ERROR_H

#include "krylov/stopping.h"

/* Start with zeros. */
typedef struct rap_error_estimate {
    double relative;     /* to |x| */
    double per_measured; /* turns |M r| into that, once the solve iterates on it; else 0 */
    bool is_too_large;
} rap_error_estimate;

/* That factor, for a solve that has reduced its residual so far in so many applications of M. */
double rap_shortfall(const rap_stopping_test *test, int64_t applications, double reduction);

/* Whether the last change of x shows that x is right, in which case it becomes the estimate.
 * `last_change` is its norm times that factor. */
bool rap_last_change_suffices(const rap_stopping_test *test, rap_vec x, double last_change,
                              rap_error_estimate *error);

/* Makes |M r| the test's norm, after which x must be assessed again. */
rap_status rap_steer_by_error(rap_stopping_test *test, rap_vec x, double shortfall,
                              rap_error_estimate *error);

static inline bool rap_is_steered_by(const rap_error_estimate *error)
{
    return error->per_measured > 0;
}

/* Measures |M r| again, without r's part in a null space that was found. No x removes that part, so
 * it stands for no error. */
void rap_measure_outside(const rap_stopping_test *test, rap_basis null_space, rap_vec r,
                         rap_vec scratch, rap_norms *norms);

/* Updates the estimate, from norms whose measured one is |M r|. */
void rap_estimate_error(const rap_stopping_test *test, rap_norms norms, rap_error_estimate *error);

#endif
