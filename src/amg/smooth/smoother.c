#include "amg/smooth/smoother.h"

#include <string.h>

rap_status rap_make_smoother(rap_arena *arena, const rap_smoother_method *method,
                             const rap_operator *a, rap_smoother_settings settings,
                             rap_smoother_instance *smoother)
{
    *smoother = (rap_smoother_instance){.method = method,
                                        .a = a,
                                        .settings = settings,
                                        .state = rap_allocate_host(arena, 1, method->state_bytes)};
    RAP_TRY(arena->status);
    memset(smoother->state, 0, method->state_bytes);
    RAP_TRY(method->setup(smoother, arena));
    return rap_update_smoother(smoother);
}

rap_status rap_update_smoother(rap_smoother_instance *smoother)
{
    return smoother->method->update ? smoother->method->update(smoother) : RAP_SUCCESS;
}
