#include "io/numbers.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* Fortran prints no more than a few dozen digits. */
enum { FORTRAN_TEXT_BYTES = 128 };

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

/* Fortran drops the E to make room for a third digit of the exponent: 0.1-100. The rule is kept
 * this narrow so that a range, a date or a sum is not taken for a number. */
static bool is_bare_exponent(const char *word, const char *rest)
{
    const size_t mantissa = (size_t)(rest - word);
    return (*rest == '+' || *rest == '-') && rest[1] != '0' && strspn(rest + 1, DIGITS) == 3 &&
           !rest[4] && memchr(word, '.', mantissa) &&
           strspn(word, "+-.0123456789") == strlen(word) && strlen(word) + 1 < FORTRAN_TEXT_BYTES;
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
    } else if (end != word && is_bare_exponent(word, end)) {
        char text[FORTRAN_TEXT_BYTES];
        (void)snprintf(text, sizeof text, "%.*se%s", (int)(end - word), word, end);
        errno = 0;
        *value = to_real(locale, text, single, NULL);
        end += strlen(end);
    }
    if (end == word || *end)
        return RAP_ERROR_FORMAT;
    return errno == ERANGE && isinf(*value) ? RAP_ERROR_OVERFLOW : RAP_SUCCESS;
}

/* Judges by the digits, since the nearest double may be whole where the text is not. */
rap_wholeness rap_parse_whole_real(locale_t locale, char *word, int64_t *value)
{
    double real = 0;
    const char *digits = word + (*word == '+' || *word == '-');
    const int64_t before_point = (int64_t)strspn(digits, DIGITS);
    const char *fraction = digits + before_point + (digits[before_point] == '.');
    const int64_t after_point = (int64_t)strspn(fraction, DIGITS);
    const char *exponent = fraction + after_point;
    int64_t shift = 0;
    if (rap_parse_real(locale, word, false, &real) != RAP_SUCCESS ||
        (*exponent && (!strchr("eEdD", *exponent) ||
                       rap_parse_integer(locale, exponent + 1, &shift) != RAP_SUCCESS)))
        return RAP_NOT_WHOLE;
    if (shift > after_point || fabs(real) >= 0x1p53)
        return RAP_MAY_BE_ROUNDED;
    /* Digit i of the fraction stays behind the point if i >= shift; negative i come before it. */
    for (int64_t i = shift > -before_point ? shift : -before_point; i < after_point; i++)
        if ((i < 0 ? digits[before_point + i] : fraction[i]) != '0')
            return RAP_NOT_WHOLE;
    *value = (int64_t)real;
    return RAP_WHOLE;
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
