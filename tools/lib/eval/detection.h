// How well the positive class is found, and how well its probability is scaled.
#pragma once

#include "eval/curves.h"

typedef struct {
    double precision, recall, f1;
} Detection;

Detection detection_of(const Scored *scored);

// The precision at each positive row's score, averaged over those rows, with no interpolation.
double average_precision(const Scored *scored, const Curve *roc);

// The slope of a logistic regression of the class on the log odds of `prob` (Cox 1958). Under 1,
// the probabilities are too sure. NaN if they separate the classes, as there is then no optimum.
double calibration_slope(const Scored *scored);
