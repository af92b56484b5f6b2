#include "amg/hierarchy.h"

#include "amg/operator/kinds.h"

#include <math.h>

static rap_status copy_modes(rap_hierarchy *h, rap_local_csr like, const rap_dense *given)
{
    rap_context *ctx = h->ctx;
    rap_modes modes;
    RAP_TRY(rap_copy_modes(&h->arena, like, given, &modes));
    h->given.modes = modes;
    h->given_rows = given->array.rows;
    const int64_t count = h->given_rows * modes.count;
    /* Times zero, only NaN and infinity leave anything. */
    if (rap_core_values(ctx, like)->sum_of_squares(&ctx->queue, count, modes.values,
                                                   (rap_row_weights){0}, 0) != 0)
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE, "the near-nullspace holds NaN or infinity");
    return RAP_SUCCESS;
}

static rap_status copy_operands(rap_hierarchy *h, rap_local_csr a, const rap_amg_options *options)
{
    if (options->near_nullspace)
        RAP_TRY(copy_modes(h, a, options->near_nullspace));
    if (options->row_kinds) {
        h->given_rows = a.rows;
        RAP_TRY(rap_copy_kinds(&h->arena, options->row_kinds, a.rows, &h->given.kinds));
    }
    for (int64_t l = 0; l < options->prolongator_count; l++) {
        const rap_dist_matrix p = rap_fetch_dist(options->prolongators[l]);
        RAP_TRY(rap_copy_dist(&h->arena, &p, &h->given_p[l]));
    }
    return RAP_SUCCESS;
}

rap_status rap_start_hierarchy(rap_hierarchy *h, const rap_matrix *a,
                               const rap_amg_options *options, const rap_amg_options *other_options,
                               rap_shared_buffer *shared)
{
    rap_context *ctx = a->ctx;
    *h = (rap_hierarchy){.ctx = ctx,
                         .arena.ctx = ctx,
                         .options = *options,
                         .other_options = *other_options,
                         .is_undecided = other_options->method != RAP_METHOD_AUTO,
                         .given.block_size = options->block_size,
                         .shared = shared,
                         .scale_arena.ctx = ctx};
    h->options.near_nullspace = NULL;
    h->options.prolongators = NULL;
    h->options.row_kinds = NULL;
    h->levels = rap_allocate_host(&h->arena, options->max_levels, sizeof *h->levels);
    RAP_TRY(h->arena.status);
    return copy_operands(h, a->csr, options);
}

void rap_release_hierarchy(rap_hierarchy *h)
{
    rap_release_levels(h);
    rap_release_all(&h->arena);
}

void rap_switch_method(rap_hierarchy *h, rap_method method)
{
    const rap_amg_options other = h->other_options;
    if ((method == RAP_METHOD_AGGREGATION) != (h->options.method == RAP_METHOD_AGGREGATION)) {
        h->other_options = h->options;
        h->options = other;
    }
    h->options.method = method;
}

rap_level *rap_append_level(rap_hierarchy *h)
{
    rap_level *level = &h->levels[h->count];
    *level =
        (rap_level){.number = h->count++, .a = rap_empty_operator(h->ctx), .arena.ctx = h->ctx};
    return level;
}

void rap_discard_levels(rap_hierarchy *h)
{
    rap_release_factors(&h->factors);
    for (; h->count > 0; h->count--) {
        rap_level *level = rap_coarsest_level(h);
        rap_reset_galerkin(h->ctx, &level->galerkin);
        rap_release_all(&level->arena);
        rap_release_all(&level->a.arena);
    }
    rap_reset_spgemm(h->ctx, &h->import.merge);
    h->coarsest = (rap_coarsest){0};
    h->reordering = (rap_reordering){0};
    h->rows = (rap_row_findings){0};
    h->symmetry = RAP_HERMITIAN; /* so that both tests run */
    h->scratch_pitch = h->product_bytes = 0;
}

void rap_release_levels(rap_hierarchy *h)
{
    rap_discard_levels(h);
    rap_release_all(&h->scale_arena);
}

void rap_set_note(rap_level *level, rap_note note, bool applies)
{
    level->notes = applies ? level->notes | note : level->notes & ~(uint32_t)note;
    if (applies)
        rap_log(level->a.ctx, RAP_LOG_INFO, "level %d, of %" PRId64 " rows: %s", level->number,
                level->a.matrix.rows.total, rap_note_string(note));
}

rap_vec rap_vector_shape(const rap_hierarchy *h, int number)
{
    const rap_level *level = &h->levels[number];
    const rap_vec shape =
        rap_widened(rap_column_shape(&level->a.matrix), rap_column_shape(&level->r));
    return number > 0 ? rap_widened(shape, rap_column_shape(&level[-1].p)) : shape;
}

rap_status rap_reserve_scratch(rap_hierarchy *h, rap_vec shape, size_t bytes)
{
    if (h->scratch_pitch < rap_pitch_of(shape))
        h->scratch_pitch = rap_pitch_of(shape);
    const size_t of_vectors = RAP_SCRATCH_VECTORS * h->scratch_pitch;
    return rap_reserve_shared(h->shared, bytes > of_vectors ? bytes : of_vectors);
}

rap_status rap_refresh_level(rap_hierarchy *h, int number, bool keeps_tiny_rows,
                             rap_scratch scratch)
{
    rap_level *level = &h->levels[number];
    if (number > 0) {
        const rap_level *finer = level - 1;
        rap_restrict_sizes(&finer->a, &finer->r, finer->transfer.has_own_r, &level->a, scratch);
    }
    const void *row_sizes = rap_refill_operator(&level->a, (rap_row_totals){0}, scratch);
    rap_update_diagonal(&level->a, number, row_sizes, keeps_tiny_rows);
    return level->smoother.method ? rap_update_smoother(&level->smoother) : RAP_SUCCESS;
}

rap_status rap_check_levels(rap_hierarchy *h, int first, int end)
{
    const rap_operator *ops[RAP_MAX_LEVELS] = {0};
    for (int number = 0; number < h->count; number++)
        ops[number] = &h->levels[number].a;
    RAP_TRY(rap_check_diagonals(ops, first, end, &h->rows));
    if (first == 0)
        rap_set_note(h->levels, RAP_NOTE_ZERO_ROWS, h->rows.has_zero_rows);
    return RAP_SUCCESS;
}

uint64_t rap_hash_of_finest(const rap_hierarchy *h)
{
    const rap_local_csr a = h->levels->a.square;
    return rap_core_values(h->ctx, a)->hash_values(&h->ctx->queue, a.nnz, a.values);
}

/* The fixed rows' columns reach the next level unless P is zero in those rows. */
void rap_confirm_symmetry(rap_hierarchy *h)
{
    if (h->symmetry == RAP_HERMITIAN_IN_FREE_ROWS && h->count > 1 &&
        !rap_operator_is_hermitian(&h->levels[1].a, rap_scratch_of(h)))
        h->symmetry = RAP_NONSYMMETRIC;
}

/* It spares the test that the values before have made unlikely to pass. */
static rap_symmetry test_symmetry(const rap_hierarchy *h)
{
    const rap_operator *a = &h->levels->a;
    if (h->has_skew_coarse_levels || h->import.scales.rows != h->import.scales.columns)
        return RAP_NONSYMMETRIC;
    if (h->symmetry != RAP_HERMITIAN_IN_FREE_ROWS &&
        rap_operator_is_hermitian(a, rap_scratch_of(h)))
        return RAP_HERMITIAN;
    /* A transposed cycle would have to conjugate complex blocks of the smoother. */
    const bool has_real_smoother = rap_is_scalar(h) || !rap_is_complex(a->square.value_type);
    return h->symmetry != RAP_NONSYMMETRIC && has_real_smoother &&
                   rap_free_rows_are_hermitian(a, rap_scratch_of(h))
               ? RAP_HERMITIAN_IN_FREE_ROWS
               : RAP_NONSYMMETRIC;
}

rap_symmetry rap_symmetry_of(rap_hierarchy *h)
{
    if (!rap_knows_symmetry(h)) {
        h->symmetry = test_symmetry(h);
        rap_confirm_symmetry(h);
    }
    h->made_for.symmetry = h->version;
    return h->symmetry;
}

double rap_condition(const rap_hierarchy *h)
{
    return fmax(rap_amplification(h), h->rows.most_cancellation);
}

bool rap_has_any_own_r(const rap_hierarchy *h)
{
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++)
        if (level->transfer.has_own_r)
            return true;
    return false;
}

static bool holds_arrays_of(const rap_arena *arena, rap_local_csr a)
{
    return rap_arena_holds(arena, a.offsets) || rap_arena_holds(arena, a.columns) ||
           rap_arena_holds(arena, a.values);
}

bool rap_holds_arrays_of(const rap_hierarchy *h, rap_local_csr a)
{
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++)
        if (holds_arrays_of(&level->arena, a) || holds_arrays_of(&level->a.arena, a))
            return true;
    return false;
}

const char *rap_note_string(rap_note note)
{
    switch (note) {
    case RAP_NOTE_REBUILD_DUE:
        return "a rebuild is due: the coarse levels were made for other fixed or dominant rows, "
               "for other contrasts, or for a much shorter time step";
    case RAP_NOTE_UNSMOOTHED_P:
        return "P is left unsmoothed where convection rules or a row is dense";
    case RAP_NOTE_LEAN_P:
        return "P has fewer entries than usual, to keep memory proportional to the matrix";
    case RAP_NOTE_SMOOTHED_LAST_LEVEL:
        return "coarsening stopped at a level that is neither inverted nor factorised, but only "
               "smoothed";
    case RAP_NOTE_MILD_SMOOTHER:
        return "Chebyshev smoothing would diverge, so a milder polynomial takes its place";
    case RAP_NOTE_FEWER_VISITS:
        return "the cycle returns to coarser levels less often, because they shrink slowly";
    case RAP_NOTE_ZERO_ROWS:
        return "rows and columns that are wholly zero are left out";
    case RAP_NOTE_SCALED:
        return "rows or columns differ in scale, so the levels are those of a scaled copy";
    case RAP_NOTE_REORDERED:
        return "the rows are scattered over the mesh, so the cycle reorders them; numbering the "
               "mesh by Cuthill-McKee would be faster still";
    case RAP_NOTE_NO_FSAI:
        return "FSAI needs a Hermitian matrix whose diagonal has one sign, so Chebyshev smooths "
               "without it";
    case RAP_NOTE_HOST_SOLVE:
        return "the last level is solved by sparse factors on the host, so the GPU waits in each "
               "cycle";
    }
    return "unknown note";
}
