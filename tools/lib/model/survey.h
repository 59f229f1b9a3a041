// Warnings about train rows that a learner fits without complaint, but badly. Each learner asks
// for those that can hurt it.
#pragma once

#include "base/remedy.h"
#include "numeric/bulk.h"
#include "numeric/data.h"

typedef struct {
    const Data *data;
    char *const *names;  // of the features
    const size_t *lines; // of the input, for each of the data's rows
    const Bulk *features;
    Bulk target;
} Survey;

Survey survey_of(const Data *data, const Bulk *features, char *const *names, const size_t *lines);
double survey_variance(const Survey *survey); // the sum over the features, without far values

// Each returns whether it warned.
bool warn_of_far_features(const Survey *survey);
bool warn_of_far_target(const Survey *survey);
bool warn_of_mixed_units(const Survey *survey);
bool warn_of_offsets(const Survey *survey);
bool warn_of_muted_features(const Survey *survey, double lambda); // by the penalty λ/2 ‖w‖²
bool warn_of_weight_scale(const Survey *survey); // where it shifts the balance of loss and penalty
bool warn_of_copies_in_folds(const Survey *survey, const Folds *folds);
// `fitted` has values, or class numbers.
bool warn_of_flat_fit(const Survey *survey, const double *fitted, Remedy remedy);

// warn_of_far_features for columns that are in no Data.
bool warn_of_far_values(char *const *names, const Bulk *bulks, size_t count, const size_t *lines);
