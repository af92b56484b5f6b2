rap_add_test(core SOURCES context.c dense.c matrix.c overlap.c spmm.c spmm_errors.c structs.c suite.c)
