// Number text against the C library.
#include "base/number.h"
#include "base/text.h"
#include "expect.h"

static void check_parse(const char *text) {
    double value = NAN;
    EXPECT(number_parse(text, &value) && value == strtod(text, NULL), "%s read as %.17g", text,
           value);
}

static void check_print(double value) {
    char text[NUMBER_TEXT];
    number_print(value, text);
    EXPECT(strtod(text, NULL) == value, "%.17g printed as %s", value, text);
    check_parse(text);
    if (value == 0 || fabs(value) >= 1e-4)
        return;
    char expected[NUMBER_TEXT];
    snprintf(expected, sizeof expected, "%.15g", value);
    if (strtod(expected, NULL) != value)
        snprintf(expected, sizeof expected, "%.17g", value);
    EXPECT(text_equals(text, expected), "%s printed as %s", expected, text);
}

static void check_neighbors(double value) {
    check_print(nextafter(value, 0));
    check_print(value);
    check_print(nextafter(value, INFINITY));
}

int main(void) {
    Random *random = random_new(1);
    char text[64];
    for (size_t i = 0; i < 300000; i++) {
        const double reach = i % 4 ? 20 : 300;
        const double value =
            random_normal(random) * pow(10, reach * (2 * random_uniform(random) - 1));
        check_print(value);
        snprintf(text, sizeof text, "%.*g", (int)(1 + i % 22), value);
        check_parse(text);
        check_print(strtod(text, NULL));
        // All but exactly between two doubles, where rounding twice goes wrong.
        snprintf(text, sizeof text, "%.18Le", ((long double)value + nextafter(value, 0)) / 2);
        check_parse(text);
    }
    // Where the count of digits, or the gap between doubles, changes.
    for (int power = -330; power < 55; power++) {
        check_neighbors(ldexp(1, power));
        check_neighbors(pow(10, power));
    }
    const char *const good[] = {"9007199254740993",
                                "9007199254740992.5",
                                "4503599627370497.5",
                                "9999999999999999999e27",
                                "1e-27",
                                "0e999",
                                "4.9e-324",
                                "1e-400",
                                " +.5 ",
                                "5.",
                                "1E+05",
                                "0.000000000000000000000000000000001"};
    for (size_t k = 0; k < LENGTH(good); k++)
        check_parse(good[k]);
    const char *const bad[] = {"",    " ",   "-",     ".",   "e5",  "1e",   "0x10",
                               "inf", "nan", "1e999", "1,5", "1 2", "1.2.3"};
    for (size_t k = 0; k < LENGTH(bad); k++)
        EXPECT(!number_parse(bad[k], &(double){0}), "'%s' was accepted", bad[k]);
    const char *const short_forms[] = {"0.1",   "-2.5", "100",   "0.0001",
                                       "1e-05", "0.3",  "1e+20", "123456.789"};
    for (size_t k = 0; k < LENGTH(short_forms); k++) {
        number_print(strtod(short_forms[k], NULL), text);
        EXPECT(text_equals(text, short_forms[k]), "%s printed as %s", short_forms[k], text);
    }
    random_free(random);
    return failures > 0;
}
