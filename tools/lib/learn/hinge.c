// minimise ½θᵀPθ + wᵀξ  subject to  s = y∘Xθ + ξ − 1 ≥ 0,  ξ ≥ 0,
// with multipliers α for s and μ = w − α for ξ.
#include "learn/hinge.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

enum { MOST_STEPS = 200 };
enum { S, XI, ALPHA, MU, PARTS }; // columns of a point or a step; s pairs with α, and ξ with μ

typedef struct {
    Glm *glm;
    size_t n;
    Matrix x, point, step, step_theta;
    double *d;     // 1/(s/α + ξ/μ)
    Matrix normal; // P + XᵀDX
} Solver;

static void factor_normal(const Solver *solver) {
    const Matrix v = solver->point, penalty = solver->glm->penalty;
    for (size_t i = 0; i < solver->n; i++)
        solver->d[i] =
            1 / (*entry(v, i, S) / *entry(v, i, ALPHA) + *entry(v, i, XI) / *entry(v, i, MU));
    for (size_t i = 0; i < penalty.rows * penalty.columns; i++)
        solver->normal.at[i] = penalty.at[i];
    add_weighted_gram(solver->x, solver->d, solver->normal);
}

// The Newton step towards sα = ξμ = target, corrected for the second-order terms of the step held
// in solver->step, which it replaces.
static void find_step(const Solver *solver, double target) {
    const size_t n = solver->n, p = solver->x.rows;
    const Matrix v = solver->point, step = solver->step, f = matrix_new(n, 1), h = matrix_new(n, 1);
    const double *y = solver->glm->data.y;
    multiply(1, transpose(solver->x), solver->glm->theta, 0, f);
    for (size_t i = 0; i < n; i++) {
        // The changes of s and ξ if α stays as it is.
        for (size_t k = S; k <= XI; k++)
            *entry(step, i, k) =
                (target - *entry(step, i, k) * *entry(step, i, k + 2)) / *entry(v, i, k + 2) -
                *entry(v, i, k);
        const double infeasibility = y[i] * f.at[i] + *entry(v, i, XI) - 1 - *entry(v, i, S);
        h.at[i] = *entry(step, i, S) - *entry(step, i, XI) - infeasibility;
        f.at[i] = y[i] * (*entry(v, i, ALPHA) + solver->d[i] * h.at[i]);
    }
    multiply(1, solver->x, f, 0, solver->step_theta);
    multiply(-1, solver->glm->penalty, solver->glm->theta, 1, solver->step_theta);
    const Matrix normal = matrix_view(COPY(double, solver->normal.at, p *p), p, p);
    solve_semidefinite(normal, solver->step_theta.at);
    multiply(1, transpose(solver->x), solver->step_theta, 0, f);
    for (size_t i = 0; i < n; i++) {
        const double change = solver->d[i] * (h.at[i] - y[i] * f.at[i]);
        *entry(step, i, ALPHA) = change;
        *entry(step, i, MU) = -change;
        *entry(step, i, S) -= change * *entry(v, i, S) / *entry(v, i, ALPHA);
        *entry(step, i, XI) += change * *entry(v, i, XI) / *entry(v, i, MU);
    }
    free(normal.at);
    free(f.at);
    free(h.at);
}

static double longest_step(const Solver *solver) {
    double t = 1;
    for (size_t i = 0; i < solver->n * PARTS; i++)
        if (solver->point.at[i] + t * solver->step.at[i] < 0)
            t = -solver->point.at[i] / solver->step.at[i];
    return t;
}

// sᵀα + ξᵀμ at the share t of the step.
static double gap_at(const Solver *solver, double t) {
    const double *v = solver->point.at, *step = solver->step.at;
    const size_t half = 2 * solver->n;
    double gap = 0;
    for (size_t i = 0; i < half; i++)
        gap += (v[i] + t * step[i]) * (v[half + i] + t * step[half + i]);
    return gap;
}

// Returns the share of the step that it took.
static double advance(const Solver *solver, double gap) {
    factor_normal(solver);
    matrix_clear(solver->step);
    find_step(solver, 0);
    const double centering = pow(gap_at(solver, longest_step(solver)) / gap, 3);
    find_step(solver, centering * gap / (double)(2 * solver->n));
    const double t = 0.99 * longest_step(solver);
    for (size_t i = 0; i < solver->n * PARTS; i++)
        solver->point.at[i] += t * solver->step.at[i];
    for (size_t j = 0; j < solver->x.rows; j++)
        solver->glm->theta.at[j] += t * solver->step_theta.at[j];
    return t;
}

size_t hinge_solve(Glm *glm) {
    const size_t n = glm->data.n, p = glm->data.p;
    const Solver solver = {glm,
                           n,
                           matrix_view(glm->data.x, p, n),
                           matrix_new(n, PARTS),
                           matrix_new(n, PARTS),
                           matrix_new(p, 1),
                           NEW(double, n),
                           matrix_new(p, p)};
    for (size_t i = 0; i < n; i++) {
        *entry(solver.point, i, S) = 1;
        *entry(solver.point, i, XI) = 2;
        *entry(solver.point, i, ALPHA) = *entry(solver.point, i, MU) = glm->data.weight[i] / 2;
    }
    // The start breaks only the condition on θ, and each step mends its share of that.
    double unmended = 1, gap = gap_at(&solver, 0);
    const double floor = 1e-20 * gap;
    size_t steps = 0;
    for (; !(unmended < 1e-10 && gap < 1e-11 * glm_objective(glm) + floor); steps++) {
        if (steps == MOST_STEPS)
            fail("the interior point method did not converge; run standardize, or raise --lambda");
        unmended *= 1 - advance(&solver, gap);
        gap = gap_at(&solver, 0);
    }
    free(solver.point.at);
    free(solver.step.at);
    free(solver.step_theta.at);
    free(solver.d);
    free(solver.normal.at);
    return steps;
}
