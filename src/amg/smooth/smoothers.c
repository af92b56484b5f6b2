#include "amg/smooth/smoother.h"

const rap_smoother_method *rap_smoother_method_of(rap_smoother smoother)
{
    static const rap_smoother_method *const smoothers[] = {
        [RAP_SMOOTHER_L1_JACOBI] = &rap_l1_jacobi,
        [RAP_SMOOTHER_CHEBYSHEV] = &rap_chebyshev,
        [RAP_SMOOTHER_GAUSS_SEIDEL] = &rap_gauss_seidel,
        [RAP_SMOOTHER_FC_JACOBI] = &rap_fc_jacobi,
    };
    return (size_t)smoother < RAP_COUNT(smoothers) ? smoothers[smoother] : NULL;
}
