target_sources(rapamg_objects PRIVATE
  aggregates.c build.c classical.c coarsest.c cycle.c given_splitting.c hierarchy.c labels.c
  options.c prolongator.c report.c reuse_policy.c rigid_body_modes.c smoother.c symmetry.c
  advice.c solve.c update.c work.c)
rap_add_kernels(rapamg_objects amg pattern amg/kernels/pattern.h)
rap_add_kernels(rapamg_objects amg value amg/kernels/values.h)
target_sources(rapamg_objects PRIVATE pseudo_inverse.c)
