/* One level of the hierarchy. Its transfer method and its smoother keep their state in its arena.
 */
#ifndef RAP_AMG_LEVEL_H
#define RAP_AMG_LEVEL_H

#include "amg/kernels.h"
#include "core/matrix.h"
#include "core/vec.h"
#include "spgemm/triple_product.h"

#include <rapamg/amg.h>

enum { RAP_MAX_LEVELS = 32, RAP_MAX_SWEEPS = 16 };

/* What a transfer method makes for a level. */
typedef struct rap_transfer {
    rap_view p;           /* without columns on the coarsest level */
    const void *renewal;  /* the method's state, if P's values follow A's; else NULL */
    const void *handover; /* what the method passes to the next level; may be NULL */
    /* The products of one renewal, and the bytes of their schedule. */
    int64_t products, schedule_bytes;
    rap_note note; /* may be 0 */
} rap_transfer;

typedef struct rap_level {
    rap_arena arena;
    int number; /* 0 for the finest */
    uint32_t notes;
    rap_view a;
    rap_diagonal diagonal;
    rap_transfer transfer;
    rap_transpose r;             /* the conjugate transpose of P */
    rap_triple_product galerkin; /* makes the next level's A */
    void *smoother;              /* its state; may be NULL */
    int sweeps;
    double visits;                        /* in one cycle */
    bool revisits_coarser;                /* in a W- or F-cycle */
    rap_vec b, x, spare;                  /* the finest level has only the last */
    rap_matrix shown_a, shown_p, shown_r; /* handles, made when the caller first asks for them */
} rap_level;

/* Sets or clears one of the level's notes, and logs one that is set. */
void rap_set_note(rap_level *level, rap_note note, bool applies);

static inline const rap_amg_pattern_kernels *rap_amg_pattern(const rap_context *ctx, rap_view a)
{
    return RAP_PATTERN_KERNELS(rap_amg_pattern_tables, ctx, a);
}

static inline const rap_amg_value_kernels *rap_amg_values(const rap_context *ctx, rap_view a)
{
    return RAP_VALUE_KERNELS(rap_amg_value_tables, ctx, a);
}

/* Arrays in the types of a view. */
static inline void *rap_allocate_values(rap_arena *arena, rap_view like, int64_t count)
{
    return rap_allocate(arena, count, rap_value_size(like.value_type));
}

static inline void *rap_allocate_labels(rap_arena *arena, rap_view like, int64_t count)
{
    return rap_allocate(arena, count, rap_column_size(like.index_type));
}

static inline void *rap_allocate_counts(rap_arena *arena, rap_view like, int64_t count)
{
    return rap_allocate(arena, count + 1, rap_offset_size(like.index_type));
}

static inline size_t rap_vector_bytes(rap_view a)
{
    return (size_t)a.rows * rap_value_size(a.value_type);
}

#endif
