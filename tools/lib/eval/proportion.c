#include "eval/proportion.h"

#include "numeric/array.h"

Band wilson_interval(double share, double n) {
    const double a = square(NORMAL_95) / n;
    const double center = (share + a / 2) / (1 + a);
    const double half = sqrt(a * share * (1 - share) + square(a / 2)) / (1 + a);
    return (Band){fmax(0, center - half), fmin(1, center + half)};
}
