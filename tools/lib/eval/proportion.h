// How far an observed share may be from the true one.
#pragma once

typedef struct {
    double low, high;
} Band;

// Wilson's 95% score interval, for a share of `n` trials. It keeps a width at 0 and 1.
Band wilson_interval(double share, double n);
double wilson_trials(double share, Band band); // the `n` that gave that interval

// The chance of at most that share in `n` trials, which need not be a whole number.
double binomial_lower_tail(double share, double n, double probability);
