/* What the solver needs of a preconditioner M. Multigrid is one: amg/multigrid.c. */
#ifndef RAP_KRYLOV_PRECONDITIONER_H
#define RAP_KRYLOV_PRECONDITIONER_H

#include "krylov/kernels.h"
#include "parallel/dist_matrix.h"

#include <rapamg/amg.h>
#include <rapamg/solve.h>

#include <math.h>

/* M or a transpose of it, for vectors of one width, ready to be applied. It is valid until the next
 * update, or until A's values are found to have changed. */
typedef struct rap_preconditioner_form {
    /* z = M r, where z is not r. If `dot` is not NULL, it gets the sum of conj(r) * z. */
    void (*apply)(const void *self, rap_vec r, rap_vec z, rap_scalars *dot);
    /* If not NULL, A and M are Hermitian but for the columns of rows that have only a diagonal, and
     * M keeps zeros in those rows. This gives z = inverse(A) r there, and zeros elsewhere. */
    void (*solve_fixed_rows)(const void *self, rap_vec r, rap_vec z);
    const void *self;
    /* With the room for ghosts that z must have. For M itself on one vector, any z serves. */
    rap_vec shape;
    /* The one that it applies. Asked for one of the two transposes, it may give the other. */
    rap_op op;
    /* op(A), if the preconditioner has it in a form that is quick to multiply; else NULL. */
    const rap_dist_matrix *a;
    rap_row_facts rows; /* what is known of that */
    /* M may leave outliers in the spectrum, which a restarted GMRES has to find again and again. */
    bool suits_long_restart;
    /* M is cheap and takes many iterations, but leaves the spectrum real. BiCGStab then needs
     * hardly more applications than GMRES, and spares the basis. */
    bool suits_bicgstab;
    /* If A has constraints, which have a unit of their own: the least diagonal of the equations
     * that they constrain. Else 0. */
    double least_stiffness;
    uint64_t version; /* of A's values: from 1, and higher after each update or change */
} rap_preconditioner_form;

/* How far M r can be trusted as an estimate of the error that r stands for. */
typedef struct rap_accuracy {
    double condition; /* about A's condition number, without its null modes */
    /* M r can be this many times too small, because M was never able to resolve some mode. It is
     * infinite for a mode that may be null. */
    double blind_spot;
    double new_contrast; /* likewise, because A has a contrast that M was not made for */
    bool is_unresolved;  /* a mode is not null, but rounding decides its size */
} rap_accuracy;

/* A smaller one is within the margin of the test on x's error. */
#define RAP_LARGE_BLIND_SPOT 1e3

/* How a solve went. A preconditioner that is slow or fails may do more in its next update. */
typedef struct rap_solve_record {
    int64_t iterations;
    double reduction; /* the last residual over the first */
    bool has_failed;
} rap_solve_record;

/* Whether it deserves advice even if it has converged: over 100 iterations, at a rate that takes as
 * many for eight digits. */
static inline bool rap_is_slow(int64_t iterations, double reduction)
{
    const double usual_iterations = 100;
    const double usual_digits = 8;
    return (double)iterations > usual_iterations &&
           -log10(reduction) / (double)iterations < usual_digits / usual_iterations;
}

/* All but the last four are collective. They may overwrite the buffer that the preconditioner
 * shares with the solver; a form's `apply` does not. */
typedef struct rap_preconditioner_calls {
    /* Makes it current for `a`, which it borrows. The first update is a REBUILD, and is the setup.
     * After a failure only `update` and `destroy` follow. */
    rap_status (*update)(void *self, const rap_matrix *a, rap_reuse reuse);
    /* Before a solve: looks whether A's values have changed without an update, and if so does the
     * least that keeps it stable. */
    rap_status (*follow)(void *self);
    /* A width of 0 asks for one vector. Any other may be declined, which leaves `apply` NULL. */
    rap_status (*prepare)(void *self, rap_op op, int width, rap_preconditioner_form *form);
    /* Whether both A and M are. */
    bool (*is_hermitian)(void *self);
    /* Without `may_probe` it applies nothing, and gives what it knows already. */
    rap_status (*assess)(void *self, bool may_probe, rap_accuracy *accuracy);

    void (*record)(void *self, rap_solve_record solve);
    /* A constant text on what to try when this Krylov method has converged too slowly. */
    const char *(*advise)(const void *self, rap_krylov krylov);
    /* `level` may be NULL; else it gets the report of level `number`, which exists. */
    void (*report)(void *self, rap_amg_report *report, int number, rap_level_report *level);
    void (*destroy)(void *self);
} rap_preconditioner_calls;

typedef struct rap_preconditioner {
    const rap_preconditioner_calls *calls;
    void *self;
} rap_preconditioner;

#endif
