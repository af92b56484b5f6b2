#include "amg/transfer/transfer.h"

const rap_transfer_method *rap_transfer_method_of(rap_method method)
{
    static const rap_transfer_method *const methods[] = {
        [RAP_METHOD_CLASSICAL] = &rap_classical,
        [RAP_METHOD_AGGREGATION] = &rap_smoothed_aggregation,
        [RAP_METHOD_PLAIN_AGGREGATION] = &rap_plain_aggregation,
        [RAP_METHOD_AIR] = &rap_air,
    };
    return (size_t)method < RAP_COUNT(methods) ? methods[method] : NULL;
}
