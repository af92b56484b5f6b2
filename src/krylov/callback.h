/* The caller's function as an operator, for the time of one solve. */
#ifndef RAP_KRYLOV_CALLBACK_H
#define RAP_KRYLOV_CALLBACK_H

#include "core/vec.h"

#include <rapamg/solve.h>

typedef struct rap_callback {
    rap_operator_fn function;
    void *user;
    char *staged;      /* GPU: host memory for x and y, if the function wants them there */
    rap_vec conjugate; /* of x, if the system is conjugated */
    rap_status status; /* after a failure the function is not called again */
} rap_callback;

rap_status rap_prepare_callback(rap_arena *arena, const rap_solve_options *options, rap_vec shape,
                                bool is_conjugated, rap_callback *callback);

/* Collective. After a failure `to` is zero. */
void rap_call_back(rap_context *ctx, rap_callback *callback, rap_vec x, rap_vec to);

#endif
