#include "parallel/host_array.h"

rap_host_array rap_write_on_host(rap_arena *scratch, void *array, int64_t count, size_t width)
{
    void *items = scratch->ctx->on_gpu ? rap_allocate_host(scratch, count, width) : array;
    return (rap_host_array){items, count, width, array};
}

rap_host_array rap_read_on_host(rap_arena *scratch, const void *array, int64_t count, size_t width)
{
    const rap_host_array host = rap_write_on_host(scratch, (void *)array, count, width);
    if (host.items)
        rap_download(scratch->ctx, host.items, array, (size_t)count * width);
    return host;
}

void rap_write_back(rap_context *ctx, rap_host_array array)
{
    rap_upload(ctx, array.home, array.items, (size_t)array.count * array.width);
}

rap_host_array rap_host_offsets(rap_arena *scratch, rap_local_csr a)
{
    return rap_read_on_host(scratch, a.offsets, a.rows + 1, rap_offset_size(a.index_type));
}

rap_host_array rap_host_columns(rap_arena *scratch, rap_local_csr a)
{
    return rap_read_on_host(scratch, a.columns, a.nnz, rap_column_size(a.index_type));
}
