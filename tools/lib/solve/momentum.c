#include "solve/momentum.h"

#include "base/memory.h"

#include <string.h>

// A spell has a step for every few variables, but enough to be worth a leap.
enum { VARIABLES_PER_STEP = 10, SHORTEST_SPELL = 50 };

enum { FIRST_STREAK = 3 }; // the spells that count as gains from the start

// Rounding errors leap too, and grow by up to 1/(1 − this).
static const double MOST_MOMENTUM = 0.97;

// Where the last spell ended.
typedef struct {
    double *beta, *residual;
} Mark;

// The objective is quadratic but for ε‖β‖₁, so the mean of the two ends' slopes is exact.
static double fall_since(const Dual *dual, Mark mark) {
    double fall = 0;
    for (size_t i = 0; i < dual->n; i++)
        fall += (dual->beta[i] - mark.beta[i]) * (dual->residual[i] + mark.residual[i]) / 2 -
                dual->epsilon * (fabs(dual->beta[i]) - fabs(mark.beta[i]));
    return fall;
}

// A leap that the bounds cut short can lose more than the next spells gain, and so for ever.
static void return_to(Mark mark, Dual *dual) {
    memcpy(dual->beta, mark.beta, dual->n * sizeof(double));
    memcpy(dual->residual, mark.residual, dual->n * sizeof(double));
}

// The mark moves up to where the values leap from.
static void leap(double *values, double *mark, size_t count, double momentum) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double from = values[i];
        values[i] += momentum * (from - mark[i]);
        mark[i] = from;
    }
}

// A variable that was free at the mark stays within its bound and on its side of 0. Any other
// stays put.
static double nearest_allowed(const Dual *dual, Mark mark, size_t i, double beta) {
    const double from = mark.beta[i];
    if (from == 0 || from <= dual->lower[i] || from >= dual->upper[i])
        return from;
    const double low = from > 0 ? 0 : dual->lower[i], high = from > 0 ? dual->upper[i] : 0;
    return beta < low ? low : beta > high ? high : beta;
}

// What a variable has leapt too far goes to the next ones that have room, so that Σβ stays 0.
static void take_back_excess(Dual *dual, Mark mark, Stepper stepper) {
    const size_t n = dual->n;
    double excess = 0;
    for (size_t turn = 0; turn < n || (excess != 0 && turn < 2 * n); turn++) {
        const size_t i = turn < n ? turn : turn - n;
        const double wanted = dual->beta[i] + excess, beta = nearest_allowed(dual, mark, i, wanted);
        excess = beta == wanted ? 0 : excess + (dual->beta[i] - beta);
        if (beta != dual->beta[i])
            stepper.subtract_row(stepper.context, i, beta - dual->beta[i]);
        dual->beta[i] = beta;
    }
}

void step_with_momentum(Dual *dual, Stepper stepper) {
    const size_t n = dual->n, spell = max_size(n / VARIABLES_PER_STEP, SHORTEST_SPELL);
    // An easy problem needs about one step for each pair of variables, and leaps would slow it.
    if (!stepper.step(stepper.context, max_size(spell, n / 2)))
        return;
    const Mark mark = {COPY(double, dual->beta, n), COPY(double, dual->residual, n)};
    for (size_t streak = FIRST_STREAK; stepper.step(stepper.context, spell);) {
        const bool gains = fall_since(dual, mark) > 0;
        if (!gains && streak > 0)
            return_to(mark, dual);
        streak = gains ? streak + 1 : 0;
        const double momentum = fmin((double)streak / (double)(streak + 3), MOST_MOMENTUM);
        leap(dual->beta, mark.beta, n, momentum);
        leap(dual->residual, mark.residual, n, momentum);
        take_back_excess(dual, mark, stepper);
    }
    FREE(mark.beta);
    FREE(mark.residual);
}
