target_sources(rapamg_objects PRIVATE
  aggregates.c build.c classical.c coarsest.c cycle.c given_splitting.c hierarchy.c labels.c
  options.c prolongator.c report.c reuse_policy.c rigid_body_modes.c smoother.c symmetry.c
  update.c work.c
  krylov/bicgstab.c krylov/cg.c krylov/cycling.c krylov/gmres.c krylov/rounds.c krylov/solve.c
  krylov/vectors.c)
rap_add_kernels(rapamg_objects amg pattern amg/kernels/pattern.h)
rap_add_kernels(rapamg_objects amg value amg/kernels/values.h)
target_sources(rapamg_objects PRIVATE pseudo_inverse.c)
