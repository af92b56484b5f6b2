/* A small residual does not make x right: a region that is tied only weakly to the rest can be far
 * off, and leave next to none. So RAP_NORM_AUTO also asks for a small estimate of x's error.
 *
 * The estimate is M r, times a factor for an M that is weak. A method's last step stands in for it
 * where that is safe, and costs nothing. If M r is too large, it becomes the gauge that steers the
 * rest of the solve. */
#ifndef RAP_KRYLOV_ERROR_H
#define RAP_KRYLOV_ERROR_H

#include "krylov/stopping.h"

/* Start with zeros. */
typedef struct rap_error_estimate {
    double relative;   /* to |x| */
    double per_gauged; /* turns |M r| into that, once it is the gauge; else 0 */
    bool is_too_large;
} rap_error_estimate;

/* That factor, for a solve that has reduced its residual so far in so many iterations. */
double rap_shortfall(const rap_stopping_test *goal, int64_t iterations, double reduction);

/* Whether a last step, of this norm with the factor, shows that x is right. It then is the
 * estimate. */
bool rap_is_settled(const rap_stopping_test *goal, rap_vec x, double last_step,
                    rap_error_estimate *error);

/* Makes |M r| the goal's gauge, after which x must be assessed again. */
rap_status rap_steer_by_error(rap_stopping_test *goal, rap_vec x, double shortfall,
                              rap_error_estimate *error);

static inline bool rap_is_steered_by(const rap_error_estimate *error)
{
    return error->per_gauged > 0;
}

/* Takes the estimate from norms in that gauge. */
void rap_estimate_error(const rap_stopping_test *goal, rap_norms norms, rap_error_estimate *error);

#endif
