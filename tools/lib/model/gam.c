#include "model/gam.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "solve/newton.h"

enum { MOST_ROUNDS = 50, BLOCK = 256 };

static const double SETTLED = 0.02; // degrees of freedom that a last round may still move

size_t gam_width(const Gam *gam) {
    size_t width = 1;
    for (size_t d = 0; d < gam->p; d++)
        width += spline_size(&gam->splines[d]);
    return width;
}

static void fill_design(const Gam *gam, const double *x, Matrix design) {
    for (size_t i = 0; i < design.columns; i++)
        *entry(design, 0, i) = 1;
    for (size_t d = 0, at = 1; d < gam->p; at += spline_size(&gam->splines[d++]))
        spline_basis(&gam->splines[d], x + d, gam->p, design.columns, design.at + at,
                     design.stride);
}

// λDᵀD + ridge · I, where D takes second differences. The ridge, which all splines share,
// separates them from the intercept and keeps their slopes finite on separable classes.
static void write_penalty(Matrix block, double lambda, double ridge) {
    static const double STENCIL[] = {1, -2, 1};
    matrix_clear(block);
    for (size_t k = 0; k + 2 < block.rows; k++)
        for (size_t i = 0; i < 3; i++)
            for (size_t j = 0; j < 3; j++)
                *entry(block, k + i, k + j) += lambda * STENCIL[i] * STENCIL[j];
    for (size_t k = 0; k < block.rows; k++)
        *entry(block, k, k) += ridge;
}

static double trace_of_product(Matrix a, Matrix b) {
    double trace = 0;
    for (size_t j = 0; j < a.columns; j++)
        trace += dot(entry(a, 0, j), entry(b, 0, j), a.rows);
    return trace;
}

static double roughness(const double *theta, size_t size) {
    double total = 0;
    for (size_t k = 0; k + 2 < size; k++)
        total += square(theta[k] - 2 * theta[k + 1] + theta[k + 2]);
    return total;
}

// Sets each spline's degrees of freedom from the inverse Hessian; returns the largest change.
static double update_freedom(const Gam *gam, const Glm *glm, const Penalty *inverse) {
    double moved = 0;
    for (size_t d = 0; d < gam->p; d++) {
        const Matrix block = glm->penalty.blocks[d];
        const double freedom = (double)block.rows - trace_of_product(inverse->blocks[d], block);
        moved = fmax(moved, fabs(freedom - gam->freedom[d]));
        gam->freedom[d] = freedom;
    }
    return moved;
}

// The part of a spline's freedom that the ridge governs: ridge · (tr P⁻¹ − tr H⁻¹).
static double straight_freedom(Matrix inverse, double lambda, double ridge) {
    const Matrix prior = matrix_new(inverse.rows, inverse.rows);
    write_penalty(prior, lambda, ridge);
    double trace = 0;
    if (cholesky(prior)) {
        cholesky_invert(prior);
        for (size_t k = 0; k < prior.rows; k++)
            trace += *entry(prior, k, k) - *entry(inverse, k, k);
    }
    free(prior.at);
    return ridge * trace;
}

// `weights` has a λ for each spline, and then the ridge.
static void write_penalties(const Gam *gam, const Glm *glm, const double *weights) {
    for (size_t d = 0; d < gam->p; d++)
        write_penalty(glm->penalty.blocks[d], weights[d], weights[gam->p]);
}

// Each weight becomes dispersion × the freedom that it governs / the sum of squares it penalises.
static void update_weights(const Gam *gam, const Glm *glm, const Penalty *inverse,
                           double *weights) {
    const double left = fmax(1, (double)glm->data.n - 1 - sum(gam->freedom, gam->p));
    const double dispersion = gam->loss == LOSS_SQUARED ? 2 * glm_loss(glm) / left : 1;
    const double *theta = glm->theta.at;
    double all_straight = 0;
    for (size_t d = 0, at = 1; d < gam->p; at += spline_size(&gam->splines[d++])) {
        const size_t size = spline_size(&gam->splines[d]);
        const double straight = straight_freedom(inverse->blocks[d], weights[d], weights[gam->p]);
        const double curved = fmax(gam->freedom[d] - straight, 1e-9);
        weights[d] = fmax(fmin(dispersion * curved / roughness(theta + at, size), 1e6), 1e-4);
        all_straight += straight;
    }
    const double squares = dot(theta + 1, theta + 1, glm->data.p - 1);
    weights[gam->p] = fmax(fmin(dispersion * all_straight / squares, 1e6), 1e-6);
}

static size_t choose_smoothness(const Gam *gam, Glm *glm, const size_t *sizes) {
    double *weights = filled(gam->p + 1, 1);
    weights[gam->p] = 0.01;
    write_penalties(gam, glm, weights);
    newton_solve(glm);
    Penalty inverse = penalty_new(sizes, gam->p);
    size_t round = 1;
    for (; round < MOST_ROUNDS; round++) {
        progress("choosing the smoothness", (double)round / MOST_ROUNDS);
        Curvature hessian;
        newton_step(glm, &hessian);
        if (!curvature_invert(&hessian, &inverse))
            fail("the spline system is singular; use fewer --knots, or smaller weights");
        curvature_free(&hessian);
        if (update_freedom(gam, glm, &inverse) < SETTLED)
            break;
        update_weights(gam, glm, &inverse, weights);
        write_penalties(gam, glm, weights);
    }
    penalty_free(&inverse);
    free(weights);
    return round;
}

void gam_fit(Gam *gam, const Data *data, int loss, size_t knots) {
    const size_t n = data->n, p = data->p;
    *gam = (Gam){.p = p, .loss = loss, .splines = NEW(Spline, p), .freedom = NEW(double, p)};
    size_t *sizes = NEW(size_t, p);
    for (size_t d = 0; d < p; d++) {
        double *values = column_of(data->x, n, p, d);
        gam->splines[d] = spline_new(values, n, knots);
        sizes[d] = spline_size(&gam->splines[d]);
        free(values);
    }
    const size_t width = gam_width(gam);
    Glm glm = glm_new(data, sizes, p, loss);
    fill_design(gam, data->x, glm_design(&glm));
    const double offset = loss == LOSS_SQUARED ? moments(data->y, n, 1).mean : 0;
    const double mean_weight = sum(data->weight, n) / (double)n; // weights carry no unit here
    for (size_t i = 0; i < n; i++) {
        glm.data.y[i] -= offset;
        glm.data.weight[i] /= mean_weight;
    }
    gam->iterations = choose_smoothness(gam, &glm, sizes);
    newton_solve(&glm);
    gam->coefficients = COPY(double, glm.theta.at, width);
    gam->coefficients[0] += offset;
    glm_free(&glm);
    free(sizes);
}

Prediction gam_predict(const Gam *gam, const double *x, size_t rows) {
    const size_t width = gam_width(gam);
    double *f = NEW(double, rows);
    const Matrix buffer = matrix_new(width, BLOCK);
    for (size_t first = 0; first < rows; first += BLOCK) {
        const Matrix design = submatrix(buffer, 0, 0, width, min_size(BLOCK, rows - first));
        matrix_clear(design);
        fill_design(gam, x + first * gam->p, design);
        for (size_t i = 0; i < design.columns; i++)
            f[first + i] = dot(entry(design, 0, i), gam->coefficients, width);
    }
    free(buffer.at);
    return prediction_of_scores(f, rows, gam->loss == LOSS_LOGISTIC);
}

void gam_free(Gam *gam) {
    for (size_t d = 0; d < gam->p; d++)
        free(gam->splines[d].knots);
    free(gam->splines);
    free(gam->coefficients);
    free(gam->freedom);
}
