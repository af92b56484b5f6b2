/* digits * 10^power is estimated by one product of 64 by 64 bits, which decides the rounding unless
 * it is close to a tie (Lemire, Number parsing at a gigabyte per second, 2021). */
#include "io/decimal.h"

#include <float.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

/* The estimate is low by less than this many units of its last bit: 4 from cutting off the power
 * and the product, and 2^64 / 10^18 from dropping the digits after the 19th. */
enum { MAX_ERROR = 32 };

static const uint64_t FULL_DIGITS = UINT64_C(1000000000000000000);

static uint128 normalised(uint128 x)
{
    return x << __builtin_clzll((uint64_t)(x >> 64));
}

/* Each step loses less than 2^-123, so all together stay far below the 64 bits that are kept. */
void rap_compute_powers_of_ten(rap_powers_of_ten *powers)
{
    const uint128 one = (uint128)1 << 127;
    uint128 x = one;
    for (int power = 0; power <= RAP_GREATEST_POWER; power++, x = normalised((x >> 3) * 5))
        powers->bits[power - RAP_LEAST_POWER] = (uint64_t)(x >> 64);
    x = one;
    for (int power = 0; power >= RAP_LEAST_POWER; power--, x = normalised(x / 5))
        powers->bits[power - RAP_LEAST_POWER] = (uint64_t)(x >> 64);
}

/* floor(log2(10^power)), exactly within the table's range. */
static int64_t binary_exponent(int64_t power)
{
    return (217706 * power) >> 16;
}

/* Gives the bits of a double. `digits` is not zero. */
static bool round_to_binary(const rap_powers_of_ten *powers, uint64_t digits, int64_t power,
                            bool single, uint64_t *bits)
{
    if (power < RAP_LEAST_POWER || power > RAP_GREATEST_POWER)
        return false;
    const int zeros = __builtin_clzll(digits);
    const uint64_t product =
        (uint64_t)(((uint128)(digits << zeros) * powers->bits[power - RAP_LEAST_POWER]) >> 64);
    const int shift = !(product >> 63);
    const uint64_t estimate = product << shift;
    const int64_t exponent = binary_exponent(power) + 64 - zeros - shift;
    const int limit = (single ? FLT_MAX_EXP : DBL_MAX_EXP) - 2;
    const int kept = single ? FLT_MANT_DIG : DBL_MANT_DIG;
    const uint64_t tie = UINT64_C(1) << (63 - kept);
    const uint64_t rest = estimate & (2 * tie - 1);
    if (exponent < -limit || exponent > limit || tie - rest <= MAX_ERROR)
        return false;
    /* The leading bit, and a carry from rounding, add to the exponent. */
    const uint64_t significand = (estimate >> (64 - kept)) + (rest > tie);
    *bits = ((uint64_t)(exponent + DBL_MAX_EXP - 2) << (DBL_MANT_DIG - 1)) +
            (significand << (DBL_MANT_DIG - kept));
    return true;
}

/* Appends digits until there are 19 significant ones, and counts those beyond. */
static inline const char *scan_significand(const char *text, uint64_t *digits, int64_t *dropped)
{
    for (; rap_is_digit(*text) && *digits < FULL_DIGITS; text++)
        *digits = 10 * *digits + (uint64_t)(*text - '0');
    for (; rap_is_digit(*text); text++)
        ++*dropped;
    return text;
}

static inline bool scan_sign(const char **text)
{
    const bool is_negative = **text == '-';
    *text += is_negative | (**text == '+');
    return is_negative;
}

const char *rap_scan_decimal(const rap_powers_of_ten *powers, const char *text, bool single,
                             double *value)
{
    const bool is_negative = scan_sign(&text);
    if (!rap_is_digit(text[*text == '.']))
        return NULL;
    uint64_t digits = 0;
    int64_t power = 0;
    text = scan_significand(text, &digits, &power);
    if (*text == '.') {
        const char *fraction = text + 1;
        text = scan_significand(fraction, &digits, &power);
        power -= text - fraction;
    }
    if (*text == 'e' || *text == 'E' || *text == 'd' || *text == 'D') {
        text++;
        const bool is_small = scan_sign(&text);
        int64_t exponent = 0;
        text = rap_scan_digits(text, &exponent);
        if (!text)
            return NULL;
        power += is_small ? -exponent : exponent;
    }
    uint64_t bits = 0;
    if (digits != 0 && !round_to_binary(powers, digits, power, single, &bits))
        return NULL;
    bits |= (uint64_t)is_negative << 63;
    memcpy(value, &bits, sizeof bits);
    return text;
}
