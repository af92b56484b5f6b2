/* What one application of a coupled method reads and writes: its factors and its parts' cycles, or
 * the transposes of all of them, and vectors of one width. */
#ifndef RAP_COUPLED_FORM_H
#define RAP_COUPLED_FORM_H

#include "coupled/system.h"

/* Start with zeros. */
typedef struct rap_coupled_form {
    rap_context *ctx;
    rap_arena arena;
    bool is_transposed; /* without conjugation */
    const rap_dist_matrix *factors[RAP_MOST_FACTORS];
    rap_preconditioner_form cycles[RAP_MOST_PARTS];
    /* Each vector has room for the ghosts of all that works in its space. */
    rap_vec shapes[RAP_MOST_SPACES];
    rap_vec vectors[RAP_MOST_SPACES][RAP_MOST_SPACE_VECTORS];
    rap_vec spare; /* in the place of a caller's z without that room */
} rap_coupled_form;

/* Collective: makes it current. It allocates only what it lacks. Multivectors may be declined,
 * which clears *is_ready. */
rap_status rap_prepare_form(rap_coupled_system *system, bool is_transposed, int width,
                            rap_coupled_form *form, bool *is_ready);

void rap_release_form(rap_coupled_form *form);

/* The rest is collective, and does not wait for a GPU. */

/* A fused SpMV with a factor. */
static inline void rap_multiply_by(const rap_coupled_form *form, int factor, rap_vec x,
                                   rap_fused_spmv spmv)
{
    rap_run_spmv(form->ctx, form->factors[factor], x, spmv);
}

/* z = one cycle on r, by the part of this space. Both are the form's vectors. */
void rap_cycle_on(const rap_coupled_form *form, int space, rap_vec r, rap_vec z);

/* to = scales * x + gamma * to. `to` may be x. */
void rap_scale_rows(const rap_coupled_form *form, const void *scales, rap_vec x, double gamma,
                    rap_vec to);

#endif
