#include "study/sections.h"

#include <ctype.h>

void put_estimate(Document *document, Estimate e) {
    put_cell(document, "%s (%s to %s)", shown(e.value).text, shown(e.low).text, shown(e.high).text);
}

void put_remark(Document *document, const char *remark) {
    put_item(document, "%c%s.", *remark & 0x80 ? *remark : toupper(*remark), remark + 1);
}
