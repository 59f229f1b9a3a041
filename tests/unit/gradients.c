// The kernels' and the marginal likelihoods' gradients against central differences, on every leaf
// and on random trees; and the averaged probability against a brute-force sum.
#include "base/memory.h"
#include "expect.h"
#include "formulas.h"
#include "gp/mll/criterion.h"
#include "kernel/gradient.h"
#include "numeric/array.h"

enum { ROWS = 70, P = 3, GROUPS = 9 };

typedef double Function(const Kernel *kernel, const void *context);

static void check_slopes(const char *what, Function *f, const void *context, const Kernel *kernel,
                         const double *gradient, double h, double tolerance) {
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        const double theta = kernel->parameters[k];
        kernel->parameters[k] = theta * exp(h);
        const double up = f(kernel, context);
        kernel->parameters[k] = theta * exp(-h);
        const double slope = (up - f(kernel, context)) / (2 * h);
        kernel->parameters[k] = theta;
        EXPECT(fabs(slope - gradient[k]) < tolerance * (1 + fabs(slope)),
               "%s, %zu nodes, parameter %zu: %.9g, not %.9g", what, kernel->node_count, k,
               gradient[k], slope);
    }
}

typedef struct {
    const double *x;
    Matrix m;
} Contraction;

static double contracted(const Kernel *kernel, const void *context) {
    const Contraction *c = context;
    double total = 0;
    for (size_t j = 0; j < ROWS; j++)
        for (size_t i = j; i < ROWS; i++)
            total += (i == j ? 1 : 2) * *entry(c->m, i, j) *
                     textbook_kernel(kernel, c->x + i * P, c->x + j * P, P);
    return total;
}

static void check_row_slopes(const Kernel *kernel, const Contraction *c, const double *by_rows) {
    const double h = 1e-6;
    double *x = COPY(double, c->x, (size_t)ROWS *P);
    const Contraction moved = {x, c->m};
    for (size_t k = 0; k < (size_t)ROWS * P; k += 37) {
        x[k] = c->x[k] + h;
        const double up = contracted(kernel, &moved);
        x[k] = c->x[k] - h;
        const double slope = (up - contracted(kernel, &moved)) / (2 * h);
        x[k] = c->x[k];
        EXPECT(fabs(slope - by_rows[k]) < 1e-4 * (1 + fabs(slope)),
               "%zu nodes, value %zu: %.9g, not %.9g", kernel->node_count, k, by_rows[k], slope);
    }
    FREE(x);
}

static void check_contraction(Random *random, const Kernel *kernel, const double *x,
                              bool by_rows_too) {
    const Contraction c = {x, matrix_view(normals(random, (size_t)ROWS * ROWS), ROWS, ROWS)};
    const Matrix m = matrix_view(COPY(double, c.m.at, (size_t)ROWS *ROWS), ROWS, ROWS);
    double *gradient = filled(kernel->parameter_count, NAN);
    Points points = points_new(kernel, x, ROWS, P);
    double *by_rows = by_rows_too ? filled((size_t)ROWS * P, NAN) : NULL;
    kernel_gradient(&points, m, gradient, by_rows);
    check_slopes("contraction", contracted, &c, kernel, gradient, 1e-4, 1e-6);
    if (by_rows)
        check_row_slopes(kernel, &c, by_rows);
    FREE(by_rows);
    points_free(&points);
    FREE(gradient);
    matrix_free(m);
    matrix_free(c.m);
}

typedef struct {
    Criterion criterion;
    Hyperparameters at;
} Case;

// The kernel shares its parameters with the case's.
static double evidence(const Kernel *kernel, const void *context) {
    const Case *c = context;
    (void)kernel;
    return criterion_at(&c->criterion, &c->at, NULL).log_likelihood;
}

static void check_evidence_slopes(const char *what, Case *c) {
    const Kernel *kernel = &c->at.kernel;
    double *gradient = filled(kernel->parameter_count, NAN);
    const Nuisance slopes = criterion_at(&c->criterion, &c->at, gradient).by_nuisance;
    const double h = 1e-3;
    for (size_t k = 0; k < NUISANCES; k++) {
        const double value = c->at.nuisance.of[k];
        c->at.nuisance.of[k] = value * exp(h);
        const double up = evidence(kernel, c);
        c->at.nuisance.of[k] = value * exp(-h);
        const double slope = (up - evidence(kernel, c)) / (2 * h);
        c->at.nuisance.of[k] = value;
        EXPECT(fabs(slope - slopes.of[k]) < 1e-4 * (1 + fabs(slope)),
               "%s, nuisance parameter %zu: %.9g, not %.9g", what, k, slopes.of[k], slope);
    }
    check_slopes(what, evidence, c, kernel, gradient, 1e-3, 1e-4);
    FREE(gradient);
}

// On one block, and then on two with nuisance parameters.
static void check_criterion(const Likelihood *likelihood, const Kernel *kernel, const Data *data) {
    Case c = {.criterion.likelihood = likelihood, .at.kernel = *kernel};
    size_t *rows = first_numbers(ROWS);
    for (size_t first = 0; first < ROWS; first += 40) {
        criterion_add(&c.criterion, data, rows + first, min_size(40, ROWS - first));
        if (first > 0)
            c.at.nuisance = (Nuisance){
                {[DISPERSION] = likelihood == &POISSON ? 0.4 : 0, [GROUP_VARIANCE] = 0.3}};
        check_evidence_slopes(is_gaussian(likelihood) ? "exact" : "laplace", &c);
    }
    criterion_clear(&c.criterion);
    FREE(rows);
}

// With every earlier row as a neighbour it is exact, at the best scale and at a given one.
static void check_vecchia(Random *random, const Kernel *kernel, const Data *data) {
    const double metric[P] = {1, 2, 3};
    Case exact = {.criterion.likelihood = &GAUSSIAN, .at.kernel = *kernel}, near = exact;
    criterion_use_all(&exact.criterion, data, metric, 0, random);
    criterion_use_all(&near.criterion, data, metric, ROWS, random);
    for (int trial = 0; trial < 2; trial++) {
        exact.at.scale = near.at.scale = 0.7 * trial;
        exact.at.nuisance.of[GROUP_VARIANCE] = near.at.nuisance.of[GROUP_VARIANCE] = 0.3 * trial;
        const double wanted = evidence(kernel, &exact), found = evidence(kernel, &near);
        EXPECT(fabs(found - wanted) < 1e-8 * fabs(wanted),
               "Vecchia's likelihood is %.12g, not %.12g", found, wanted);
    }
    criterion_use_all(&near.criterion, data, metric, 9, random);
    near.at.scale = 0;
    check_evidence_slopes("vecchia", &near);
    criterion_clear(&exact.criterion);
    criterion_clear(&near.criterion);
}

static void check_kernel(Random *random, const Kernel *kernel) {
    for (size_t classes = 0; classes <= 2; classes += 2) {
        Data data = {ROWS,
                     P,
                     normals(random, (size_t)ROWS * P),
                     normals(random, ROWS),
                     filled(ROWS, 1),
                     .classes = classes,
                     .group = NEW(size_t, ROWS)};
        for (size_t i = 0; i < ROWS; i++)
            data.group[i] = i % GROUPS;
        for (size_t i = 0; i < ROWS; i++)
            data.y[i] =
                classes ? copysign(1, data.x[i * P] + data.y[i]) : data.x[i * P] + data.y[i];
        check_contraction(random, kernel, data.x, classes > 0);
        check_criterion(classes ? &LOGISTIC : &GAUSSIAN, kernel, &data);
        if (classes) {
            for (size_t i = 0; i < ROWS; i++)
                data.y[i] = floor(exp(data.x[i * P]));
            check_criterion(&POISSON, kernel, &data);
        } else {
            check_vecchia(random, kernel, &data);
        }
        data_free(&data);
    }
}

// A far first row would cancel every digit of the expanded form.
static void check_far_row(Random *random) {
    double *x = normals(random, (size_t)ROWS * P);
    x[0] = 1e12;
    Kernel kernel = kernel_of_leaf((Leaf){.kind = KERNEL_MATERN32}, (double[]){0.3, 0.5, 0.9}, P);
    check_contraction(random, &kernel, x, false);
    kernel_free(&kernel);
    FREE(x);
}

static void check_average(double mean, double sd) {
    double total = 0, mass = 0;
    for (int i = -90000; i <= 90000; i++) {
        total += exp(-square(i * 1e-4) / 2) / (1 + exp(-mean - sd * i * 1e-4));
        mass += exp(-square(i * 1e-4) / 2);
    }
    EXPECT(fabs(LOGISTIC.observe(&(Prior){0}, mean, sd * sd).spread - total / mass) < 1e-8,
           "mean %g, sd %g", mean, sd);
}

int main(void) {
    Random *random = random_new(4);
    for (int kind = KERNEL_RBF; kind <= KERNEL_CONSTANT; kind++)
        for (size_t trial = 0; trial < 4; trial++) {
            Kernel leaf = random_leaf(random, kind, P, trial % 2);
            EXPECT((leaf.parameter_count == 0) == (kind == KERNEL_LINEAR), "kind %d's parameters",
                   kind);
            check_kernel(random, &leaf);
            kernel_free(&leaf);
        }
    for (size_t trial = 0; trial < 30; trial++) {
        Kernel tree = random_tree(random, 1 + trial % 3, P);
        check_kernel(random, &tree);
        kernel_free(&tree);
    }
    check_far_row(random);
    for (size_t trial = 0; trial < 30; trial++)
        check_average(3 * random_normal(random), exp(1.5 * random_normal(random)));
    random_free(random);
    return failures > 0;
}
