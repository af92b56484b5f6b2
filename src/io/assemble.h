/* The matrices that are made from triplets. */
#ifndef RAP_IO_ASSEMBLE_H
#define RAP_IO_ASSEMBLE_H

#include "io/triplets.h"

/* The peak of collecting and assembling a.nnz entries. */
double rap_assembly_bytes(rap_local_csr a);

/* Sorts each row and sums duplicates in the order in which they came. The lists that the arena owns
 * are released, or become the matrix's arrays. `name` is for messages. */
rap_status rap_assemble_sparse(rap_entry_list *triplets, const char *name, rap_local_csr *a);

/* With no lists of rows and columns, the values are all there are, column after column. */
rap_status rap_assemble_dense(const rap_entry_list *triplets, rap_dense **dense);

#endif
