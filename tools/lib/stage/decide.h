// From the probability of one of two classes to a label.
#pragma once

#include "stage/stage.h"

typedef struct {
    double threshold;  // the least probability that is called positive
    double cost_ratio; // another way to give that, or NaN
} DecideSettings;

// The threshold with the least expected cost, if a miss costs `ratio` times a false alarm.
static inline double threshold_for_costs(double ratio) {
    return 1 / (1 + ratio);
}

extern const StageType DECIDE;
