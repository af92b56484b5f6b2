/* The table of methods. */
#include "amg/method.h"

extern const rap_amg_method rap_classical, rap_smoothed_aggregation, rap_plain_aggregation, rap_air;

const rap_amg_method *rap_amg_method_of(rap_method method)
{
    static const rap_amg_method *const methods[] = {
        [RAP_METHOD_CLASSICAL] = &rap_classical,
        [RAP_METHOD_AGGREGATION] = &rap_smoothed_aggregation,
        [RAP_METHOD_PLAIN_AGGREGATION] = &rap_plain_aggregation,
        [RAP_METHOD_AIR] = &rap_air,
    };
    return (size_t)method < RAP_COUNT(methods) ? methods[method] : NULL;
}
