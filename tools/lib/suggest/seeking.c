// The search needs no gradient, so it treats levels and whole numbers as it does the rest. The best
// of many random points each climb by trying a brood of moves, whose length shrinks when none
// helps.
#include "suggest/seeking.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

#include <float.h>
#include <string.h>

enum {
    SCATTERED = 1024,
    AROUND_HINTS = 256,
    CLIMBERS = 6,
    BROOD = 16,
    FEWEST_GENERATIONS = 24,
    GENERATIONS_A_FACTOR = 3,
    SCORED_AT_ONCE = 4096, // candidates, each of which takes a number for every level
};

static const double FIRST_STRIDE = 0.1, SHRINKING = 0.5, GROWTH = 1.3;
static const double SAME = 1e-9;               // coordinates
static const double USUAL_SQUARED_GAP = 0.034; // which keeps a product of many in range

void point_list_add(PointList *list, const double *point, size_t dim) {
    list->at = RESIZE(double, list->at, (list->count + 1) * dim);
    memcpy(list->at + list->count++ * dim, point, dim * sizeof *point);
}

static bool is_taken(Quest quest, const double *point) {
    const size_t dim = quest.space->count;
    for (size_t i = 0; i < quest.taken->count; i++) {
        size_t d = 0;
        while (d < dim && fabs(quest.taken->at[i * dim + d] - point[d]) < SAME)
            d++;
        if (d == dim)
            return true;
    }
    return false;
}

static double *scores_of(Quest quest, PointList list) {
    stop_if_asked();
    double *scores = quest.score(quest.context, list.at, list.count);
    for (size_t i = 0; i < list.count; i++)
        if (is_taken(quest, list.at + i * quest.space->count))
            scores[i] = -INFINITY;
    return scores;
}

size_t seek_among(Quest quest, PointList list) {
    size_t best = ABSENT;
    double best_score = -INFINITY;
    for (size_t first = 0; first < list.count; first += SCORED_AT_ONCE) {
        const PointList part = {min_size(SCORED_AT_ONCE, list.count - first),
                                list.at + first * quest.space->count};
        double *scores = scores_of(quest, part);
        const size_t own = argmax(scores, part.count);
        if (scores[own] > best_score) {
            best = first + own;
            best_score = scores[own];
        }
        FREE(scores);
    }
    return best;
}

// Among many factors only a few move at a time. One with few values may take any of them.
static void draw_move(const Space *space, const double *from, double stride, Random *random,
                      double *to) {
    const size_t dim = space->count, surely = random_below(random, dim);
    const double share = pow((double)dim, -random_uniform(random));
    for (size_t d = 0; d < dim; d++) {
        const Factor *factor = space->factors + d;
        const bool moves = d == surely || random_uniform(random) < share;
        const double step = fmax(stride, (factor->is_ordered ? 0.5 : 0) / factor_size(factor));
        if (!moves)
            to[d] = from[d] >= 0 && from[d] <= 1 && isinf(factor_size(factor))
                        ? from[d]
                        : factor_snap(factor, from[d]);
        else
            to[d] = factor_snap(factor, factor->is_ordered ? from[d] + step * random_normal(random)
                                                           : random_uniform(random));
    }
}

static PointList draw_starts(const Space *space, PointList hints, Random *random) {
    const size_t dim = space->count, count = SCATTERED + (hints.count > 0 ? AROUND_HINTS : 0);
    const PointList starts = {count, NEW(double, count *dim)};
    for (size_t k = 0; k < SCATTERED * dim; k++)
        starts.at[k] = factor_snap(space->factors + k % dim, random_uniform(random));
    for (size_t i = SCATTERED; i < count; i++)
        draw_move(space, hints.at + i % hints.count * dim, FIRST_STRIDE * random_uniform(random),
                  random, starts.at + i * dim);
    return starts;
}

typedef struct {
    double *at, score[CLIMBERS], stride[CLIMBERS];
} Climbers;

// Half are the best of the scattered starts, since those around the hints are often on one hill.
static Climbers best_starts(Quest quest, PointList starts) {
    const size_t dim = quest.space->count;
    double *scores = scores_of(quest, starts);
    Climbers climbers = {.at = NEW(double, CLIMBERS *dim)};
    for (size_t c = 0; c < CLIMBERS; c++) {
        const size_t best = argmax(scores, c % 2 ? SCATTERED : starts.count);
        memcpy(climbers.at + c * dim, starts.at + best * dim, dim * sizeof(double));
        climbers.score[c] = scores[best];
        climbers.stride[c] = FIRST_STRIDE;
        scores[best] = -INFINITY;
    }
    FREE(scores);
    return climbers;
}

static void climb(Quest quest, Climbers *climbers, Random *random) {
    const size_t dim = quest.space->count;
    const PointList moves = {(size_t)CLIMBERS * BROOD, NEW(double, dim *CLIMBERS *BROOD)};
    for (size_t i = 0; i < moves.count; i++)
        draw_move(quest.space, climbers->at + i / BROOD * dim, climbers->stride[i / BROOD], random,
                  moves.at + i * dim);
    double *scores = scores_of(quest, moves);
    for (size_t c = 0; c < CLIMBERS; c++) {
        const size_t best = c * BROOD + argmax(scores + c * BROOD, BROOD);
        const bool gains = scores[best] > climbers->score[c];
        climbers->stride[c] =
            fmin(climbers->stride[c] * (gains ? GROWTH : SHRINKING), 2 * FIRST_STRIDE);
        if (gains) {
            climbers->score[c] = scores[best];
            memcpy(climbers->at + c * dim, moves.at + best * dim, dim * sizeof(double));
        }
    }
    FREE(scores);
    FREE(moves.at);
}

bool seek_anywhere(Quest quest, PointList hints, Random *random, double *point) {
    const size_t dim = quest.space->count;
    const PointList starts = draw_starts(quest.space, hints, random);
    Climbers climbers = best_starts(quest, starts);
    for (size_t generation = 0; generation < FEWEST_GENERATIONS + GENERATIONS_A_FACTOR * dim;
         generation++)
        climb(quest, &climbers, random);
    const size_t best = argmax(climbers.score, CLIMBERS);
    for (size_t d = 0; d < dim; d++)
        point[d] = factor_snap(quest.space->factors + d, climbers.at[best * dim + d]);
    FREE(climbers.at);
    FREE(starts.at);
    return climbers.score[best] > -INFINITY;
}

// Multiplies each taken point's crowding by what one factor adds to it. The axis wraps around, so
// that its ends are not favoured.
static void crowd(const Factor *factor, double at, const double *taken, size_t count,
                  double *crowding) {
    const double least = square(0.25 / fmin(factor_size(factor), (double)count + 1));
    const double stretch = factor->is_ordered ? 1 : 1 / SAME; // all other levels are far
#pragma omp simd
    for (size_t j = 0; j < count; j++) {
        const double apart = stretch * fabs(at - taken[j]),
                     gap = apart < 1 ? 0.5 - fabs(apart - 0.5) : 0.5;
        crowding[j] *= USUAL_SQUARED_GAP / (gap * gap + least);
    }
}

// The maximum projection criterion (Joseph, Gul and Ba 2015), which spreads the points along each
// axis as well as in the whole.
double *spacing_scores(const void *context, const double *points, size_t count) {
    const Quest *quest = context;
    const size_t dim = quest->space->count, others = quest->taken->count;
    double *scores = NEW(double, count), *crowding = NEW(double, others),
           *axes = NEW(double, dim *others);
    for (size_t k = 0; k < dim * others; k++)
        axes[k] = quest->taken->at[k % others * dim + k / others];
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < others; j++)
            crowding[j] = 1;
        for (size_t d = 0; d < dim; d++)
            crowd(quest->space->factors + d, points[i * dim + d], axes + d * others, others,
                  crowding);
        scores[i] = -fmin(sum(crowding, others), DBL_MAX);
    }
    FREE(axes);
    FREE(crowding);
    return scores;
}
