target_sources(rapamg_objects PRIVATE
  defaults.c hierarchy.c methods.c multigrid.c options.c setup.c update.c
  aggregation/aggregation.c aggregation/rigid_body_modes.c
  aggregation/smoothing.c aggregation/tentative.c
  air/air.c
  classical/aggressive.c classical/classical.c classical/extended.c classical/nodal.c
  classical/truncation.c
  coarse/coarsest.c coarse/factors.c coarse/gathered.c coarse/laplacian.c coarse/pseudo_inverse.c
  coarse/row_sums.c coarse/sparse_lu.c coarse/tiny_modes.c
  coarsen/aggregates.c coarsen/distant.c coarsen/splitting.c coarsen/strength.c
  cycle/blind_spot.c cycle/cycle.c cycle/cycles.c cycle/probe.c cycle/transposes.c cycle/trial.c
  low_order/low_order.c
  measure/measure.c
  nodes/padded_multigrid.c nodes/padding.c nodes/search.c nodes/transfers.c
  operator/diagonal.c operator/drop.c operator/import.c operator/kinds.c operator/labels.c
  operator/lanczos.c operator/operator.c operator/storage.c operator/symmetry.c
  reorder/order.c reorder/reordering.c
  report/advice.c report/report.c
  reuse/contrast.c reuse/drift.c reuse/fit.c reuse/lag.c reuse/planner.c reuse/policy.c reuse/work.c
  scale/potential.c scale/scaling.c
  smooth/approximate_inverse.c smooth/coefficients.c smooth/fc_jacobi.c smooth/fsai.c
  smooth/gauss_seidel.c smooth/polynomial.c smooth/smoother.c smooth/smoothers.c
  smooth/spectrum.c)
foreach(folder coarsen operator smooth)
  rap_add_kernels(rapamg_objects amg/${folder} pattern amg/${folder}/kernels/pattern.h)
endforeach()
foreach(folder aggregation air classical coarsen low_order nodes operator reorder reuse scale smooth)
  rap_add_kernels(rapamg_objects amg/${folder} value amg/${folder}/kernels/values.h)
endforeach()
