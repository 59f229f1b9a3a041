// Predictions beside their targets, as the metrics and curves take them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// All that the metrics need of a row's probabilities, however many classes there are.
enum { MARK_OF_ACTUAL, MARK_OF_PREDICTED, MARK_BRIER, MARK_TOP_TWO, MARKS };

typedef struct {
    size_t n;
    size_t classes; // 0 for regression, 2 for scores, or the number of labels if `is_labeled`
    bool is_labeled;
    bool are_counts; // a regression that also has a Poisson deviance
    double power;    // optional: the Tweedie power of that deviance, if it is above 1
    size_t bins;
    double *y;              // a value, ±1 (NaN if it is not known which), or a class number
    double *pred;           // a value, a score, or a class number
    double *prob, *sd;      // or NULL
    double *decided;        // optional, with scores: ±1, in place of their sign
    double *covered, *size; // optional: 1 if the row's interval or set holds y, and how large it is
    double *marks;          // optional, with labels: MARKS numbers for each row
    double *weight;         // optional, and positive: a row counts as that many copies
    size_t *group, *time;   // optional, as clusters_of takes them

    // Optional, with values:
    size_t level_count;
    const double *levels; // rising; they are borrowed
    double *quantiles;    // one for each level in each row; NULL for those of the normal of `sd`
    double *mean;         // what should add up to the targets' total

    double *pinball, *crps, *cost; // optional: each row's loss
} Scored;

// A class number; of two classes, 1 is the positive one.
static inline double predicted_class(const Scored *s, size_t i) {
    return s->is_labeled ? s->pred[i] : (s->decided ? s->decided : s->pred)[i] >= 0;
}

static inline double actual_class(const Scored *s, size_t i) {
    return s->is_labeled ? s->y[i] : s->y[i] > 0;
}

double positive_count(const Scored *scored); // of two classes, by weight
double negative_count(const Scored *scored);

// Fills in row i's marks, from its probability of each class and then of any other labels.
void scored_mark(const Scored *scored, size_t i, const double *prob, size_t width);

Scored scored_subset(const Scored *scored, const size_t *rows, size_t count);
// Of many classes with probabilities: whether the predicted one is right, as a problem of two.
Scored scored_top_class(const Scored *scored);
void scored_free(Scored *scored);
