// Sums, moments and order of plain arrays, and the small functions that losses are made of.
#pragma once

#include <math.h>
#include <stddef.h>

#define NORMAL_95 1.959963984540054 // 95% of a normal lies within this many sd

double sum(const double *values, size_t count);
double dot(const double *a, const double *b, size_t count);
void scale_by(double *values, double factor, size_t count);
void multiply_each(double *values, const double *factors, size_t count);
void add_multiple(double *values, double factor, const double *other, size_t count);
double smallest(const double *values, size_t count);
double largest(const double *values, size_t count);
size_t argmax(const double *values, size_t count); // the first, if several tie

typedef struct {
    double mean, sd; // the population sd, exactly 0 for equal values
} Moments;

Moments moments(const double *values, size_t count, size_t stride);

// In these, `weight` may be NULL for equal weights.
static inline double weight_at(const double *weight, size_t i) {
    return weight ? weight[i] : 1;
}

double total_weight(const double *weight, size_t count);
double weighted_mean(const double *values, const double *weight, size_t count);
double weighted_sd(const double *values, const double *weight, size_t count); // the population's
// The least value at or below which that share of the weight lies, or else the greatest.
double weighted_quantile(const double *values, const double *weight, size_t count, double share);
// The half-width of a 95% band: the ⌈0.95 (n + 1)⌉-th smallest of n held-out errors, as in split
// conformal prediction, or else the largest. It holds whatever the errors' tails are.
double band_half_width(const double *errors, const double *weight, size_t n);

size_t *first_numbers(size_t count); // 0, 1, 2, ...
// The numbers below n that are not among the rising `rows`.
size_t *other_rows(const size_t *rows, size_t count, size_t n);

// Codes are small whole numbers, such as each row's group.
size_t count_codes(const size_t *codes, size_t count); // the largest, plus 1
size_t *code_order(const size_t *codes, size_t count); // as sort_order gives it
size_t close_gaps(size_t *codes, size_t count); // renumbers them in order, and returns count_codes

// The rows sorted by code: those of code c are rows[start[c]] up to rows[start[c + 1]], in order.
typedef struct {
    size_t *rows, *start;
} RowsByCode;

RowsByCode rows_by_code(const size_t *codes, size_t count, size_t code_count);
void rows_by_code_free(RowsByCode *sorted);

// New arrays of the listed rows, or NULL for no array. The rows of `values` are `width` long.
double *gather(const double *values, size_t width, const size_t *rows, size_t count);
size_t *gather_counts(const size_t *counts, const size_t *rows, size_t count);

// New arrays of every row less `origin`, and of one column.
double *less_origin(const double *values, size_t rows, size_t width, const double *origin);
double *column_of(const double *values, size_t rows, size_t width, size_t column);

// The indices that put the values in rising order, ties in their given order.
size_t *sort_order(const double *values, size_t count);
size_t *falling_order(const double *values, size_t count); // likewise
double *sorted_copy(const double *values, size_t count);
size_t drop_repeats(double *sorted, size_t count);                    // returns how many are left
double quantile(const double *sorted, size_t count, double fraction); // linearly interpolated
size_t count_below(const double *sorted, size_t count, double value);

double log_sum_exp(const double *scores, size_t count);
void softmax(double *scores, size_t count);

static inline double square(double x) {
    return x * x;
}

static inline double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

// (eᵏˣ − 1) / k, and its limit at k = 0
static inline double expm1_over(double k, double x) {
    return k == 0 ? x : expm1(k * x) / k;
}

// Half the Tweedie deviance of y from the mean exp(f). A power of 1 gives Poisson's, and 2 the
// gamma's. It keeps its digits near 0.
static inline double half_deviance(double y, double f, double power) {
    if (y == 0)
        return exp((2 - power) * f) / (2 - power);
    const double excess = f - log(y);
    return (power == 1 ? y : pow(y, 2 - power)) *
           (expm1_over(2 - power, excess) - expm1_over(1 - power, excess));
}

typedef struct {
    double slope, curvature;
} DevianceDerivatives;

// Of half_deviance, by f.
static inline DevianceDerivatives half_deviance_derivatives(double y, double f, double power) {
    const double expected = exp((2 - power) * f);
    const double observed = y == 0 || power == 1 ? y : y * exp((1 - power) * f);
    return (DevianceDerivatives){.slope = expected - observed,
                                 .curvature = (2 - power) * expected + (power - 1) * observed};
}

// ln(1 + eˣ), without overflow
static inline double softplus(double x) {
    return (x > 0 ? x : 0) + log1p(exp(-fabs(x)));
}
