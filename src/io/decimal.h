/* Plain decimal numbers, converted several times faster than by strtod, to the same bits. */
#ifndef RAP_IO_DECIMAL_H
#define RAP_IO_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With 19 digits before them, these reach every normal double. */
enum { RAP_LEAST_POWER = -327, RAP_GREATEST_POWER = 308 };

/* The leading 64 bits of each power of ten, rounded down. */
typedef struct rap_powers_of_ten {
    uint64_t bits[RAP_GREATEST_POWER - RAP_LEAST_POWER + 1];
} rap_powers_of_ten;

void rap_compute_powers_of_ten(rap_powers_of_ten *powers);

/* Converts the number at the start of `text`, correctly rounded, and returns its end. Returns NULL
 * for what needs strtod: other spellings, the ends of the range, and values close to a tie. */
const char *rap_scan_decimal(const rap_powers_of_ten *powers, const char *text, bool single,
                             double *value);

static inline bool rap_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Likewise for 1 to 18 digits without a sign. */
static inline const char *rap_scan_digits(const char *text, int64_t *value)
{
    const char *end = text;
    uint64_t sum = 0;
    for (; rap_is_digit(*end); end++)
        sum = 10 * sum + (uint64_t)(*end - '0');
    *value = (int64_t)sum;
    return end > text && end - text <= 18 ? end : NULL;
}

#endif
