// minimise ½θᵀPθ + wᵀξ  subject to  s = y∘Xθ + ξ − 1 ≥ 0,  ξ ≥ 0,
// with multipliers α for s and μ = w − α for ξ.
#include "solve/interior_point.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

enum { MOST_STEPS = 200 };
static const double OUTLIER_SIZE = 100; // as a multiple of its feature's typical size
static const double STEP_TO_BOUNDARY = 0.99, RELATIVE_GAP = 1e-11;
enum { S, XI, ALPHA, MU, PARTS }; // columns of a point or a step

static const struct { size_t variable, multiplier; } PAIRS[] = {{S, ALPHA}, {XI, MU}};

typedef struct {
    Glm *glm;
    size_t n;
    Matrix x, point, step, step_theta;
    double *d;      // 1/(s/α + ξ/μ)
    Hessian normal; // P + XᵀDX
} Solver;

static Hessian factor_normal(const Solver *solver) {
    const Matrix v = solver->point;
    for (size_t i = 0; i < solver->n; i++)
        solver->d[i] =
            1 / (*entry(v, i, S) / *entry(v, i, ALPHA) + *entry(v, i, XI) / *entry(v, i, MU));
    return hessian_new(solver->x, solver->d, &solver->glm->penalty);
}

// The Newton step towards sα = ξμ = target, corrected for the second-order terms of the step held
// in solver->step, which it replaces.
static void find_step(const Solver *solver, double target) {
    const size_t n = solver->n;
    const Matrix v = solver->point, step = solver->step, f = matrix_new(n, 1), h = matrix_new(n, 1);
    const double *y = solver->glm->data.y;
    multiply(1, transpose(solver->x), solver->glm->theta, 0, f);
    for (size_t i = 0; i < n; i++) {
        // The changes of s and ξ if α stays as it is.
        for (size_t k = 0; k < LENGTH(PAIRS); k++) {
            const size_t a = PAIRS[k].variable, b = PAIRS[k].multiplier;
            *entry(step, i, a) =
                (target - *entry(step, i, a) * *entry(step, i, b)) / *entry(v, i, b) -
                *entry(v, i, a);
        }
        const double infeasibility = y[i] * f.at[i] + *entry(v, i, XI) - 1 - *entry(v, i, S);
        h.at[i] = *entry(step, i, S) - *entry(step, i, XI) - infeasibility;
        f.at[i] = y[i] * (*entry(v, i, ALPHA) + solver->d[i] * h.at[i]);
    }
    multiply(1, solver->x, f, 0, solver->step_theta);
    penalty_add_product(&solver->glm->penalty, -1, solver->glm->theta, solver->step_theta);
    hessian_solve(&solver->normal, solver->step_theta.at);
    multiply(1, transpose(solver->x), solver->step_theta, 0, f);
    for (size_t i = 0; i < n; i++) {
        const double change = solver->d[i] * (h.at[i] - y[i] * f.at[i]);
        *entry(step, i, ALPHA) = change;
        *entry(step, i, MU) = -change;
        *entry(step, i, S) -= change * *entry(v, i, S) / *entry(v, i, ALPHA);
        *entry(step, i, XI) += change * *entry(v, i, XI) / *entry(v, i, MU);
    }
    matrix_free(f);
    matrix_free(h);
}

static double longest_step(const Solver *solver) {
    double t = 1;
    for (size_t i = 0; i < solver->n * PARTS; i++)
        if (solver->point.at[i] + t * solver->step.at[i] < 0)
            t = -solver->point.at[i] / solver->step.at[i];
    return t;
}

// The duality gap sᵀα + ξᵀμ at the share t of the step.
static double gap_at(const Solver *solver, double t) {
    const Matrix v = solver->point, step = solver->step;
    double gap = 0;
    for (size_t k = 0; k < LENGTH(PAIRS); k++) {
        const size_t a = PAIRS[k].variable, b = PAIRS[k].multiplier;
        for (size_t i = 0; i < solver->n; i++)
            gap += (*entry(v, i, a) + t * *entry(step, i, a)) *
                   (*entry(v, i, b) + t * *entry(step, i, b));
    }
    return gap;
}

// Returns the share of the step that it took.
static double advance(Solver *solver, double gap) {
    solver->normal = factor_normal(solver);
    matrix_clear(solver->step);
    find_step(solver, 0);
    const double centering = pow(gap_at(solver, longest_step(solver)) / gap, 3);
    find_step(solver, centering * gap / (double)(2 * solver->n));
    const double t = STEP_TO_BOUNDARY * longest_step(solver);
    for (size_t i = 0; i < solver->n * PARTS; i++)
        solver->point.at[i] += t * solver->step.at[i];
    for (size_t j = 0; j < solver->x.rows; j++)
        solver->glm->theta.at[j] += t * solver->step_theta.at[j];
    hessian_free(&solver->normal);
    return t;
}

// The condition on θ: Pθ = Σ αᵢyᵢxᵢ.
static bool is_stationary(const Solver *solver) {
    const Matrix slopes = matrix_new(1, solver->n);
    for (size_t i = 0; i < solver->n; i++)
        slopes.at[i] = -solver->glm->data.y[i] * *entry(solver->point, i, ALPHA);
    const bool holds = glm_is_stationary(solver->glm, slopes);
    matrix_free(slopes);
    return holds;
}

// The condition on ξ: it covers every row's loss.
static bool is_feasible(const Solver *solver, double slack) {
    const Glm *glm = solver->glm;
    return glm_loss(glm) <= dot(glm->data.weight, entry(solver->point, 0, XI), solver->n) + slack;
}

// An outlying row ends with a small α, and most often a large s. Unless it starts so, it takes
// hundreds of short steps to get there.
static void choose_start(const Solver *solver) {
    const Matrix x = solver->x, v = solver->point;
    double *typical = NEW(double, x.rows);
    for (size_t j = 0; j < x.rows; j++)
        typical[j] = glm_typical_size(solver->glm, j);
    for (size_t i = 0; i < solver->n; i++) {
        double reach = 1;
        for (size_t j = 0; j < x.rows; j++)
            if (typical[j] > 0)
                reach = fmax(reach, fabs(*entry(x, j, i)) / typical[j] / OUTLIER_SIZE);
        const double weight = solver->glm->data.weight[i];
        *entry(v, i, S) = reach;
        *entry(v, i, XI) = 2;
        *entry(v, i, ALPHA) = weight / 2 / reach;
        *entry(v, i, MU) = weight - *entry(v, i, ALPHA);
    }
    FREE(typical);
}

static Status iterate(Solver *solver, size_t *steps) {
    // The start is infeasible, and a step of length t removes the share t of what infeasibility is
    // left.
    double infeasibility = 1;
    const double floor = 1e-20 * gap_at(solver, 0);
    for (*steps = 0; *steps < MOST_STEPS; ++*steps) {
        const double gap = gap_at(solver, 0),
                     slack = RELATIVE_GAP * glm_objective(solver->glm) + floor;
        if (infeasibility < 1e-10 && gap < slack && is_feasible(solver, 1e-9) &&
            is_stationary(solver))
            return SUCCESS;
        infeasibility *= 1 - advance(solver, gap);
    }
    return failure(RANK_OR_PENALIZE, "the interior point method did not converge");
}

Status interior_point_solve(Glm *glm, size_t *steps) {
    const size_t n = glm->data.n;
    Solver solver = {.glm = glm,
                     .n = n,
                     .x = glm_design(glm),
                     .point = matrix_new(n, PARTS),
                     .step = matrix_new(n, PARTS),
                     .step_theta = matrix_new(glm->data.p, 1),
                     .d = NEW(double, n)};
    choose_start(&solver);
    const Status status = iterate(&solver, steps);
    matrix_free(solver.point);
    matrix_free(solver.step);
    matrix_free(solver.step_theta);
    FREE(solver.d);
    return status;
}
