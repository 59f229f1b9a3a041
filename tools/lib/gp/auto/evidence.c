// With P = A⁻¹ and α = Py, the loss is (ln yᵀα + ln |A| / n)/2, and its derivative by A is
// (P/n − ααᵀ/yᵀα)/2.
#include "gp/auto/evidence.h"

#include "numeric/array.h"
#include "numeric/strips.h"

static const double LEAST_FIT = 1e-12; // keeps the loss of a constant target finite

double evidence_loss(const TrainingSet *block, CovarianceGradient *gradient) {
    const size_t n = block->n, outputs = block->outputs;
    const Matrix a = matrix_uncleared(n, n), m = matrix_uncleared(n, n),
                 alpha = matrix_new(outputs, n);
    double loss = NAN;
    target_covariance(block, a);
    if (invert_in_strips(a, m)) {
        multiply(1, matrix_view(block->y, outputs, n), m, 0, alpha);
        const double fit = dot(block->y, alpha.at, n * outputs) + LEAST_FIT;
        loss = (log(fit) + cholesky_log_determinant(a) / (double)n) / 2;
        multiply_lower(-0.5 / fit, transpose(alpha), alpha, 0.5 / (double)n, m);
        Points points = training_set_points(block);
        covariance_gradient(block, &points, m, gradient);
        points_free(&points);
    }
    matrix_free(alpha);
    matrix_free(m);
    matrix_free(a);
    return loss;
}
