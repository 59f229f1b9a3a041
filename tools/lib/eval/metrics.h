// How good predictions are. An undefined metric is NaN.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t n;
    size_t classes; // 0 for regression, 2 for scores, or the number of labels if `is_labeled`
    bool is_labeled;
    size_t bins;
    double *y;         // a value, ±1 (NaN if it is not known which), or a class number
    double *pred;      // a value, a score, or a class number
    double *prob, *sd; // or NULL
} Scored;

Scored scored_subset(const Scored *scored, const size_t *rows, size_t count);
void scored_free(Scored *scored);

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
