#include "solve/stacking.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/optimize.h"

#include <float.h>

// Both problems are convex, and scaled so that their slopes are of order 1. The first `bounded`
// variables are not negative.
static void descend(Objective *objective, void *problem, size_t dimension, size_t bounded,
                    double *x) {
    double *lower = NEW(double, dimension), *upper = filled(dimension, INFINITY);
    for (size_t k = bounded; k < dimension; k++)
        lower[k] = -INFINITY;
    const Search search = {dimension,
                           lower,
                           upper,
                           .tolerance = 1e-15,
                           .gradient_tolerance = 1e-7,
                           .most_evaluations = 500};
    minimize(objective, problem, search, x);
    FREE(lower);
    FREE(upper);
}

// ½ uᵀAu − cᵀu
typedef struct {
    size_t size;
    double *a, *c;
} Quadratic;

static double quadratic(const double *u, double *gradient, void *problem) {
    const Quadratic *q = problem;
    for (size_t k = 0; k < q->size; k++)
        gradient[k] = dot(q->a + k * q->size, u, q->size) - q->c[k];
    return (dot(u, gradient, q->size) - dot(u, q->c, q->size)) / 2;
}

static double length_of(const double *values, size_t count) {
    const Moments m = moments(values, count, 1);
    return sqrt((double)count) * hypot(m.mean, m.sd);
}

// With the residuals in R, the criterion is wᵀGw for G = RᵀR + κs²I. Its minimum on the simplex is
// a multiple of that of ½ vᵀGv − Σv over v ≥ 0. A is G with its diagonal scaled to 1.
void stack_values(const Data *data, const double *const *f, size_t members, double *weights) {
    const size_t n = data->n, m = members;
    double *r = NEW(double, m *n), *norm = NEW(double, m);
    const double mean_weight = total_weight(data->weight, n) / (double)n;
    for (size_t k = 0; k < m; k++) {
        for (size_t i = 0; i < n; i++)
            r[k * n + i] = (data->y[i] - f[k][i]) * sqrt(weight_at(data->weight, i) / mean_weight);
        norm[k] = length_of(r + k * n, n);
    }
    const double prior = smallest(norm, m) * sqrt(STACKING_PRECISION / (double)n);
    for (size_t k = 0; k < m; k++) {
        norm[k] = fmax(hypot(norm[k], prior), DBL_MIN);
        scale_by(r + k * n, 1 / norm[k], n);
    }
    Quadratic q = {m, NEW(double, m *m), NEW(double, m)};
    for (size_t k = 0; k < m; k++) {
        weights[k] = q.c[k] = smallest(norm, m) / norm[k];
        for (size_t j = 0; j < m; j++)
            q.a[k * m + j] = j == k ? 1 : dot(r + k * n, r + j * n, n);
    }
    descend(quadratic, &q, m, m, weights);
    multiply_each(weights, q.c, m);
    const double total = sum(weights, m);
    for (size_t k = 0; k < m; k++)
        weights[k] /= total;
    FREE(q.a);
    FREE(q.c);
    FREE(norm);
    FREE(r);
}

typedef struct {
    const Data *data;
    size_t members, size; // of each member's scores
    const double *scores; // one member after another
    double *z;            // work space of `size`
} Pool;

// Returns the loss of one row, and turns its log odds into the loss's slope along them.
static double row_loss(double *z, double y, size_t classes, double spread) {
    const double even = spread / (double)classes;
    if (classes == 2) {
        const double target = even + (y > 0 ? 1 - spread : 0), loss = softplus(*z) - target * *z;
        *z = sigmoid(*z) - target;
        return loss;
    }
    const double total = log_sum_exp(z, classes);
    double loss = 0;
    for (size_t c = 0; c < classes; c++) {
        const double target = even + (c == (size_t)y ? 1 - spread : 0);
        loss += target * (total - z[c]);
        z[c] = exp(z[c] - total) - target;
    }
    return loss;
}

// The criterion for each row. The weights in u are followed by the bias.
static double pool_loss(const double *u, double *gradient, void *problem) {
    const Pool *pool = problem;
    const Data *data = pool->data;
    const size_t m = pool->members, width = score_count(data->classes);
    const double n = (double)data->n, mean = sum(u, m) / (double)m;
    for (size_t i = 0; i < pool->size; i++)
        pool->z[i] = u[m];
    for (size_t k = 0; k < m; k++)
        add_multiple(pool->z, u[k], pool->scores + k * pool->size, pool->size);
    double loss = 0;
    const double mean_weight = total_weight(data->weight, data->n) / n;
    for (size_t i = 0; i < data->n; i++) {
        const double weight = weight_at(data->weight, i) / mean_weight;
        loss += weight * row_loss(pool->z + i * width, data->y[i], data->classes, 1 / (n + 1));
        scale_by(pool->z + i * width, weight, width);
    }
    for (size_t k = 0; k < m; k++) {
        loss += STACKING_PRECISION * square(u[k] - mean) / 2;
        gradient[k] = dot(pool->z, pool->scores + k * pool->size, pool->size) +
                      STACKING_PRECISION * (u[k] - mean);
    }
    gradient[m] = width == 1 ? sum(pool->z, pool->size) : 0;
    scale_by(gradient, 1 / n, m + 1);
    return loss / n;
}

// Writes a member's scores as centred log odds, and returns the factor that made them so.
static double calibrate(const Pool *pool, const double *f, Moments spread, double *scores) {
    if (spread.sd == 0)
        return 0;
    for (size_t i = 0; i < pool->size; i++)
        scores[i] = (f[i] - spread.mean) / spread.sd;
    Pool alone = {pool->data, 1, pool->size, scores, pool->z};
    double u[2] = {1, 0};
    descend(pool_loss, &alone, 2, 1, u);
    scale_by(scores, u[0], pool->size);
    return u[0] / spread.sd;
}

double stack_scores(const Data *data, const double *const *f, size_t members, double *weights) {
    const size_t m = members, size = data->n * score_count(data->classes);
    double *scores = NEW(double, m *size), *center = NEW(double, m);
    Pool pool = {data, m, size, scores, NEW(double, size)};
    for (size_t k = 0; k < m; k++) {
        const Moments spread = moments(f[k], size, 1);
        center[k] = spread.mean;
        weights[k] = calibrate(&pool, f[k], spread, scores + k * size);
    }
    double *u = filled(m + 1, 1 / (double)m);
    u[m] = 0;
    descend(pool_loss, &pool, m + 1, m, u);
    multiply_each(weights, u, m);
    const double bias = data->classes == 2 ? u[m] - dot(weights, center, m) : 0;
    FREE(u);
    FREE(pool.z);
    FREE(center);
    FREE(scores);
    return bias;
}
