// A million-row pipe spends most of its time here if left to strtod and printf. 10ᵏ is 5ᵏ × 2ᵏ, and
// 19 digits and 5²⁷ each fit in 64 bits, so one 128-bit product converts most numbers. The C
// library takes the rest, in the C locale: an OpenMP worker in another program has that program's.
#include "base/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Wide;

enum {
    EXACT_DIGITS = 19,
    EXACT_POWER = 27,
    FRACTION_BITS = DBL_MANT_DIG - 1,
    BIAS = DBL_MAX_EXP - 1
};

// The reciprocal is of the value shifted up to 64 bits, and is rounded down to 64 bits itself.
#define POWER(value)                                                                               \
    { value, (uint64_t)((~(Wide)0 >> 1) / ((Wide)(value) << __builtin_clzll(value))) }

static const struct {
    uint64_t value, reciprocal;
} FIVES[EXACT_POWER + 1] = {POWER(1),
                            POWER(5),
                            POWER(25),
                            POWER(125),
                            POWER(625),
                            POWER(3125),
                            POWER(15625),
                            POWER(78125),
                            POWER(390625),
                            POWER(1953125),
                            POWER(9765625),
                            POWER(48828125),
                            POWER(244140625),
                            POWER(1220703125),
                            POWER(6103515625),
                            POWER(30517578125),
                            POWER(152587890625),
                            POWER(762939453125),
                            POWER(3814697265625),
                            POWER(19073486328125),
                            POWER(95367431640625),
                            POWER(476837158203125),
                            POWER(2384185791015625),
                            POWER(11920928955078125),
                            POWER(59604644775390625),
                            POWER(298023223876953125),
                            POWER(1490116119384765625),
                            POWER(7450580596923828125)};

static double two_to(long power) {
    const uint64_t bits = (uint64_t)(power + BIAS) << FRACTION_BITS;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int binary_exponent(double size) {
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    return (int)(bits >> FRACTION_BITS) - BIAS;
}

// The double nearest to digits / 10ᵏ, or NaN if that is too close to call. The product with the
// reciprocal falls short of the quotient by less than 2.
static double nearest_quotient(uint64_t digits, long k) {
    const int up = __builtin_clzll(digits), down = __builtin_clzll(FIVES[k].value);
    const int64_t least = (int64_t)(((Wide)(digits << up) * FIVES[k].reciprocal) >> 65);
    if ((double)least != (double)(least + 2))
        return NAN;
    return (double)least * two_to(down - up - 62 - k);
}

// The double nearest to digits × 10^power, or NaN where the C library must find it.
static double nearest_double(uint64_t digits, long power) {
    if (power == 0 || digits == 0)
        return (double)digits;
    if (labs(power) > EXACT_POWER)
        return NAN;
    if (power < 0)
        return nearest_quotient(digits, -power);
    return (double)((Wide)digits * FIVES[power].value) * two_to(power);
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
    return c + ((*c == '-') | (*c == '+'));
}

// Appends a run of digits to `value`, which wraps round if there are too many, and counts them.
static inline long read_digits(const char **cursor, uint64_t *value) {
    const char *c = *cursor;
    uint64_t digits = *value;
    for (; is_digit(c[0]) && is_digit(c[1]); c += 2)
        digits = digits * 100 + (uint64_t)((c[0] - '0') * 10 + (c[1] - '0'));
    if (is_digit(*c))
        digits = digits * 10 + (uint64_t)(*c++ - '0');
    const long count = c - *cursor;
    *cursor = c;
    *value = digits;
    return count;
}

static long leading_zeros(const char *c) {
    long count = 0;
    for (; *c == '0' || *c == '.'; c++)
        count += *c == '0';
    return count;
}

// The C library keeps this locale as a constant, so making it can neither fail nor leak.
locale_t use_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static double parse_slowly(const char *text) {
    const locale_t outer = use_c_locale();
    const double value = strtod(text, NULL);
    uselocale(outer);
    return value;
}

bool number_parse(const char *text, double *value) {
    text = skip_spaces(text);
    const char *c = skip_sign(text);
    uint64_t digits = 0;
    long count = read_digits(&c, &digits), power = 0;
    if (*c == '.') {
        c++;
        power = -read_digits(&c, &digits);
        count -= power;
    }
    if (count == 0)
        return false;
    bool is_short = count <= EXACT_DIGITS || count - leading_zeros(skip_sign(text)) <= EXACT_DIGITS;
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
    *value = isnan(size) ? parse_slowly(text) : size * (1 - 2 * (*text == '-'));
    return isfinite(*value);
}

// Writes digits × 10^power without an exponent.
static size_t print_plain(uint64_t digits, long power, char *text) {
    for (; power <= -4 && digits % 10000 == 0; power += 4)
        digits /= 10000;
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

// A double times 10^places, exactly.
typedef struct {
    int places;
    uint64_t whole;
    int64_t fraction, one, gap; // in one unit; the gap is that to the next double
} Scaled;

static Scaled scaled_by(double size, int places) {
    const int last_bit = binary_exponent(size) - FRACTION_BITS, shift = -last_bit - places;
    const uint64_t significand = (uint64_t)(int64_t)(size * two_to(-last_bit));
    const Wide product = (Wide)significand * FIVES[places].value;
    const int64_t one = INT64_C(1) << shift;
    return (Scaled){places, (uint64_t)(product >> shift), (int64_t)product & (one - 1), one,
                    (int64_t)FIVES[places].value};
}

// The places that put 17 digits before the point of a size in [1e-4, 1e15).
static int places_for(double size) {
    static const double TENS[] = {1e-4, 1e-3, 1e-2, 1e-1, 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,
                                  1e6,  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const int next = (binary_exponent(size) * 30103 + 500000) / 100000; // log₁₀ 2 is 0.30103
    return 21 - next - (size >= TENS[next]);
}

// A near tie counts as one, and reads_back keeps 2⁻¹² of a gap clear of halfway. Reading back needs
// neither margin, but they settle which text a double gets, and saved tables are compared as text.
static uint64_t nearest_digits(Scaled x) {
    const int64_t excess = x.fraction - x.one / 2;
    const bool is_tie = imaxabs(excess) <= (x.one / 2) >> __builtin_clzll(x.whole);
    return x.whole + (is_tie ? x.whole % 2 : excess > 0);
}

static bool reads_back(uint64_t digits, Scaled x) {
    const int64_t error = (int64_t)(digits - x.whole) * x.one - x.fraction;
    return imaxabs(error) <= 2047 * x.gap / 4096;
}

// The fewest of 15, 16 or 17 digits that read back to `size`, which lies in [1e-4, 1e15).
static size_t print_moderate(double size, char *text) {
    if (size == floor(size))
        return print_plain((uint64_t)size, 0, text);
    const Scaled scaled = scaled_by(size, places_for(size));
    const uint64_t digits = nearest_digits(scaled);
    const uint64_t sixteen = (digits + 5) / 10, fifteen = (digits + 50) / 100;
    if (reads_back(100 * fifteen, scaled))
        return print_plain(fifteen, 2 - scaled.places, text);
    if (reads_back(10 * sixteen, scaled))
        return print_plain(sixteen, 1 - scaled.places, text);
    return print_plain(digits, -scaled.places, text);
}

// A tiny double times 10^places, to within a unit or two.
static Scaled roughly_scaled_by(double size, int places) {
    enum { UNIT_BITS = 40 };
    int exponent = 0;
    const double significand = frexp(size, &exponent) * two_to(DBL_MANT_DIG);
    Wide product = (Wide)(uint64_t)significand << 64;
    int shift = 64 + DBL_MANT_DIG - exponent - places;
    for (int left = places; left > 0; left -= EXACT_POWER) {
        const uint64_t five = FIVES[left < EXACT_POWER ? left : EXACT_POWER].value;
        const int up = __builtin_clzll(five);
        product = (product >> 64) * (five << up) + ((Wide)(uint64_t)product * (five << up) >> 64);
        shift += up - 64;
    }
    const uint64_t whole = (uint64_t)(product >> shift);
    const int64_t one = INT64_C(1) << UNIT_BITS;
    return (Scaled){places, whole, (int64_t)(product >> (shift - UNIT_BITS)) & (one - 1), one,
                    (int64_t)((double)whole / significand * (double)one)};
}

// What %.15g writes if that reads back, or else %.17g, for a size in (1e-98, 1e-4). Returns 0 where
// the C library must decide.
static size_t print_tiny(double size, char *text) {
    const int exponent = (int)-floor(log10(size));
    const Scaled x = roughly_scaled_by(size, 16 + exponent);
    const uint64_t fifteen = (x.whole + 50) / 100 * 100;
    const int64_t slack = x.gap / 2 - imaxabs((int64_t)(fifteen - x.whole) * x.one - x.fraction);
    const bool has_uneven_gaps = size == two_to(binary_exponent(size));
    if (x.whole < UINT64_C(10000000000000000) || fifteen >= UINT64_C(100000000000000000) ||
        has_uneven_gaps || imaxabs(slack) < 16 || imaxabs(x.fraction - x.one / 2) < 16)
        return 0;
    char *end =
        text + print_plain(slack > 0 ? fifteen : x.whole + (x.fraction > x.one / 2), -16, text);
    memcpy(end, (char[]){'e', '-', (char)('0' + exponent / 10), (char)('0' + exponent % 10), 0}, 5);
    return (size_t)(end + 4 - text);
}

static size_t print_slowly(double value, char text[NUMBER_TEXT]) {
    const locale_t outer = use_c_locale();
    int length = snprintf(text, NUMBER_TEXT, "%.15g", value);
    if (strtod(text, NULL) != value)
        length = snprintf(text, NUMBER_TEXT, "%.17g", value);
    uselocale(outer);
    return (size_t)length;
}

size_t number_print(double value, char text[NUMBER_TEXT]) {
    if (isnan(value) || value == 0)
        return (size_t)(stpcpy(text, value == 0 ? "0" : "NaN") - text);
    const double size = fabs(value);
    const size_t sign = value < 0;
    text[0] = '-';
    if (size >= 1e-4 && size < 1e15)
        return sign + print_moderate(size, text + sign);
    const size_t tiny = size > 1e-98 && size < 1e-4 ? print_tiny(size, text + sign) : 0;
    return tiny > 0 ? sign + tiny : print_slowly(value, text);
}
