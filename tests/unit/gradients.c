// The marginal likelihoods' gradients against central differences, and the averaged probability
// against a brute-force sum.
#include "expect.h"
#include "gp/criterion.h"
#include "gp/laplace.h"
#include "numeric/array.h"

enum { ROWS = 70, P = 3 };

static void check_gradient(Evidence *evidence) {
    const bool is_tied = !kernel_is_stationary(&evidence->kernel);
    const double theta[P + 1] = {1.2, 0.3, is_tied ? 0.3 : -0.4, is_tied ? 0.3 : 0.9}, h = 1e-3;
    double gradient[P + 1], unused[P + 1];
    evidence_at(evidence, theta, gradient);
    for (size_t k = 0; k <= (evidence->kernel.kind == KERNEL_LINEAR ? 0 : is_tied ? 1 : P); k++) {
        double up[P + 1], down[P + 1];
        for (size_t i = 0; i <= P; i++) {
            const double step = i == k || (is_tied && k > 0 && i > 0) ? h : 0;
            up[i] = theta[i] + step;
            down[i] = theta[i] - step;
        }
        const double slope =
            (evidence_at(evidence, up, unused) - evidence_at(evidence, down, unused)) / (2 * h);
        EXPECT(fabs(slope - gradient[k]) < 1e-4 * (1 + fabs(slope)),
               "kernel %d, %zu classes, parameter %zu: %.9g, not %.9g", evidence->kernel.kind,
               evidence->blocks->data.classes, k, gradient[k], slope);
    }
}

static void check_average(double mean, double sd) {
    double total = 0, mass = 0;
    for (int i = -90000; i <= 90000; i++) {
        total += exp(-square(i * 1e-4) / 2) / (1 + exp(-mean - sd * i * 1e-4));
        mass += exp(-square(i * 1e-4) / 2);
    }
    EXPECT(fabs(expected_sigmoid(mean, sd) - total / mass) < 1e-8, "mean %g, sd %g", mean, sd);
}

int main(void) {
    Random *random = random_new(4);
    size_t *rows = random_permutation(random, ROWS);
    for (size_t classes = 0; classes <= 2; classes += 2) {
        Data data = {ROWS,
                     P,
                     normals(random, (size_t)ROWS * P),
                     normals(random, ROWS),
                     filled(ROWS, 1),
                     .classes = classes};
        for (size_t i = 0; i < ROWS; i++)
            data.y[i] =
                classes ? copysign(1, data.x[i * P] + data.y[i]) : data.x[i * P] + data.y[i];
        for (int kind = KERNEL_RBF; kind <= KERNEL_MATERN52; kind++) {
            Evidence evidence = {.kernel = {kind, 0.5, 2, 1}};
            evidence_add(&evidence, &data, rows, 40);
            check_gradient(&evidence);
            evidence_add(&evidence, &data, rows + 40, ROWS - 40);
            check_gradient(&evidence);
            evidence_clear(&evidence);
        }
        data_free(&data);
    }
    for (size_t trial = 0; trial < 30; trial++)
        check_average(3 * random_normal(random), exp(1.5 * random_normal(random)));
    free(rows);
    random_free(random);
    return failures > 0;
}
