#include "core/pages.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A sanitizer guards only the blocks that come from malloc. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define IS_SANITIZED
#endif
#endif

enum {
    HUGE_PAGE = 2 << 20,
    MAX_PIECES = 15,
    MOST_WASTE = 32 /* a block ends in small pages if a huge one would add more than 1/32 to it */
};

/* Follows a block's bytes. A run cannot be moved across a seam between two mappings, so a block
 * remembers the runs that were moved into its start. */
typedef struct pieces {
    size_t count;
    size_t bytes[MAX_PIECES];
} pieces;

bool rap_is_paged(size_t bytes)
{
#if defined(MREMAP_FIXED) && !defined(IS_SANITIZED)
    return bytes >= HUGE_PAGE;
#else
    (void)bytes;
    return false;
#endif
}

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static size_t mapped_bytes(size_t bytes)
{
    const size_t needed = bytes + sizeof(pieces);
    const size_t in_huge_pages = round_up(needed, HUGE_PAGE);
    return in_huge_pages - needed <= needed / MOST_WASTE
               ? in_huge_pages
               : round_up(needed, (size_t)sysconf(_SC_PAGESIZE));
}

static void unmap(char *start, size_t bytes)
{
    if (bytes > 0)
        (void)munmap(start, bytes);
}

/* Untouched memory that starts at a huge page. */
static char *map_fresh(size_t bytes)
{
    char *wider =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wider == MAP_FAILED)
        return NULL;
    const size_t before = round_up((uintptr_t)wider, HUGE_PAGE) - (uintptr_t)wider;
    unmap(wider, before);
    unmap(wider + before + bytes, HUGE_PAGE - before);
#ifdef MADV_HUGEPAGE
    (void)madvise(wider + before, bytes, MADV_HUGEPAGE);
#endif
    return wider + before;
}

/* The shortest run that has `bytes`, or else the longest. */
static rap_page_run *best_run(rap_pages *kept, size_t bytes)
{
    rap_page_run *best = kept->runs;
    for (rap_page_run *run = best + 1; run < kept->runs + kept->count; run++)
        if (best->bytes < bytes ? run->bytes > best->bytes
                                : run->bytes >= bytes && run->bytes < best->bytes)
            best = run;
    return best;
}

/* Up to `bytes`, from a store that is not empty. */
static rap_page_run take_run(rap_pages *kept, size_t bytes)
{
    rap_page_run *run = best_run(kept, bytes);
    const rap_page_run taken = {run->start, run->bytes < bytes ? run->bytes : bytes};
    *run = (rap_page_run){run->start + taken.bytes, run->bytes - taken.bytes};
    if (run->bytes == 0)
        *run = kept->runs[--kept->count];
    kept->bytes -= taken.bytes;
    return taken;
}

static void keep_run(rap_pages *kept, rap_page_run run)
{
    if (kept->keepers == 0 || kept->count == RAP_MAX_PAGE_RUNS) {
        unmap(run.start, run.bytes);
    } else if (run.bytes > 0) {
        kept->runs[kept->count++] = run;
        kept->bytes += run.bytes;
    }
}

static bool move_run(rap_page_run run, char *to)
{
#ifdef MREMAP_FIXED
    return mremap(run.start, run.bytes, run.bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) != MAP_FAILED;
#else
    return run.start == to;
#endif
}

/* On failure the block is gone. A failed move may leave a hole that another thread maps at once, so
 * that stretch is left alone. */
static bool move_runs_into(rap_pages *kept, char *block, size_t mapped, pieces *moved)
{
    const size_t huge = mapped - mapped % HUGE_PAGE;
    for (size_t at = 0; at < huge && kept->count > 0 && moved->count < MAX_PIECES;) {
        const rap_page_run run = take_run(kept, huge - at);
        if (!move_run(run, block + at)) {
            unmap(run.start, run.bytes);
            unmap(block, at);
            unmap(block + at + run.bytes, mapped - at - run.bytes);
            return false;
        }
        moved->bytes[moved->count++] = run.bytes;
        at += run.bytes;
    }
    return true;
}

void *rap_allocate_pages(rap_pages *kept, size_t bytes)
{
    const size_t mapped = mapped_bytes(bytes);
    pieces moved = {0};
    char *block = map_fresh(mapped);
    if (!block || !move_runs_into(kept, block, mapped, &moved)) {
        rap_trim_pages(kept, 0);
        moved.count = 0;
        block = map_fresh(mapped);
    }
    if (block)
        memcpy(block + bytes, &moved, sizeof moved);
    return block;
}

void rap_release_pages(rap_pages *kept, void *block, size_t bytes)
{
    char *next = block;
    size_t left = mapped_bytes(bytes);
    pieces moved;
    memcpy(&moved, next + bytes, sizeof moved);
    for (size_t k = 0; k < moved.count; k++) {
        keep_run(kept, (rap_page_run){next, moved.bytes[k]});
        next += moved.bytes[k];
        left -= moved.bytes[k];
    }
    const size_t huge = left - left % HUGE_PAGE;
    keep_run(kept, (rap_page_run){next, huge});
    unmap(next + huge, left - huge);
}

void rap_trim_pages(rap_pages *kept, size_t bytes)
{
    while (kept->bytes > bytes) {
        const rap_page_run run = take_run(kept, round_up(kept->bytes - bytes, HUGE_PAGE));
        unmap(run.start, run.bytes);
    }
}

void rap_keep_pages(rap_pages *kept)
{
    kept->keepers++;
}

void rap_return_pages(rap_pages *kept)
{
    if (--kept->keepers == 0)
        rap_trim_pages(kept, 0);
}
