// How far an observed share may be from the true one.
#pragma once

typedef struct {
    double low, high;
} Band;

// Wilson's 95% score interval, for a share of `n` trials. It keeps a width at 0 and 1.
Band wilson_interval(double share, double n);
