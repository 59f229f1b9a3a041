// The vector reader of decimals against the C library.
#include "base/memory.h"
#include "expect.h"
#include "table/decimals_simd.h"

#include <string.h>

enum { LONGEST = 64 };

// Whatever follows the NUL must not matter. The block ends where the reader must stop.
static char *with_litter(Random *random, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = memcpy(NEW(char, size + DECIMALS_OVERREAD), text, size);
    for (size_t k = size; k < size + DECIMALS_OVERREAD; k++)
        copy[k] = "0189.-e\xff"[random_below(random, 9)];
    return copy;
}

// Reads the text in some lane, among others.
static double read_one(Random *random, const char *text) {
    char *own = with_litter(random, text), *other = with_litter(random, "-2.5");
    const size_t count = 1 + random_below(random, 12), place = random_below(random, count);
    const char *texts[DECIMALS_AT_ONCE];
    for (size_t k = 0; k < count; k++)
        texts[k] = k == place ? own : other;
    double values[DECIMALS_AT_ONCE];
    SIMD_PICK(decimals_read)(texts, count, values);
    for (size_t k = 0; k < count; k++)
        EXPECT(k == place || values[k] == -2.5, "'%s' disturbed another lane", text);
    FREE(own);
    FREE(other);
    return values[place];
}

// Returns whether the reader took the text on.
static bool check(Random *random, const char *text) {
    char *end = NULL;
    const double value = read_one(random, text), expected = strtod(text, &end);
    EXPECT(isnan(value) || (*end == '\0' && end > text && value == expected &&
                            !signbit(value) == !signbit(expected)),
           "'%s' read as %.17g", text, value);
    return !isnan(value);
}

int main(void) {
    enum { TRIALS = 60000 };
    Random *random = random_new(1);
    char text[LONGEST];
    size_t taken = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        snprintf(text, sizeof text, "%.17g", random_normal(random));
        taken += check(random, text);
        const double value = random_normal(random) * pow(10, 20 * random_uniform(random) - 11);
        snprintf(text, sizeof text, "%.*f", (int)(i % 28), value);
        check(random, text);
        text[random_below(random, strlen(text))] = "/:.-e ,\xb0"[random_below(random, 8)];
        check(random, text);
        // All but exactly between two doubles, where rounding twice goes wrong.
        snprintf(text, sizeof text, "%.23Lf", ((long double)value + nextafter(value, 0)) / 2);
        check(random, text);
    }
    EXPECT(taken > 0.99 * TRIALS, "it took only %zu of %d usual numbers", taken, TRIALS);
    const char *const plain[] = {"0", "-0", "-0.000", "5.", "0000007", "9999999.99999999999999999"};
    for (size_t k = 0; k < LENGTH(plain); k++)
        EXPECT(check(random, plain[k]), "'%s' was left", plain[k]);
    const char *const bad[] = {"",   "-",   ".",     "-.",          "--1",
                               "1-", "1..", "1.2.3", "4294967297x", "NaN"};
    for (size_t k = 0; k < LENGTH(bad); k++)
        EXPECT(!check(random, bad[k]), "'%s' was taken", bad[k]);
    random_free(random);
    return failures > 0;
}
