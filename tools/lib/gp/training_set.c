#include "gp/training_set.h"

#include "base/memory.h"
#include "kernel/gradient.h"
#include "numeric/array.h"

void training_set_free(TrainingSet *train) {
    kernel_free(&train->kernel);
    FREE(train->x);
    FREE(train->y);
    FREE(train->origin);
    FREE(train->weight);
    FREE(train->group);
}

Points training_set_points(const TrainingSet *train) {
    return points_new(&train->kernel, train->x, train->n, train->p);
}

double *about_origin(const TrainingSet *train, const double *x, size_t rows) {
    return train->origin ? less_origin(x, rows, train->p, train->origin)
                         : COPY(double, x, rows * train->p);
}

void add_noise(const TrainingSet *train, Matrix k) {
    for (size_t j = 0; j < train->n; j++) {
        for (size_t i = j; train->group_variance > 0 && i < train->n; i++)
            if (train->group[i] == train->group[j])
                *entry(k, i, j) += train->group_variance;
        *entry(k, j, j) += train->noise / train->weight[j];
    }
}

void target_covariance(const TrainingSet *train, Matrix out) {
    Points points = training_set_points(train);
    kernel_gram(&points, out);
    points_free(&points);
    add_noise(train, out);
}

void covariance_gradient(const TrainingSet *train, const Points *points, Matrix m,
                         CovarianceGradient *gradient) {
    double on_diagonal = 0, within_groups = 0;
    for (size_t j = 0; j < train->n; j++) {
        on_diagonal += *entry(m, j, j) * train->noise / train->weight[j];
        for (size_t i = j; train->group_variance > 0 && i < train->n; i++)
            if (train->group[i] == train->group[j])
                within_groups += (i == j ? 1 : 2) * *entry(m, i, j);
    }
    gradient->by_noise = on_diagonal;
    gradient->by_group_variance = train->group_variance * within_groups;
    kernel_gradient(points, m, gradient->by_kernel, gradient->by_rows);
}
