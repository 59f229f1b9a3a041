#include "gp/auto/range.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>

enum {
    FEWEST_FOR_STRAYS = 10, // distinct values
    VALUES_A_STRAY = 100,   // besides the two that there may always be
    VALUES_A_MARGIN = 40,
    STEPS_BY_A_BREAK = 8, // at least
};

// A break is a step this many times as long as the others near the edge together.
static const double BREAK = 3;

// `inward` is 1 from the lowest value and -1 from the highest, and there are `steps` between them.
static double length_of(const double *edge, ptrdiff_t inward, size_t from, size_t to) {
    return fabs(edge[inward * (ptrdiff_t)to] - edge[inward * (ptrdiff_t)from]);
}

static size_t margin_steps(size_t steps) {
    return (steps + VALUES_A_MARGIN - 1) / VALUES_A_MARGIN;
}

// How many values lie beyond a break in the margin, if it has one.
static size_t beyond_break(const double *edge, ptrdiff_t inward, size_t steps) {
    const size_t last = margin_steps(steps), near = max_size(2 * last, STEPS_BY_A_BREAK);
    for (size_t k = 0; near <= steps && k < last; k++) {
        const double step = length_of(edge, inward, k, k + 1);
        if (step > BREAK * (length_of(edge, inward, 0, near) - step))
            return k + 1;
    }
    return 0;
}

static Edge edge_of(const double *edge, ptrdiff_t inward, size_t steps, bool has_strays) {
    const size_t beyond = beyond_break(edge, inward, steps);
    return (Edge){.at = *edge,
                  .margin = length_of(edge, inward, beyond, beyond + margin_steps(steps)),
                  .skip = length_of(edge, inward, 0, beyond),
                  .gap = has_strays ? fabs(edge[-inward] - *edge) : DBL_MAX};
}

// The range grows from the middle values out, until the next step is many times its width.
static Range range_of(const double *v, size_t count, bool is_core) {
    const size_t most_strays = count < FEWEST_FOR_STRAYS ? 0 : 2 + count / VALUES_A_STRAY;
    const double widths = is_core ? 1 : DOUBTFUL_WIDTHS;
    size_t low = most_strays, high = count - 1 - most_strays;
    while (high + 1 < count && v[high + 1] - v[high] <= widths * (v[high] - v[low]))
        high++;
    while (low > 0 && v[low] - v[low - 1] <= widths * (v[high] - v[low]))
        low--;
    if (is_core) {
        const size_t steps = high - low;
        high -= beyond_break(v + high, -1, steps);
        low += beyond_break(v + low, 1, steps);
    }
    return (Range){.low = edge_of(v + low, 1, high - low, low > 0),
                   .high = edge_of(v + high, -1, high - low, high + 1 < count)};
}

typedef struct {
    const double *x;
    size_t rows, p;
    const size_t *levels;
    bool is_core;
    Range *ranges;
} Measuring;

static void measure_feature(void *context, size_t d) {
    const Measuring *m = context;
    if (m->levels && m->levels[d] > 0) {
        m->ranges[d] = (Range){.low.at = UNSEEN_LEVEL, .high.at = (double)m->levels[d]};
        return;
    }
    double *column = column_of(m->x, m->rows, m->p, d), *sorted = sorted_copy(column, m->rows);
    m->ranges[d] = range_of(sorted, drop_repeats(sorted, m->rows), m->is_core);
    FREE(sorted);
    FREE(column);
}

static Range *each_range(const double *x, size_t rows, size_t p, const size_t *levels,
                         bool is_core) {
    Measuring m = {x, rows, p, levels, is_core, NEW(Range, p)};
    parallel_for(measure_feature, &m, p, deserves_threads(rows, p));
    return m.ranges;
}

Range *ranges_new(const double *x, size_t rows, size_t p, const size_t *levels) {
    return each_range(x, rows, p, levels, false);
}

Range *cores_new(const Data *data) {
    return each_range(data->x, data->n, data->p, data->levels, true);
}

static void store_edge(Archive *file, const char *name, Edge *edge) {
    store_number(file, name, &edge->at);
    store_number(file, "margin", &edge->margin);
    store_number(file, "skip", &edge->skip);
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
