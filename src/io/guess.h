/* What the first lines of a file suggest that it is. */
#ifndef RAP_IO_GUESS_H
#define RAP_IO_GUESS_H

#include <locale.h>
#include <stdbool.h>

typedef struct rap_guess {
    bool has_banner;       /* Matrix Market's */
    int lines_to_skip;     /* before that banner, where PETSc has put its own */
    bool is_list;          /* plain numbers, in a shape that CSR text cannot have */
    bool counts_from_zero; /* as an AMGX file may say in a comment */
    const char *advice;    /* names another tool's format, for a refusal; or NULL */
} rap_guess;

/* `text` is the start of the file, and may end anywhere. */
rap_guess rap_guess_format(locale_t locale, const char *text);

#endif
