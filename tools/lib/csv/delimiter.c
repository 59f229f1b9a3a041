#include "csv/delimiter.h"

#include "base/memory.h"
#include "base/message.h"
#include "csv/records.h"

// How many of the first records have the commonest width above 1; 0 if most are not cut at all.
static size_t consistency(const char *text, Dialect dialect) {
    Records sample = records_sample(text, dialect);
    const Record *records = sample.records;
    size_t best = 0, cut = 0;
    for (size_t r = 0; r < sample.count; r++) {
        if (records[r].count == 1)
            continue;
        size_t alike = 0;
        for (size_t other = 0; other < sample.count; other++)
            alike += records[other].count == records[r].count;
        best = max_size(best, alike);
        cut++;
    }
    records_free(&sample);
    return 2 * cut >= sample.count ? best : 0;
}

char delimiter_find(const char *text, char comment) {
    static const char *const NAMES[] = {"comma", "semicolon", "tab", "bar"};
    size_t score[LENGTH(NAMES)], best = 0;
    for (size_t k = 0; k < LENGTH(NAMES); k++) {
        score[k] = consistency(text, (Dialect){DELIMITERS[k], comment});
        best = score[k] > score[best] ? k : best;
    }
    if (score[best] == 0)
        return '\0';
    for (size_t k = best + 1; k < LENGTH(NAMES); k++)
        if (score[k] == score[best])
            fail_with(CHOOSE_THE_DELIMITER, "both the %s and the %s cut the lines evenly",
                      NAMES[best], NAMES[k]);
    return DELIMITERS[best];
}
