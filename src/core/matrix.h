/* The matrix handle's insides. */
#ifndef RAP_CORE_MATRIX_H
#define RAP_CORE_MATRIX_H

#include "core/arguments.h"
#include "core/view.h"

#include <rapamg/matrix.h>

/* What a plan remembers of a matrix, to refuse any other pattern. */
typedef struct rap_pattern_id {
    int64_t rows, cols, nnz;
    uint64_t hash;
    rap_value_type value_type;
    rap_index_type index_type;
} rap_pattern_id;

struct rap_matrix {
    rap_context *ctx;
    rap_arena arena;
    rap_view view;
    rap_pattern_id id;
    rap_csr borrowed; /* the caller's arrays; struct_size is 0 if there are none */
    bool mirrored;    /* view.values is a device copy of borrowed.values */
};

/* Reads the caller's descriptor and checks all but the arrays and nnz. */
rap_status rap_read_csr(rap_context *ctx, const rap_csr *given, rap_csr *csr);

/* A view with the descriptor's sizes and types, and no arrays. */
rap_view rap_view_of_csr(const rap_csr *csr);

rap_status rap_check_types(rap_context *ctx, const char *name, rap_view a, rap_view expected);

/* Hashes a valid pattern, and sets the view's order flags. */
rap_pattern_id rap_identify(rap_context *ctx, rap_view *a);

/* `matrix` is a checked handle. */
rap_status rap_check_pattern(const char *name, const rap_matrix *matrix, rap_pattern_id planned);

/* Makes a handle for a valid view, and moves all of the arena's blocks into it. */
rap_status rap_matrix_adopt(rap_arena *arena, rap_view view, rap_matrix **matrix);

/* For a handle whose view holds, or mirrors, these arrays of the caller's. */
void rap_matrix_set_borrowed(rap_matrix *matrix, const rap_csr *csr);

/* Copies a view's offsets and columns out with the descriptor's base, skipping NULL arrays. */
rap_status rap_export_pattern(rap_context *ctx, rap_view a, const rap_csr *csr);

/* The view with the caller's current values; and the reverse, after writing into the view. */
rap_view rap_matrix_fetch(const rap_matrix *matrix);
void rap_matrix_publish(rap_matrix *matrix);

#endif
