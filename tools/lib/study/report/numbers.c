#include "study/report/numbers.h"

#include "study/run/pool.h"

#include <math.h>
#include <string.h>

enum { MOST_DECIMALS = 6, MOST_DIGITS = 5 };

static const char *with_thousands(double value) {
    const char *text = phrase("%.0f", fabs(value));
    for (int place = (int)strlen(text) - 3; place > 0; place -= 3)
        text = phrase("%.*s,%s", place, text, text + place);
    return value < 0 ? phrase("-%s", text) : text;
}

const char *shown(double value) {
    if (fabs(value) >= 9999.5 && fabs(value) < 1e15)
        return with_thousands(value);
    return isnan(value) ? "undefined" : phrase("%.4g", value + 0.0);
}

const char *shown_count(size_t count) {
    return with_thousands((double)count);
}

const char *shown_to(double value, int decimals) {
    const bool rounds_to_zero = fabs(value) < 0.5 * pow(10, -decimals);
    return phrase("%.*f", decimals, rounds_to_zero ? 0 : value);
}

const char *shown_beside(Estimate e, double value) {
    const double decimals = 1 - floor(log10(e.high - e.low));
    if (decimals >= 1 && decimals <= MOST_DECIMALS && log10(fabs(value)) + decimals < MOST_DIGITS)
        return shown_to(value, (int)decimals);
    return shown(decimals < 1 ? round(value) : value);
}

const char *shown_interval(Estimate e) {
    return phrase("%s to %s", shown_beside(e, e.low), shown_beside(e, e.high));
}

const char *shown_estimate(Estimate e) {
    return phrase("%s (%s)", shown_beside(e, e.value), shown_interval(e));
}
