/* The table of smoothers. */
#include "amg/smooth/smoother.h"

#include <rapamg/names.h>

extern const rap_smoother_method rap_l1_jacobi, rap_chebyshev, rap_gauss_seidel, rap_fc_jacobi,
    rap_fsai;

static const struct {
    const char *name;
    const rap_smoother_method *method;
} SMOOTHERS[] = {
    [RAP_SMOOTHER_AUTO] = {"auto", NULL},
    [RAP_SMOOTHER_L1_JACOBI] = {"l1-jacobi", &rap_l1_jacobi},
    [RAP_SMOOTHER_CHEBYSHEV] = {"chebyshev", &rap_chebyshev},
    [RAP_SMOOTHER_GAUSS_SEIDEL] = {"gauss-seidel", &rap_gauss_seidel},
    [RAP_SMOOTHER_FC_JACOBI] = {"fc-jacobi", &rap_fc_jacobi},
    [RAP_SMOOTHER_FSAI] = {"fsai", &rap_fsai},
};

const char *rap_smoother_name(int smoother)
{
    return (size_t)smoother < RAP_COUNT(SMOOTHERS) ? SMOOTHERS[smoother].name : NULL;
}

const rap_smoother_method *rap_smoother_method_of(rap_smoother smoother)
{
    return (size_t)smoother < RAP_COUNT(SMOOTHERS) ? SMOOTHERS[smoother].method : NULL;
}
