target_sources(rapamg_objects PRIVATE
  assembly.c assembly_plan.c bsr.c comm_plan.c dist_matrix.c fetch.c ghosts.c host_array.c index_map.c
  move.c nodes.c partition.c pipeline.c rows.c spmv.c transpose.c)
rap_add_kernels(rapamg_objects parallel pattern parallel/kernels/pattern.h)
