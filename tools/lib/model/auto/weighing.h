// The stack's weights, from its parts' scores for the held-out rows.
#pragma once

#include "gp/auto/validation.h"

// The first parts are the families of GPs, one of each style.
enum { PART_TREES = STYLES, PART_NETWORKS, PARTS };

enum { FEWEST_ROWS = 40 }; // that can show more than the GPs' priors do

const char *part_name(size_t part);

typedef struct {
    double of[PARTS]; // on each part's scores
    double bias;      // of two classes' log odds
} Weights;

// Whether enough rows are held out, and of the rarer classes too, to weigh any part but the GPs.
bool can_weigh_parts(const TrainRows *train, const Validation *held);

// A part that was not fitted has no scores.
Weights weigh_parts(const TrainRows *train, const Validation *held, double *const scores[PARTS]);

// The listed sets as rows that any learner can take, with their places as the features. `trials` is
// for classes: a set gets a row of that weight for each class that it has. `set_of` gets each row's
// place in the list.
Data rows_of_sets(const TrainRows *train, RowList sets, const double *trials, size_t **set_of);
