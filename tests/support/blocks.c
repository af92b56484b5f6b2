#include "support/blocks.h"

#include "support/buffers.h"

host_matrix kronecker(host_matrix a, block_shape shape, const number *block)
{
    host_matrix b = start_matrix(a.rows * shape.height, a.cols * shape.width,
                                 a.nnz * shape.height * shape.width);
    for (int64_t i = 0; i < a.rows * shape.height; i++) {
        const int64_t row = i % shape.height;
        for (int64_t k = a.offsets[i / shape.height]; k < a.offsets[i / shape.height + 1]; k++)
            for (int col = 0; col < shape.width; col++)
                add_entry(&b, a.columns[k] * shape.width + col,
                          a.values[k] * (block ? block[row * shape.width + col] : 1));
        end_row(&b);
    }
    return b;
}

static host_matrix block_pattern(host_matrix a, block_shape shape)
{
    host_matrix pattern = start_matrix(a.rows / shape.height, a.cols / shape.width, a.nnz);
    for (int64_t i = 0; i < a.rows; i += shape.height) {
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k += shape.width)
            add_entry(&pattern, a.columns[k] / shape.width, 0);
        end_row(&pattern);
    }
    return pattern;
}

static size_t value_bytes(rap_bsr bsr)
{
    return (size_t)(bsr.nnz * bsr.block_height * bsr.block_width) * rap_value_size(bsr.value_type);
}

void write_blocks(rap_bsr bsr, host_matrix a)
{
    const int64_t height = bsr.block_height;
    const int64_t width = bsr.block_width;
    number *packed = new_array(a.nnz, sizeof *packed);
    for (int64_t i = 0; i < a.rows; i++) {
        const int64_t row = i % height;
        for (int64_t n = 0; n < a.offsets[i + 1] - a.offsets[i]; n++) {
            const int64_t block = a.offsets[i - row] + n / width * width * height;
            const int64_t inside = bsr.block_layout == RAP_LAYOUT_ROW_MAJOR
                                       ? row * width + n % width
                                       : n % width * height + row;
            packed[block + inside] = a.values[a.offsets[i] + n];
        }
    }
    write_buffer(bsr.values, pack_values(packed, a.nnz, bsr.value_type), value_bytes(bsr),
                 bsr.memory);
}

rap_bsr new_bsr(host_matrix a, block_shape shape, matrix_form form, rap_layout layout)
{
    const rap_csr pattern = new_csr(block_pattern(a, shape), form);
    rap_bsr bsr = {.struct_size = sizeof bsr,
                   .rows = pattern.rows,
                   .cols = pattern.cols,
                   .nnz = pattern.nnz,
                   .row_offsets = pattern.row_offsets,
                   .columns = pattern.columns,
                   .value_type = pattern.value_type,
                   .index_type = pattern.index_type,
                   .memory = pattern.memory,
                   .base = pattern.base,
                   .block_height = shape.height,
                   .block_width = shape.width,
                   .block_layout = layout};
    bsr.values = new_buffer(NULL, value_bytes(bsr), bsr.memory);
    write_blocks(bsr, a);
    return bsr;
}

rap_matrix *wrap_bsr(rap_context *ctx, rap_bsr bsr)
{
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, rap_matrix_wrap_bsr(ctx, &bsr, &matrix));
    return keep_matrix(matrix);
}

static void assert_same_bytes(const void *found, const void *expected, size_t bytes, rap_bsr bsr)
{
    ck_assert_mem_eq(read_buffer(found, bytes, bsr.memory),
                     read_buffer(expected, bytes, bsr.memory), bytes);
}

void assert_same_blocks(rap_bsr found, rap_bsr expected)
{
    const rap_value_type type = found.value_type;
    const int64_t count = found.nnz * found.block_height * found.block_width;
    assert_same_bytes(found.row_offsets, expected.row_offsets,
                      (size_t)(found.rows + 1) * rap_offset_size(found.index_type), found);
    assert_same_bytes(found.columns, expected.columns,
                      (size_t)found.nnz * rap_column_size(found.index_type), found);
    assert_values_near(
        unpack_values(read_buffer(found.values, value_bytes(found), found.memory), count, type),
        unpack_values(read_buffer(expected.values, value_bytes(found), found.memory), count, type),
        count, 0);
}
