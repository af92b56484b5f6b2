target_sources(rapamg_objects PRIVATE
  assembly.c assembly_plan.c bsr.c chain.c fetch.c galerkin.c host_array.c move.c nodes.c operator.c
  partition.c route.c rows.c space.c spmv.c transpose.c triple_product.c)
rap_add_kernels(rapamg_objects parallel pattern parallel/kernels/pattern.h)
