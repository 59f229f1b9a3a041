// A value is a level plus noise. The level takes a random walk with a drift, and so may the drift
// (Harvey's local linear trend). The variances' common factor is integrated out, and their ratios
// are averaged over a grid by the Kalman filter's likelihood. So a line is continued, a random walk
// stays where it is, and a wave is replaced by its mean.
#include "gp/auto/local_trend.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>

typedef struct {
    double noise, level_step, first_drift, drift_step;
} Variances;

static const double NOISE_SHARES[] = {1, 0.9, 0.5, 0}; // the level's step has the rest
static const double FIRST_DRIFTS[] = {0, 0.03, 1, 30, 1e3, 1e5};
static const double DRIFT_STEPS[] = {0, 1e-3, 0.03, 1};

enum { MODELS = LENGTH(NOISE_SHARES) * LENGTH(FIRST_DRIFTS) * LENGTH(DRIFT_STEPS) };

// Prior weights, against 1 for a point of the grid with a steady drift. A random walk often looks
// as if it had a drift that wanders, which would be carried a long way.
static const double DRIFTLESS_ODDS = 10, WANDERING_ODDS = 0.03;

typedef struct {
    double level, drift;
    double level_variance, covariance, drift_variance;
} State;

static State advance(State s, const Variances *v, double t) {
    return (State){.level = s.level + t * s.drift,
                   .drift = s.drift,
                   .level_variance = s.level_variance + t * (2 * s.covariance + v->level_step) +
                                     t * t * (s.drift_variance + t * v->drift_step / 3),
                   .covariance = s.covariance + t * (s.drift_variance + t * v->drift_step / 2),
                   .drift_variance = s.drift_variance + t * v->drift_step};
}

static State observe(State s, double error, double error_variance) {
    const double level_gain = s.level_variance / error_variance;
    const double drift_gain = s.covariance / error_variance;
    return (State){.level = s.level + level_gain * error,
                   .drift = s.drift + drift_gain * error,
                   .level_variance = (1 - level_gain) * s.level_variance,
                   .covariance = (1 - level_gain) * s.covariance,
                   .drift_variance = s.drift_variance - drift_gain * s.covariance};
}

// Returns the log likelihood, up to a constant.
static double filter(const Variances *v, const double *time, const double *value, size_t n,
                     double future, Projection *out) {
    State s = {.level = *value, .level_variance = v->noise, .drift_variance = v->first_drift};
    double squares = 0, determinant = 1;
    for (size_t i = 1; i < n; i++) {
        s = advance(s, v, time[i] - time[i - 1]);
        const double error = value[i] - s.level, error_variance = s.level_variance + v->noise;
        squares += square(error) / error_variance;
        determinant *= error_variance;
        const double drift = s.drift;
        s = observe(s, error, error_variance);
        if (i == n - 1) // a smoother flattens out at its end, which would pass for a turn
            s.drift = drift;
    }
    s = advance(s, v, future - time[n - 1]);
    // The model expects no more change in a drift that has grown all along, but there may well be.
    const double mean_drift = (value[n - 1] - *value) / (time[n - 1] - *time);
    const double gain = v->drift_step > 0 ? fmax(fabs(s.drift) - fabs(mean_drift), 0) : 0;
    *out = (Projection){s.level, (s.level_variance + v->noise) * squares / (double)(n - 3) +
                                     square(gain * (future - time[n - 1]) / 2)};
    return -(log(determinant) + (double)(n - 1) * log(fmax(squares, DBL_MIN))) / 2;
}

static Variances grid_point(size_t k) {
    const size_t shares = LENGTH(NOISE_SHARES), drifts = LENGTH(FIRST_DRIFTS);
    return (Variances){.noise = NOISE_SHARES[k % shares],
                       .level_step = 1 - NOISE_SHARES[k % shares],
                       .first_drift = FIRST_DRIFTS[k / shares % drifts],
                       .drift_step = DRIFT_STEPS[k / shares / drifts]};
}

Projection local_trend(const double *time, const double *value, size_t n, double future) {
    Projection each[MODELS], all = {0};
    double weight[MODELS];
    for (size_t k = 0; k < MODELS; k++) {
        const Variances v = grid_point(k);
        const double odds = v.drift_step > 0    ? WANDERING_ODDS
                            : v.first_drift > 0 ? 1
                                                : DRIFTLESS_ODDS;
        weight[k] = log(odds) + filter(&v, time, value, n, future, each + k);
    }
    softmax(weight, MODELS);
    for (size_t k = 0; k < MODELS; k++)
        all.mean += weight[k] * each[k].mean;
    for (size_t k = 0; k < MODELS; k++)
        all.variance += weight[k] * (each[k].variance + square(each[k].mean - all.mean));
    return all;
}
