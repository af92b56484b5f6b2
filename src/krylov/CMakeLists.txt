target_sources(rapamg_objects PRIVATE
  bicgstab.c callback.c cg.c cycling.c discovery.c error.c gauge.c gmres.c goal.c group.c
  null_space.c options.c round.c rounds.c system.c workspace.c)
rap_add_kernels(rapamg_objects krylov value krylov/kernels/values.h)
