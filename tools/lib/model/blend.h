// A weighted sum of other models' predictions: of their values, or of their log odds.
#pragma once

#include "model/prediction.h"

typedef struct {
    size_t members, classes; // no classes for values
    double *weights;
    double sd_scale; // from the members' mean sd to the blend's; 0 if it has none
    double bias;     // of two classes' log odds
    double floor;    // added to each probability, so that no member's 0 can rule a class out
} Blend;

// `held_out` has each member's predictions of the data's rows, made without them. With more than
// two classes, each has probabilities. The data's features are not used.
Blend blend_fit(const Data *data, const Prediction *held_out, size_t members);
Prediction blend_predict(const Blend *blend, const Prediction *members, size_t rows);
void blend_free(Blend *blend);
