/* The span of the latest solutions.
 *
 * The solutions themselves are nearly dependent, and their Gram matrix would square that. So the
 * span is kept as an orthonormal basis Q whose first k columns span the k latest. Forgetting the
 * oldest then drops the last column. A new one is orthogonalised twice, and Givens rotations move
 * it to the front (Daniel, Gragg, Kaufman and Stewart, 1976).
 *
 * The columns lie in wide multivectors. All calls are collective. */
#ifndef RAP_KRYLOV_SPAN_H
#define RAP_KRYLOV_SPAN_H

#include "krylov/solver.h"

enum { RAP_MAX_SPAN = 32 };

/* `count` columns, in as many multivectors as they need. Any further columns of those are finite.
 */
typedef struct rap_span {
    const rap_vec *groups;
    int count;
} rap_span;

/* It has room for one more row and column than a span has. */
typedef struct rap_gram {
    double complex at[RAP_MAX_SPAN + 1][RAP_MAX_SPAN + 1];
} rap_gram;

static inline int rap_groups_for(int64_t columns)
{
    return (int)((columns + RAP_WIDE_MULTIVECTOR - 1) / RAP_WIDE_MULTIVECTOR);
}

/* dots = Q^H x, and x += Q factors. */
void rap_span_dots(const rap_solver *solver, rap_span q, rap_vec x, double complex *dots);
void rap_span_add(const rap_solver *solver, rap_span q, const double complex *factors, rap_vec x);

/* The upper triangle of left^H right. `scratch` has rap_gram_scratch_bytes of the back end's
 * memory. */
size_t rap_gram_scratch_bytes(const rap_solver *solver);
void rap_span_gram(const rap_solver *solver, rap_span left, rap_span right, void *scratch,
                   rap_gram *gram);

/* Splits x into Q dots + rest, and returns the norm of the rest; but 0 if that is only rounding
 * error. */
double rap_span_split(const rap_solver *solver, rap_span q, rap_vec x, double complex *dots,
                      rap_vec rest);

/* Makes x, which is not zero, the latest solution. There must be room for one more column. Returns
 * the new count. */
int rap_span_insert(const rap_solver *solver, rap_span q, rap_vec x, rap_vec scratch);

#endif
