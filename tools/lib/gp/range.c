#include "gp/range.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>

enum {
    FEWEST_FOR_STRAYS = 10, // distinct values
    VALUES_A_STRAY = 100,   // besides the two that there may always be
    VALUES_A_MARGIN = 40,
};

// From the middle values out, until the step to the next is longer than the range so far.
static Range range_of(const double *distinct, size_t count) {
    const size_t most_strays = count < FEWEST_FOR_STRAYS ? 0 : 2 + count / VALUES_A_STRAY;
    const double *v = distinct;
    size_t low = most_strays, high = count - 1 - most_strays;
    while (high + 1 < count && v[high + 1] - v[high] <= v[high] - v[low])
        high++;
    while (low > 0 && v[low] - v[low - 1] <= v[high] - v[low])
        low--;
    const size_t last = (high - low + VALUES_A_MARGIN - 1) / VALUES_A_MARGIN;
    return (Range){.low = {.at = v[low],
                           .margin = v[low + last] - v[low],
                           .gap = low > 0 ? v[low] - v[low - 1] : DBL_MAX},
                   .high = {.at = v[high],
                            .margin = v[high] - v[high - last],
                            .gap = high + 1 < count ? v[high + 1] - v[high] : DBL_MAX}};
}

Range *ranges_new(const double *x, size_t rows, size_t p) {
    Range *ranges = NEW(Range, p);
    for (size_t d = 0; d < p; d++) {
        double *column = column_of(x, rows, p, d), *sorted = sorted_copy(column, rows);
        ranges[d] = range_of(sorted, drop_repeats(sorted, rows));
        free(sorted);
        free(column);
    }
    return ranges;
}

static void store_edge(Archive *file, const char *name, Edge *edge) {
    store_number(file, name, &edge->at);
    store_number(file, "margin", &edge->margin);
    store_number(file, "gap", &edge->gap);
}

void ranges_store(Archive *file, Range **ranges, size_t p) {
    bool has_ranges = *ranges != NULL;
    store_optional_flag(file, "ranges", &has_ranges);
    if (has_ranges && file->is_loading)
        *ranges = NEW(Range, p);
    for (size_t d = 0; has_ranges && d < p; d++) {
        store_edge(file, "low", &(*ranges)[d].low);
        store_edge(file, "high", &(*ranges)[d].high);
    }
}
