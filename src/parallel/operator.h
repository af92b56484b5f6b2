/* A matrix across ranks. Each has its own rows as one CSR, whose columns are a space's local
 * indices. On one rank that is the matrix itself. */
#ifndef RAP_PARALLEL_OPERATOR_H
#define RAP_PARALLEL_OPERATOR_H

#include "compact/compact.h"
#include "core/bundle.h"
#include "core/matrix.h"
#include "parallel/space.h"

typedef struct rap_operator {
    rap_view view;
    rap_partition rows;
    rap_space columns;
    /* A run of rows without ghosts in them, which need not wait for the halo. It may be empty. */
    int64_t inner_begin, inner_end;
    rap_compact compact; /* its owner keeps it current */
} rap_operator;

static inline rap_operator rap_whole_operator(rap_view a)
{
    return (rap_operator){
        .view = a, .rows = rap_all_here(a.rows), .columns = {.own = rap_all_here(a.cols)}};
}

/* A handle's operator; only the second has the caller's current values for sure. */
rap_operator rap_operator_of(const rap_matrix *matrix);
rap_operator rap_fetch_operator(const rap_matrix *matrix);

/* RAP_ERROR_SHAPE_MISMATCH unless this rank has the same run of both. A name is like "rows of A".
 */
rap_status rap_check_conform(rap_context *ctx, const char *left_name, rap_partition left,
                             const char *right_name, rap_partition right);

/* Collective: the view with the order flags that hold for all ranks' rows. */
rap_view rap_with_common_order(rap_context *ctx, rap_view a);

/* Collective: whether any rank's view has a row of more than `limit` entries. */
bool rap_has_longer_rows(rap_context *ctx, rap_view a, int64_t limit);

rap_status rap_find_inner_rows(rap_arena *scratch, rap_operator *a);

/* A checked handle for a collective call: spread, unless there is only one rank. */
rap_status rap_check_spread(rap_context *ctx, const char *name, const rap_matrix *matrix);

/* Collective: makes `a` ready to be applied. Its columns become owned as in `owners`, lose the
 * ghosts that it does not use, and are connected. The result shares a's offsets and values. It has
 * its partitions and its space in `arena`, and its columns too if they had to change. */
rap_status rap_settle(rap_arena *arena, const rap_operator *a, rap_partition owners,
                      rap_operator *settled);

/* The same, for an operator whose arrays are in `arena` and serve nothing else. */
rap_status rap_settle_in_place(rap_arena *arena, rap_partition owners, rap_operator *a);

/* The same, with all arrays copied. */
rap_status rap_copy_operator(rap_arena *arena, const rap_operator *a, rap_operator *copy);

/* Makes a handle for a settled operator, and moves all of the arena's blocks into it. */
rap_status rap_adopt_operator(rap_arena *arena, const rap_operator *a, rap_matrix **matrix);

/* Makes `matrix` a handle of `a`, which stays where it is. Its pattern's hash covers the ghosts. */
void rap_mark_spread(const rap_operator *a, rap_matrix *matrix);

/* For an operator whose rows and columns are owned alike: its view with an empty row for each
 * ghost, so that it is square and row i has its diagonal in column i. Only the offsets are new. */
rap_status rap_square_view(rap_arena *arena, const rap_operator *a, rap_view *square);

/* The reverse, for any view of that form, such as the strong entries of one. */
rap_operator rap_own_rows(rap_view square, rap_partition rows, const rap_space *columns);

/* A vector without values that has the operator's rows, and one that it can multiply. */
rap_vec rap_row_shape(const rap_operator *a);
rap_vec rap_column_shape(const rap_operator *a);

/* The address of local index 0 of a space, in a vector that has room for its ghosts. */
static inline void *rap_with_ghosts(const rap_space *space, rap_vec x)
{
    return space->lower ? (char *)x.values - (size_t)space->lower * rap_row_bytes(x) : x.values;
}

/* x if it has the room that `spare` has, and otherwise its copy there. */
rap_vec rap_with_room(rap_context *ctx, rap_vec x, rap_vec spare);

/* Collective: fills those ghosts, and returns that address. */
void *rap_fill_ghosts(rap_context *ctx, const rap_space *space, rap_vec x);

/* Gives a settled operator a compact copy, without values. The request's columns are set here. */
rap_status rap_compact_operator(rap_arena *arena, rap_compact_request request, rap_operator *a);

/* Lets this copy of an operator's struct multiply bundles, by buffers of its own in `arena`. */
rap_status rap_fit_to_bundles(rap_arena *arena, int width, rap_operator *a);

/* Collective: a pass over all of a's rows, with x as its vector. It fills the ghosts meanwhile. */
void rap_run_pass(rap_context *ctx, const rap_operator *a, rap_vec x, rap_pass pass);

/* Collective: the sum of conj(partner) * result, for the pass that has just run with it. */
rap_scalars rap_dot_after_pass(rap_context *ctx, const rap_operator *a, rap_pass pass,
                               rap_vec partner);

/* The passes for: to = A x;  y += A x;  r = b - A x, where r may be b. */
static inline rap_pass rap_product_pass(rap_vec to, bool is_rounded)
{
    return (rap_pass){.result = to.values, .step = -1, .is_rounded = is_rounded};
}

static inline rap_pass rap_adding_pass(rap_vec y, bool is_rounded)
{
    return (rap_pass){.result = y.values, .step = -1, .recall = 1, .is_rounded = is_rounded};
}

static inline rap_pass rap_residual_pass(rap_vec b, rap_vec r, bool is_rounded)
{
    return (rap_pass){.b = b.values, .result = r.values, .step = 1, .is_rounded = is_rounded};
}

/* Collective: two of those, not rounded. */
void rap_apply_matrix(rap_context *ctx, const rap_operator *a, rap_vec x, rap_vec to);
void rap_residual(rap_context *ctx, const rap_operator *a, rap_vec x, rap_vec b, rap_vec r);

#endif
