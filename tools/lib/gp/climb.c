#include "gp/climb.h"

#include <math.h>

static const double LEAST_GAIN = 2; // in nats over pure noise, for a fit that has found something

double climb_unit(const Criterion *criterion) {
    return sqrt((double)criterion->rows);
}

// A slope g on a peak whose curvature is about the number of rows has g²/(2 · rows) left to gain.
Search climb_within(const Criterion *criterion, size_t dimension, const double *lower,
                    const double *upper, double tolerance, size_t most_evaluations) {
    return (Search){.dimension = dimension,
                    .lower = lower,
                    .upper = upper,
                    .tolerance = tolerance / climb_unit(criterion),
                    .level_slope = sqrt(2 * fmax(tolerance, 0.05)),
                    .most_evaluations = most_evaluations};
}

SearchOutcome outcome_of(const Criterion *criterion, double height, bool is_peak) {
    return (SearchOutcome){.log_likelihood = height,
                           .rows = criterion->rows,
                           .blocks = criterion->count,
                           .is_peak = is_peak,
                           .is_all_noise = height < criterion_baseline(criterion) + LEAST_GAIN};
}

Status outcome_status(const SearchOutcome *outcome) {
    return isfinite(outcome->log_likelihood)
               ? SUCCESS
               : failure(STANDARDIZE_OR_FIX, "the marginal likelihood cannot be evaluated");
}
