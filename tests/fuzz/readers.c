/* A libFuzzer target for the readers. Whatever the bytes, a read either fails with a message or
 * gives a valid sorted matrix that survives being written and read again; and nothing leaks. */
#include <rapamg/rapamg.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Valid files can describe large empty matrices, which would only slow the search. */
enum { MAX_BUFFER_BYTES = 1 << 18, PATH_BYTES = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void *allocate(void *user, size_t bytes, rap_memory memory)
{
    (void)user;
    (void)memory;
    return bytes <= MAX_BUFFER_BYTES ? malloc(bytes) : NULL;
}

static void release(void *user, void *buffer, size_t bytes, rap_memory memory)
{
    (void)user;
    (void)bytes;
    (void)memory;
    free(buffer);
}

static int new_file(const uint8_t *data, size_t size, char path[PATH_BYTES])
{
    const int descriptor = memfd_create("input", 0);
    require(descriptor >= 0 && write(descriptor, data, size) == (ssize_t)size);
    (void)snprintf(path, PATH_BYTES, "/dev/fd/%d", descriptor);
    return descriptor;
}

static int64_t index_at(const void *indices, size_t width, int64_t i)
{
    return width == sizeof(int32_t) ? ((const int32_t *)indices)[i] : ((const int64_t *)indices)[i];
}

static rap_csr checked_csr(const rap_matrix *matrix)
{
    rap_csr a = {.struct_size = sizeof a};
    require(rap_matrix_get_csr(matrix, &a) == RAP_SUCCESS);
    int64_t entry = 0;
    for (int64_t row = 0; row < a.rows; row++) {
        require(index_at(a.row_offsets, rap_offset_size(a.index_type), row) == entry);
        const int64_t end = index_at(a.row_offsets, rap_offset_size(a.index_type), row + 1);
        for (int64_t previous = -1; entry < end; entry++) {
            const int64_t column = index_at(a.columns, rap_column_size(a.index_type), entry);
            require(column > previous && column < a.cols);
            previous = column;
        }
    }
    require(entry == a.nnz);
    return a;
}

/* Only NaN may differ: each is unequal to itself already. */
static void require_same(const rap_matrix *first, const rap_matrix *second)
{
    rap_compare_report own = {.struct_size = sizeof own};
    rap_compare_report other = own;
    const rap_compare_options exact = {sizeof exact, RAP_NONE, RAP_NONE};
    require(checked_csr(first).nnz == checked_csr(second).nnz);
    require(rap_matrix_compare(first, first, &exact, &own) == RAP_SUCCESS);
    require(rap_matrix_compare(first, second, &exact, &other) == RAP_SUCCESS);
    require(own.differences == other.differences);
}

static void read_as_sparse(rap_context *ctx, const char *path, const rap_file_options *options)
{
    rap_matrix *matrix = NULL;
    if (rap_matrix_read(ctx, path, options, &matrix) != RAP_SUCCESS) {
        require(!matrix && *rap_context_message(ctx));
        return;
    }
    char copy_path[PATH_BYTES];
    const int descriptor = new_file((const uint8_t *)"", 0, copy_path);
    rap_matrix *copy = NULL;
    require(rap_matrix_write(matrix, copy_path) == RAP_SUCCESS);
    const rap_status status = rap_matrix_read(ctx, copy_path, options, &copy);
    if (status != RAP_ERROR_OUT_OF_MEMORY)
        require_same(matrix, copy);
    rap_matrix_destroy(copy);
    rap_matrix_destroy(matrix);
    (void)close(descriptor);
}

static void read_as_dense(rap_context *ctx, const char *path, const rap_file_options *options)
{
    rap_dense *dense = NULL;
    const rap_status status = rap_dense_read(ctx, path, options, &dense);
    require((status == RAP_SUCCESS) == (dense != NULL));
    rap_dense_destroy(dense);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const rap_context_options settings = {.struct_size = sizeof settings,
                                          .backend = RAP_BACKEND_CPU,
                                          .threads = 1,
                                          .allocate = allocate,
                                          .release = release};
    rap_context *ctx = NULL;
    require(rap_context_create_with(&settings, &ctx) == RAP_SUCCESS);
    char path[PATH_BYTES];
    const int descriptor = new_file(data, size, path);
    /* The length picks a second type, so that the input stays a plain file. */
    const rap_file_options types[] = {{.struct_size = sizeof *types},
                                      {.struct_size = sizeof *types,
                                       .value_type = (rap_value_type)(size % 4),
                                       .index_type = (rap_index_type)(size % 3)}};
    read_as_sparse(ctx, path, &types[0]);
    read_as_sparse(ctx, path, &types[1]);
    read_as_dense(ctx, path, &types[1]);
    (void)close(descriptor);
    rap_context_destroy(ctx);
    return 0;
}
