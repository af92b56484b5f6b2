target_sources(rapamg_objects PRIVATE
  choice.c coupled.c factor.c field.c form.c isolation.c part.c product.c report.c submatrix.c
  system.c whole.c
  ams/ams.c ams/subspace.c ams/transfers.c
  cpr/cells.c cpr/cpr.c
  schur/approximation.c schur/components.c schur/diagonal.c schur/first_field.c schur/saddle.c
  schur/schur.c schur/second_field.c)
foreach(folder coupled coupled/ams coupled/cpr coupled/schur)
  rap_add_kernels(rapamg_objects ${folder} value ${folder}/kernels/values.h)
endforeach()
