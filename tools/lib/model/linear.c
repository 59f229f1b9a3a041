#include "model/linear.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "solve/basis.h"
#include "solve/hinge.h"
#include "solve/newton.h"

Linear linear_new(const Data *data, int loss, double lambda) {
    const size_t p = data->p, outputs = data->classes > 2 ? data->classes : 1;
    return (Linear){.p = p,
                    .outputs = outputs,
                    .loss = loss,
                    .center = basis_center(data),
                    .w = NEW(double, outputs *p),
                    .b = NEW(double, outputs),
                    .lambda = lambda};
}

// The same problem in the coordinates of basis.h, with weights that sum to 1.
static Glm problem_of(const Linear *model, const Data *data, Matrix basis, double offset) {
    const size_t n = data->n, rank = basis.columns;
    const Glm glm = glm_new(data, &rank, 1, model->loss);
    basis_project(basis, data, model->center, submatrix(glm_design(&glm), 1, 0, rank, n));
    if (model->lambda > 0)
        multiply(model->lambda, transpose(basis), basis, 0, *glm.penalty.blocks);
    const double total_weight = sum(data->weight, n);
    for (size_t i = 0; i < n; i++) {
        glm.data.y[i] -= offset;
        glm.data.weight[i] /= total_weight;
    }
    return glm;
}

void linear_fit(Linear *model, const Data *data, int loss, double lambda) {
    *model = linear_new(data, loss, lambda);
    const Matrix basis = basis_new(data, model->center, lambda);
    const double offset = loss == LOSS_SQUARED ? weighted_mean(data->y, data->weight, data->n) : 0;
    Glm glm = problem_of(model, data, basis, offset);
    const NewtonOutcome outcome =
        loss == LOSS_HINGE ? (NewtonOutcome){.steps = hinge_solve(&glm)} : newton_solve(&glm);
    model->iterations = outcome.steps;
    model->objective = glm_objective(&glm);
    if (lambda == 0 && data->classes &&
        (model->objective < 1e-9 || (loss == LOSS_LOGISTIC && outcome.is_unbounded)))
        warn("the classes are separable, wholly or in part, so without a penalty the size of the "
             "weights is arbitrary; give --lambda a value above 0");
    multiply(1, basis, submatrix(glm.theta, 1, 0, basis.columns, model->outputs), 0,
             matrix_view(model->w, model->p, model->outputs));
    for (size_t k = 0; k < model->outputs; k++)
        model->b[k] = *entry(glm.theta, 0, k) + offset;
    free(basis.at);
    glm_free(&glm);
}

double linear_score(const Linear *model, size_t output, const double *row) {
    double f = 0;
    for (size_t d = 0; d < model->p; d++)
        f += model->w[output * model->p + d] * (row[d] - model->center[d]);
    return f + model->b[output];
}

Prediction linear_predict(const Linear *model, const double *x, size_t rows) {
    const size_t outputs = model->outputs;
    double *f = NEW(double, rows *outputs);
    for (size_t i = 0; i < rows * outputs; i++)
        f[i] = linear_score(model, i % outputs, x + i / outputs * model->p);
    if (outputs == 1)
        return prediction_of_scores(f, rows, model->loss == LOSS_LOGISTIC);
    for (size_t i = 0; i < rows; i++)
        softmax(f + i * outputs, outputs);
    const Prediction prediction = prediction_of_shares(f, rows, outputs);
    free(f);
    return prediction;
}

void linear_free(Linear *model) {
    free(model->center);
    free(model->w);
    free(model->b);
}
