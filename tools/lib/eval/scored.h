// Predictions beside their targets, as the metrics and curves take them.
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
    // Optional, with labels: each row's probability of each class, and then of any other labels.
    double *class_prob;
    size_t width; // of such a row
} Scored;

Scored scored_subset(const Scored *scored, const size_t *rows, size_t count);
void scored_free(Scored *scored);
