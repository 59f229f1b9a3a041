// Row i adds wᵢ(diag(pᵢ) − pᵢpᵢᵀ) ⊗ xᵢxᵢᵀ to the Hessian. Its diagonal blocks, one for each class,
// are the preconditioner. A probability near 1 is never subtracted from 1: a far row multiplies
// that difference by a huge feature, so it must keep its digits.
#include "solve/multinomial.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { MOST_ITERATIONS = 250 };

// 1 − p[k]
static double others(const double *p, size_t classes, size_t k) {
    if (p[k] < 0.5)
        return 1 - p[k];
    return sum(p, k) + sum(p + k + 1, classes - k - 1);
}

Matrix multinomial_slopes(const Glm *glm, Matrix scores) {
    const size_t classes = scores.rows;
    const Matrix slopes = matrix_new(classes, scores.columns);
    for (size_t i = 0; i < scores.columns; i++) {
        double *p = entry(scores, 0, i);
        softmax(p, classes);
        const size_t y = (size_t)glm->data.y[i];
        for (size_t k = 0; k < classes; k++)
            *entry(slopes, k, i) = glm->data.weight[i] * (k == y ? -others(p, classes, y) : p[k]);
    }
    return slopes;
}

static Curvature *diagonal_blocks(const Glm *glm, Matrix probability) {
    const size_t n = glm->data.n, classes = probability.rows;
    Curvature *blocks = NEW(Curvature, classes);
#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < classes; k++) {
        double *w = NEW(double, n);
        for (size_t i = 0; i < n; i++) {
            const double *p = entry(probability, 0, i);
            w[i] = glm->data.weight[i] * p[k] * others(p, classes, k);
        }
        blocks[k] = curvature_new(glm_design(glm), w, &glm->penalty);
        free(w);
    }
    return blocks;
}

// out = HV. `work` has the shape of the scores.
static void times_hessian(const Glm *glm, Matrix probability, Matrix v, Matrix work, Matrix out) {
    const size_t classes = probability.rows;
    multiply(1, transpose(v), glm_design(glm), 0, work);
#pragma omp parallel for
    for (size_t i = 0; i < work.columns; i++) {
        const double *p = entry(probability, 0, i);
        double *u = entry(work, 0, i);
        const double lead = u[argmax(p, classes)];
        for (size_t k = 0; k < classes; k++)
            u[k] -= lead;
        const double mean = dot(p, u, classes);
        for (size_t k = 0; k < classes; k++)
            u[k] = glm->data.weight[i] * p[k] * (u[k] - mean);
    }
    multiply(1, glm_design(glm), transpose(work), 0, out);
    penalty_add_product(&glm->penalty, 1, v, out);
}

// A shift of all classes alike changes no probability, and can only add to the penalty.
static void remove_common_shift(Matrix step) {
    for (size_t j = 0; j < step.rows; j++) {
        const double mean = moments(entry(step, j, 0), step.columns, step.stride).mean;
        for (size_t k = 0; k < step.columns; k++)
            *entry(step, j, k) -= mean;
    }
}

void multinomial_step(const Glm *glm, Matrix probability, Matrix gradient, double objective,
                      Matrix step) {
    const size_t width = step.rows, classes = step.columns, size = width * classes;
    Curvature *blocks = diagonal_blocks(glm, probability);
    const Matrix r = matrix_new(width, classes), z = matrix_new(width, classes);
    const Matrix direction = matrix_new(width, classes), work = matrix_new(classes, glm->data.n);
    matrix_copy(gradient, r);
    double last_rz = INFINITY, goal = 0;
    for (size_t iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        matrix_copy(r, z);
        for (size_t k = 0; k < classes; k++)
            curvature_solve(&blocks[k], entry(z, 0, k));
        const double rz = dot(r.at, z.at, size);
        if (iteration == 0)
            goal = rz * fmax(fmin(sqrt(rz / objective), 0.01), 1e-6);
        if (rz <= goal)
            break;
        for (size_t i = 0; i < size; i++)
            direction.at[i] = z.at[i] + rz / last_rz * direction.at[i];
        last_rz = rz;
        times_hessian(glm, probability, direction, work, z);
        const double curvature = dot(direction.at, z.at, size);
        if (!(curvature > 0))
            break;
        for (size_t i = 0; i < size; i++) {
            step.at[i] += rz / curvature * direction.at[i];
            r.at[i] -= rz / curvature * z.at[i];
        }
    }
    remove_common_shift(step);
    for (size_t k = 0; k < classes; k++)
        curvature_free(&blocks[k]);
    free(blocks);
    free(r.at);
    free(z.at);
    free(direction.at);
    free(work.at);
}
