// A running sum that keeps what each addition rounds away, so that its error does not grow with the
// number of terms. Start from {0}.
#pragma once

#include <math.h>

typedef struct {
    double sum, lost;
} CompensatedSum;

// Knuth's two-sum, which is exact whichever of the two is greater.
static inline void compensated_add(CompensatedSum *total, double term) {
    const double sum = total->sum + term, taken = sum - total->sum;
    total->lost += (total->sum - (sum - taken)) + (term - taken);
    total->sum = sum;
}

static inline double compensated_value(CompensatedSum total) {
    return isfinite(total.sum) ? total.sum + total.lost : total.sum;
}
