/* The memory that a solver keeps between solves, so that a repeated one allocates nothing. */
#ifndef RAP_KRYLOV_WORKSPACE_H
#define RAP_KRYLOV_WORKSPACE_H

#include "core/vec.h"

typedef struct rap_vec_list {
    rap_vec *items; /* moves when the list grows */
    int64_t count;
} rap_vec_list;

/* Memory that its owner uses between solves. */
typedef struct rap_loan {
    char *buffer;
    size_t bytes;
} rap_loan;

typedef struct rap_workspace {
    rap_arena arena;
    rap_loan loan;           /* holds as many of the vectors as fit */
    size_t taken_bytes;      /* of the loan */
    rap_vec shape;           /* of all its vectors */
    rap_vec_list shared;     /* of every solve */
    rap_vec_list method;     /* of the Krylov method */
    rap_vec_list null_space; /* its basis */
    rap_vec_list parked;     /* for each b of a group, its solution and its residual */
    rap_vec_list rhs;        /* for each b of a group, unless the caller's serves as it is */
    rap_vec_list measured;   /* one vector, for any norm but the plain one */
    rap_vec scales; /* see rap_solver. It lasts between solves, so it is never in the loan. */
    void *scalars;  /* host */
    size_t scalar_bytes;
    void *sums; /* the parts of Gram-Schmidt's sums */
} rap_workspace;

/* Makes a zeroed or used workspace empty. It keeps its loan. */
void rap_workspace_reset(rap_context *ctx, rap_workspace *workspace);

/* Replaces the loan. The vectors that were in it lose their values. */
void rap_workspace_borrow(rap_workspace *workspace, rap_loan loan);

/* Empties it, unless its vectors serve as ones of this shape. It keeps their room, so that
 * operators which take turns do not empty it each time. */
void rap_workspace_fit(rap_workspace *workspace, rap_vec shape);

/* Grows one of its lists to at least `count` vectors, keeping their values. This and the rest
 * are collective, and fail on all ranks or none. */
rap_status rap_reserve_vectors(rap_workspace *workspace, int64_t count, rap_vec_list *list);

rap_status rap_reserve_scales(rap_workspace *workspace);
rap_status rap_reserve_scalars(rap_workspace *workspace, size_t bytes);

/* The bytes follow from the shape. */
rap_status rap_reserve_sums(rap_workspace *workspace, size_t bytes);

#endif
