// Finding the setting with the highest score, among those that are not taken.
#pragma once

#include "numeric/random.h"
#include "suggest/space.h"

typedef struct {
    size_t count;
    double *at;
} PointList;

void point_list_add(PointList *list, const double *point, size_t dim);

// Returns a new array, with a score for each point.
typedef double *Scorer(const void *context, const double *points, size_t count);

typedef struct {
    const Space *space;
    Scorer *score;
    const void *context;
    const PointList *taken;
} Quest;

// The place of the best point in a list, or ABSENT if all are taken.
size_t seek_among(Quest quest, PointList list);
// Writes the best point that it finds in the whole space, and returns false if it finds none. It
// also looks around the `hints`.
bool seek_anywhere(Quest quest, PointList hints, Random *random, double *point);

// A Scorer, whose context is the quest itself: how well a point fills the space between the taken
// ones.
double *spacing_scores(const void *context, const double *points, size_t count);
