/* The two fields of a saddle point A = [K G; B C], the diagonals of K and of C - B inverse(D) G,
 * and what they show of the problem. All calls are collective. */
#ifndef RAP_COUPLED_SCHUR_DIAGONAL_H
#define RAP_COUPLED_SCHUR_DIAGONAL_H

#include "coupled/field.h"
#include "coupled/schur/second_field.h"
#include "coupled/whole.h"

typedef struct rap_saddle {
    const rap_whole *a;
    rap_field first, second;
    rap_saddle_arrays arrays;
    /* Of K's diagonal, as the constraints see it. Both are 0 if none does. */
    double contrast, least_stiffness;
} rap_saddle;

/* Fractions of each field's rows; see rap_saddle_count. */
typedef struct rap_saddle_facts {
    double constrained, with_mass, skew;
    double stabilised, diffusive, opposing, differencing;
} rap_saddle_facts;

/* `marks` is from rap_mark_second_field. */
rap_status rap_plan_saddle(rap_arena *arena, const rap_whole *a, const uint8_t *marks,
                           rap_saddle *saddle);

/* Computes both diagonals and the contrast for A's current values. Returns the first row of K that
 * lacks one, or -1.
 */
int64_t rap_update_saddle(rap_saddle *saddle);

/* Not collective: copies a vector of A into one of each field, and back. */
void rap_split_fields(rap_context *ctx, const rap_saddle *saddle, rap_vec whole, rap_vec first,
                      rap_vec second);
void rap_join_fields(rap_context *ctx, const rap_saddle *saddle, rap_vec first, rap_vec second,
                     rap_vec whole);

/* A survey takes one row in so many, and leaves counts in at most RAP_SADDLE_COUNTS cells. The
 * second call adds those up over the ranks. */
int64_t rap_sample_stride(int64_t rows);
void rap_add_up_cells(rap_context *ctx, double *counts, size_t count);

/* For the values of the last update. */
rap_saddle_facts rap_survey_saddle(const rap_saddle *saddle);

#endif
