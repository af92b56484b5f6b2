/* Every rule that picks a default from the matrix. The rules read global sizes and measured facts,
 * so all ranks choose alike. Nothing else in the hierarchy asks which method or smoother is in use.
 * The calls are in the order in which a setup makes them, and those that take facts or may change
 * the hierarchy are collective. */
#ifndef RAP_AMG_DEFAULTS_H
#define RAP_AMG_DEFAULTS_H

#include "amg/hierarchy.h"

/* For RAP_METHOD_AUTO, before the values are seen. */
rap_method rap_default_method(const rap_amg_options *options, rap_value_type type);

/* Whether the values may yet turn that choice into classical AMG. */
bool rap_may_prefer_classical(const rap_amg_options *chosen, rap_value_type type);

/* Once the level has its pattern. */
rap_storage rap_choose_storage(const rap_hierarchy *h, const rap_level *level);
bool rap_balances_diagonal(const rap_hierarchy *h);

/* The next three are for a finest level that has its diagonal. */
bool rap_prefers_classical(rap_hierarchy *h);

/* What the rules below need to know of the finest A. */
typedef struct rap_matrix_facts {
    bool is_dominant; /* diagonally, on the whole; measured for classical AMG alone */
    /* It is large, scalar and Hermitian, and classical AMG smooths it well. So it may converge with
     * a cheaper P too. */
    bool is_large_diffusion;
    /* Its positive entries are no larger than well-shaped linear elements give. */
    bool is_nearly_dominant;
    bool has_flat_layers; /* of elements; measured only if the last two hold */
    /* It is large, real and nearly symmetric, smoothed aggregation smooths it well, and its nodes
     * have more modes than rows. */
    bool is_large_solid;
    bool has_waves; /* it is scalar, with a mass term that opposes its diagonal, as Helmholtz's */
} rap_matrix_facts;

rap_matrix_facts rap_measure_finest(rap_hierarchy *h);

/* What all coarser levels may take together. */
rap_allowance rap_choose_allowance(const rap_hierarchy *h);

/* Whether the level is too small to coarsen. */
bool rap_is_coarse_enough(const rap_hierarchy *h, const rap_level *level);

/* Whether no coarser level would resolve the waves, so that this one should be factorised. */
bool rap_is_last_for_waves(const rap_hierarchy *h, const rap_level *level, rap_matrix_facts facts);

/* What the factors of the latest level may cost. */
rap_lu_cost rap_limit_factors(const rap_hierarchy *h);

/* The first is a quick look at the pattern. The second is for a job that has counted coarse points.
 */
bool rap_may_be_high_order(const rap_level *level, const rap_coarsening *job,
                           rap_matrix_facts facts);
bool rap_suits_low_order(const rap_coarsening *job);

rap_aggregation_choices rap_choose_aggregation(const rap_hierarchy *h, const rap_level *level);

/* Once the job has its strength graph. */
rap_classical_choices rap_choose_coarsening(const rap_level *level, const rap_coarsening *job,
                                            rap_matrix_facts facts);

/* Once the job has split its points: whether a coarser level would be worth its cost. */
bool rap_is_worthwhile(const rap_coarsening *job);

/* The rest is for a hierarchy that has all of its levels. This sets their visits and weights. */
void rap_choose_cycle(rap_hierarchy *h);

/* Whether the levels that have lumps keep them. */
bool rap_suits_short_words(const rap_hierarchy *h, rap_matrix_facts facts);

/* After that, and once the finer levels have their smoothers. */
rap_smoother_settings rap_choose_smoothing(const rap_hierarchy *h, const rap_level *level,
                                           rap_matrix_facts facts);

/* How the last level is solved. The third is for one whose factors have turned out singular. */
bool rap_inverts_coarsest(const rap_hierarchy *h);
bool rap_wants_factors(const rap_hierarchy *h);
bool rap_inverts_singular_coarsest(const rap_hierarchy *h);

/* Sets each operator's is_mixed. Each update calls it again, once the diagonals are checked and the
 * coarsest level is inverted. */
void rap_choose_precisions(rap_hierarchy *h);

/* Whether the cycle takes the finest level in another order. The first is for a hierarchy that has
 * its precisions, and the others take figures of rap_lines_per_row. */
bool rap_may_reorder(const rap_hierarchy *h);
bool rap_is_scattered(double lines);
bool rap_is_better_order(double lines_before, double lines_after);

/* On the whole. */
bool rap_is_diagonally_dominant(const rap_operator *a);

#endif
