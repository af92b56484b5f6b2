/* One level of the hierarchy. Its transfer method and its smoother keep their state in its arena.
 */
#ifndef RAP_AMG_LEVEL_H
#define RAP_AMG_LEVEL_H

#include "amg/kernels.h"
#include "galerkin/driver.h"
#include "parallel/transpose.h"

#include <rapamg/amg.h>

enum { RAP_MAX_LEVELS = 60, RAP_MAX_SWEEPS = 16 };

/* A level with fewer entries than this, on all ranks, is too cheap to economise on. */
enum { RAP_LARGE_LEVEL = 1 << 16 };

/* What the coarse rows of all ranks have lost of their full sizes; see rap_diagonal. */
typedef struct rap_cancellation {
    bool has_null_rows; /* some have lost all, and are left alone */
    double most;        /* the largest factor among the others, if it is large; else 0 */
} rap_cancellation;

/* The diagonal W and C of amg/scale/scaling.h, for the own rows. NULL stands for ones. */
typedef struct rap_scales {
    const void *rows, *columns;
} rap_scales;

/* What a transfer method makes for a level. */
typedef struct rap_transfer {
    rap_dist_matrix p;   /* settled; without columns on the coarsest level */
    rap_dist_matrix r;   /* settled; without rows if R is the conjugate transpose of P */
    const void *renewal; /* the method's state, if the values of P or R follow A's; else NULL */
    const rap_comm_plan *comms[2]; /* over which a renewal fetches rows; may be NULL */
    const void *handover;          /* what the method passes to the next level; may be NULL */
    /* The products of one renewal, and the bytes of their schedule. */
    int64_t products, schedule_bytes;
    rap_note note; /* may be 0 */
    bool is_aggressive;
    bool is_thin;               /* rows of P have an entry fewer than usual; finest level only */
    bool is_by_node;            /* which of its renewals aggregation has */
    double dropped_share;       /* if not 0, R * A * P is thinned; see rap_sieve_rule */
    const void *coarse_numbers; /* as in rap_numbering, if smoothers may use them; else NULL */
    const void *coarse_mode; /* what P maps to the constant, for the own columns; NULL for ones */
    const int32_t *kinds;    /* of the square view's rows, for a system by unknown; else NULL */
} rap_transfer;

static inline bool rap_has_own_r(const rap_transfer *transfer)
{
    return transfer->r.rows.total > 0;
}

typedef struct rap_level {
    rap_arena arena;
    int number; /* 0 for the finest */
    uint32_t notes;
    /* A has two forms, which on one rank are the same. The operator has the rank's own rows. The
     * square view adds an empty row for each ghost, and setup kernels work on that. */
    rap_dist_matrix op;
    rap_local_csr a;
    rap_mirror mirror;
    rap_scales scales;     /* the finest level's A is the caller's, times these */
    int64_t nnz, products; /* of all ranks: A's entries, and the multiplications of R * A * P */
    rap_diagonal diagonal; /* with an item for each row of the square view */
    rap_transfer transfer;
    rap_transposition r;        /* its result is R, also where that is the transfer's own */
    rap_galerkin_plan galerkin; /* makes the next level's A */
    rap_sieve sieve;            /* between the two, if the transfer has a dropped share */
    void *smoother;             /* its state; may be NULL */
    int sweeps;
    double node_radius; /* the smoother's estimate, while it works by node; else 0 */
    /* Some row has lost nearly all of its size to cancellation; see rap_diagonal. Of several such
     * levels, only the coarsest need say so. */
    bool is_nearly_singular;
    bool is_mixed;         /* the cycle rounds A, P and R */
    bool is_transposed;    /* it is a level of amg/transposed.h */
    double visits;         /* in one cycle */
    bool revisits_coarser; /* in a W- or F-cycle */
    /* x and spare have room for the ghosts of every operator that reads them. The finest level has
     * a b only if it is scaled, and an x only if it needs that room. */
    rap_vec b, x, spare;
    rap_matrix shown_a, shown_p, shown_r; /* handles, made when the caller first asks for them */
} rap_level;

static inline bool rap_is_scaled(const rap_level *level)
{
    return level->scales.rows || level->scales.columns;
}

/* Gives the level a settled operator. Collective. */
rap_status rap_set_operator(rap_level *level, const rap_dist_matrix *a);

/* The shape of its x and spare vectors, once its R is known. */
rap_vec rap_vector_shape(const rap_level *level);

/* The values of the next level's A, from this one's. */
void rap_compute_coarser(const rap_level *level, rap_local_csr coarser);

/* The rank's own part of an array of values, or of positions, for the square view's rows. */
static inline rap_vec rap_own_values(const rap_level *level, const void *values)
{
    const size_t size = rap_value_size(level->a.value_type);
    return rap_vec_at(rap_row_shape(&level->op),
                      values ? rap_own_items(&level->op.columns, size, values) : NULL);
}

static inline const void *rap_own_positions(const rap_level *level)
{
    return rap_own_items(&level->op.columns, rap_offset_size(level->a.index_type),
                         level->diagonal.positions);
}

/* Collective: fills the ghosts of such an array of values. */
static inline rap_status rap_share_values(const rap_level *level, void *values)
{
    return rap_exchange_halo(level->arena.ctx, &level->op.columns,
                             rap_value_size(level->a.value_type), values);
}

/* Whether its vectors and its P weigh as much as its entries do. */
static inline bool rap_has_short_rows(const rap_level *level)
{
    const int64_t least_long_row = 12;
    return level->nnz < least_long_row * level->op.rows.total;
}

/* A hierarchy's levels are one array. */
static inline const rap_level *rap_finest_of(const rap_level *level)
{
    return level - level->number;
}

/* Sets or clears one of the level's notes, and logs one that is set. */
void rap_set_note(rap_level *level, rap_note note, bool applies);

static inline const rap_amg_pattern_kernels *rap_amg_pattern(const rap_context *ctx,
                                                             rap_local_csr a)
{
    return RAP_PATTERN_KERNELS(rap_amg_pattern_tables, ctx, a);
}

static inline const rap_amg_value_kernels *rap_amg_values(const rap_context *ctx, rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_amg_value_tables, ctx, a);
}

/* Arrays in the types of a view. */
static inline void *rap_allocate_values(rap_arena *arena, rap_local_csr like, int64_t count)
{
    return rap_allocate(arena, count, rap_value_size(like.value_type));
}

static inline void *rap_allocate_labels(rap_arena *arena, rap_local_csr like, int64_t count)
{
    return rap_allocate(arena, count, rap_column_size(like.index_type));
}

static inline void *rap_allocate_counts(rap_arena *arena, rap_local_csr like, int64_t count)
{
    return rap_allocate(arena, count + 1, rap_offset_size(like.index_type));
}

#endif
