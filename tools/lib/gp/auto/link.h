// From a regression on 0/1 indicators to the classes' probabilities. With mₖ the fitted share of
// class k, its log odds against the others go as
//
//     slope · mₖ + power · ln softplus(mₖ/softness) + biasₖ.
//
// The second term alone gives back the shares, kept positive, which suits classes that overlap. The
// first sharpens them, which suits classes that do not.
#pragma once

#include <stddef.h>

enum { LINK_SLOPE, LINK_POWER, LINK_SOFTNESS, LINK_BIASES };

typedef struct {
    size_t classes;
    const double *base; // each output's mean, which the regression has had taken off
    // The logarithms of the first three over their usual values, and then the biases.
    const double *theta;
} Link;

static inline size_t link_size(size_t classes) {
    return classes ? LINK_BIASES + classes : 0;
}

// `mean` has score_count(classes) outputs; with two classes, it is for the second.
void link_scores(const Link *link, const double *mean, double *scores); // to be given to softmax

// The log-loss of a row with these shares of the classes, times `weight`. Adds its derivatives.
double link_loss(const Link *link, const double *mean, const double *shares, double weight,
                 double *by_mean, double *grad_theta);

// Minus the log prior of θ, times `weight`. Adds its gradient.
double link_penalty(const Link *link, double weight, double *grad_theta);

// Fits θ to some rows' held-out means.
void link_fit(Link link, const double *means, const double *shares, const double *weight,
              size_t count, double *theta);
