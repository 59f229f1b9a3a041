// Counts, for a stack that fits values. The Poisson likelihood is expanded about the rates of a
// pilot, which gives each row a working response and a weight, as a step of IRLS does. The stack
// fits those, and so the logarithm of the rate. The pilot's error enters only as its square.
#pragma once

#include "model/auto/stack.h"

// A count of mean m has the variance scale · m + dispersion · m². The scale is 1, but for amounts,
// which have a unit.
typedef struct {
    double scale, dispersion;
} CountVariance;

typedef struct {
    double factor; // on the exponential of the stack's value
    CountVariance variance;
} CountLink;

Status stack_fit_counts(Stack *stack, CountLink *link, const Data *data, StackSettings settings);

// At an offset of 0.
Values stack_predict_counts(const Stack *stack, const CountLink *link, const double *x, size_t rows,
                            bool wants_sd);

void count_link_store(Archive *file, CountLink *link);
