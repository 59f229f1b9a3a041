// From the nonconformity scores of held-out rows to the bound that a new row's score is to keep.
#pragma once

#include <stddef.h>

typedef struct {
    size_t n;
    const double *score;
    const double *weight;       // optional
    const size_t *group, *time; // optional, as clusters_of takes them
    const size_t *fold;         // optional, with times: rows of one fold came from one fit
} Conformity;

// How many independent rows of equal weight the scores are worth.
double conformity_effective_rows(const Conformity *held);

// Split conformal prediction takes the score of that rank among n. Here it is the weighted quantile
// at rank/n, or at level · (m + 1)/m for m effective rows, whichever is greater.
double conformity_quantile(const Conformity *held, double level, size_t rank, double effective);

// The same for a bound on one side, at a level on either side of a half. It returns the share of
// the weight that is to lie within the bound: below an upper one, or above a lower one.
double one_sided_share(double level, size_t n, double effective);

// In time, errors may grow with the distance from the last fitted row, and from one fold to the
// next. This factor, from 1 to 2, carries both forward over new rows that span two folds' length.
double conformity_growth(const Conformity *held);

// The p from 1 to 2 for which a variance in proportion to meanᵖ best fits some counts, by the
// normal pseudo-likelihood (Carroll and Ruppert 1988). It is 1 for Poisson counts.
double variance_power(const double *y, const double *mean, const double *weight, size_t n);
