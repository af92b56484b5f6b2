/* A stable radix sort of the entries by column. */
#ifndef RAP_CORE_KERNELS_TRANSPOSE_GPU_HIP
#define RAP_CORE_KERNELS_TRANSPOSE_GPU_HIP

#include "backend/gpu/primitives.hpp"
#include "backend/kernel.h"

static size_t transpose_bytes(rap_queue *queue, rap_local_csr a)
{
    const rap_gpu_pairs pairs = {a.index_type, a.nnz, a.cols, nullptr, nullptr, nullptr, nullptr};
    return rap_padded(size_t(a.nnz) * sizeof(rap_offset)) + rap_gpu_sort_bytes(queue, pairs);
}

RAP_FN void label_row(csr a, rap_offset *row_of, int64_t i)
{
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        row_of[k] = rap_offset(i);
}

static void transpose(rap_queue *queue, rap_local_csr local, rap_local_csr result, void *sources,
                      void *scratch)
{
    const csr a = typed(local);
    const csr t = typed(result);
    char *rest = static_cast<char *>(scratch);
    /* First each entry's offset, then its row. t.columns holds the sorted keys meanwhile. */
    auto *labels = static_cast<rap_offset *>(rap_cut(&rest, size_t(a.nnz) * sizeof(rap_offset)));
    RAP_FOR_EACH(queue, k, a.nnz, labels[k] = rap_offset(k));
    rap_gpu_sort(queue, {local.index_type, a.nnz, a.cols, a.columns, labels, t.columns, sources},
                 rest);
    RAP_FOR_EACH(queue, j, a.cols + 1,
                 t.offsets[j] = rap_offset(lower_bound(t.columns, 0, a.nnz, j)));
    RAP_FOR_EACH(queue, i, a.rows, label_row(a, labels, i));
    RAP_FOR_EACH(queue, k, a.nnz,
                 t.columns[k] = rap_index(labels[static_cast<rap_offset *>(sources)[k]]));
}

#endif
