#include "support/objects.h"

#include "support/buffers.h"

rap_memory memory_of(placement place)
{
    return place == WRAP_HOST || place == COPY_HOST ? RAP_MEMORY_HOST : test_memory();
}

bool is_borrowed(placement place)
{
    return place == WRAP_NATIVE || place == WRAP_HOST;
}

static void *new_indices(const int64_t *indices, int64_t count, size_t width, matrix_form form)
{
    return new_buffer(pack_indices(indices, count, width, form.base), (size_t)count * width,
                      memory_of(form.place));
}

static void *new_values(const number *values, int64_t count, rap_value_type type, rap_memory memory)
{
    return new_buffer(values ? pack_values(values, count, type) : NULL,
                      (size_t)count * rap_value_size(type), memory);
}

static int64_t *read_indices(const void *indices, int64_t count, size_t width, rap_csr csr)
{
    return unpack_indices(read_buffer(indices, (size_t)count * width, csr.memory), count, width,
                          -csr.base);
}

static number *read_values(const void *values, int64_t count, rap_value_type type,
                           rap_memory memory)
{
    return unpack_values(read_buffer(values, (size_t)count * rap_value_size(type), memory), count,
                         type);
}

rap_csr new_csr(host_matrix a, matrix_form form)
{
    rap_csr csr = {.struct_size = sizeof csr,
                   .rows = a.rows,
                   .cols = a.cols,
                   .nnz = a.nnz,
                   .value_type = form.type.value,
                   .index_type = form.type.index,
                   .memory = memory_of(form.place),
                   .base = form.base};
    csr.row_offsets = new_indices(a.offsets, a.rows + 1, rap_offset_size(csr.index_type), form);
    csr.columns = new_indices(a.columns, a.nnz, rap_column_size(csr.index_type), form);
    csr.values = new_values(a.values, a.nnz, csr.value_type, csr.memory);
    return csr;
}

host_matrix read_csr(rap_csr csr)
{
    host_matrix a = {.rows = csr.rows, .cols = csr.cols, .nnz = csr.nnz};
    a.offsets = read_indices(csr.row_offsets, a.rows + 1, rap_offset_size(csr.index_type), csr);
    a.columns = read_indices(csr.columns, a.nnz, rap_column_size(csr.index_type), csr);
    a.values = read_values(csr.values, a.nnz, csr.value_type, csr.memory);
    return a;
}

rap_csr csr_of(const rap_matrix *matrix)
{
    rap_csr csr = {.struct_size = sizeof csr};
    ASSERT_OK(NULL, rap_matrix_get_csr(matrix, &csr));
    return csr;
}

static void release_matrix(void *matrix)
{
    rap_matrix_destroy(matrix);
}

rap_matrix *keep_matrix(rap_matrix *matrix)
{
    return keep(matrix, release_matrix);
}

rap_matrix *new_matrix(rap_context *ctx, host_matrix a, matrix_form form)
{
    const rap_csr csr = new_csr(a, form);
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, is_borrowed(form.place) ? rap_matrix_wrap(ctx, &csr, &matrix)
                                           : rap_matrix_copy(ctx, &csr, &matrix));
    return keep_matrix(matrix);
}

rap_matrix *new_plain_matrix(rap_context *ctx, host_matrix a)
{
    return new_matrix(ctx, a, (matrix_form){.type = DOUBLE_32});
}

host_matrix read_matrix(const rap_matrix *matrix)
{
    return read_csr(csr_of(matrix));
}

void write_values(rap_matrix *matrix, const number *values)
{
    const rap_csr csr = csr_of(matrix);
    const size_t mark = keep_mark();
    write_buffer(csr.values, pack_values(values, csr.nnz, csr.value_type),
                 (size_t)csr.nnz * rap_value_size(csr.value_type), csr.memory);
    release_to(mark);
}

int64_t array_extent(rap_array array)
{
    if (array.leading_dimension == 0)
        return array.rows * array.cols;
    return array.leading_dimension *
           (array.layout == RAP_LAYOUT_COLUMN_MAJOR ? array.cols : array.rows);
}

static void release_dense(void *dense)
{
    rap_dense_destroy(dense);
}

rap_dense *keep_dense(rap_dense *dense)
{
    return keep(dense, release_dense);
}

rap_dense *new_dense(rap_context *ctx, rap_array array, const number *values, placement place)
{
    array.struct_size = sizeof array;
    array.memory = memory_of(place);
    array.values = new_values(values, array_extent(array), array.value_type, array.memory);
    rap_dense *dense = NULL;
    ASSERT_OK(ctx, is_borrowed(place) ? rap_dense_wrap(ctx, &array, &dense)
                                      : rap_dense_copy(ctx, &array, &dense));
    return keep_dense(dense);
}

rap_vector *new_vector(rap_context *ctx, rap_value_type type, int64_t length, const number *values,
                       placement place)
{
    return new_dense(ctx, (rap_array){.rows = length, .cols = 1, .value_type = type}, values,
                     place);
}

rap_array array_of(const rap_dense *dense)
{
    rap_array array = {.struct_size = sizeof array};
    ASSERT_OK(NULL, rap_dense_get_array(dense, &array));
    return array;
}

number *read_dense(const rap_dense *dense)
{
    const rap_array array = array_of(dense);
    return read_values(array.values, array_extent(array), array.value_type, array.memory);
}

const void *new_scalar(number value, rap_value_type type, rap_memory memory)
{
    return new_values(&value, 1, type, memory);
}

int64_t array_index(rap_array array, int64_t row, int64_t col)
{
    const bool by_column = array.layout == RAP_LAYOUT_COLUMN_MAJOR;
    const int64_t packed = by_column ? array.rows : array.cols;
    const int64_t stride = array.leading_dimension ? array.leading_dimension : packed;
    return by_column ? row + col * stride : row * stride + col;
}

/* FNV-1a */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, int64_t count, size_t size)
{
    for (size_t i = 0; i < (size_t)count * size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t hash_values(uint64_t hash, const number *values, int64_t count)
{
    return hash_bytes(hash, values, count, sizeof *values);
}

uint64_t hash_matrix(uint64_t hash, const rap_matrix *matrix)
{
    const host_matrix a = matrix ? read_matrix(matrix) : empty_matrix(0, 0);
    hash = hash_bytes(hash, a.offsets, a.rows + 1, sizeof *a.offsets);
    hash = hash_bytes(hash, a.columns, a.nnz, sizeof *a.columns);
    return hash_values(hash, a.values, a.nnz);
}
