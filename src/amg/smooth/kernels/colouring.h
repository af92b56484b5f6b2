/* Greedy colouring in hashed order (Jones and Plassmann, 1993). A row takes the least colour that
 * none of its earlier neighbours has, once they all have one. How many rounds that takes depends on
 * timing, but the colours do not. */
#ifndef RAP_AMG_SMOOTH_KERNELS_COLOURING_H
#define RAP_AMG_SMOOTH_KERNELS_COLOURING_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

enum { COLOUR_WINDOW = 64 };

static void fill_priorities(rap_queue *queue, int64_t n, int64_t first, uint64_t *priorities)
{
    RAP_FOR_EACH(queue, i, n, priorities[i] = scramble((uint64_t)(first + i)));
}

/* Adds the earlier neighbours' colours in [first, first + 64) to `taken`; false if one has none. */
RAP_FN bool collect_colours(rap_neighbours n, uint64_t mine, int64_t i, uint32_t first,
                            uint64_t *taken)
{
    const csr a = typed(n.rows);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        if (n.priorities[a.columns[k]] >= mine)
            continue;
        const uint32_t colour = atomic_read(&n.colours[a.columns[k]]);
        if (colour == 0)
            return false;
        if (colour - first < COLOUR_WINDOW)
            *taken |= (uint64_t)1 << (colour - first);
    }
    return true;
}

/* Returns whether the row must wait. */
RAP_FN bool colour_row(rap_neighbours own, rap_neighbours a, rap_neighbours transposed,
                       uint64_t *greatest, int64_t i)
{
    if (own.colours[i])
        return false;
    for (uint32_t colour = 1;; colour += COLOUR_WINDOW) {
        uint64_t taken = 0;
        if (!collect_colours(a, own.priorities[i], i, colour, &taken) ||
            !collect_colours(transposed, own.priorities[i], i, colour, &taken))
            return true;
        if (taken == UINT64_MAX)
            continue;
        for (; taken & 1; taken >>= 1)
            colour++;
        atomic_write(&own.colours[i], colour);
        atomic_raise(greatest, colour);
        return false;
    }
}

static int64_t colour_round(rap_queue *queue, rap_neighbours own, rap_neighbours a,
                            rap_neighbours transposed, uint64_t *greatest)
{
    int64_t waiting;
    RAP_SUM(queue, int64_t, waiting, i, a.rows.rows, colour_row(own, a, transposed, greatest, i));
    return waiting;
}

static void label_colours(rap_queue *queue, int64_t n, const uint32_t *colours, void *labels)
{
    RAP_FOR_EACH(queue, i, n, ((rap_index *)labels)[i] = (rap_index)colours[i] - 1);
}

#endif
