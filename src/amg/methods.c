/* The table of methods. */
#include "amg/method.h"

#include <rapamg/names.h>

extern const rap_amg_method rap_classical, rap_smoothed_aggregation, rap_plain_aggregation, rap_air,
    rap_nodal;

static const struct {
    const char *name;
    const rap_amg_method *method;
} METHODS[] = {
    [RAP_METHOD_AUTO] = {"auto", NULL},
    [RAP_METHOD_CLASSICAL] = {"classical", &rap_classical},
    [RAP_METHOD_AGGREGATION] = {"aggregation", &rap_smoothed_aggregation},
    [RAP_METHOD_PLAIN_AGGREGATION] = {"plain-aggregation", &rap_plain_aggregation},
    [RAP_METHOD_AIR] = {"air", &rap_air},
    [RAP_METHOD_NODAL] = {"nodal", &rap_nodal},
    /* The methods of src/coupled coarsen nothing themselves. */
    [RAP_METHOD_SCHUR] = {"schur", NULL},
    [RAP_METHOD_CPR] = {"cpr", NULL},
    [RAP_METHOD_AMS] = {"ams", NULL},
};

const char *rap_method_name(int method)
{
    return (size_t)method < RAP_COUNT(METHODS) ? METHODS[method].name : NULL;
}

const rap_amg_method *rap_amg_method_of(rap_method method)
{
    return (size_t)method < RAP_COUNT(METHODS) ? METHODS[method].method : NULL;
}
