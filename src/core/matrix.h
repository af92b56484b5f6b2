/* The matrix handle's insides. */
#ifndef RAP_CORE_MATRIX_H
#define RAP_CORE_MATRIX_H

#include "core/arguments.h"
#include "core/local_csr.h"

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
    rap_local_csr csr;
    rap_pattern_id id;
    rap_csr borrowed; /* the caller's arrays; struct_size is 0 if there are none */
    bool mirrored;    /* csr.values is a device copy of borrowed.values */
    /* If it was made from block CSR: the caller's values, which `blocks` has too or mirrors. */
    void *borrowed_blocks;
    rap_packed_blocks blocks;
    /* If its rows are distributed over several ranks; `csr` then has this rank's. Else NULL. */
    const struct rap_dist_matrix *distributed;
};

/* Checks for a handle of `ctx` that is not distributed. */
rap_status rap_check_whole(rap_context *ctx, const char *name, const rap_matrix *matrix);

/* Concludes a collective call that has made `matrix`, and gives that to the caller or destroys it.
 */
rap_status rap_hand_over_matrix(rap_context *ctx, rap_status status, rap_matrix *matrix,
                                rap_matrix **result);

/* rap_matrix_export, for a descriptor that has been read. */
rap_status rap_export_arrays(const rap_matrix *matrix, rap_csr to);

/* Reads the caller's descriptor and checks all but the arrays and nnz. */
rap_status rap_read_csr(rap_context *ctx, const rap_csr *given, rap_csr *csr);

/* A local CSR with the descriptor's sizes and types, and no arrays. */
rap_local_csr rap_as_local_csr(const rap_csr *csr);

rap_status rap_check_types(rap_context *ctx, const char *name, rap_local_csr a,
                           rap_local_csr expected);

/* Hashes a valid pattern, and sets a's order flags. */
rap_pattern_id rap_identify(rap_context *ctx, rap_local_csr *a);

/* The same for a pattern whose offsets are valid, but whose columns may not be. Returns the first
 * row with a column out of range, or a->rows. */
int64_t rap_inspect_pattern(rap_context *ctx, rap_local_csr *a, int base, rap_pattern_id *id);

/* For matrices of the same types. */
static inline bool rap_same_pattern(rap_pattern_id a, rap_pattern_id b)
{
    return a.rows == b.rows && a.cols == b.cols && a.nnz == b.nnz && a.hash == b.hash;
}

/* `matrix` is a checked handle. */
rap_status rap_check_pattern(const char *name, const rap_matrix *matrix, rap_pattern_id planned);

/* Makes a handle for a valid local CSR, and moves all of the arena's buffers into it. */
rap_status rap_matrix_adopt(rap_arena *arena, rap_local_csr local, rap_matrix **matrix);

/* For a handle whose CSR holds, or mirrors, these arrays of the caller's. */
void rap_matrix_set_borrowed(rap_matrix *matrix, const rap_csr *csr);

/* Copies a's offsets and columns out with the descriptor's base, skipping NULL arrays. */
rap_status rap_export_pattern(rap_context *ctx, rap_local_csr a, const rap_csr *csr);

/* Where the three arrays of a matrix lie, as the caller sees them. The two of indices come first.
 */
enum { RAP_OFFSETS, RAP_COLUMNS, RAP_VALUES, RAP_CSR_ARRAYS };

typedef struct rap_footprint {
    rap_region arrays[RAP_CSR_ARRAYS];
    rap_memory memory;
} rap_footprint;

/* A NULL array is empty, as are all of a NULL matrix. */
rap_footprint rap_csr_footprint(const char *name, const rap_csr *csr);
rap_footprint rap_matrix_footprint(const char *name, const rap_matrix *matrix);

/* `output` overlaps no array of the `count` inputs. */
rap_status rap_check_outside(rap_context *ctx, rap_region output, const rap_footprint *inputs,
                             int count);

/* The same for the values of `output`, which also stay clear of its own indices. */
rap_status rap_check_values_outside(rap_context *ctx, const rap_footprint *output,
                                    const rap_footprint *inputs, int count);

/* Whether an index array of `output` overlaps the other, or any array of an input. */
bool rap_shares_indices(const rap_footprint *output, const rap_footprint *inputs, int count);

/* As rap_export_pattern, unless that would change an input. Index arrays may be shared where they
 * hold the right indices already. `name` is the descriptor's. */
rap_status rap_export_pattern_beside(rap_context *ctx, rap_local_csr a, const char *name,
                                     const rap_csr *csr, const rap_footprint *inputs, int count);

/* Writes a's values into the blocks, and from there to `to` if that is another array, on the host.
 */
void rap_pack_blocks(rap_context *ctx, rap_local_csr a, rap_packed_blocks blocks, void *to);

/* The first returns the handle's CSR, with the caller's current values. The second copies them back
 * to the caller, after they were written. */
rap_local_csr rap_matrix_fetch(const rap_matrix *matrix);
void rap_matrix_publish(rap_matrix *matrix);

/* A fetch of values that are likely to be those of the last one. Hashing a host array is quicker
 * than uploading it. */
void rap_matrix_fetch_again(const rap_matrix *matrix);

#endif
