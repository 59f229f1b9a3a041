// Warnings about train rows that a learner fits without complaint, but badly. Each learner asks
// for those that can hurt it.
#pragma once

#include "base/remedy.h"
#include "data/data.h"
#include "data/robust.h"

typedef struct {
    const Data *data;
    char *const *names;  // of the features
    const size_t *lines; // of the input, for each of the data's rows
    const RobustStats *features;
    RobustStats target;
} Diagnostics;

Diagnostics diagnostics_of(const Data *data, const RobustStats *features, char *const *names,
                           const size_t *lines);
double diagnostics_variance(const Diagnostics *train); // summed over the features, without outliers

// Each returns whether it warned.
bool warn_of_feature_outliers(const Diagnostics *train);
bool warn_of_target_outliers(const Diagnostics *train);
bool warn_of_mixed_units(const Diagnostics *train);
bool warn_of_offsets(const Diagnostics *train);
bool warn_of_tiny_features(const Diagnostics *train, double lambda); // beside the penalty λ/2 ‖w‖²
bool warn_of_weight_scale(const Diagnostics *train); // which weighs the loss against the penalty
bool warn_of_copies_in_folds(const Diagnostics *train, const Folds *folds);
// `fitted` has values, or class numbers.
bool warn_of_flat_fit(const Diagnostics *train, const double *fitted, Remedy remedy);

// warn_of_feature_outliers for columns that are in no Data.
bool warn_of_outliers(char *const *names, const RobustStats *stats, size_t count,
                      const size_t *lines);
