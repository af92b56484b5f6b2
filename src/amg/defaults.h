/* Every rule that picks a default from the matrix. The rules read global sizes and measured facts,
 * so all ranks choose alike. Nothing else in the hierarchy asks which method or smoother is in use.
 * The calls are in the order in which a setup makes them, and those that take facts or may change
 * the hierarchy are collective. */
#ifndef RAP_AMG_DEFAULTS_H
#define RAP_AMG_DEFAULTS_H

#include "amg/cycle/trial.h"

/* For RAP_METHOD_AUTO, before the values are seen. */
rap_method rap_default_method(const rap_amg_options *options, rap_value_type type);

/* Whether the values may yet turn that choice into classical AMG. */
bool rap_may_prefer_classical(const rap_amg_options *chosen, rap_value_type type);

/* Once the level has its pattern. */
rap_storage rap_choose_storage(const rap_hierarchy *h, const rap_level *level);
bool rap_balances_diagonal(const rap_hierarchy *h);

typedef struct rap_candidates {
    rap_method first, rival; /* the second is AUTO if there is nothing to try */
} rap_candidates;

/* The next two are for a finest level that has its diagonal. This one is for a hierarchy that may
 * prefer classical AMG, and does not yet. */
rap_candidates rap_choose_candidates(rap_hierarchy *h);

/* What all coarser levels may take together. */
rap_allowance rap_choose_allowance(const rap_hierarchy *h);

/* Whether the level is too small to coarsen. */
bool rap_is_coarse_enough(const rap_hierarchy *h, const rap_level *level);

/* Whether no coarser level would resolve the waves, so that this one should be solved directly. */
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

/* Whether it is built again, on the scales that its own cycle finds. */
bool rap_refines_scales(const rap_hierarchy *h);

/* Whether a hierarchy that has failed its trial should be tried with stops_early; and whether a
 * level is then the last. */
bool rap_may_stop_early(const rap_hierarchy *h);
bool rap_is_early_last(const rap_hierarchy *h, const rap_level *level);

/* Whether a candidate is good enough to end the trials, and whether it beats another. */
bool rap_passes_trial(const rap_hierarchy *h, rap_trial trial);
bool rap_wins_trial(rap_trial trial, rap_trial other);

/* Whether the cycle takes the finest level in another order. The first is for a hierarchy that has
 * its precisions, and the others take figures of rap_lines_per_row. */
bool rap_may_reorder(const rap_hierarchy *h);
bool rap_is_scattered(double lines);
bool rap_is_better_order(double lines_before, double lines_after);

#endif
