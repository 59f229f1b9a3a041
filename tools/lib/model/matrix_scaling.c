#include "model/matrix_scaling.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/matrix.h"
#include "numeric/optimize.h"

static const double WIDEST_LOG_SHARPNESS = 5, WIDEST_CORRECTION = 100;

typedef struct {
    const Data *data;
    Matrix inputs; // a column for each row: its log probabilities, and then a 1
} Problem;

static Matrix inputs_of(const MatrixScaling *scaling, const double *prob, size_t rows) {
    const size_t classes = scaling->classes;
    const Matrix inputs = matrix_new(classes + 1, rows);
    for (size_t i = 0; i < rows; i++) {
        double *u = entry(inputs, 0, i);
        for (size_t c = 0; c < classes; c++)
            u[c] = scaling->sharpness * log(prob[i * classes + c] + scaling->floor);
        const double total = log_sum_exp(u, classes);
        for (size_t c = 0; c < classes; c++)
            u[c] -= total;
        u[classes] = 1;
    }
    return inputs;
}

static Matrix scores_of(Matrix inputs, const double *correction) {
    const size_t classes = inputs.rows - 1;
    const Matrix scores = matrix_new(classes, inputs.columns);
    matrix_copy(submatrix(inputs, 0, 0, classes, inputs.columns), scores);
    if (correction)
        multiply(1, transpose(matrix_view(correction, classes + 1, classes)), inputs, 1, scores);
    return scores;
}

// Returns the weighted log-loss, and replaces each score by its slope.
static double loss_and_slopes(const Data *data, Matrix scores) {
    double loss = 0;
    for (size_t i = 0; i < data->n; i++) {
        double *s = entry(scores, 0, i);
        const size_t y = (size_t)data->y[i];
        loss += data->weight[i] * (log_sum_exp(s, data->classes) - s[y]);
        softmax(s, data->classes);
        s[y] -= 1;
        scale_by(s, data->weight[i], data->classes);
    }
    return loss;
}

// A unit normal prior on the logarithm keeps it finite where no held-out row is wrong.
static double temperature_objective(const double *log_sharpness, double *gradient, void *context) {
    const Problem *problem = context;
    const size_t classes = problem->data->classes, n = problem->data->n;
    const double sharpness = exp(*log_sharpness);
    const Matrix scores = scores_of(problem->inputs, NULL);
    scale_by(scores.at, sharpness, classes * n);
    const double loss = loss_and_slopes(problem->data, scores);
    *gradient = *log_sharpness;
    for (size_t i = 0; i < n; i++)
        *gradient += sharpness * dot(entry(scores, 0, i), entry(problem->inputs, 0, i), classes);
    matrix_free(scores);
    return loss + square(*log_sharpness) / 2;
}

// The ridge on each kind of parameter equals their number: K on the biases and the diagonal, and
// K(K − 1) on the rest.
static double ridge_at(size_t row, size_t column, size_t classes) {
    const double k = (double)classes;
    return column == row || column == classes ? k : k * (k - 1);
}

static double matrix_objective(const double *correction, double *gradient, void *context) {
    const Problem *problem = context;
    const size_t classes = problem->data->classes, width = classes + 1;
    const Matrix scores = scores_of(problem->inputs, correction);
    double objective = loss_and_slopes(problem->data, scores);
    multiply(1, problem->inputs, transpose(scores), 0, matrix_view(gradient, width, classes));
    for (size_t j = 0; j < classes * width; j++) {
        const double ridge = ridge_at(j / width, j % width, classes);
        objective += ridge * square(correction[j]);
        gradient[j] += 2 * ridge * correction[j];
    }
    matrix_free(scores);
    return objective;
}

// Minimises from zero, on the inputs that the scaling gives so far.
static double *best_parameters(Objective *objective, size_t count, double widest,
                               const MatrixScaling *scaling, const Data *data) {
    Problem problem = {data, inputs_of(scaling, data->x, data->n)};
    double *x = NEW(double, count), *lower = filled(count, -widest), *upper = filled(count, widest);
    minimize(objective, &problem,
             (Search){count, lower, upper, .tolerance = 1e-7, .most_evaluations = 1000}, x);
    matrix_free(problem.inputs);
    FREE(lower);
    FREE(upper);
    return x;
}

MatrixScaling matrix_scaling_fit(const Data *data) {
    const size_t classes = data->classes;
    MatrixScaling scaling = {.classes = classes,
                             .floor = 1 / (sum(data->weight, data->n) * (double)classes),
                             .sharpness = 1};
    double *best = best_parameters(temperature_objective, 1, WIDEST_LOG_SHARPNESS, &scaling, data);
    scaling.sharpness = exp(*best);
    FREE(best);
    scaling.correction = best_parameters(matrix_objective, classes * (classes + 1),
                                         WIDEST_CORRECTION, &scaling, data);
    return scaling;
}

double *matrix_scaling_apply(const MatrixScaling *scaling, const double *prob, size_t rows) {
    const Matrix inputs = inputs_of(scaling, prob, rows);
    const Matrix scores = scores_of(inputs, scaling->correction);
    for (size_t i = 0; i < rows; i++)
        softmax(entry(scores, 0, i), scaling->classes);
    matrix_free(inputs);
    return scores.at;
}

void matrix_scaling_free(MatrixScaling *scaling) {
    FREE(scaling->correction);
}
