// Row i adds wᵢ(diag(pᵢ) − pᵢpᵢᵀ) ⊗ xᵢxᵢᵀ to the Hessian. The preconditioner is all of it where
// that is cheap, and otherwise its diagonal blocks, one for each class. A probability near 1 is
// never subtracted from 1: an outlying row multiplies that difference by a huge feature, so it must
// keep its digits.
#include "solve/multinomial.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/thin.h"
#include "solve/multinomial_hessian.h"
#include "solve/softmax.h"

enum { MOST_ITERATIONS = 500, LARGEST_FULL_HESSIAN = 1000 };

// 1 − p[k]
static double complement(const double *p, size_t classes, size_t k) {
    if (p[k] < 0.5)
        return 1 - p[k];
    return sum(p, k) + sum(p + k + 1, classes - k - 1);
}

Matrix multinomial_slopes(const Glm *glm, Matrix scores) {
    const size_t classes = scores.rows;
    const Matrix slopes = thin_uncleared(classes, scores.columns);
    FREE(softmax_columns(scores, glm->data.y));
#pragma omp parallel for if (deserves_threads(scores.columns, classes))
    for (size_t i = 0; i < scores.columns; i++) {
        const double *p = entry(scores, 0, i), weight = glm->data.weight[i];
        const size_t y = (size_t)glm->data.y[i];
        thin_clear(submatrix(slopes, 0, i, classes, 1));
        add_multiple(entry(slopes, 0, i), weight, p, classes);
        *entry(slopes, y, i) = -weight * complement(p, classes, y);
    }
    return slopes;
}

typedef struct {
    const Glm *glm;
    Matrix probability;
    Hessian *blocks;
} Diagonal;

static void diagonal_block(void *context, size_t k) {
    const Diagonal *diagonal = context;
    const Glm *glm = diagonal->glm;
    double *w = NEW(double, glm->data.n);
    for (size_t i = 0; i < glm->data.n; i++) {
        const double *p = entry(diagonal->probability, 0, i);
        w[i] = glm->data.weight[i] * p[k] * complement(p, diagonal->probability.rows, k);
    }
    diagonal->blocks[k] = hessian_new(glm_design(glm), w, &glm->penalty);
    FREE(w);
}

static Hessian *diagonal_blocks(const Glm *glm, Matrix probability) {
    Diagonal diagonal = {
        .glm = glm, .probability = probability, .blocks = NEW(Hessian, probability.rows)};
    parallel_for(diagonal_block, &diagonal, probability.rows, true);
    return diagonal.blocks;
}

// The whole of H costs about as much as this many products with it.
static size_t patience_for(size_t size) {
    return 4 + size / 16;
}

// H is singular along a shift of all the intercepts. If rounding hides more, the blocks do better.
static Preconditioner preconditioner_new(const Glm *glm, Matrix probability) {
    const size_t classes = probability.rows, size = classes * glm->data.p;
    if (size <= min_size(LARGEST_FULL_HESSIAN, glm->data.n) && glm->data.p <= 2 * classes) {
        Hessian full = hessian_from_matrix(multinomial_hessian(glm, probability));
        if (full.tall.rank + 1 >= size)
            return (Preconditioner){COPY(Hessian, &full, 1), 1, patience_for(size)};
        hessian_free(&full);
    }
    return (Preconditioner){diagonal_blocks(glm, probability), classes, 0};
}

void preconditioner_free(Preconditioner *m) {
    for (size_t k = 0; k < m->count; k++)
        hessian_free(&m->blocks[k]);
    FREE(m->blocks);
}

static double *preconditioned(const Preconditioner *m, const double *r, size_t size) {
    double *z = COPY(double, r, size);
    for (size_t k = 0; k < m->count; k++)
        hessian_solve(&m->blocks[k], z + k * m->blocks[k].size);
    return z;
}

// The rᵀM⁻¹r at which a step is exact enough.
static double tolerance_for(const Preconditioner *m, const double *gradient, size_t size,
                            double objective) {
    double *z = preconditioned(m, gradient, size);
    const double start = dot(gradient, z, size);
    FREE(z);
    return start * fmax(fmin(start / objective, 1e-3), 1e-12);
}

// out = HV. `work` has the shape of the scores.
static void times_hessian(const Glm *glm, Matrix probability, const size_t *likeliest, Matrix v,
                          Matrix work, Matrix out) {
    const size_t classes = probability.rows;
    glm_class_scores(glm, v, work);
#pragma omp parallel for if (deserves_threads(work.columns, classes))
    for (size_t i = 0; i < work.columns; i++) {
        const double *p = entry(probability, 0, i), weight = glm->data.weight[i];
        double *u = entry(work, 0, i), mean = 0;
        const double lead = u[likeliest[i]];
#pragma omp simd reduction(+ : mean)
        for (size_t k = 0; k < classes; k++)
            mean += p[k] * (u[k] - lead);
#pragma omp simd
        for (size_t k = 0; k < classes; k++)
            u[k] = weight * p[k] * (u[k] - lead - mean);
    }
    glm_class_sums(glm, work, out);
    penalty_add_product(&glm->penalty, 1, v, out);
}

static size_t *likeliest_classes(Matrix probability) {
    size_t *likeliest = NEW(size_t, probability.columns);
#pragma omp parallel for if (deserves_threads(probability.columns, probability.rows))
    for (size_t i = 0; i < probability.columns; i++)
        likeliest[i] = argmax(entry(probability, 0, i), probability.rows);
    return likeliest;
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
// rounding undoes that, and the iteration stalls. This also lets the preconditioner change midway.
static void make_conjugate(const History *history, double *direction, size_t size) {
    for (size_t k = 0; k < history->count; k++)
        add_multiple(direction, -dot(direction, history->image[k], size), history->direction[k],
                     size);
}

void multinomial_step(const Glm *glm, Matrix probability, Matrix gradient, double objective,
                      Preconditioner *m, Matrix step) {
    const size_t width = step.rows, classes = step.columns, size = width * classes;
    const Matrix work = thin_uncleared(classes, glm->data.n);
    size_t *likeliest = likeliest_classes(probability);
    double *r = COPY(double, gradient.at, size), tolerance = tolerance_for(m, r, size, objective);
    History history = {0};
    for (bool is_stale = true; history.count < min_size(size, MOST_ITERATIONS);
         m->patience -= is_stale) {
        if (is_stale && m->patience == 0) {
            preconditioner_free(m);
            *m = preconditioner_new(glm, probability);
            tolerance = tolerance_for(m, gradient.at, size, objective);
            is_stale = false;
        }
        double *z = history.direction[history.count] = preconditioned(m, r, size);
        double *image = history.image[history.count] = NEW(double, size);
        const double rz = dot(r, z, size);
        make_conjugate(&history, z, size);
        history.count++;
        if (rz <= tolerance)
            break;
        times_hessian(glm, probability, likeliest, matrix_view(z, width, classes), work,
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
        FREE(history.direction[k]);
        FREE(history.image[k]);
    }
    FREE(likeliest);
    FREE(r);
    matrix_free(work);
}
