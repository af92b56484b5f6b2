target_sources(rapamg_objects PRIVATE
  assemble.c compare.c csr_text.c decimal.c file.c guess.c host.c list.c matrix_market.c numbers.c
  output.c petsc.c scanner.c source.c triplets.c write.c
  problems/coupled.c
  problems/elasticity.c problems/generate.c problems/grids.c problems/mesh.c problems/random.c
  problems/spec.c problems/transport.c)
