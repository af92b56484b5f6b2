target_sources(rapamg_objects PRIVATE sell.c)
rap_add_kernels(rapamg_objects sell pattern sell/kernels/pattern.h)
rap_add_kernels(rapamg_objects sell value sell/kernels/values.h)
