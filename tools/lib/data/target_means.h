// Target encoding: a category's levels as their mean targets and their counts.
#pragma once

#include "base/archive.h"
#include "data/data.h"

// A level's encoding is `width` numbers: score_count(classes) means, and then its count of rows.
// The means are of the value, of the rate of counts, or of being the positive class or each class.
typedef struct {
    size_t levels, width;
    double *encodings; // a row for UNSEEN_LEVEL, and then one for each level
} TargetMeans;

static inline size_t target_means_width(size_t classes) {
    return score_count(classes) + 1;
}

// `codes` has each row's level, below `levels`. The data's features are not read.
TargetMeans target_means_fit(const Data *data, const size_t *codes, size_t levels);

// The encoding of a new row. UNSEEN_LEVEL gets the overall means and a count of 0.
static inline const double *target_means_of(const TargetMeans *means, double code) {
    const bool is_seen = code >= 0 && code < (double)means->levels;
    return means->encodings + (is_seen ? (size_t)code + 1 : 0) * means->width;
}

// The n encodings of the train rows themselves, each from the rows that its fold is predicted from,
// so that none depends on its own target. Where there are no such rows, as in the first of folds
// that look forward, it is that of UNSEEN_LEVEL. Every row must be in a fold.
double *target_means_out_of_fold(const Data *data, const size_t *codes, size_t levels,
                                 const Folds *folds);

void target_means_store(Archive *file, TargetMeans *means, size_t classes);
void target_means_free(TargetMeans *means);
