rap_add_test(amg SOURCES
  cycles.c drift.c errors.c inputs.c interpolation.c levels.c matrices.c quality.c solves.c suite.c
  updates.c)
