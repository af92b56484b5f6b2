#include "io/numbers.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

rap_status rap_open_c_locale(rap_context *ctx, locale_t *locale)
{
    *locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return *locale ? RAP_SUCCESS
                   : RAP_FAIL(ctx, RAP_ERROR_OUT_OF_MEMORY, "out of memory for the C locale");
}

rap_status rap_parse_integer(locale_t locale, const char *word, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll_l(word, &end, 10, locale);
    if (end == word || *end)
        return RAP_ERROR_FORMAT;
    return errno == ERANGE ? RAP_ERROR_OVERFLOW : RAP_SUCCESS;
}

/* A float is rounded once, straight from the text. */
static double to_real(locale_t locale, const char *word, bool single, char **end)
{
    return single ? (double)strtof_l(word, end, locale) : strtod_l(word, end, locale);
}

rap_status rap_parse_real(locale_t locale, char *word, bool single, double *value)
{
    char *end = NULL;
    errno = 0;
    *value = to_real(locale, word, single, &end);
    if (*end == 'D' || *end == 'd') {
        char *exponent = end;
        const char letter = *exponent;
        *exponent = 'e';
        errno = 0;
        *value = to_real(locale, word, single, &end);
        *exponent = letter;
    }
    if (end == word || *end)
        return RAP_ERROR_FORMAT;
    return errno == ERANGE && isinf(*value) ? RAP_ERROR_OVERFLOW : RAP_SUCCESS;
}

static void print_digits(double value, int digits, char text[RAP_REAL_TEXT_BYTES])
{
    (void)snprintf(text, RAP_REAL_TEXT_BYTES, "%.*g", digits, value);
}

void rap_format_real(locale_t locale, double value, bool single, char text[RAP_REAL_TEXT_BYTES])
{
    locale_t callers = uselocale(locale);
    print_digits(value, single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, text);
    /* Such a run suggests a short decimal: 0.1 should not become 0.10000000000000001. */
    if (strstr(text, "000") || strstr(text, "999")) {
        char shorter[RAP_REAL_TEXT_BYTES];
        print_digits(value, single ? FLT_DIG : DBL_DIG, shorter);
        if (to_real(locale, shorter, single, NULL) == value)
            memcpy(text, shorter, strlen(shorter) + 1);
    }
    (void)uselocale(callers);
}
