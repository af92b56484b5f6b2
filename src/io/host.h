/* Files and generators work on host arrays of any type. This is how they reach the elements, and
 * how the arrays get to and from the back end. A rap_local_csr here is in host memory. */
#ifndef RAP_IO_HOST_H
#define RAP_IO_HOST_H

#include "core/dense.h"
#include "core/matrix.h"

/* A value of any type, widened. */
typedef struct rap_number {
    double re, im;
} rap_number;

static inline int64_t rap_offset_at(const rap_local_csr *a, int64_t row)
{
    return rap_get_integer(a->offsets, row, rap_offset_size(a->index_type));
}

static inline int64_t rap_column_at(const rap_local_csr *a, int64_t entry)
{
    return rap_get_integer(a->columns, entry, rap_column_size(a->index_type));
}

static inline rap_number rap_value_at(const void *values, rap_value_type type, int64_t i)
{
    const double *wide = values;
    const float *narrow = values;
    if (rap_is_complex(type))
        return rap_is_single(type) ? (rap_number){narrow[2 * i], narrow[2 * i + 1]}
                                   : (rap_number){wide[2 * i], wide[2 * i + 1]};
    return (rap_number){rap_is_single(type) ? (double)narrow[i] : wide[i], 0};
}

static inline void rap_set_value(void *values, rap_value_type type, int64_t i, rap_number value)
{
    if (rap_is_complex(type)) {
        rap_set_real(values, 2 * i, type, value.re);
        rap_set_real(values, 2 * i + 1, type, value.im);
    } else {
        rap_set_real(values, i, type, value.re);
    }
}

static inline rap_number rap_number_sum(rap_number a, rap_number b)
{
    return (rap_number){a.re + b.re, a.im + b.im};
}

enum { RAP_ENTRIES_PER_MESSAGE = 1 << 20 };

/* Called for every entry; logs now and then. */
static inline void rap_log_entries(rap_context *ctx, const char *action, const char *path,
                                   int64_t done, int64_t all)
{
    if (done % RAP_ENTRIES_PER_MESSAGE == 0)
        rap_log(ctx, RAP_LOG_PROGRESS, "%s %s: %.0f%%", action, path,
                100 * (double)done / (double)all);
}

/* Whether the types exist, and this build has matrices of them. */
rap_status rap_check_matrix_types(rap_context *ctx, rap_value_type value_type,
                                  rap_index_type index_type);

/* Refuses more bytes than the host has. The system would grant them, and later end the process. */
rap_status rap_check_room(rap_context *ctx, const char *name, double bytes);

double rap_matrix_bytes(rap_local_csr a);

/* To build a matrix, allocate the offsets, write each row's count into them, and then turn the
 * counts into offsets and allocate the entries. */
rap_status rap_allocate_host_offsets(rap_arena *arena, rap_local_csr *a);
rap_status rap_allocate_counted_entries(rap_arena *arena, const char *name, rap_local_csr *a);

/* Makes a handle for arrays that `arena` owns. On the CPU it takes them over without a copy. */
rap_status rap_matrix_from_host(rap_arena *arena, rap_local_csr a, rap_matrix **matrix);

/* The matrix's current arrays, or on the GPU a copy of them in `arena`. */
rap_status rap_matrix_to_host(rap_arena *arena, const rap_matrix *matrix, rap_local_csr *a);

/* `values` is packed and column-major. */
rap_status rap_dense_from_host(rap_context *ctx, rap_value_type type, int64_t rows, int64_t cols,
                               void *values, rap_dense **dense);

/* A packed copy in `arena`, in the object's layout. */
rap_status rap_dense_to_host(rap_arena *arena, const rap_dense *dense, void **values);

#endif
