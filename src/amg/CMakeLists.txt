target_sources(rapamg_objects PRIVATE
  advice.c amg.c apply.c blind_spot.c borrowed.c build.c coarser.c copies.c cycle.c diagonal.c
  hierarchy.c intake.c labels.c level.c notes.c options.c radius.c report.c sieve.c solve.c
  symmetry.c systems.c transposed.c update.c uses.c
  coarse/coarsest.c coarse/laplacian.c coarse/pseudo_inverse.c coarse/row_sums.c
  coarse/tiny_modes.c
  coarsen/aggregates.c coarsen/splitting.c coarsen/strength.c
  reuse/anchoring.c reuse/contrast.c reuse/fit.c reuse/policy.c reuse/work.c
  scale/potential.c scale/scaling.c
  smooth/fc_jacobi.c smooth/gauss_seidel.c smooth/polynomial.c smooth/refresh.c
  smooth/smoothers.c smooth/spectrum.c smooth/steps.c
  transfer/aggregation.c transfer/air.c transfer/classical.c transfer/given_splitting.c
  transfer/interpolation.c transfer/kinds.c transfer/methods.c transfer/multipass.c
  transfer/node_smoothing.c transfer/rigid_body_modes.c transfer/smoothing.c transfer/tentative.c)
foreach(folder amg amg/coarsen amg/smooth)
  rap_add_kernels(rapamg_objects ${folder} pattern ${folder}/kernels/pattern.h)
endforeach()
foreach(folder amg amg/coarsen amg/smooth amg/transfer)
  rap_add_kernels(rapamg_objects ${folder} value ${folder}/kernels/values.h)
endforeach()
