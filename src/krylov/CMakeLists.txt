target_sources(rapamg_objects PRIVATE
  bicgstab.c callback.c cg.c cycling.c error.c gmres.c gram_schmidt.c group.c guess.c history.c
  inner.c methods.c null_search.c null_space.c options.c projection.c refinement.c residual_norm.c
  solver.c span.c stopping.c symmetry.c workspace.c)
rap_add_kernels(rapamg_objects krylov value krylov/kernels/values.h)
