#include "learn/glm.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

#include <string.h>

enum { MOST_STEPS = 200 };

Glm glm_new(const Data *data, size_t width, int loss) {
    const size_t n = data->n, outputs = data->classes > 2 ? data->classes : 1;
    memory_require(bytes_for(n, width + 3 * outputs) +
                       4 * bytes_for(width * outputs, width * outputs),
                   "Newton's method", "use fewer rows, features or classes");
    return (Glm){.data = {n, width, NEW(double, n *width), COPY(double, data->y, n),
                          COPY(double, data->weight, n), data->classes},
                 .loss = loss,
                 .penalty = matrix_new(width, width),
                 .theta = matrix_new(width, outputs)};
}

void glm_free(Glm *glm) {
    data_free(&glm->data);
    free(glm->penalty.at);
    free(glm->theta.at);
}

static Matrix design(const Glm *glm) {
    return matrix_view(glm->data.x, glm->data.p, glm->data.n);
}

// n rows of one score per output.
static Matrix scores(const Glm *glm) {
    const Matrix f = matrix_new(glm->theta.columns, glm->data.n);
    if (f.rows == 1)
        multiply(1, transpose(design(glm)), glm->theta, 0, vector_view(f.at, f.columns));
    else
        multiply(1, transpose(glm->theta), design(glm), 0, f);
    return f;
}

typedef struct {
    double value, slope, curvature;
} Loss;

static Loss loss_at(int loss, double y, double f) {
    const double shortfall = fmax(0, 1 - y * f);
    switch (loss) {
    case LOSS_SQUARED:
        return (Loss){square(f - y) / 2, f - y, 1};
    case LOSS_LOGISTIC:
        return (Loss){softplus(-y * f), -y * sigmoid(-y * f), sigmoid(f) * sigmoid(-f)};
    case LOSS_SQUARED_HINGE:
        return (Loss){square(shortfall), -2 * y * shortfall, shortfall > 0 ? 2 : 0};
    default:
        return (Loss){.value = shortfall};
    }
}

double glm_loss(const Glm *glm) {
    const Matrix f = scores(glm);
    long double total = 0;
    for (size_t i = 0; i < f.columns; i++) {
        const double y = glm->data.y[i], *row = entry(f, 0, i);
        total += glm->data.weight[i] * (f.rows == 1 ? loss_at(glm->loss, y, *row).value
                                                    : log_sum_exp(row, f.rows) - row[(size_t)y]);
    }
    free(f.at);
    return (double)total;
}

double glm_objective(const Glm *glm) {
    const Matrix pull = matrix_new(glm->theta.rows, glm->theta.columns);
    multiply(1, glm->penalty, glm->theta, 0, pull);
    const double penalty = dot(pull.at, glm->theta.at, pull.rows * pull.columns) / 2;
    free(pull.at);
    return glm_loss(glm) + penalty;
}

// Block (k, l) of the Hessian is Xᵀ diag(w pₖ(δₖₗ − pₗ)) X. Turns `f` into the loss's slopes.
static void add_multinomial(const Glm *glm, Matrix f, Matrix hessian) {
    const size_t n = glm->data.n, p = glm->data.p;
    for (size_t i = 0; i < n; i++)
        softmax(entry(f, 0, i), f.rows);
    double *w = NEW(double, n);
    for (size_t k = 0; k < f.rows; k++)
        for (size_t l = 0; l <= k; l++) {
            for (size_t i = 0; i < n; i++)
                w[i] = glm->data.weight[i] * *entry(f, k, i) * fabs((k == l) - *entry(f, l, i));
            const Matrix block = submatrix(hessian, k * p, l * p, p, p);
            add_weighted_gram(design(glm), w, block);
            mirror_lower(block);
            for (size_t i = 0; l < k && i < p * p; i++)
                *entry(block, i % p, i / p) *= -1;
        }
    for (size_t i = 0; i < n; i++) {
        *entry(f, (size_t)glm->data.y[i], i) -= 1;
        for (size_t k = 0; k < f.rows; k++)
            *entry(f, k, i) *= glm->data.weight[i];
    }
    free(w);
}

static void add_single(const Glm *glm, Matrix f, Matrix hessian) {
    double *w = NEW(double, glm->data.n);
    for (size_t i = 0; i < glm->data.n; i++) {
        const Loss loss = loss_at(glm->loss, glm->data.y[i], f.at[i]);
        f.at[i] = glm->data.weight[i] * loss.slope;
        w[i] = glm->data.weight[i] * loss.curvature;
    }
    add_weighted_gram(design(glm), w, hessian);
    free(w);
}

static void differentiate(const Glm *glm, Matrix gradient, Matrix hessian) {
    const size_t p = glm->data.p;
    const Matrix f = scores(glm);
    (f.rows == 1 ? add_single : add_multinomial)(glm, f, hessian);
    multiply(1, design(glm), f.rows == 1 ? vector_view(f.at, f.columns) : transpose(f), 0,
             gradient);
    multiply(1, glm->penalty, glm->theta, 1, gradient);
    for (size_t k = 0; k < f.rows; k++)
        for (size_t j = 0; j < p; j++)
            for (size_t i = j; i < p; i++)
                *entry(hessian, k * p + i, k * p + j) += *entry(glm->penalty, i, j);
    free(f.at);
}

// Halves the step until it gains a share of what its slope promises (Armijo's rule).
static void search_line(Glm *glm, const double *step, double before, double slope) {
    const size_t size = glm->theta.rows * glm->theta.columns;
    double *start = COPY(double, glm->theta.at, size);
    for (int halvings = 0; halvings < 50; halvings++) {
        const double t = ldexp(1, -halvings);
        for (size_t i = 0; i < size; i++)
            glm->theta.at[i] = start[i] - t * step[i];
        if (glm_objective(glm) <= before * (1 + 1e-14) - 1e-4 * t * slope)
            break;
    }
    free(start);
}

double glm_step(Glm *glm, Matrix hessian) {
    const size_t size = glm->theta.rows * glm->theta.columns;
    const Matrix gradient = matrix_new(glm->theta.rows, glm->theta.columns);
    const Matrix h = matrix_new(size, size);
    differentiate(glm, gradient, h);
    if (hessian.at)
        memcpy(hessian.at, h.at, size * size * sizeof(double));
    double *step = COPY(double, gradient.at, size);
    solve_semidefinite(h, step);
    const double before = glm_objective(glm), slope = dot(gradient.at, step, size);
    if (!isfinite(before))
        fail("the loss overflows on values this large; rescale the target or the weights");
    search_line(glm, step, before, slope);
    free(gradient.at);
    free(h.at);
    free(step);
    return before > 0 ? slope / 2 / before : 0;
}

size_t glm_solve(Glm *glm) {
    const double start = glm_objective(glm);
    double now = start;
    for (size_t step = 1; step <= MOST_STEPS; step++) {
        const double expected = glm_step(glm, (Matrix){0}), before = now;
        now = glm_objective(glm);
        // Rounding sets a floor under a stiff problem's gains, and under a perfect fit's loss.
        if (expected < 1e-13 || (expected < 1e-6 && now >= before) || now < 1e-20 * start)
            return step;
        progress("Newton's method", log(expected) / log(1e-13));
    }
    fail("Newton's method did not converge in %d steps; raise --lambda", MOST_STEPS);
}
