#include "solve/glm.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/thin.h"
#include "solve/softmax.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>

enum { SAMPLED = 500 };
static const double UNCANCELLED = 1e-3; // the share of a gradient's terms that may be left
static const double NO_SLOPE = 1e-10;   // or this much, as an absent class's bias never settles

Glm glm_new(const Data *data, const size_t *block_sizes, size_t blocks, int loss) {
    const size_t n = data->n, outputs = score_count(data->classes);
    size_t width = 1;
    for (size_t k = 0; k < blocks; k++)
        width += block_sizes[k];
    memory_require(bytes_for(n, width + 4 * outputs + (outputs > 1 ? 24 : 0)) +
                       (double)(outputs + 1) * hessian_bytes(width, n) / 2,
                   "Newton's method", USE_A_SMALLER_TABLE);
    const Glm glm = {.data = {.n = n,
                              .p = width,
                              .x = NEW(double, n *width),
                              .y = COPY(double, data->y, n),
                              .weight = COPY(double, data->weight, n),
                              .classes = data->classes,
                              .power = data->power,
                              .offset = data->offset ? COPY(double, data->offset, n) : NULL},
                     .loss = loss,
                     .penalty = penalty_new(block_sizes, blocks),
                     .theta = matrix_new(width, outputs)};
    for (size_t i = 0; i < n; i++)
        glm.data.x[i * width] = 1;
    return glm;
}

void glm_free(Glm *glm) {
    data_free(&glm->data);
    penalty_free(&glm->penalty);
    matrix_free(glm->theta);
}

// Counts are also put in units of their mean, for the tolerances' sake. The deviance scales with
// a power of the unit, so the weights make up for it.
static void start_counts_at(Data *data, double level) {
    const double mean = weighted_mean(data->y, data->weight, data->n);
    const double unit_of_deviance = pow(mean, 2 - data_power(data));
    if (!data->offset)
        data->offset = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++) {
        data->y[i] /= mean;
        data->weight[i] *= unit_of_deviance;
        data->offset[i] += level - log(mean);
    }
}

void glm_start_at(Glm *glm, double level) {
    if (has_log_link(glm->loss))
        start_counts_at(&glm->data, level);
    else
        for (size_t i = 0; i < glm->data.n; i++)
            glm->data.y[i] -= level;
}

Matrix glm_design(const Glm *glm) {
    return matrix_view(glm->data.x, glm->data.p, glm->data.n);
}

void glm_class_scores(const Glm *glm, Matrix theta, Matrix f) {
    const Matrix by_feature = thin_copy(transpose(theta));
    thin_multiply(by_feature, glm_design(glm), f);
    matrix_free(by_feature);
}

Matrix glm_scores(const Glm *glm) {
    if (glm->theta.columns > 1) {
        const Matrix f = thin_uncleared(glm->theta.columns, glm->data.n);
        glm_class_scores(glm, glm->theta, f);
        return f;
    }
    const Matrix f = matrix_new(1, glm->data.n);
    multiply(1, transpose(glm_design(glm)), glm->theta, 0, vector_view(f.at, f.columns));
    if (glm->data.offset)
        add_multiple(f.at, 1, glm->data.offset, f.columns);
    return f;
}

static Loss deviance_loss(double y, double f, double power) {
    const DevianceDerivatives derivatives = half_deviance_derivatives(y, f, power);
    return (Loss){half_deviance(y, f, power), derivatives.slope, derivatives.curvature};
}

Loss loss_at(const Glm *glm, size_t row, double f) {
    const double y = glm->data.y[row], shortfall = fmax(0, 1 - y * f);
    switch (glm->loss) {
    case LOSS_SQUARED:
        return (Loss){square(f - y) / 2, f - y, 1};
    case LOSS_LOGISTIC:
        return (Loss){softplus(-y * f), -y * sigmoid(-y * f), sigmoid(f) * sigmoid(-f)};
    case LOSS_POISSON:
    case LOSS_TWEEDIE:
        return deviance_loss(y, f, data_power(&glm->data));
    case LOSS_SQUARED_HINGE:
        return (Loss){square(shortfall), -2 * y * shortfall, shortfall > 0 ? 2 : 0};
    default:
        return (Loss){.value = shortfall};
    }
}

static double *single_losses(const Glm *glm, const double *f) {
    double *loss = NEW(double, glm->data.n);
#pragma omp parallel for if (deserves_threads(glm->data.n, 1))
    for (size_t i = 0; i < glm->data.n; i++)
        loss[i] = loss_at(glm, i, f[i]).value;
    return loss;
}

double glm_loss(const Glm *glm) {
    const Matrix f = glm_scores(glm);
    double *loss = f.rows == 1 ? single_losses(glm, f.at) : softmax_columns(f, glm->data.y);
    long double total = 0;
    for (size_t i = 0; i < f.columns; i++)
        total += glm->data.weight[i] * loss[i];
    FREE(loss);
    matrix_free(f);
    return (double)total;
}

double glm_pearson(const Glm *glm) {
    const Matrix f = glm_scores(glm);
    double total = 0;
    for (size_t i = 0; i < f.columns; i++) {
        const double mean = fmax(exp(f.at[i]), DBL_EPSILON);
        total +=
            glm->data.weight[i] * square(glm->data.y[i] - mean) / pow(mean, data_power(&glm->data));
    }
    matrix_free(f);
    return total;
}

double glm_objective(const Glm *glm) {
    const Matrix p_theta = matrix_new(glm->theta.rows, glm->theta.columns);
    penalty_add_product(&glm->penalty, 1, glm->theta, p_theta);
    const double penalty = dot(p_theta.at, glm->theta.at, p_theta.rows * p_theta.columns) / 2;
    matrix_free(p_theta);
    return glm_loss(glm) + penalty;
}

void glm_class_sums(const Glm *glm, Matrix slopes, Matrix out) {
    const Matrix by_feature = thin_new(out.columns, out.rows);
    thin_multiply(slopes, transpose(glm_design(glm)), by_feature);
    matrix_copy(transpose(by_feature), out);
    matrix_free(by_feature);
}

Matrix glm_gradient(const Glm *glm, Matrix slopes) {
    const Matrix gradient = matrix_new(glm->theta.rows, glm->theta.columns);
    if (slopes.rows > 1)
        glm_class_sums(glm, slopes, gradient);
    else
        multiply(1, glm_design(glm), vector_view(slopes.at, slopes.columns), 0, gradient);
    penalty_add_product(&glm->penalty, 1, glm->theta, gradient);
    return gradient;
}

// The gradient with every term taken as positive.
static Matrix term_sizes(const Glm *glm, Matrix slopes) {
    const Matrix x = glm_design(glm), size = matrix_new(x.rows, slopes.rows);
#pragma omp parallel for if (size.columns > 1 && deserves_threads(x.rows, x.columns))
    for (size_t c = 0; c < size.columns; c++) {
        double *total = entry(size, 0, c);
        for (size_t i = 0; i < x.columns; i++) {
            const double *row = entry(x, 0, i), slope = *entry(slopes, c, i);
#pragma omp simd
            for (size_t j = 0; j < x.rows; j++)
                total[j] += fabs(slope * row[j]);
        }
        for (size_t k = 0, at = 1; k < glm->penalty.count; at += glm->penalty.blocks[k++].rows) {
            const Matrix block = glm->penalty.blocks[k];
            for (size_t j = 0; j < block.columns; j++)
                for (size_t i = 0; i < block.rows; i++)
                    total[at + i] += fabs(*entry(block, i, j) * *entry(glm->theta, at + j, c));
        }
    }
    return size;
}

double glm_typical_size(const Glm *glm, size_t feature) {
    const Matrix x = glm_design(glm);
    const size_t step = x.columns / SAMPLED + 1, count = (x.columns + step - 1) / step;
    double *size = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        size[k] = fabs(*entry(x, feature, k * step));
    const double quartile = gsl_stats_select(size, 1, count, (count - 1) * 3 / 4);
    FREE(size);
    return quartile;
}

bool glm_is_stationary(const Glm *glm, Matrix slopes) {
    const Matrix gradient = glm_gradient(glm, slopes), size = term_sizes(glm, slopes);
    const double total_weight = sum(glm->data.weight, glm->data.n);
    bool is_stationary = true;
    for (size_t j = 0; j < gradient.rows; j++) {
        const double floor = NO_SLOPE * total_weight * glm_typical_size(glm, j);
        for (size_t c = 0; c < gradient.columns; c++)
            is_stationary &=
                fabs(*entry(gradient, j, c)) <= UNCANCELLED * *entry(size, j, c) + floor;
    }
    matrix_free(gradient);
    matrix_free(size);
    return is_stationary;
}
