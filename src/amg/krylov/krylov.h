/* What the Krylov methods share.
 *
 * A solve goes in rounds. Each computes the true residual, scales it to a norm near 1, and has a
 * method solve A e = r from zero. So the methods need no initial guess, no restart logic and no
 * care for the range of b, and their recurrences never decide success. */
#ifndef RAP_AMG_KRYLOV_KRYLOV_H
#define RAP_AMG_KRYLOV_KRYLOV_H

#include "amg/hierarchy.h"

#include <rapamg/solve.h>

#include <complex.h>

typedef struct rap_round {
    const rap_amg *amg;
    const rap_solve_options *options;
    void *r;            /* the method may overwrite it */
    void *e;            /* starts as zeros */
    void *const *work;  /* the method's own vectors */
    void *scalars;      /* and host memory */
    double norm;        /* of r at the start */
    double target;      /* for the norm of r */
    double to_relative; /* turns such a norm into |b - A x| / |b| */
    int64_t iterations; /* of the whole solve */
    rap_stop stop;      /* CONVERGED unless something is to end the solve */
    bool reached_target;
} rap_round;

typedef struct rap_krylov_method {
    const char *name;
    int64_t (*vector_count)(const rap_solve_options *options);
    size_t (*scalar_bytes)(const rap_solve_options *options); /* may be NULL */
    void (*run)(rap_round *round);
} rap_krylov_method;

extern const rap_krylov_method rap_cg, rap_gmres, rap_bicgstab, rap_cycling;

/* Counts an iteration that left a residual of this norm. Returns whether to go on. */
bool rap_next_iteration(rap_round *round, double norm);

/* Whether a scalar can be divided by; if not, the round has broken down. */
bool rap_can_divide(rap_round *round, double complex divisor);

double complex rap_dot(const rap_amg *amg, const void *x, const void *y);

/* Does not overflow or underflow on the way. */
double rap_norm(const rap_amg *amg, const void *x);

/* to = alpha * x + beta * y, where y may be NULL. */
void rap_combine(const rap_amg *amg, double complex alpha, const void *x, double complex beta,
                 const void *y, void *to);

/* to = A x */
void rap_multiply(const rap_amg *amg, const void *x, void *to);

/* e += step * p and r -= step * q, where q = A p. Returns the norm of r. */
double rap_advance(const rap_round *round, double complex step, const void *p, const void *q);

#endif
