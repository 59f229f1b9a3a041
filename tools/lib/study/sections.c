#include "study/sections.h"

#include <ctype.h>
#include <math.h>

enum { MOST_DECIMALS = 6, MOST_DIGITS = 5 };

Shown shown_within(Estimate e, double value) {
    const double decimals = 1 - floor(log10(e.high - e.low));
    if (!(decimals >= 1 && decimals <= MOST_DECIMALS) ||
        !(log10(fabs(value)) + decimals < MOST_DIGITS))
        return shown(decimals < 1 ? round(value) : value);
    return shown_to(value, (int)decimals);
}

void put_estimate(Document *document, Estimate e) {
    put_cell(document, "%s (%s to %s)", shown_within(e, e.value).text, shown_within(e, e.low).text,
             shown_within(e, e.high).text);
}

void put_remark(Document *document, const char *remark) {
    put_item(document, "%c%s.", *remark & 0x80 ? *remark : toupper(*remark), remark + 1);
}
