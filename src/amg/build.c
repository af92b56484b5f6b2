/* Builds the levels, finest first. */
#include "amg/aggregation.h"
#include "amg/classical.h"
#include "amg/hierarchy.h"
#include "amg/smoother.h"
#include "amg/symmetry.h"

/* A level that keeps more of its points than this is not worth its cost. */
static const double STALLED_SHARE = 0.9;

/* Where coarsening stalls, a level up to this size is still solved densely. */
enum { MAX_STALLED_DENSE_ROWS = 128 };

/* A level with fewer entries is too cheap to economise on. */
enum { MIN_LIGHTENED_LEVEL = 1 << 16 };

typedef struct builder {
    rap_amg *amg;
    rap_arena scratch; /* of one level */
    rap_nodes nodes;   /* aggregation: the current level's; no modes until it starts */
    int64_t budget;
} builder;

static bool is_worthwhile(int64_t points, int64_t coarse_points)
{
    return coarse_points > 0 && (double)coarse_points <= STALLED_SHARE * (double)points;
}

static rap_status learn_symmetry(builder *b)
{
    if (b->amg->symmetry != RAP_SYMMETRY_UNKNOWN)
        return RAP_SUCCESS;
    const rap_view a = b->amg->levels[0].a;
    void *scratch = rap_allocate_values(&b->scratch, a, a.rows);
    RAP_TRY(b->scratch.status);
    (void)rap_is_hermitian(b->amg, scratch);
    rap_release(&b->scratch, scratch);
    return RAP_SUCCESS;
}

/* These three leave level->p without columns if the level is to be the coarsest. */

static rap_status take_given_p(const rap_amg *amg, int number)
{
    rap_level *level = &amg->levels[number];
    level->p = amg->given_p[number];
    if (level->p.rows == level->a.rows)
        return RAP_SUCCESS;
    return RAP_FAIL(amg->ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "prolongator %d has %" PRId64 " rows, but its level has %" PRId64, number,
                    level->p.rows, level->a.rows);
}

static rap_status make_classical_p(builder *b, rap_level *level)
{
    rap_splitting splitting;
    int64_t coarse_rows = 0;
    RAP_TRY(rap_split(&b->scratch, level, &b->amg->options, NULL, &splitting, &coarse_rows));
    rap_end_phase(b->amg, RAP_PHASE_COARSENING);
    if (!is_worthwhile(level->a.rows, coarse_rows))
        return RAP_SUCCESS;
    RAP_TRY(learn_symmetry(b));
    splitting.is_symmetric = b->amg->symmetry == RAP_HERMITIAN;
    return rap_interpolate(&b->scratch, level, &b->amg->options, splitting, coarse_rows);
}

/* The transpose of a P that is smoothed upwind restricts from the wrong side, and the cycle
 * diverges. Convection gains on diffusion from level to level, so each is asked. */
static rap_status smooth_unless_skew(builder *b, rap_level *level, const rap_nodes *nodes,
                                     const rap_aggregates *aggregates)
{
    RAP_TRY(learn_symmetry(b));
    if (b->amg->symmetry != RAP_HERMITIAN) {
        void *scratch = rap_allocate_values(&b->scratch, level->a, level->a.rows);
        RAP_TRY(b->scratch.status);
        if (rap_level_is_skew(level, scratch))
            return RAP_SUCCESS;
    }
    return rap_smooth_prolongator(&b->scratch, level, nodes, aggregates, &b->budget);
}

static rap_status make_aggregation_p(builder *b, rap_level *level)
{
    const rap_amg *amg = b->amg;
    const bool finest = level == amg->levels;
    if (!b->nodes.modes.values)
        RAP_TRY(rap_first_nodes(&level->arena, level->a, finest ? amg->options.block_size : 1,
                                finest ? amg->given_modes : (rap_modes){0}, &b->nodes));
    const rap_nodes nodes = b->nodes;
    rap_aggregates aggregates;
    RAP_TRY(
        rap_aggregate(&b->scratch, level, &nodes, amg->options.strength_threshold, &aggregates));
    rap_end_phase(b->amg, RAP_PHASE_COARSENING);
    /* Aggregates with no more rows than modes keep every row, but the next ones are larger. */
    if (!is_worthwhile(nodes.count, aggregates.count))
        return RAP_SUCCESS;
    RAP_TRY(rap_tentative_prolongator(&b->scratch, level, &nodes, &aggregates, &b->nodes));
    if (level->p.cols == 0 || amg->options.method == RAP_METHOD_PLAIN_AGGREGATION)
        return RAP_SUCCESS;
    return smooth_unless_skew(b, level, &nodes, &aggregates);
}

static rap_status make_p(builder *b, int number)
{
    const rap_amg_options *options = &b->amg->options;
    rap_level *level = &b->amg->levels[number];
    if (number + 1 == options->max_levels)
        return RAP_SUCCESS;
    if (number < options->prolongator_count)
        return take_given_p(b->amg, number);
    if (level->a.rows <= options->coarse_rows)
        return RAP_SUCCESS;
    return options->method == RAP_METHOD_CLASSICAL ? make_classical_p(b, level)
                                                   : make_aggregation_p(b, level);
}

static rap_level *add_level(rap_amg *amg)
{
    rap_level *level = &amg->levels[amg->level_count++];
    *level = (rap_level){.arena = {.ctx = amg->ctx}};
    return level;
}

static rap_status add_finest_level(rap_amg *amg)
{
    rap_level *level = add_level(amg);
    if (amg->a->view.may_repeat)
        RAP_TRY(rap_plan_merge(&amg->merge, amg->a->view, &level->arena, &level->a));
    rap_fetch_finest(amg);
    return RAP_SUCCESS;
}

static rap_status add_coarser_level(builder *b, rap_level *finer)
{
    rap_level *level = add_level(b->amg);
    RAP_TRY(rap_triple_plan(&finer->galerkin, NULL, finer->a, finer->p, &b->budget, &level->arena,
                            &level->a));
    rap_triple_transpose_values(&finer->galerkin, finer->p);
    if (!finer->smoothed.t.offsets)
        rap_triple_fix_p(&finer->galerkin);
    rap_end_phase(b->amg, RAP_PHASE_SYMBOLIC);
    rap_triple_compute(&finer->galerkin, NULL, finer->a, finer->p, level->a);
    rap_end_phase(b->amg, RAP_PHASE_NUMERIC);
    return RAP_SUCCESS;
}

static rap_status add_cycle_vectors(rap_level *level, bool is_finest)
{
    const int64_t rows = level->a.rows;
    level->spare = rap_allocate_values(&level->arena, level->a, rows);
    if (!is_finest) {
        level->b = rap_allocate_values(&level->arena, level->a, rows);
        level->x = rap_allocate_values(&level->arena, level->a, rows);
    }
    return level->arena.status;
}

/* This checks the level's values too, before coarsening relies on them. */
static rap_status add_smoother(rap_amg *amg, int number)
{
    rap_level *level = &amg->levels[number];
    uint64_t faults[RAP_MAX_LEVELS];
    RAP_TRY(rap_smoother_setup(level, &amg->options));
    (void)rap_clear_cells(amg->ctx);
    rap_update_smoother(amg, number);
    rap_read_cells(amg->ctx, faults, RAP_MAX_LEVELS);
    rap_end_phase(amg, RAP_PHASE_SMOOTHER);
    return rap_check_fault(level, number, faults[number]);
}

static rap_status add_levels(builder *b)
{
    rap_amg *amg = b->amg;
    RAP_TRY(add_finest_level(amg));
    for (int number = 0;; number++) {
        rap_level *level = &amg->levels[number];
        rap_log(amg->ctx, RAP_LOG_PROGRESS, "level %d: %" PRId64 " rows, %" PRId64 " entries",
                number, level->a.rows, level->a.nnz);
        RAP_TRY(add_cycle_vectors(level, number == 0));
        RAP_TRY(add_smoother(amg, number));
        RAP_TRY(make_p(b, number));
        rap_release_all(&b->scratch);
        rap_end_phase(amg, RAP_PHASE_INTERPOLATION);
        if (level->p.cols == 0)
            return RAP_SUCCESS;
        RAP_TRY(add_coarser_level(b, level));
    }
}

/* Smoothing pays best on the small levels, where it is cheap: it keeps the iterations from growing
 * with the number of levels. On a diffusion problem, classical AMG's large levels need the least:
 * poisson5, poisson7 and diffusion3d take an iteration or two more at degree 1, for half the cost.
 */
static int default_degree(const rap_amg *amg, const rap_level *level, bool is_dominant)
{
    const bool is_large = 2 * level->a.nnz >= amg->levels[0].a.nnz;
    if (amg->options.method != RAP_METHOD_CLASSICAL)
        return is_large ? 3 : 4;
    return is_dominant && is_large && level->a.nnz >= MIN_LIGHTENED_LEVEL ? 1 : 2;
}

static void choose_sweeps(rap_amg *amg)
{
    const int sweeps = amg->options.sweeps;
    const bool is_dominant = sweeps == 0 && amg->options.method == RAP_METHOD_CLASSICAL &&
                             rap_is_diagonally_dominant(amg->levels);
    for (rap_level *level = amg->levels; level < amg->levels + amg->level_count; level++)
        level->sweeps = sweeps ? sweeps : default_degree(amg, level, is_dominant);
}

static rap_status add_coarsest_solve(rap_amg *amg)
{
    rap_level *level = &amg->levels[amg->level_count - 1];
    if (level->a.rows > amg->options.coarse_rows && level->a.rows > MAX_STALLED_DENSE_ROWS) {
        rap_log(amg->ctx, RAP_LOG_INFO,
                "coarsening stopped at %" PRId64 " rows, which are only smoothed", level->a.rows);
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_coarsest_setup(level, &amg->coarsest));
    RAP_TRY(rap_coarsest_update(level, amg->level_count == 1, &amg->coarsest));
    rap_end_phase(amg, RAP_PHASE_COARSEST);
    return RAP_SUCCESS;
}

static rap_status check_system_shape(const rap_amg *amg)
{
    const int64_t rows = amg->a->view.rows;
    if (rows % amg->options.block_size != 0)
        return RAP_FAIL(amg->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the block size %d does not divide the matrix's %" PRId64 " rows",
                        (int)amg->options.block_size, rows);
    if (amg->given_modes.values && amg->given_mode_rows != rows)
        return RAP_FAIL(amg->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the near-nullspace has %" PRId64 " rows, but the matrix has %" PRId64,
                        amg->given_mode_rows, rows);
    return RAP_SUCCESS;
}

rap_status rap_build_levels(rap_amg *amg)
{
    RAP_TRY(check_system_shape(amg));
    builder b = {.amg = amg, .scratch = {.ctx = amg->ctx}, .budget = amg->options.plan_budget};
    const rap_status status = add_levels(&b);
    rap_release_all(&b.scratch);
    RAP_TRY(status);
    choose_sweeps(amg);
    return add_coarsest_solve(amg);
}

void rap_release_levels(rap_amg *amg)
{
    for (; amg->level_count > 0; amg->level_count--) {
        rap_level *level = &amg->levels[amg->level_count - 1];
        rap_triple_reset(amg->ctx, &level->galerkin);
        rap_product_reset(amg->ctx, &level->smoothed.plan);
        rap_release_all(&level->arena);
    }
    rap_product_reset(amg->ctx, &amg->merge);
    amg->coarsest = (rap_coarsest){0};
}
