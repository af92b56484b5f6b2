target_sources(rapamg_objects PRIVATE blocks.c csrgemm.c info.c spgemm.c stages.c terms.c)
rap_add_kernels(rapamg_objects spgemm pattern spgemm/kernels/pattern.h)
rap_add_kernels(rapamg_objects spgemm value spgemm/kernels/values.h)
