// Row i adds wᵢ(diag(pᵢ) − pᵢpᵢᵀ) ⊗ xᵢxᵢᵀ to the Hessian. The preconditioner is all of it where
// that is cheap, and otherwise its diagonal blocks, one for each class. A probability near 1 is
// never subtracted from 1: a far row multiplies that difference by a huge feature, so it must keep
// its digits.
#include "solve/multinomial.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "solve/class_pairs.h"

enum { MOST_ITERATIONS = 500, LARGEST_WHOLE = 1000 };

// 1 − p[k]
static double others(const double *p, size_t classes, size_t k) {
    if (p[k] < 0.5)
        return 1 - p[k];
    return sum(p, k) + sum(p + k + 1, classes - k - 1);
}

Matrix multinomial_slopes(const Glm *glm, Matrix scores) {
    const size_t classes = scores.rows;
    const Matrix slopes = matrix_new(classes, scores.columns);
#pragma omp parallel for if (deserves_threads(scores.columns, classes))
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

typedef struct {
    Curvature *blocks;
    size_t count;
} Preconditioner;

// H is singular along a shift of all the intercepts. If rounding hides more, the blocks do better.
static Preconditioner preconditioner_new(const Glm *glm, Matrix probability) {
    const size_t classes = probability.rows, size = classes * glm->data.p;
    if (size <= min_size(LARGEST_WHOLE, glm->data.n) && glm->data.p <= 2 * classes) {
        Curvature whole = curvature_of(hessian_by_pairs(glm, probability));
        if (whole.tall.rank + 1 >= size)
            return (Preconditioner){COPY(Curvature, &whole, 1), 1};
        curvature_free(&whole);
    }
    return (Preconditioner){diagonal_blocks(glm, probability), classes};
}

static void preconditioner_free(Preconditioner *m) {
    for (size_t k = 0; k < m->count; k++)
        curvature_free(&m->blocks[k]);
    free(m->blocks);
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

// The directions so far, and their products with H, scaled so that each has unit curvature.
typedef struct {
    size_t count;
    double *direction[MOST_ITERATIONS], *image[MOST_ITERATIONS];
} History;

// In exact arithmetic the last direction alone would do. Where classes are nearly separable,
// rounding undoes that, and the iteration stalls.
static void make_conjugate(const History *history, double *direction, size_t size) {
    for (size_t k = 0; k < history->count; k++)
        add_multiple(direction, -dot(direction, history->image[k], size), history->direction[k],
                     size);
}

void multinomial_step(const Glm *glm, Matrix probability, Matrix gradient, double objective,
                      Matrix step) {
    const size_t width = step.rows, classes = step.columns, size = width * classes;
    Preconditioner m = preconditioner_new(glm, probability);
    const Matrix work = matrix_new(classes, glm->data.n);
    double *r = COPY(double, gradient.at, size), goal = 0;
    History history = {0};
    while (history.count < min_size(size, MOST_ITERATIONS)) {
        double *z = history.direction[history.count] = COPY(double, r, size);
        double *image = history.image[history.count] = NEW(double, size);
        for (size_t k = 0; k < m.count; k++)
            curvature_solve(&m.blocks[k], z + k * m.blocks[k].size);
        const double rz = dot(r, z, size);
        if (history.count == 0)
            goal = rz * fmax(fmin(rz / objective, 1e-3), 1e-12);
        make_conjugate(&history, z, size);
        history.count++;
        if (rz <= goal)
            break;
        times_hessian(glm, probability, matrix_view(z, width, classes), work,
                      matrix_view(image, width, classes));
        const double curvature = dot(z, image, size);
        if (!(curvature > 0))
            break;
        scale_by(z, 1 / sqrt(curvature), size);
        scale_by(image, 1 / sqrt(curvature), size);
        const double length = dot(r, z, size);
        add_multiple(step.at, length, z, size);
        add_multiple(r, -length, image, size);
    }
    remove_common_shift(step);
    for (size_t k = 0; k < history.count; k++) {
        free(history.direction[k]);
        free(history.image[k]);
    }
    preconditioner_free(&m);
    free(r);
    matrix_free(work);
}
