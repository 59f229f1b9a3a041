#include "learn/linear.h"

#include "base/memory.h"
#include "learn/hinge.h"
#include "numeric/array.h"

Linear linear_new(const Data *data, int loss, double lambda) {
    const size_t p = data->p, outputs = data->classes > 2 ? data->classes : 1;
    const Linear model = {p,
                          outputs,
                          loss,
                          NEW(double, p),
                          NEW(double, outputs *p),
                          NEW(double, outputs),
                          .lambda = lambda};
    for (size_t d = 0; d < p; d++)
        model.center[d] = moments(data->x + d, data->n, p).mean;
    return model;
}

// The solvers see standardised features, with the penalty rescaled so that the problem is the same.
void linear_fit(Linear *model, const Data *data, int loss, double lambda) {
    const size_t n = data->n, p = data->p;
    Glm glm = glm_new(data, p + 1, loss);
    *model = linear_new(data, loss, lambda);
    const double total_weight = sum(data->weight, n);
    double *scale = NEW(double, p);
    for (size_t d = 0; d < p; d++) {
        const double size = hypot(moments(data->x + d, n, p).sd, sqrt(lambda));
        scale[d] = size > 0 ? 1 / size : 0;
        *entry(glm.penalty, d, d) = total_weight * square(sqrt(lambda) * scale[d]);
    }
    const double offset = loss == LOSS_SQUARED ? moments(data->y, n, 1).mean : 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t d = 0; d < p; d++)
            glm.data.x[i * (p + 1) + d] = (data->x[i * p + d] - model->center[d]) * scale[d];
        glm.data.x[i * (p + 1) + p] = 1;
        glm.data.y[i] -= offset;
    }
    model->iterations = loss == LOSS_HINGE ? hinge_solve(&glm) : glm_solve(&glm);
    model->objective = glm_objective(&glm) / total_weight;
    for (size_t k = 0; k < model->outputs; k++) {
        for (size_t d = 0; d < p; d++)
            model->w[k * p + d] = *entry(glm.theta, d, k) * scale[d];
        model->b[k] = *entry(glm.theta, p, k) + offset;
    }
    free(scale);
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
