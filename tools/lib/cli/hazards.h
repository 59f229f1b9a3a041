// Warnings about train rows that a learner fits without complaint, but badly. Each learner asks
// for those that can hurt it.
#pragma once

#include "cli/schema.h"
#include "numeric/bulk.h"

typedef struct {
    const Data *data;
    const Schema *schema;
    const Table *table;
    const size_t *rows; // of the table, for each of the data's
    Bulk *features, target;
} Survey;

Survey survey_of(const Data *data, const Schema *schema, const Table *table, const size_t *rows);
void survey_free(Survey *survey);
double survey_variance(const Survey *survey); // the sum over the features, without far values

// Each returns whether it warned.
bool warn_of_far_features(const Survey *survey);
bool warn_of_far_target(const Survey *survey);
bool warn_of_mixed_units(const Survey *survey);
bool warn_of_offsets(const Survey *survey);
bool warn_of_muted_features(const Survey *survey, double lambda); // by the penalty λ/2 ‖w‖²
bool warn_of_weight_scale(const Survey *survey, const char *option); // that it multiplies
bool warn_of_copies_in_folds(const Survey *survey, const Folds *folds);
bool warn_of_flat_fit(const Survey *survey, const Prediction *all_rows);

// The same for any columns, whose bulks are of the listed rows of the table.
bool warn_of_far_values(const Table *table, const size_t *rows, char *const *names,
                        const Bulk *bulks, size_t count);
