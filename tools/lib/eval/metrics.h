// How good predictions are. An undefined metric is NaN.
#pragma once

#include "eval/proportion.h"
#include "eval/scored.h"

enum { MOST_METRICS = 18 };

typedef struct {
    size_t count;
    const char *name[MOST_METRICS];
    double value[MOST_METRICS];
} Metrics;

Metrics metrics_of(const Scored *scored);
Band metric_range(const char *name); // the values that it can take

double metric_rmse(const Scored *scored);
double metric_auc(const Scored *scored); // ties count half

double auc_standard_error(const Scored *scored); // of scores that are pure noise

// The one by which fits are compared out of fold: RMSE, Poisson deviance, AUC or accuracy.
double cv_metric(const Scored *scored);
const char *cv_metric_name(size_t classes, bool are_counts);

// classes × classes counts, a row for each actual class.
double *confusion_counts(const Scored *scored);
