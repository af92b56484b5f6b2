target_sources(rapamg_objects PRIVATE compact.c)
rap_add_kernels(rapamg_objects compact pattern compact/kernels/pattern.h)
rap_add_kernels(rapamg_objects compact value compact/kernels/values.h)
