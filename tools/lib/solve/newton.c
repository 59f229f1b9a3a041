#include "solve/newton.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "solve/multinomial.h"

enum { MOST_STEPS = 200, MOST_HALVINGS = 50, SAMPLED_A_WEIGHT = 5, MOST_SAMPLED_STEPS = 10 };
static const double ARMIJO_SHARE = 1e-4, SETTLED_GAIN = 1e-13, SAMPLED_GAIN = 0.02;

// The weighted losses' slopes. Turns `f` into what the Hessian is made of: the weighted losses'
// curvatures, or with many classes their probabilities.
static Matrix differentiate(const Glm *glm, Matrix f) {
    if (f.rows > 1)
        return multinomial_slopes(glm, f);
    const Matrix slopes = matrix_new(1, f.columns);
    for (size_t i = 0; i < f.columns; i++) {
        const Loss loss = loss_at(glm, i, f.at[i]);
        slopes.at[i] = glm->data.weight[i] * loss.slope;
        f.at[i] = glm->data.weight[i] * loss.curvature;
    }
    return slopes;
}

// Halves the step until it gains a share of what its slope promises (Armijo's rule). Returns the
// objective.
static double backtrack(Glm *glm, const double *step, double before, double slope) {
    const size_t size = glm->theta.rows * glm->theta.columns;
    double *start = COPY(double, glm->theta.at, size), after = before;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        const double t = ldexp(1, -halvings);
        for (size_t i = 0; i < size; i++)
            glm->theta.at[i] = start[i] - t * step[i];
        after = glm_objective(glm);
        if (after <= before * (1 + 1e-14) - ARMIJO_SHARE * t * slope)
            break;
    }
    FREE(start);
    return after;
}

static NewtonStep step_from(Glm *glm, double before, Preconditioner *m, Hessian *hessian) {
    const Matrix f = glm_scores(glm), slopes = differentiate(glm, f);
    const Matrix gradient = glm_gradient(glm, slopes);
    const Matrix step = matrix_new(gradient.rows, gradient.columns);
    if (f.rows > 1) {
        multinomial_step(glm, f, gradient, before, m, step);
    } else {
        Hessian own = hessian_new(glm_design(glm), f.at, &glm->penalty);
        matrix_copy(gradient, step);
        hessian_solve(&own, step.at);
        if (hessian)
            *hessian = own;
        else
            hessian_free(&own);
    }
    const size_t size = step.rows * step.columns;
    const double slope = dot(gradient.at, step.at, size);
    const double after = backtrack(glm, step.at, before, slope);
    const NewtonStep taken = {.objective = after,
                              .gain = before > 0 ? slope / 2 / before : 0,
                              .length = sqrt(dot(step.at, step.at, size) /
                                             (1 + dot(glm->theta.at, glm->theta.at, size)))};
    matrix_free(f);
    matrix_free(slopes);
    matrix_free(gradient);
    matrix_free(step);
    return taken;
}

NewtonStep newton_step(Glm *glm, Hessian *hessian) {
    return step_from(glm, glm_objective(glm), NULL, hessian);
}

// An outlier's curvature can hide a steep gradient, and make the steps tiny long before the
// optimum. Only the squared loss is free of that, as Newton's model of it is exact.
static bool is_optimal(const Glm *glm) {
    if (glm->loss == LOSS_SQUARED)
        return true;
    const Matrix f = glm_scores(glm), slopes = differentiate(glm, f);
    const bool is_stationary = glm_is_stationary(glm, slopes);
    matrix_free(f);
    matrix_free(slopes);
    return is_stationary;
}

// Counts that equal their means leave a gradient of pure rounding, whose terms need not cancel.
static bool fits_counts_exactly(const Glm *glm, double objective) {
    return has_log_link(glm->loss) && objective < 1e-24 * sum(glm->data.weight, glm->data.n);
}

static Status take_steps(Glm *glm, Preconditioner *m, NewtonOutcome *outcome) {
    const double start = glm_objective(glm);
    if (!isfinite(start))
        return failure(RESCALE_TARGET, "the loss overflows on values this large");
    double now = start;
    for (size_t count = 1; count <= MOST_STEPS; count++) {
        const double before = now;
        const NewtonStep step = step_from(glm, before, m, NULL);
        now = step.objective;
        // Rounding sets a floor under a stiff problem's gains, and under a perfect fit's loss.
        const bool has_settled = step.gain < SETTLED_GAIN || (step.gain < 1e-6 && now >= before) ||
                                 step.gain * before < 1e-18 * start;
        *outcome = (NewtonOutcome){.steps = count, .is_unbounded = step.length > 1e-3};
        if (fits_counts_exactly(glm, now) || (has_settled && is_optimal(glm)))
            return SUCCESS;
        progress("Newton's method", log(step.gain) / log(SETTLED_GAIN));
    }
    return failure(RANK_OR_PENALIZE, "Newton's method did not converge in %d steps", MOST_STEPS);
}

// Without a penalty, a sample's classes might be separable where the table's are not.
static bool suits_a_sample(const Glm *glm, size_t rows) {
    const Matrix penalty = *glm->penalty.blocks;
    return glm->theta.columns > 1 && glm->data.n >= 3 * rows && penalty.rows > 0 && *penalty.at > 0;
}

// With many classes, most steps are short ones far from the optimum, which a sample of the rows can
// take as well. It leaves its preconditioner too.
static void start_from_sample(Glm *glm, Preconditioner *m) {
    const size_t n = glm->data.n, count = SAMPLED_A_WEIGHT * glm->theta.rows * glm->theta.columns;
    if (!suits_a_sample(glm, count))
        return;
    size_t *rows = NEW(size_t, count);
    for (size_t k = 0; k < count; k++)
        rows[k] = k * n / count;
    Glm sample = *glm; // which shares θ
    sample.data = data_subset(&glm->data, rows, count);
    scale_by(sample.data.weight, sum(glm->data.weight, n) / sum(sample.data.weight, count), count);
    const double at_zero = glm_objective(glm);
    NewtonStep step = {.objective = glm_objective(&sample), .gain = INFINITY};
    for (size_t k = 0; k < MOST_SAMPLED_STEPS && step.gain > SAMPLED_GAIN; k++)
        step = step_from(&sample, step.objective, m, NULL);
    if (!(glm_objective(glm) < at_zero))
        matrix_clear(glm->theta);
    data_free(&sample.data);
    FREE(rows);
}

Status newton_solve(Glm *glm, NewtonOutcome *outcome) {
    Preconditioner m = {0};
    start_from_sample(glm, &m);
    const Status status = take_steps(glm, &m, outcome);
    preconditioner_free(&m);
    return status;
}
