/* The default allocator's large host blocks, which are made of huge pages.
 *
 * The system clears each fresh page at its first touch, which costs a setup about as much as a pass
 * over its data. So between rap_keep_pages and rap_return_pages a released block's pages are kept,
 * and moved into the next blocks, whatever their sizes. Fresh ones are taken only when none are
 * left, and so the peak does not rise. */
#ifndef RAP_CORE_PAGES_H
#define RAP_CORE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

enum { RAP_MAX_PAGE_RUNS = 64 };

/* Consecutive huge pages that the system holds as one mapping. */
typedef struct rap_page_run {
    char *start;
    size_t bytes;
} rap_page_run;

/* Starts as zeros. */
typedef struct rap_pages {
    int keepers, count;
    size_t bytes; /* of all runs */
    rap_page_run runs[RAP_MAX_PAGE_RUNS];
} rap_pages;

/* Whether a block of this size is made of pages. None is under a sanitizer, or off Linux. */
bool rap_is_paged(size_t bytes);

/* NULL on failure. The block is not cleared. */
void *rap_allocate_pages(rap_pages *kept, size_t bytes);
void rap_release_pages(rap_pages *kept, void *block, size_t bytes);

/* Gives pages back to the system until no more than `bytes` are kept. */
void rap_trim_pages(rap_pages *kept, size_t bytes);

/* These pair up, within one public call, and may nest. The last return leaves no page kept. */
void rap_keep_pages(rap_pages *kept);
void rap_return_pages(rap_pages *kept);

#endif
