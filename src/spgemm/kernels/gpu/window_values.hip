/* The values of rows that are too long for a tile. */
#ifndef RAP_SPGEMM_KERNELS_GPU_WINDOW_VALUES_HIP
#define RAP_SPGEMM_KERNELS_GPU_WINDOW_VALUES_HIP

#include "spgemm/kernels/gpu/narrow_windows.hip"
#include "spgemm/kernels/gpu/sums.hip"
#include "spgemm/kernels/gpu/wide_windows.hip"

/* Takes COUNT times 32 products from the n-th on, with all their loads in flight together. */
template <int COUNT, typename SlotOf>
RAP_FN void add_batches(const rap_value *b, rap_value factor, int n, int length, SlotOf slot_of,
                        rap_value *sums)
{
    int slots[COUNT];
    rap_value values[COUNT];
#pragma unroll
    for (int u = 0; u < COUNT; u++) {
        const int safe = n + u * GROUP_LANES < length ? n + u * GROUP_LANES : 0;
        values[u] = b[safe];
        slots[u] = slot_of(safe);
    }
#pragma unroll
    for (int u = 0; u < COUNT; u++)
        if (n + u * GROUP_LANES < length)
            sums[slots[u]] += factor * values[u];
}

template <typename SlotOf>
RAP_FN void add_run(const operands &in, const window_run &run, SlotOf slot_of, rap_value *sums)
{
    constexpr int RUN_BATCHES = 4;
    const rap_value factor = in.a.values[run.a_entry];
    const rap_value *b = in.b.values + run.b_entry;
    const int length = int(run.length);
    int done = 0;
#pragma unroll 1
    for (; length - done > GROUP_LANES; done += RUN_BATCHES * GROUP_LANES)
        add_batches<RUN_BATCHES>(b, factor, done + lane_in_group(), length, slot_of, sums);
    if (done < length)
        add_batches<1>(b, factor, done + lane_in_group(), length, slot_of, sums);
    group_barrier();
}

/* A group's shared memory holds sums and, without a schedule, columns. */
template <bool SCHEDULED>
constexpr size_t NARROW_WINDOW_BYTES = NARROW_WINDOW *(sizeof(rap_value) +
                                                       (SCHEDULED ? 0 : sizeof(rap_index)));

/* Takes this group's windows from the list. */
template <bool SCHEDULED>
RAP_FN void multiply_narrow_windows(const operands &in, rap_scalar alpha, csr c, window_list list,
                                    const uint16_t *codes)
{
    auto *sums = reinterpret_cast<rap_value *>(shared_of_group(NARROW_WINDOW_BYTES<SCHEDULED>));
    auto *columns = reinterpret_cast<rap_index *>(sums + NARROW_WINDOW);
    const int64_t count = int64_t(*list.narrow_count);
    for (int64_t n = group_in_grid(); n < count; n += groups_in_grid()) {
        const window w = list.windows[n];
        if (!SCHEDULED)
            load_columns(c.columns + w.c_entry, int(w.entries), columns);
        clear_sums(sums, int(w.entries));
        visit_runs(in, w, [&](const window_run &run) {
            const auto slot_of = [&](int k) -> int {
                return SCHEDULED ? (codes + run.code)[k]
                                 : slot_in_window(columns, w, (in.b.columns + run.b_entry)[k]);
            };
            add_run(in, run, slot_of, sums);
        });
        store_sums(sums, int(w.entries), load_scalar(alpha), c.values + w.c_entry);
    }
}

static_assert(BLOCK_GROUPS * NARROW_WINDOW_BYTES<false> <= MAX_SHARED_BYTES, "the windows fit");

/* One kernel takes both kinds, so that narrow windows fill the GPU while the slowest wide ones
 * run. */
template <bool SCHEDULED>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    windows_kernel(operands in, rap_scalar alpha, csr c, window_list list, const uint16_t *codes)
{
    multiply_wide_windows(in, alpha, c, list);
    __syncthreads();
    multiply_narrow_windows<SCHEDULED>(in, alpha, c, list, codes);
}

/* `codes` is NULL if there is no schedule. */
static void multiply_long_rows(rap_queue *queue, const operands &in, window_list list,
                               const uint16_t *codes, rap_scalar alpha, csr c)
{
    const size_t narrow_bytes =
        BLOCK_GROUPS * (codes ? NARROW_WINDOW_BYTES<true> : NARROW_WINDOW_BYTES<false>);
    const size_t bytes = narrow_bytes > sizeof(wide_memory) ? narrow_bytes : sizeof(wide_memory);
    launch(queue, codes ? windows_kernel<true> : windows_kernel<false>,
           grid_of_windows(queue, list, bytes), in, alpha, c, list, codes);
}

#endif
