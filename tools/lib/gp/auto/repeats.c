#include "gp/auto/repeats.h"

#include "base/memory.h"
#include "numeric/array.h"

double repeat_target(const TrainRows *train, const Repeat *repeat, size_t output) {
    if (!train->classes)
        return train->y[repeat->set] + repeat->deviation / train->unit;
    return (repeat->label == train->classes - train->outputs + output) - train->base[output];
}

// The other sets' prediction of a set is the prior, and the rest of its rows are one observation.
Predictive leave_repeats_out(const Member *member, const TrainRows *train) {
    if (train->repeat_count == 0)
        return (Predictive){0};
    const size_t outputs = train->outputs;
    size_t *sets = NEW(size_t, train->n), *place = NEW(size_t, train->n), count = 0;
    for (size_t k = 0; k < train->n; k++)
        if (train->recurs[k]) {
            place[k] = count;
            sets[count++] = k;
        }
    Predictive prior = posterior_leave_out(&member->posterior, sets, count);
    const Predictive predictive = predictive_new(train->repeat_count, outputs);
    for (size_t i = 0; i < train->repeat_count; i++) {
        const Repeat *repeat = &train->repeats[i];
        const size_t k = repeat->set;
        const double variance = prior.variance[place[k]], noise = member->prior.noise;
        const double rest = fmax(train->weight[k] - repeat->weight, 0);
        const double gain = variance / (variance * rest + noise);
        for (size_t c = 0; c < outputs; c++) {
            const double mean = prior.mean[place[k] * outputs + c];
            const double surprise = train->weight[k] * (train->y[k * outputs + c] - mean) -
                                    repeat->weight * (repeat_target(train, repeat, c) - mean);
            predictive.mean[i * outputs + c] = mean + gain * surprise;
        }
        predictive.variance[i] = gain * noise;
    }
    predictive_free(&prior);
    FREE(place);
    FREE(sets);
    return predictive;
}

// Adds a repeat to the running means of the half at that place.
static void add_repeat(const TrainRows *train, const Repeat *repeat, size_t at, Halved *h) {
    h->weight[at] += repeat->weight;
    const double part = repeat->weight / h->weight[at];
    for (size_t c = 0; c < train->outputs; c++)
        h->y[at * train->outputs + c] +=
            part * (repeat_target(train, repeat, c) - h->y[at * train->outputs + c]);
    for (size_t c = 0; c < train->classes; c++)
        h->shares[at * train->classes + c] +=
            part * ((c == repeat->label) - h->shares[at * train->classes + c]);
}

Halved halve_recurring(const TrainRows *train, const size_t *rows, size_t count) {
    Halved h = {.count = count, .rows = RESIZE(size_t, COPY(size_t, rows, count), 2 * count)};
    size_t *second = NEW(size_t, train->n), *next = NEW(size_t, train->n),
           *first = NEW(size_t, train->n);
    for (size_t i = 0; i < count; i++)
        if (train->recurs[rows[i]]) {
            first[rows[i]] = next[rows[i]] = i;
            second[rows[i]] = h.count;
            h.rows[h.count++] = rows[i];
        }
    h.y = gather(train->y, train->outputs, h.rows, h.count);
    h.weight = gather(train->search_weight, 1, h.rows, h.count);
    h.shares = train->classes ? gather(train->shares, train->classes, h.rows, h.count) : NULL;
    for (size_t i = 0; i < h.count; i++)
        if (train->recurs[h.rows[i]])
            h.weight[i] = 0;
    for (size_t i = 0; i < train->repeat_count; i++) {
        const size_t k = train->repeats[i].set;
        if (second[k] > 0) {
            add_repeat(train, train->repeats + i, next[k], &h);
            next[k] = next[k] == first[k] ? second[k] : first[k];
        }
    }
    FREE(first);
    FREE(next);
    FREE(second);
    return h;
}
