rap_add_test(amg SOURCES
  aggressive.c air.c barriers.c cliffs.c columns.c contrast_matrices.c copies.c cycle_checks.c
  cycles.c drift.c element_matrices.c elements.c errors.c factors.c fixed_rows.c
  found_nodes.c frames.c fsai.c
  guesses.c hard_matrices.c inputs.c interpolation.c lagging.c large_levels.c
  levels.c matrices.c nodal.c nodes.c operators.c quadratic_solids.c quality.c rebuilds.c reordering.c
  scales.c singular.c
  smoothers.c solves.c stopping.c success.c suite.c supports.c system_matrices.c trials.c unknowns.c
  updates.c variety.c)
# The longest suite starts first.
set_tests_properties(amg.cpu amg.gpu PROPERTIES COST 100)
