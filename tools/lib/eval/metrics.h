// How good predictions are. An undefined metric is NaN.
#pragma once

#include "eval/scored.h"

enum { MOST_METRICS = 10 };

typedef struct {
    size_t count;
    const char *name[MOST_METRICS];
    double value[MOST_METRICS];
} Metrics;

Metrics metrics_of(const Scored *scored);

double metric_rmse(const Scored *scored);
double metric_auc(const Scored *scored); // ties count half
double metric_accuracy(const Scored *scored);

// classes × classes counts, a row for each actual class.
double *confusion_counts(const Scored *scored);
