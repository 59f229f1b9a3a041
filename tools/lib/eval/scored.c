#include "eval/scored.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <stdlib.h>

static double class_count(const Scored *scored, double sign) {
    double count = 0;
    for (size_t i = 0; i < scored->n; i++)
        count += weight_at(scored->weight, i) * (1 + sign * scored->y[i]) / 2;
    return count;
}

double positive_count(const Scored *scored) {
    return class_count(scored, 1);
}

double negative_count(const Scored *scored) {
    return class_count(scored, -1);
}

// The chance that a class is among the two likeliest, if ties are broken at random.
static double in_top_two(const double *prob, size_t width, size_t class) {
    double above = 0, level = 0;
    for (size_t c = 0; c < width; c++) {
        above += prob[c] > prob[class];
        level += prob[c] == prob[class];
    }
    return prob[class] > 0 ? fmin(fmax((2 - above) / level, 0), 1) : 0;
}

void scored_mark(const Scored *scored, size_t i, const double *prob, size_t width) {
    const size_t actual = (size_t)scored->y[i];
    double *marks = scored->marks + i * MARKS, brier = 0;
    for (size_t c = 0; c < width; c++)
        brier += square(prob[c] - (c == actual));
    marks[MARK_OF_ACTUAL] = prob[actual];
    marks[MARK_OF_PREDICTED] = prob[(size_t)scored->pred[i]];
    marks[MARK_BRIER] = brier;
    marks[MARK_TOP_TWO] = in_top_two(prob, width, actual);
}

Scored scored_subset(const Scored *scored, const size_t *rows, size_t count) {
    Scored part = *scored;
    part.n = count;
    part.y = gather(scored->y, 1, rows, count);
    part.pred = gather(scored->pred, 1, rows, count);
    part.prob = gather(scored->prob, 1, rows, count);
    part.sd = gather(scored->sd, 1, rows, count);
    part.decided = gather(scored->decided, 1, rows, count);
    part.covered = gather(scored->covered, 1, rows, count);
    part.size = gather(scored->size, 1, rows, count);
    part.marks = gather(scored->marks, MARKS, rows, count);
    part.weight = gather(scored->weight, 1, rows, count);
    part.quantiles = gather(scored->quantiles, scored->level_count, rows, count);
    part.mean = gather(scored->mean, 1, rows, count);
    part.pinball = gather(scored->pinball, 1, rows, count);
    part.crps = gather(scored->crps, 1, rows, count);
    part.cost = gather(scored->cost, 1, rows, count);
    part.group = gather_counts(scored->group, rows, count);
    part.time = gather_counts(scored->time, rows, count);
    return part;
}

Scored scored_top_class(const Scored *s) {
    const Scored top = {.n = s->n,
                        .classes = 2,
                        .bins = s->bins,
                        .y = NEW(double, s->n),
                        .prob = NEW(double, s->n),
                        .weight = s->weight ? COPY(double, s->weight, s->n) : NULL};
    for (size_t i = 0; i < s->n; i++) {
        top.y[i] = s->pred[i] == s->y[i] ? 1 : -1;
        top.prob[i] = s->marks[i * MARKS + MARK_OF_PREDICTED];
    }
    return top;
}

void scored_free(Scored *scored) {
    FREE(scored->y);
    FREE(scored->pred);
    FREE(scored->prob);
    FREE(scored->sd);
    FREE(scored->decided);
    FREE(scored->covered);
    FREE(scored->size);
    FREE(scored->marks);
    FREE(scored->weight);
    FREE(scored->group);
    FREE(scored->time);
    FREE(scored->quantiles);
    FREE(scored->mean);
    FREE(scored->pinball);
    FREE(scored->crps);
    FREE(scored->cost);
}
