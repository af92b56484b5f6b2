/* Packs and unpacks messages; exports the layer's table. */
#include "backend/kernel.h"
#include "parallel/kernels.h"

/* Words are copied as bytes, since the array's own type is not known. */
RAP_FN void copy_item(size_t bytes, const char *from, char *to)
{
    if (bytes == 1)
        *to = *from;
    for (size_t done = 0; done + sizeof(uint32_t) <= bytes; done += sizeof(uint32_t))
        __builtin_memcpy(to + done, from + done, sizeof(uint32_t));
}

/* Doubles are most of what is sent, and a constant size makes each one move. */
static void pack_doubles(rap_queue *queue, int64_t n, const int64_t *places, const void *array,
                         void *packed)
{
    RAP_FOR_EACH(
        queue, k, n,
        __builtin_memcpy((double *)packed + k, (const double *)array + places[k], sizeof(double)));
}

static void pack(rap_queue *queue, int64_t n, size_t bytes, const int64_t *places,
                 const void *array, void *packed)
{
    if (bytes == sizeof(double) && (uintptr_t)array % sizeof(double) == 0) {
        pack_doubles(queue, n, places, array, packed);
        return;
    }
    RAP_FOR_EACH(queue, k, n,
                 copy_item(bytes, (const char *)array + (size_t)places[k] * bytes,
                           (char *)packed + (size_t)k * bytes));
}

RAP_FN void pack_span(size_t bytes, const rap_item_span *first, const char *array, char *packed)
{
    copy_item((size_t)(first[1].to - first->to) * bytes, array + (size_t)first->from * bytes,
              packed + (size_t)first->to * bytes);
}

static void pack_spans(rap_queue *queue, int64_t n, size_t bytes, const rap_item_span *spans,
                       const void *array, void *packed)
{
    RAP_FOR_EACH(queue, k, n, pack_span(bytes, spans + k, (const char *)array, (char *)packed));
}

RAP_FN void merge_item(size_t bytes, rap_merging how, const char *from, char *to)
{
    if (how == RAP_ADD_COUNT)
        *(uint32_t *)to += *(const uint32_t *)from;
    else if (how == RAP_REPLACE || *from == (how == RAP_KEEP_ONE))
        copy_item(bytes, from, to);
}

static void merge(rap_queue *queue, int64_t n, size_t bytes, rap_merging how, const int64_t *places,
                  const void *packed, void *array)
{
    RAP_FOR_EACH(queue, k, n,
                 merge_item(bytes, how, (const char *)packed + (size_t)k * bytes,
                            (char *)array + (size_t)places[k] * bytes));
}

static void narrow_indices(rap_queue *queue, int64_t n, const int64_t *from, void *to)
{
    RAP_FOR_EACH(queue, k, n, ((rap_index *)to)[k] = (rap_index)from[k]);
}

RAP_KERNEL_TABLE(rap_parallel_pattern_kernels) = {
    .pack = pack,
    .pack_spans = pack_spans,
    .merge = merge,
    .narrow = narrow_indices,
};
