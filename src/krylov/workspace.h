/* The memory that a solver keeps between solves, so that a repeated one allocates nothing. */
#ifndef RAP_KRYLOV_WORKSPACE_H
#define RAP_KRYLOV_WORKSPACE_H

#include "core/vec.h"

typedef struct rap_vec_list {
    rap_vec *items; /* moves when the list grows */
    int64_t count;
} rap_vec_list;

typedef struct rap_workspace {
    rap_arena arena;
    rap_vec shape;           /* of all its vectors */
    rap_vec_list shared;     /* of every solve */
    rap_vec_list method;     /* of the Krylov method */
    rap_vec_list null_space; /* its basis */
    rap_vec_list scales;     /* one vector; see rap_system */
    rap_vec_list projected;  /* one vector: b without its part in the null space */
    rap_vec_list gauged;     /* one vector, for any norm but the plain one */
    void *scalars;           /* host */
    size_t scalar_bytes;
} rap_workspace;

/* Makes a zeroed or used workspace empty. */
void rap_workspace_reset(rap_context *ctx, rap_workspace *workspace);

/* Empties it, unless its vectors serve as ones of this shape. */
void rap_workspace_fit(rap_workspace *workspace, rap_vec shape);

/* Grows one of its lists to at least `count` vectors, keeping their values. This and the next are
 * collective, and fail on all ranks or none. */
rap_status rap_reserve_vectors(rap_workspace *workspace, int64_t count, rap_vec_list *list);

rap_status rap_reserve_scalars(rap_workspace *workspace, size_t bytes);

#endif
