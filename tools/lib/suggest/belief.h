// What the surrogate says of settings, in the results' own units.
#pragma once

#include "suggest/improvement.h"
#include "suggest/runs.h"

typedef struct {
    double *pred, *sd;
} Belief;

// Of a new result at each point.
Belief belief_at(const Surrogate *surrogate, PointList points);
// The expected amount by which a point's true result beats the best of the runs, pending ones too.
double expected_improvement(const Draws *draws, const double *point);

typedef struct {
    size_t run;      // among the finished: that with the best posterior mean
    double pred, sd; // of its true mean
    double chance;   // that no other setting that was run is better
} Leader;

Leader leader_of(const Surrogate *surrogate, const Runs *runs, Random *random);
// Some of the runs with the highest gains.
PointList front_runners(const Surrogate *surrogate, const Runs *runs);
