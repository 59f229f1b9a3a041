#include "gp/auto/repeats.h"

#include "base/memory.h"
#include "numeric/array.h"

double repeat_target(const Sample *s, const Repeat *repeat, size_t output) {
    if (!s->classes)
        return s->y[repeat->set] + repeat->deviation / s->unit;
    return (repeat->label == s->classes - s->outputs + output) - s->base[output];
}

// What the other sets say of a set is the prior, and the rest of its rows are one observation.
Forecast leave_repeats_out(const Member *member, const Sample *s) {
    if (s->repeat_count == 0)
        return (Forecast){0};
    const size_t outputs = s->outputs;
    size_t *sets = NEW(size_t, s->n), *place = NEW(size_t, s->n), count = 0;
    for (size_t k = 0; k < s->n; k++)
        if (s->recurs[k]) {
            place[k] = count;
            sets[count++] = k;
        }
    Forecast prior = member_leave_out(member, s, sets, count);
    const Forecast forecast = {NEW(double, s->repeat_count *outputs), NEW(double, s->repeat_count)};
    for (size_t i = 0; i < s->repeat_count; i++) {
        const Repeat *repeat = &s->repeats[i];
        const size_t k = repeat->set;
        const double variance = prior.variance[place[k]], noise = member->prior.noise;
        const double rest = fmax(s->weight[k] - repeat->weight, 0);
        const double gain = variance / (variance * rest + noise);
        for (size_t c = 0; c < outputs; c++) {
            const double mean = prior.mean[place[k] * outputs + c];
            const double surprise = s->weight[k] * (s->y[k * outputs + c] - mean) -
                                    repeat->weight * (repeat_target(s, repeat, c) - mean);
            forecast.mean[i * outputs + c] = mean + gain * surprise;
        }
        forecast.variance[i] = gain * noise;
    }
    forecast_free(&prior);
    FREE(place);
    FREE(sets);
    return forecast;
}

static void add_repeat(const Sample *s, const Repeat *repeat, size_t at, Halved *h) {
    h->weight[at] += repeat->weight;
    const double part = repeat->weight / h->weight[at];
    for (size_t c = 0; c < s->outputs; c++)
        h->y[at * s->outputs + c] +=
            part * (repeat_target(s, repeat, c) - h->y[at * s->outputs + c]);
    for (size_t c = 0; c < s->classes; c++)
        h->shares[at * s->classes + c] +=
            part * ((c == repeat->label) - h->shares[at * s->classes + c]);
}

Halved halve_recurring(const Sample *s, const size_t *rows, size_t count) {
    Halved h = {.count = count, .rows = RESIZE(size_t, COPY(size_t, rows, count), 2 * count)};
    size_t *second = NEW(size_t, s->n), *next = NEW(size_t, s->n), *first = NEW(size_t, s->n);
    for (size_t i = 0; i < count; i++)
        if (s->recurs[rows[i]]) {
            first[rows[i]] = next[rows[i]] = i;
            second[rows[i]] = h.count;
            h.rows[h.count++] = rows[i];
        }
    h.y = gather(s->y, s->outputs, h.rows, h.count);
    h.weight = gather(s->search_weight, 1, h.rows, h.count);
    h.shares = s->classes ? gather(s->shares, s->classes, h.rows, h.count) : NULL;
    for (size_t i = 0; i < h.count; i++)
        if (s->recurs[h.rows[i]])
            h.weight[i] = 0;
    for (size_t i = 0; i < s->repeat_count; i++) {
        const size_t k = s->repeats[i].set;
        if (second[k] > 0) {
            add_repeat(s, s->repeats + i, next[k], &h);
            next[k] = next[k] == first[k] ? second[k] : first[k];
        }
    }
    FREE(first);
    FREE(next);
    FREE(second);
    return h;
}

void halved_free(Halved *halved) {
    FREE(halved->rows);
    FREE(halved->y);
    FREE(halved->weight);
    FREE(halved->shares);
}
