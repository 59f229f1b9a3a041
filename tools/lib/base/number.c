// A million-row pipe spends most of its time here if left to strtod and printf. Up to 19 digits
// and a power of ten up to 27 are exact in an 80-bit long double, so one operation converts them.
// The C library takes every other number. LC_NUMERIC is never set, so it stays "C".
#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_DIGITS = 19, EXACT_POWER = LDBL_MANT_DIG >= 64 ? 27 : -1, ROUND_TRIP_DIGITS = 17 };

static const long double POWERS[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                     1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                     1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                     1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static long double times_power(long double x, long power) {
    return power < 0 ? x / POWERS[-power] : x * POWERS[power];
}

// The double nearest to digits × 10^power, or NaN where rounding twice could miss it.
static double nearest_double(uint64_t digits, long power) {
    if (labs(power) > EXACT_POWER)
        return NAN;
    const long double wide = times_power((long double)digits, power);
    const double value = (double)wide;
    const long double mirrored = 2 * wide - value;
    const bool is_halfway = wide != value && (double)mirrored == mirrored;
    return is_halfway ? NAN : value;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *skip_spaces(const char *c) {
    while (*c == ' ')
        c++;
    return c;
}

static const char *skip_sign(const char *c) {
    return *c == '-' || *c == '+' ? c + 1 : c;
}

// Appends a run of digits to `value`, which wraps round if there are too many, and counts them.
static long read_digits(const char **cursor, uint64_t *value) {
    const char *c = *cursor;
    uint64_t digits = *value;
    for (; is_digit(*c); c++)
        digits = digits * 10 + (uint64_t)(*c - '0');
    const long count = c - *cursor;
    *cursor = c;
    *value = digits;
    return count;
}

bool number_parse(const char *text, double *value) {
    text = skip_spaces(text);
    const char *c = skip_sign(text);
    long leading_zeros = 0;
    for (const char *z = c; *z == '0' || *z == '.'; z++)
        leading_zeros += *z == '0';
    uint64_t digits = 0;
    long count = read_digits(&c, &digits), power = 0;
    if (*c == '.') {
        c++;
        power = -read_digits(&c, &digits);
        count -= power;
    }
    if (count == 0)
        return false;
    bool is_short = count - leading_zeros <= EXACT_DIGITS;
    if (*c == 'e' || *c == 'E') {
        const long sign = c[1] == '-' ? -1 : 1;
        c = skip_sign(c + 1);
        uint64_t exponent = 0;
        const long length = read_digits(&c, &exponent);
        if (length == 0)
            return false;
        is_short = is_short && length <= 4;
        power += is_short ? sign * (long)exponent : 0;
    }
    if (*skip_spaces(c) != '\0')
        return false;
    const double size = is_short ? nearest_double(digits, power) : NAN;
    *value = isnan(size) ? strtod(text, NULL) : *text == '-' ? -size : size;
    return isfinite(*value);
}

// Writes digits × 10^power without an exponent.
static size_t print_plain(uint64_t digits, long power, char *text) {
    for (; power < 0 && digits % 10 == 0; power++)
        digits /= 10;
    char buffer[2 * NUMBER_TEXT] = "";
    char *const end = buffer + NUMBER_TEXT, *c = end;
    for (; power < -1; power += 2, digits /= 100) {
        *--c = (char)('0' + digits % 100 % 10);
        *--c = (char)('0' + digits % 100 / 10);
    }
    if (power < 0) {
        *--c = (char)('0' + digits % 10);
        digits /= 10;
    }
    if (c != end)
        *--c = '.';
    do
        *--c = (char)('0' + digits % 10);
    while ((digits /= 10) != 0);
    memcpy(text, c, NUMBER_TEXT - 1);
    return (size_t)(end - c);
}

// The fewest of 15, 16 or 17 digits that read back to `size`, which lies in [1e-4, 1e15).
static size_t print_moderate(double size, char *text) {
    if (size == floor(size))
        return print_plain((uint64_t)size, 0, text);
    long power = (long)floor(ilogb(size) * (M_LN2 / M_LN10)) - (ROUND_TRIP_DIGITS - 1);
    long double scaled = times_power(size, -power);
    if (scaled >= POWERS[ROUND_TRIP_DIGITS])
        scaled = times_power(size, -++power);
    const uint64_t digits = (uint64_t)llrintl(scaled);
    if (nearest_double((digits + 50) / 100, power + 2) == size)
        return print_plain((digits + 50) / 100, power + 2, text);
    if (nearest_double((digits + 5) / 10, power + 1) == size)
        return print_plain((digits + 5) / 10, power + 1, text);
    return print_plain(digits, power, text);
}

size_t number_print(double value, char text[NUMBER_TEXT]) {
    if (isnan(value) || value == 0)
        return (size_t)(stpcpy(text, value == 0 ? "0" : "NaN") - text);
    if (EXACT_POWER > 0 && fabs(value) >= 1e-4 && fabs(value) < 1e15) {
        const size_t sign = value < 0;
        text[0] = '-';
        return sign + print_moderate(fabs(value), text + sign);
    }
    int length = snprintf(text, NUMBER_TEXT, "%.15g", value);
    if (strtod(text, NULL) != value)
        length = snprintf(text, NUMBER_TEXT, "%.17g", value);
    return (size_t)length;
}
