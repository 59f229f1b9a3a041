// A GP that needs no scaling and no tuning: the mean of a few, each with its own learned AutoPrior.
// Each searches without some of the rows, and those then calibrate the error bars or probabilities.
#pragma once

#include "gp/auto/member.h"

typedef struct {
    TrainRows train;
    VecchiaSizes sizes; // zeroed for exact posteriors
    size_t count;
    Member *members;
    double *link;     // θ, for classes
    double amplitude; // for values: turns the first member's sd into the ensemble's
    size_t outliers;  // how many rows were winsorised; not saved
} Ensemble;

// It starts zeroed, and can be freed however these end. Without `keeps_sd`, it gives only means.
Status ensemble_fit(const Data *data, size_t seed, bool keeps_sd, Ensemble *ensemble);
void ensemble_store(Archive *file, Ensemble *ensemble, size_t p, size_t classes);
Status ensemble_restore(Ensemble *ensemble, bool keeps_sd); // once it is loaded
void ensemble_free(Ensemble *ensemble);

typedef struct {
    double *mean, *sd; // the sd is NULL unless variances are needed; a latent one has no noise
} Values;

Values ensemble_values(const Ensemble *ensemble, const double *x, size_t rows, GpNeed need,
                       bool is_latent);

// A row of log probabilities for each row, up to a constant.
double *ensemble_scores(const Ensemble *ensemble, const double *x, size_t rows);
