#include "amg/defaults.h"

#include "amg/classical/classical.h"
#include "amg/coarsen/coarsen.h"
#include "amg/low_order/low_order.h"
#include "amg/measure/measure.h"
#include "amg/smooth/coefficients.h"
#include "amg/smooth/spectrum.h"
#include "core/nodes.h"

#include <math.h>

/* The method */

rap_method rap_default_method(const rap_amg_options *options, rap_value_type type)
{
    const bool has_nodes = options->block_size > 1 || options->near_nullspace;
    return (has_nodes || rap_is_complex(type)) && !options->row_kinds ? RAP_METHOD_AGGREGATION
                                                                      : RAP_METHOD_CLASSICAL;
}

/* A solid's nodes have more modes than rows, and those of beams and shells as many. */
bool rap_may_prefer_classical(const rap_amg_options *chosen, rap_value_type type)
{
    const rap_dense *modes = chosen->near_nullspace;
    const bool has_rotations =
        modes && modes->array.cols == chosen->block_size && modes->array.cols > 2;
    return chosen->block_size > 1 && (!modes || has_rotations) && chosen->prolongator_count == 0 &&
           !rap_is_complex(type);
}

/* Aggregation is for structures. Flow and other coupled systems do better by unknown, or by node.
 * So do those whose blocks lack most entries, which aggregation would fill.
 *
 * Nodes that are not a solid's, and whose blocks store mostly zeros, leave it open. A flat shell
 * needs aggregation, and beams along the axes take four times the iterations with it. */
rap_candidates rap_choose_candidates(rap_hierarchy *h)
{
    const int64_t rows_of_solids = 3;
    const bool has_nodes = rap_has_nodes(h->levels->a.square);
    const bool is_skew = !rap_is_nearly_hermitian(h);
    const bool has_modes = h->given.modes.values != NULL;
    if (!has_modes && (is_skew || !has_nodes))
        return (rap_candidates){RAP_METHOD_CLASSICAL,
                                has_nodes ? RAP_METHOD_NODAL : RAP_METHOD_AUTO};
    if ((has_modes || h->given.block_size > rows_of_solids) &&
        (!has_nodes || rap_stores_mostly_zeros(&h->levels->a)))
        return (rap_candidates){RAP_METHOD_CLASSICAL, RAP_METHOD_AGGREGATION};
    return (rap_candidates){RAP_METHOD_AGGREGATION, RAP_METHOD_AUTO};
}

/* The first is some 30 iterations to 1e-8, of which a rival would seldom save what its setup costs.
 * Without a solve on the last level, smooth errors stay, and those are slow to show. */
bool rap_passes_trial(const rap_hierarchy *h, rap_trial trial)
{
    const double least_digits = 0.25;
    const double least_when_smoothed = 0.5;
    return trial.digits >= (rap_solves_last_level(h) ? least_digits : least_when_smoothed);
}

/* A short trial flatters a slow method: one that goes on to gain 0.01 digits an iteration can show
 * 0.15. So the gain counts twice. */
bool rap_wins_trial(rap_trial trial, rap_trial other)
{
    return trial.digits * trial.digits * other.work > other.digits * other.digits * trial.work;
}

/* It takes CG. In single precision the new scales would always depend on the ranks. */
bool rap_refines_scales(const rap_hierarchy *h)
{
    const rap_scales scales = h->import.scales;
    return scales.are_rough && scales.rows == scales.columns &&
           h->pattern.value_type == RAP_VALUE_DOUBLE && h->count > 1;
}

/* The unknowns of a system can differ in scale by orders of magnitude. Balancing makes the l1
 * diagonal blind to that, but loosens it on M-matrices. */
bool rap_balances_diagonal(const rap_hierarchy *h)
{
    return rap_method_of(h)->needs_balance || !rap_is_scalar(h);
}

/* Coarsening */

rap_allowance rap_choose_allowance(const rap_hierarchy *h)
{
    /* In entries for each entry of A. 3D Poisson and upwind convection take 12. */
    const double per_entry = 25;
    /* So that a small matrix, whose cost does not matter, keeps its best hierarchy. */
    const double least = 5e3;
    const rap_operator *a = &h->levels->a;
    const double size = (double)a->nnz + (double)a->matrix.rows.total / 3;
    const int64_t modes = h->given.modes.values ? h->given.modes.count : h->options.block_size;
    const double asked = rap_method_of(h)->relative_cost(&h->options, modes);
    return (rap_allowance){.schedule_bytes = h->options.plan_budget,
                           .entries = asked * per_entry * size + least};
}

/* Quadratic triangles have 11.5 entries a row, and 19 at a vertex. Whoever sets the coarsening or
 * the interpolation gets what was set. Only a SELL copy or an SpMV by nodes sums the test vector
 * alike on any ranks. */
bool rap_may_be_high_order(const rap_level *level, const rap_coarsening *job,
                           rap_matrix_facts facts)
{
    const int64_t least_mean = 10;
    const double most_vertices = 0.75;
    const rap_operator *a = &level->a;
    const int64_t mean = a->nnz / (a->matrix.rows.total + 1);
    const bool is_suited =
        facts.is_large_solid || (facts.is_large_diffusion && rap_has_sell(&a->matrix.sell));
    return level->number == 0 && is_suited && job->fallback == 0 &&
           job->options->aggressive_levels == 0 && job->options->interpolation_entries == 0 &&
           mean >= least_mean * job->given.block_size && !rap_has_rows_of_one_length(a) &&
           rap_sample_vertices(a) <= most_vertices;
}

/* With more coarse points the level would be no cheaper than a classical one. With fewer, smoothing
 * cannot bridge the gap: cubic elements break even in 2D, where a ninth of the rows are vertices,
 * and lose in 3D. */
bool rap_suits_low_order(const rap_coarsening *job)
{
    const double least_fraction = 0.075;
    const double most_fraction = 0.45;
    const double fraction = (double)job->coarse_points / (double)job->points;
    return fraction >= least_fraction && fraction <= most_fraction;
}

/* A solid's coarse blocks are larger than its own. On tetrahedra, with 15 blocks a row, the second
 * level then has as many entries as the first. On hexahedra, with 27, it has a third, and a linear
 * space less still. */
static bool has_costly_coarse_levels(const rap_level *finest)
{
    const rap_operator *a = &finest->a;
    const int64_t least_long_row = 20;
    return !finest->choices.classical.is_low_order && rap_is_large(a) &&
           a->nnz < least_long_row * a->square.nodes.rows * a->matrix.rows.total;
}

/* A solid's higher threshold keeps aggregates from crossing into a stiff inclusion, or along the
 * weak direction of stretched elements. There it saves up to two thirds of the iterations.
 *
 * Three aggregates a node and fewer in the gaps save half of the products on tetrahedra, for about
 * one more iteration. On the coarser levels a limit of 3 loses, and a higher one gains nothing. */
rap_aggregation_choices rap_choose_aggregation(const rap_hierarchy *h, const rap_level *level)
{
    const double usual_threshold = 0.1;
    const double threshold_of_solids = 0.27; /* regular grids have ties of just a quarter */
    const double lean_gap_fraction = 0.6;
    const int32_t lean_aggregates = 3;
    rap_aggregation_choices chosen = {.threshold =
                                          rap_is_solid(h) ? threshold_of_solids : usual_threshold};
    if (rap_is_solid(h) && has_costly_coarse_levels(h->levels)) {
        chosen.gap_fraction = lean_gap_fraction;
        chosen.most_aggregates = level->number == 0 ? lean_aggregates : 0;
    }
    if (h->options.strength_threshold != RAP_THRESHOLD_BY_MATRIX)
        chosen.threshold = h->options.strength_threshold;
    return chosen;
}

/* Aggressive coarsening trades the second level for two sweeps on the first.
 *
 * A dominant matrix could do with one sweep. There the trade pays if the rows are short, so that
 * the second level would be larger than the first, or of one length, so that they are cheap to
 * smooth. On a dominant mesh of 17 entries a row, an H100's step would be 13% longer.
 *
 * Any other takes two sweeps anyway. If it is nearly dominant, as on tetrahedra, the cycle then has
 * a third less work, for up to 3 more iterations. With larger positive entries the iterations rise
 * by as much as the work falls, and a boundary layer of flat hexahedra triples them. */
static bool suits_aggressive_coarsening(const rap_operator *a, rap_matrix_facts facts)
{
    if (rap_has_short_rows(a))
        return facts.is_dominant;
    return (facts.is_dominant ? rap_has_rows_of_one_length(a) : facts.is_nearly_dominant) &&
           !facts.has_flat_layers;
}

/* Under anisotropy or rough coefficients the second level can stay heavy all the same, and those
 * below it then have 20 to 80% of A's entries. Coarsening it aggressively too saves about 8% of the
 * memory. On ten such finite-volume problems it changed a step's bytes by -17 to +4%. With a
 * lighter second level it added up to 27%. */
static bool is_heavy_second_level(const rap_level *level)
{
    return level->number == 1 && level[-1].choices.classical.is_aggressive &&
           rap_has_short_rows(&level[-1].a) && 2 * level->a.nnz >= level[-1].a.nnz;
}

/* Long rows that are dominant and not coarsened aggressively take one entry fewer in each row of P.
 * That makes the second level a quarter sparser, for half an iteration. */
rap_classical_choices rap_choose_coarsening(const rap_level *level, const rap_coarsening *job,
                                            rap_matrix_facts facts)
{
    const rap_amg_options *options = job->options;
    const rap_operator *a = &level->a;
    if (options->method != RAP_METHOD_CLASSICAL)
        return (rap_classical_choices){0};
    const bool may_economise = level->number == 0 && facts.is_large_diffusion;
    const bool is_wanted = options->aggressive_levels == 0
                               ? (may_economise && suits_aggressive_coarsening(a, facts)) ||
                                     is_heavy_second_level(level)
                               : level->number < options->aggressive_levels;
    const bool is_aggressive = is_wanted && !rap_has_hubs(a->ctx, &a->matrix.columns, job->graph);
    const bool has_sparser_p = may_economise && facts.is_dominant && !is_aggressive &&
                               !rap_has_short_rows(a) && options->interpolation_entries == 0;
    return (rap_classical_choices){.is_aggressive = is_aggressive,
                                   .interpolation_entries =
                                       rap_usual_entries(options) - has_sparser_p,
                                   .has_sparser_p = has_sparser_p};
}

bool rap_is_worthwhile(const rap_coarsening *job)
{
    const double stalled_fraction = 0.9;
    return job->coarse_points > 0 &&
           (double)job->coarse_points <= stalled_fraction * (double)job->points;
}

/* The last level */

bool rap_is_coarse_enough(const rap_hierarchy *h, const rap_level *level)
{
    const int64_t usual_rows = 32;
    return level->a.matrix.rows.total <=
           (h->options.coarse_rows ? h->options.coarse_rows : usual_rows);
}

/* A level corrects waves only while it has some five points for each. This fraction stands for
 * about 13, and the next level has a half or a third of them. */
bool rap_is_last_for_waves(const rap_hierarchy *h, const rap_level *level, rap_matrix_facts facts)
{
    const double fraction = 0.045;
    return facts.has_waves && level->number > 0 && rap_are_rows_opposed(h, level, fraction);
}

/* A long time step makes a phase field's equations indefinite, and as with waves the levels that
 * are too coarse then do harm. On 120 x 120 to 320 x 320 elements, a last level of up to this size
 * is fine enough for four times the step that all levels serve. */
enum { EARLY_LAST_ROWS = 12000 };

static bool is_small_enough_to_end(const rap_level *level)
{
    return level->number > 0 && level->a.matrix.rows.total <= EARLY_LAST_ROWS;
}

bool rap_may_stop_early(const rap_hierarchy *h)
{
    return h->options.method == RAP_METHOD_NODAL && h->options.coarse_rows == 0 && h->count > 2 &&
           is_small_enough_to_end(&h->levels[h->count - 2]);
}

bool rap_is_early_last(const rap_hierarchy *h, const rap_level *level)
{
    return h->stops_early && is_small_enough_to_end(level);
}

/* The flops are those of some 50 iterations, and more where the solve would otherwise fail. The
 * caller's own choice of rows has no limit. */
rap_lu_cost rap_limit_factors(const rap_hierarchy *h)
{
    const double entries_per_entry = 3;
    const double flops_per_entry = 750;
    const double when_early = 4;
    const double least_size = 1e4; /* whose cost does not matter */
    const double size =
        rap_is_coarse_enough(h, rap_coarsest_level(h))
            ? (double)INFINITY
            : fmax(least_size, (double)h->levels->a.nnz) * (h->stops_early ? when_early : 1);
    return (rap_lu_cost){entries_per_entry * size, flops_per_entry * size};
}

/* The time of the pseudo-inverse grows as the cube, to seconds at the second of these. */
enum { MOST_INVERTED_ROWS = 128, MOST_SINGULAR_ROWS = 1024 };

bool rap_inverts_coarsest(const rap_hierarchy *h)
{
    return rap_coarsest_level(h)->a.matrix.rows.total <= MOST_INVERTED_ROWS;
}

/* Whoever asks for one level wants a smoother. Smoothing is also enough where the diagonal is twice
 * the rest of its row. */
bool rap_wants_factors(const rap_hierarchy *h)
{
    const double strongly_dominant_l1_ratio = 1.5;
    const rap_level *last = rap_coarsest_level(h);
    return rap_is_coarse_enough(h, last) ||
           (h->options.max_levels > 1 && rap_mean_l1_ratio(&last->a) > strongly_dominant_l1_ratio);
}

bool rap_inverts_singular_coarsest(const rap_hierarchy *h)
{
    const rap_level *last = rap_coarsest_level(h);
    return rap_is_coarse_enough(h, last) && last->a.matrix.rows.total <= MOST_SINGULAR_ROWS;
}

/* The cycle */

/* Aggressive interpolation is rough. That makes R A P too stiff, and so the corrections from the
 * next two levels too short. A sparser P does so less, but for all levels below it. Multiplying the
 * correction by a weight keeps the cycle symmetric and definite, and on diffusion problems saves
 * about one iteration in eleven. Of several aggressive levels in a row, only the first gains.
 *
 * Below them, four entries of P stand for a long row only roughly. A weight there saves another
 * iteration on tetrahedra, and would cost one on triangles, whose rows stay short.
 *
 * The levels' weights multiply, and a cycle on its own converges only while their product is
 * below 2.
 */
static double correction_weight(const rap_hierarchy *h, const rap_level *level)
{
    const double when_aggressive = 1.125;
    const double when_sparser = 1.05;
    const double when_long = 1.1;
    const int64_t least_long_row = 40;
    const int most_weighted_levels = 4;
    if (level->number >= most_weighted_levels)
        return 1;
    const bool follows_aggressive = level->number > 0 && level[-1].choices.classical.is_aggressive;
    if (level->choices.classical.is_aggressive != follows_aggressive)
        return when_aggressive;
    if (h->levels->choices.classical.is_aggressive && !level->choices.classical.is_aggressive &&
        level->a.nnz >= least_long_row * level->a.matrix.rows.total)
        return when_long;
    return h->levels->choices.classical.has_sparser_p ? when_sparser : 1;
}

static double work_of(const rap_level *level)
{
    return (double)(level->a.nnz + level->a.matrix.rows.total);
}

/* A W-cycle's work is superlinear where levels shrink by less than half. So all visits to the
 * second level may cost at most 4 times one to the finest, and the bound falls by a fifth on each
 * further level. That adds up to 20 times at most, and leaves the W-cycle of 2D and 3D Poisson
 * whole. */
void rap_choose_cycle(rap_hierarchy *h)
{
    const double first_bound = 4;
    const double decay = 0.8;
    const rap_cycle shape = h->options.cycle;
    double bound = first_bound * work_of(h->levels);
    h->levels->choices.visits = 1;
    for (rap_level *level = h->levels; level < rap_coarsest_level(h); level++) {
        rap_level_choices *chosen = &level->choices;
        rap_level *coarser = level + 1;
        const bool is_asked = shape != RAP_CYCLE_V && coarser < rap_coarsest_level(h);
        const double more_visits = chosen->visits + (shape == RAP_CYCLE_W ? chosen->visits : 1);
        chosen->revisits_coarser = is_asked && more_visits * work_of(coarser) <= bound;
        chosen->correction_weight = correction_weight(h, level);
        coarser->choices.visits = chosen->revisits_coarser ? more_visits : chosen->visits;
        rap_set_note(level, RAP_NOTE_FEWER_VISITS, is_asked && !chosen->revisits_coarser);
        bound *= decay;
    }
}

/* Smoothing */

/* Under classical AMG without aggressive coarsening, the large levels of poisson5, poisson7 and
 * diffusion3d take an iteration or two more with one sweep than with two, for half the cost. Under
 * a sparser P the error that is left is mostly the finest level's, so smaller levels can do so too.
 *
 * Programs run CG on a matrix that only its identity rows make nonsymmetric. That works if the
 * cycle nearly solves those rows, and one sweep overshoots them by half. */
static bool does_with_one_sweep(const rap_hierarchy *h, const rap_operator *a,
                                rap_matrix_facts facts)
{
    const rap_level *finest = h->levels;
    const double least_fraction = finest->choices.classical.has_sparser_p ? 0.1 : 0.4;
    if (facts.has_identity_rows && a == &finest->a)
        return false;
    return facts.is_dominant && !finest->choices.classical.is_aggressive &&
           !finest->choices.classical.is_low_order && rap_is_large(a) &&
           (double)a->nnz >= least_fraction * (double)finest->a.nnz;
}

static int choose_sweeps(const rap_hierarchy *h, const rap_operator *a, rap_matrix_facts facts)
{
    const rap_amg_method *method = rap_method_of(h);
    if (h->options.sweeps)
        return h->options.sweeps;
    if (does_with_one_sweep(h, a, facts))
        return 1;
    const int degree = 2 * a->nnz < h->levels->a.nnz ? method->small_degree : method->large_degree;
    /* Diagonal blocks smooth more in a sweep. With one sweep less, elasticity takes about a tenth
     * more iterations, and a tenth less time. */
    const bool is_by_node = a->diagonal.node_inverses && rap_is_large(a);
    return is_by_node && degree > 2 ? degree - 1 : degree;
}

/* Short words can raise the spectrum by this factor. */
static double safe_spectrum_end(const rap_operator *a, int sweeps)
{
    const double growth = 1.032;
    return a->lumps ? growth * rap_least_safe_upper_end(sweeps) : 0;
}

/* Only a graph without triangles takes the spectrum up to 1. Long rows seldom have one, and there
 * Chebyshev can end its interval lower. The finest level is tested for that, which takes 2 to 5% of
 * a setup. Where it saves an iteration, an H100's step is 3% shorter on quadratic tetrahedra and 7%
 * on mesh:150. A single sweep gains from an end that is lower still, and on coarse levels too. */
static double choose_spectrum_end(const rap_hierarchy *h, const rap_level *level, int sweeps)
{
    const double for_single_sweep = 0.8;
    const double lowered = fmax(rap_least_safe_upper_end(2), rap_least_safe_upper_end(sweeps));
    const rap_level *finest = h->levels;
    const rap_operator *a = &level->a;
    const bool is_within =
        level != finest ? finest->smoother.settings.spectrum_end < 1
                        : h->options.smoother == RAP_SMOOTHER_CHEBYSHEV && rap_is_large(a) &&
                              !rap_has_short_rows(a) && !a->diagonal.node_inverses &&
                              rap_spectrum_is_within(a, fmax(lowered, safe_spectrum_end(a, sweeps)),
                                                     rap_scratch_of(h));
    if (is_within && sweeps == 1 && finest->choices.classical.has_sparser_p)
        return fmax(for_single_sweep, rap_least_safe_upper_end(1));
    return is_within && level == finest ? lowered : 1;
}

rap_smoother_settings rap_choose_smoothing(const rap_hierarchy *h, const rap_level *level,
                                           rap_matrix_facts facts)
{
    const int sweeps = choose_sweeps(h, &level->a, facts);
    return (rap_smoother_settings){
        .sweeps = sweeps,
        .spectrum_end =
            fmax(choose_spectrum_end(h, level, sweeps), safe_spectrum_end(&level->a, sweeps)),
        .coarse_numbers = level->transfer.coarse_numbers,
        .kinds = level->transfer.kinds,
        .inverts_nodes = h->options.method == RAP_METHOD_NODAL && level->a.diagonal.node_inverses,
        .is_transposed_as_adjoint = !rap_has_any_own_r(h)};
}

/* Storage and precision */

/* The lumps keep the constant smooth, which only classical AMG on a scalar problem counts on. A
 * lump takes the bytes of two short words, so the shortest rows gain too little for its memory. */
static bool may_take_short_words(const rap_hierarchy *h, const rap_operator *a)
{
    const int64_t least_mean = 6;
    return h->options.method == RAP_METHOD_CLASSICAL && rap_is_scalar(h) &&
           h->options.prolongator_count == 0 && a->nnz >= least_mean * a->matrix.rows.total;
}

/* A W- or F-cycle is not rounded unless that is asked for. A level's second visit takes the
 * residual of a smooth iterate, whose rounding error grows as the condition number and not as its
 * root.
 *
 * The Krylov method reads the finest A too, so that copy is exact. If its rows are long, the solve
 * is mostly SpMVs with it and the rest is small, so it is made under any budget. */
rap_storage rap_choose_storage(const rap_hierarchy *h, const rap_level *level)
{
    const rap_amg_options *options = &h->options;
    const rap_operator *a = &level->a;
    const bool is_short = options->mixed_precision == RAP_MIXED_SHORT;
    const bool is_forced = is_short || options->mixed_precision == RAP_MIXED_ON;
    const bool may_round = !rap_is_single(a->square.value_type) &&
                           (is_forced || (options->mixed_precision == RAP_MIXED_AUTO &&
                                          options->cycle == RAP_CYCLE_V));
    const bool saves_memory = options->plan_budget == RAP_NONE;
    return (rap_storage){
        .wants_sell = rap_smoother_method_of(options->smoother)->uses_pipeline &&
                      (rap_is_large(a) || is_forced),
        .is_forced = is_forced,
        .may_round = may_round,
        .may_shorten = is_short || (may_round && !is_forced && may_take_short_words(h, a)),
        .saves_memory = saves_memory,
        .needs_exact_a = !may_round || level->number == 0,
        .saves_memory_on_a = saves_memory && (level->number > 0 || rap_has_short_rows(a))};
}

/* Short words change each link's share of the energy by up to 3%. That costs at most 2% of the
 * iterations on the corpus, and under any contrast or anisotropy of an M-matrix. But on flat
 * elements large shares cancel, and at an aspect ratio of 1,000 the iterations rise by half.
 * High-order elements show their shape only in their linear space. */
bool rap_suits_short_words(const rap_hierarchy *h, rap_matrix_facts facts)
{
    const bool is_high_order = h->levels->choices.classical.is_low_order;
    const rap_operator *a = &h->levels[is_high_order].a;
    if (h->options.mixed_precision == RAP_MIXED_SHORT)
        return true;
    if (!facts.is_large_diffusion || !h->levels->choices.storage.may_round ||
        h->options.smoother == RAP_SMOOTHER_FSAI)
        return false;
    const rap_matrix_facts shapes = is_high_order ? rap_measure_diffusion(a, true) : facts;
    return (rap_has_short_rows(a) ? shapes.is_dominant : shapes.is_nearly_dominant) &&
           !shapes.has_flat_layers;
}

/* Rounding harms a mode that cancels on some level, but only on the levels finer than that. */
void rap_choose_precisions(rap_hierarchy *h)
{
    const bool is_ill_conditioned = !(rap_amplification(h) <= RAP_ILL_CONDITIONED);
    const int first_safe = is_ill_conditioned ? h->count : h->rows.nearly_singular_level;
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        const rap_storage storage = level->choices.storage;
        const bool is_solved = level == rap_coarsest_level(h) && rap_solves_last_level(h);
        level->a.is_mixed = storage.may_round && rap_has_sell(&level->a.matrix.sell) &&
                            !is_solved && (level->number >= first_safe || storage.is_forced);
    }
}

/* The order of the rows */

/* A shorter x stays in the cache in any order. */
bool rap_may_reorder(const rap_hierarchy *h)
{
    const int64_t least_rows_of_a_rank = 1 << 17;
    const rap_level *finest = h->levels;
    const rap_dist_matrix *a = &finest->a.matrix;
    return rap_is_scalar(h) && finest->smoother.method->takes_any_order &&
           a->rows.total >= least_rows_of_a_rank * rap_owner_count(h->ctx, a->rows) &&
           !rap_on_any_rank(h->ctx, !a->sell.arrays.panels || !finest->p.sell.arrays.panels);
}

/* A grid or a mesh in Cuthill-McKee order reads 0.4 to 1 lines for each row, a refined mesh 2 to 3,
 * and a shuffled one nearly a line for each entry. Reordering shortens a step on shuffled
 * tetrahedra by a fifth on an H100, and by a third on 16 cores. On refined ones, and on shuffled
 * finite volumes with 5 entries a row, it moves the step by under 11% and makes the setup a fifth
 * longer. */
bool rap_is_scattered(double lines)
{
    const double least_lines = 5;
    return lines >= least_lines;
}

/* A graph with far links has no good order. */
bool rap_is_better_order(double lines_before, double lines_after)
{
    return 2 * lines_after <= lines_before;
}
