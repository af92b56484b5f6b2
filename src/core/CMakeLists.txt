target_sources(rapamg_objects PRIVATE
  arguments.c base.c context.c context_handle.c coordinates.c dense.c forks.c host_loops.c local_csr.c matrix.c
  matrix_import.c memory.c multivector.c names.c nodes.c pattern_record.c ranks.c scratch.c sddmm.c spmm.c
  threads.c vec.c)
rap_add_kernels(rapamg_objects core pattern core/kernels/pattern.h)
rap_add_kernels(rapamg_objects core value core/kernels/values.h)
