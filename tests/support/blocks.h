/* Matrices of dense blocks, and their way into the library as block CSR. */
#ifndef RAP_TEST_BLOCKS_H
#define RAP_TEST_BLOCKS_H

#include "support/objects.h"

typedef struct block_shape {
    int height, width;
} block_shape;

/* Each entry of `a` becomes itself times a block, which is row-major. NULL stands for ones. */
host_matrix kronecker(host_matrix a, block_shape shape, const number *block);

/* `a` has whole blocks, in the same order in each of their rows. The arrays are guarded. */
rap_bsr new_bsr(host_matrix a, block_shape shape, matrix_form form, rap_layout layout);
rap_matrix *wrap_bsr(rap_context *ctx, rap_bsr bsr);

/* Gives the blocks the values of `a`. */
void write_blocks(rap_bsr bsr, host_matrix a);

void assert_same_blocks(rap_bsr found, rap_bsr expected);

#endif
