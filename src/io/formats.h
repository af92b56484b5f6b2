/* The readers of the formats. Each reads to the end of the file, into triplets or a list that
 * already have their types. */
#ifndef RAP_IO_FORMATS_H
#define RAP_IO_FORMATS_H

#include "io/scanner.h"
#include "io/triplets.h"

/* The limit of every size in the library. */
#define RAP_MAX_FILE_COUNT (INT64_C(1) << 56)

/* Rows, or dense values, cost memory whether or not the file has entries for them. This bounds what
 * a damaged header can take. */
enum { RAP_MAX_EMPTY_BITS = 27 };

typedef enum rap_field {
    RAP_FIELD_REAL, /* integers too */
    RAP_FIELD_COMPLEX,
    RAP_FIELD_PATTERN
} rap_field;

typedef struct rap_market_header {
    bool is_array;
    rap_field field;
    rap_symmetry symmetry;
    int64_t rows, cols;
    int64_t entries; /* in the file, before symmetry adds more */
} rap_market_header;

/* Whether the text starts, after white space, with %%MatrixMarket. */
bool rap_has_market_banner(locale_t locale, const char *text);

/* Leaves the scanner on the size line. */
rap_status rap_read_market_header(rap_scanner *scanner, rap_market_header *header);

/* Refuses sizes beyond the limits before it reads an entry. */
rap_status rap_read_market_entries(rap_scanner *scanner, const rap_market_header *header,
                                   bool for_dense, rap_entry_list *triplets);

/* `cols` is as in rap_file_options. `vector` stays empty if the file has none. */
rap_status rap_read_csr_text(rap_scanner *scanner, int64_t cols, rap_entry_list *triplets,
                             rap_list *vector);

/* Each of these characters starts a comment in a plain list. */
#define RAP_LIST_COMMENTS "#%"

rap_status rap_read_list(rap_scanner *scanner, rap_arena *arena, rap_value_type type,
                         rap_list *vector);

/* Appends the line's next word, which is a real number. */
rap_status rap_add_next_value(rap_scanner *scanner, rap_arena *arena, rap_value_type type,
                              rap_list *values);

#endif
