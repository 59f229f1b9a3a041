#include "solve/momentum.h"

#include "base/memory.h"
#include "base/message.h"

#include <string.h>

// An outer iteration has an SMO step for every few variables, but enough to repay an extrapolation.
enum { VARIABLES_PER_STEP = 10, FEWEST_INNER_STEPS = 50 };

enum { FIRST_STREAK = 3 }; // outer iterations that count as gains from the start

// Rounding errors are extrapolated too, and grow by up to 1/(1 − this).
static const double MOST_MOMENTUM = 0.97;

// Where the last outer iteration ended.
typedef struct {
    double *beta, *residual;
} Iterate;

// The objective is quadratic but for ε‖β‖₁, so the mean of the two ends' slopes is exact.
static double decrease_since(const Dual *dual, Iterate last) {
    double decrease = 0;
    for (size_t i = 0; i < dual->n; i++)
        decrease += (dual->beta[i] - last.beta[i]) * (dual->residual[i] + last.residual[i]) / 2 -
                    dual->epsilon * (fabs(dual->beta[i]) - fabs(last.beta[i]));
    return decrease;
}

// An extrapolation that the bounds cut short can lose more than the next steps gain, again and
// again.
static void return_to(Iterate last, Dual *dual) {
    memcpy(dual->beta, last.beta, dual->n * sizeof(double));
    memcpy(dual->residual, last.residual, dual->n * sizeof(double));
}

// `last` becomes the point that the values are extrapolated from.
static void extrapolate(double *values, double *last, size_t count, double momentum) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double from = values[i];
        values[i] += momentum * (from - last[i]);
        last[i] = from;
    }
}

// A variable that was free at the last iterate stays within its bound and on its side of 0. Any
// other keeps its value.
static double clip(const Dual *dual, Iterate last, size_t i, double beta) {
    const double from = last.beta[i];
    if (from == 0 || from <= dual->lower[i] || from >= dual->upper[i])
        return from;
    const double low = from > 0 ? 0 : dual->lower[i], high = from > 0 ? dual->upper[i] : 0;
    return beta < low ? low : beta > high ? high : beta;
}

// What is clipped off one variable goes to the next ones that have room, so that Σβ stays 0.
static void restore_feasibility(Dual *dual, Iterate last, Stepper stepper) {
    const size_t n = dual->n;
    double excess = 0;
    for (size_t turn = 0; turn < n || (excess != 0 && turn < 2 * n); turn++) {
        const size_t i = turn < n ? turn : turn - n;
        const double wanted = dual->beta[i] + excess, beta = clip(dual, last, i, wanted);
        excess = beta == wanted ? 0 : excess + (dual->beta[i] - beta);
        if (beta != dual->beta[i])
            stepper.subtract_row(stepper.context, i, beta - dual->beta[i]);
        dual->beta[i] = beta;
    }
}

void step_with_momentum(Dual *dual, Stepper stepper) {
    const size_t n = dual->n, inner_steps = max_size(n / VARIABLES_PER_STEP, FEWEST_INNER_STEPS);
    // An easy problem needs about one step for each pair of variables, and momentum would slow it.
    if (!stepper.step(stepper.context, max_size(inner_steps, n / 2)))
        return;
    const Iterate last = {COPY(double, dual->beta, n), COPY(double, dual->residual, n)};
    for (size_t streak = FIRST_STREAK; stepper.step(stepper.context, inner_steps);) {
        stop_if_asked();
        const bool gains = decrease_since(dual, last) > 0;
        if (!gains && streak > 0)
            return_to(last, dual);
        streak = gains ? streak + 1 : 0;
        const double momentum = fmin((double)streak / (double)(streak + 3), MOST_MOMENTUM);
        extrapolate(dual->beta, last.beta, n, momentum);
        extrapolate(dual->residual, last.residual, n, momentum);
        restore_feasibility(dual, last, stepper);
    }
    FREE(last.beta);
    FREE(last.residual);
}
