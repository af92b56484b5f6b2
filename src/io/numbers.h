/* Numbers as text, the same in every locale. */
#ifndef RAP_IO_NUMBERS_H
#define RAP_IO_NUMBERS_H

#include "core/context.h"

#include <locale.h>

enum { RAP_REAL_TEXT_BYTES = 32 };

/* The "C" locale, which the caller passes to freelocale. */
rap_status rap_open_c_locale(rap_context *ctx, locale_t *locale);

/* Each takes the whole of `word`, sets no message, and fails with RAP_ERROR_FORMAT or, if the
 * number is too large for its type, RAP_ERROR_OVERFLOW. A real number may have Fortran's exponent
 * D, or its exponent of three digits without a letter. */
rap_status rap_parse_integer(locale_t locale, const char *word, int64_t *value);
rap_status rap_parse_real(locale_t locale, char *word, bool single, double *value);

typedef enum rap_wholeness {
    RAP_WHOLE,
    RAP_NOT_WHOLE,
    RAP_MAY_BE_ROUNDED /* its units are not among its digits, or are beyond those of a double */
} rap_wholeness;

/* An integer that was printed as a real number, such as 1.200e+01. */
rap_wholeness rap_parse_whole_real(locale_t locale, char *word, int64_t *value);

/* Writes text that reads back to the same bits. */
void rap_format_real(locale_t locale, double value, bool single, char text[RAP_REAL_TEXT_BYTES]);

#endif
