#include "amg/measure/measure.h"

#include "amg/coarsen/coarsen.h"
#include "core/nodes.h"

bool rap_is_large(const rap_operator *a)
{
    const int64_t least_entries = 1 << 16;
    return a->nnz >= least_entries;
}

bool rap_has_short_rows(const rap_operator *a)
{
    const int64_t least_long_row = 12;
    return a->nnz < least_long_row * a->matrix.rows.total;
}

bool rap_has_rows_of_one_length(const rap_operator *a)
{
    const int64_t mean = a->nnz / a->matrix.rows.total + 1;
    return !rap_has_longer_rows(a->ctx, a->matrix.csr, mean + mean / 4);
}

/* Bounds on the l1 diagonal over the plain one. It is 2 in an M-matrix, 2.1 to 2.5 on linear
 * tetrahedra and trilinear hexahedra, and over 4 on flat ones. */
static const double DOMINANT_L1_RATIO = 2.1;
static const double NEARLY_DOMINANT_L1_RATIO = 2.6;

bool rap_is_diagonally_dominant(const rap_operator *a)
{
    return rap_mean_l1_ratio(a) <= DOMINANT_L1_RATIO;
}

/* Flat hexahedra give rows with an l1 ratio of 3.5 to 4.5, and flat quadrilaterals one near 3. In a
 * mesh of tetrahedra, only the rows of slivers have that: under 0.3% of those of a random Delaunay
 * mesh. */
static bool has_flat_layers(const rap_operator *a)
{
    const double flat_l1_ratio = rap_has_short_rows(a) ? 2.9 : 3.4;
    const double most_slivers = 0.005;
    return (double)rap_count_l1_ratios_above(a, flat_l1_ratio) >
           most_slivers * (double)a->matrix.rows.total;
}

bool rap_is_solid(const rap_hierarchy *h)
{
    const rap_operator *a = &h->levels->a;
    return h->options.method == RAP_METHOD_AGGREGATION && a->diagonal.node_inverses &&
           a->square.nodes.rows == h->given.block_size &&
           h->given.modes.count > h->given.block_size;
}

bool rap_is_nearly_hermitian(rap_hierarchy *h)
{
    return rap_symmetry_of(h) != RAP_NONSYMMETRIC ||
           !rap_operator_is_skew(&h->levels->a, rap_scratch_of(h));
}

rap_matrix_facts rap_measure_diffusion(const rap_operator *a, bool is_large_diffusion)
{
    const double l1_ratio = rap_mean_l1_ratio(a);
    const double faint_l1_ratio = 20; /* a cell Peclet number near 40 */
    const bool is_nearly_dominant = l1_ratio <= NEARLY_DOMINANT_L1_RATIO;
    return (rap_matrix_facts){.is_dominant = l1_ratio <= DOMINANT_L1_RATIO,
                              .is_large_diffusion = is_large_diffusion,
                              .is_nearly_dominant = is_nearly_dominant,
                              .has_faint_diagonal = l1_ratio > faint_l1_ratio,
                              .has_flat_layers =
                                  is_large_diffusion && is_nearly_dominant && has_flat_layers(a)};
}

bool rap_are_rows_opposed(const rap_hierarchy *h, const rap_level *level, double fraction)
{
    rap_context *ctx = h->ctx;
    const rap_operator *a = &level->a;
    const void *own_mode = level->number > 0 ? level[-1].transfer.coarse_mode : NULL;
    const rap_vec x = rap_work_vec(a, rap_scratch_of(h), 0);
    const rap_row_sample sample = rap_sample_rows(a);
    if (own_mode)
        rap_assign(ctx, rap_vec_at(x, (void *)own_mode), x);
    const void *mode = own_mode ? rap_fill_ghosts(ctx, &a->matrix.columns, x) : NULL;
    const int64_t rows = rap_coarsen_values(ctx, a->square)
                             ->count_opposed_rows(&ctx->queue, a->square, sample, mode,
                                                  a->diagonal.inverse, fraction);
    return 3 * sample.stride * rap_count_of_ranks(ctx, rows) > 2 * a->matrix.rows.total;
}

/* Rounding the entries to six digits leaves less. It is about 1,000 points a wavelength. */
static bool has_waves(const rap_hierarchy *h)
{
    const double least_fraction = 1e-5;
    return rap_is_scalar(h) && h->options.coarse_rows == 0 && h->options.prolongator_count == 0 &&
           rap_are_rows_opposed(h, h->levels, least_fraction);
}

static rap_matrix_facts measure_for_method(rap_hierarchy *h)
{
    const rap_amg_options *options = &h->options;
    const rap_operator *a = &h->levels->a;
    const bool is_smoothed_well =
        options->smoother == RAP_SMOOTHER_CHEBYSHEV && options->sweeps != 1;
    if (options->method != RAP_METHOD_CLASSICAL)
        return (rap_matrix_facts){
            .is_large_solid = is_smoothed_well && rap_is_large(a) && rap_is_solid(h) &&
                              !rap_is_complex(a->square.value_type) && rap_is_nearly_hermitian(h)};
    return rap_measure_diffusion(a, (is_smoothed_well || options->smoother == RAP_SMOOTHER_FSAI) &&
                                        rap_is_large(a) && rap_is_scalar(h) &&
                                        rap_is_nearly_hermitian(h));
}

/* Only a large level's sweeps depend on this, so a small one's setup need not test symmetry. */
static bool has_identity_rows(rap_hierarchy *h)
{
    const rap_operator *a = &h->levels->a;
    const double lone_l1_ratio = 1.001;
    return rap_is_large(a) && !rap_is_hermitian(h) &&
           rap_count_l1_ratios_above(a, lone_l1_ratio) < a->matrix.rows.total;
}

rap_matrix_facts rap_measure_finest(rap_hierarchy *h)
{
    rap_matrix_facts facts = measure_for_method(h);
    facts.has_waves = has_waves(h);
    facts.has_identity_rows = facts.is_dominant && has_identity_rows(h);
    return facts;
}

bool rap_stores_mostly_zeros(const rap_operator *a)
{
    const double rounding = 8 * rap_epsilon(a->square.value_type);
    const int64_t sizable =
        rap_coarsen_values(a->ctx, a->square)
            ->count_entries_above(&a->ctx->queue, a->matrix.csr, rap_l1_inverse(a), rounding);
    return 2 * rap_count_of_ranks(a->ctx, sizable) < a->nnz;
}
