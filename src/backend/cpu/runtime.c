/* The CPU back end's memory, copies and prefix sums. */
#include "backend/cpu/loops.h"
#include "backend/host_integers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE = 64,
    BYTES_PER_ITEM = 256 /* copying these costs as much as one item of a parallel loop */
};

static const char *open_cpu(rap_queue *queue, int place)
{
    (void)place;
    (void)snprintf(queue->name, sizeof queue->name, "CPU, %d thread%s", queue->threads,
                   queue->threads == 1 ? "" : "s");
    return NULL;
}

static void do_nothing(rap_queue *queue)
{
    (void)queue;
}

static void *allocate(rap_queue *queue, size_t bytes)
{
    (void)queue;
    void *buffer = NULL;
    return posix_memalign(&buffer, CACHE_LINE, bytes) == 0 ? buffer : NULL;
}

static void release(rap_queue *queue, void *buffer)
{
    (void)queue;
    free(buffer);
}

static bool is_in(const void *pointer, rap_memory memory)
{
    (void)pointer;
    return memory == RAP_MEMORY_HOST;
}

static span bytes_of_this_thread(size_t bytes)
{
    return split_evenly((int64_t)bytes, omp_get_thread_num(), omp_get_num_threads());
}

static void copy_line(rap_queue *queue, char *to, const char *from, size_t bytes)
{
#pragma omp parallel num_threads(threads_for(queue, (int64_t)(bytes / BYTES_PER_ITEM)))
    {
        const span piece = bytes_of_this_thread(bytes);
        memcpy(to + piece.begin, from + piece.begin, (size_t)(piece.end - piece.begin));
    }
}

static void copy(rap_queue *queue, void *to, rap_memory to_memory, const void *from,
                 rap_memory from_memory, rap_copy_shape shape)
{
    (void)to_memory;
    (void)from_memory;
    if (shape.lines == 1) {
        copy_line(queue, to, from, shape.bytes);
        return;
    }
    RAP_FOR_EACH(queue, line, (int64_t)shape.lines,
                 memcpy((char *)to + (size_t)line * shape.to_pitch,
                        (const char *)from + (size_t)line * shape.from_pitch, shape.bytes));
}

static void fill(rap_queue *queue, void *to, int byte, size_t bytes)
{
#pragma omp parallel num_threads(threads_for(queue, (int64_t)(bytes / BYTES_PER_ITEM)))
    {
        const span piece = bytes_of_this_thread(bytes);
        memset((char *)to + piece.begin, byte, (size_t)(piece.end - piece.begin));
    }
}

static rap_tally tally_counts(const void *counts, span piece, size_t width)
{
    rap_tally tally = {0};
    for (int64_t i = piece.begin; i < piece.end; i++) {
        const int64_t count = rap_get_integer(counts, i, width);
        tally.total += count;
        tally.largest = count > tally.largest ? count : tally.largest;
    }
    return tally;
}

static int64_t scan_piece(void *counts, span piece, size_t width, int64_t offset)
{
    for (int64_t i = piece.begin; i < piece.end; i++) {
        const int64_t count = rap_get_integer(counts, i, width);
        rap_set_integer(counts, i, width, offset);
        offset += count;
    }
    return offset;
}

static rap_tally scan(rap_queue *queue, void *counts, int64_t n, size_t width, void *scratch)
{
    const int parts = threads_for(queue, n);
    int64_t *starts = scratch;
    int64_t *largest = starts + parts;
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const rap_tally tally = tally_counts(counts, split_evenly(n, part, parts), width);
        starts[part] = tally.total;
        largest[part] = tally.largest;
    }
    const int64_t total = scan_piece(starts, (span){0, parts}, sizeof *starts, 0);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        (void)scan_piece(counts, split_evenly(n, part, parts), width, starts[part]);
    rap_set_integer(counts, n, width, total);
    return (rap_tally){total, tally_counts(largest, (span){0, parts}, sizeof *largest).largest};
}

static size_t scan_bytes(rap_queue *queue, int64_t n)
{
    (void)n;
    return 2 * (size_t)queue->threads * sizeof(int64_t);
}

const rap_runtime rap_cpu_runtime = {
    .open = open_cpu,
    .close = do_nothing,
    .allocate = allocate,
    .release = release,
    .is_in = is_in,
    .copy = copy,
    .fill = fill,
    .synchronize = do_nothing,
    .scan = scan,
    .scan_bytes = scan_bytes,
};
