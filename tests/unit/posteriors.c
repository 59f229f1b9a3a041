// The posteriors against the textbook's dense equations, with a noise for each row and several
// outputs; their leave-out against fitting again; and the neighbour index against a sort.
#include "base/memory.h"
#include "expect.h"
#include "formulas.h"
#include "gp/laplace.h"
#include "gp/single.h"
#include "kernel/nearest.h"
#include "numeric/array.h"

enum { ROWS = 40, NEW_ROWS = 5, P = 3, OUTPUTS = 2, GROUPS = 7 };

static const size_t LEFT_OUT[NEW_ROWS] = {39, 0, 1, 17, 8};
static const VecchiaSizes EXACT = {0};
// Either every row as a neighbour, or every row as an inducing point, loses nothing.
static const VecchiaSizes ALL_NEIGHBORS = {.inducing = 8, .conditioning = ROWS, .neighbors = ROWS};
static const VecchiaSizes ONLY_NEIGHBORS = {.conditioning = ROWS, .neighbors = ROWS};
static const VecchiaSizes ALL_INDUCING = {.inducing = ROWS, .conditioning = 2, .neighbors = 3};

// Writes each output's mean at z, and then the variance, from a fit to the rows other than `except`
// and its group. With `centers`, the outputs' weighted means over those rows are the prior means.
static void textbook_fit(const TrainingSet *t, size_t except, bool centers, const double *z,
                         double *out) {
    size_t rows[ROWS], n = 0;
    double center[OUTPUTS] = {0}, mass = 0;
    for (size_t i = 0; i < t->n; i++)
        if (except == SIZE_MAX || (t->group ? t->group[i] != t->group[except] : i != except)) {
            rows[n++] = i;
            add_multiple(center, t->weight[i], t->y + i * t->outputs, t->outputs);
            mass += t->weight[i];
        }
    scale_by(center, centers / mass, OUTPUTS);
    const Matrix k = matrix_new(n, n), w = matrix_new(n, 1);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            *entry(k, i, j) =
                textbook_kernel(&t->kernel, t->x + rows[i] * P, t->x + rows[j] * P, P) +
                (t->group && t->group[rows[i]] == t->group[rows[j]] ? t->group_variance : 0);
        *entry(k, i, i) += t->noise / t->weight[rows[i]];
        w.at[i] = textbook_kernel(&t->kernel, t->x + rows[i] * P, z, P);
    }
    EXPECT(cholesky(k), "the kernel is not positive definite");
    cholesky_solve(k, w);
    add_multiple(out, 1 - sum(w.at, n), center, t->outputs);
    out[t->outputs] = textbook_kernel(&t->kernel, z, z, P);
    for (size_t i = 0; i < n; i++) {
        add_multiple(out, w.at[i], t->y + rows[i] * t->outputs, t->outputs);
        out[t->outputs] -= w.at[i] * textbook_kernel(&t->kernel, t->x + rows[i] * P, z, P);
    }
    matrix_free(k);
    matrix_free(w);
}

// Of the new rows x; or without those, of some train rows, each left out.
static void check_predictions(const char *what, const Posterior *posterior, const double *x) {
    const TrainingSet *t = &posterior->train;
    Predictive got = x ? posterior_predict(posterior, x, NEW_ROWS, NEED_VARIANCES)
                       : posterior_leave_out(posterior, LEFT_OUT, NEW_ROWS);
    for (size_t i = 0; i < NEW_ROWS; i++) {
        double wanted[OUTPUTS + 1] = {0};
        textbook_fit(t, x ? SIZE_MAX : LEFT_OUT[i], posterior->exact.is_centered,
                     x ? x + i * P : t->x + LEFT_OUT[i] * P, wanted);
        for (size_t c = 0; c <= t->outputs; c++) {
            const double value = c < t->outputs ? got.mean[i * t->outputs + c] : got.variance[i];
            EXPECT(fabs(value - wanted[c]) < 1e-7, "%s%s%s, row %zu, number %zu: %.9g, not %.9g",
                   what, t->group ? ", in groups" : "", x ? "" : ", left out", i, c, value,
                   wanted[c]);
        }
    }
    predictive_free(&got);
}

// It has copies of the set's arrays.
static Posterior posterior_of(TrainingSet t, VecchiaSizes sizes) {
    t.kernel = kernel_copy(&t.kernel);
    t.x = COPY(double, t.x, t.n *t.p);
    t.y = COPY(double, t.y, t.n *t.outputs);
    t.weight = COPY(double, t.weight, t.n);
    t.group = t.group ? COPY(size_t, t.group, t.n) : NULL;
    return (Posterior){.train = t, .sizes = sizes};
}

static void check_fit(const char *what, TrainingSet t, VecchiaSizes sizes, const double *new_x,
                      bool leaves_out) {
    Posterior posterior = posterior_of(t, sizes);
    // An exact posterior drops its factor for the first need, and makes it again for the second.
    EXPECT(!posterior_fit(&posterior, NEED_MEANS).failed &&
               !posterior_fit(&posterior, NEED_LEAVE_OUT).failed,
           "%s: there is no posterior", what);
    check_predictions(what, &posterior, new_x);
    if (leaves_out)
        check_predictions(what, &posterior, NULL);
    posterior.exact.is_centered = true;
    if (!is_vecchia(&posterior))
        check_predictions("centred", &posterior, NULL);
    posterior_free(&posterior);
}

// At the mode of a Poisson GP, f = K(y − exp f), and the posterior is that of the pseudo-data.
static void check_laplace(TrainingSet t, VecchiaSizes sizes, const double *new_x, double slack) {
    double counts[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        counts[i] = floor(exp(t.y[i]));
    t.outputs = 1;
    Posterior posterior = posterior_of(t, sizes);
    const Observations observations = {.likelihood = &POISSON, .y = counts, .variance = 1};
    LaplaceEvidence evidence;
    EXPECT(!laplace_fit(&observations, &posterior, &evidence).failed &&
               !posterior_fit(&posterior, NEED_LEAVE_OUT).failed,
           "there is no mode");
    double *f = posterior_predict(&posterior, t.x, ROWS, NEED_MEANS).mean;
    for (size_t i = 0; i < ROWS; i++) {
        double wanted = 0;
        for (size_t j = 0; j < ROWS; j++)
            wanted +=
                textbook_kernel(&t.kernel, t.x + i * P, t.x + j * P, P) * (counts[j] - exp(f[j]));
        EXPECT(fabs(f[i] - wanted) < slack, "the mode at row %zu is %.9g, not %.9g", i, f[i],
               wanted);
    }
    check_predictions("pseudo-data", &posterior, new_x);
    FREE(f);
    posterior_free(&posterior);
}

// The means have a float's digits. The variances are the neighbours', which here are exact.
static void check_single(TrainingSet t, const double *new_x) {
    static const size_t RISING[NEW_ROWS] = {0, 1, 8, 17, 39};
    Posterior posterior = posterior_of(t, ALL_NEIGHBORS);
    double left_out[NEW_ROWS * OUTPUTS];
    EXPECT(!single_solve(&posterior.train, RISING, NEW_ROWS, &posterior.exact, left_out).failed &&
               !posterior_fit(&posterior, NEED_VARIANCES).failed,
           "there is no posterior in single precision");
    Predictive got = posterior_predict(&posterior, new_x, NEW_ROWS, NEED_VARIANCES);
    for (size_t i = 0; i < NEW_ROWS; i++) {
        double of_new[OUTPUTS + 1] = {0}, of_left_out[OUTPUTS + 1] = {0};
        textbook_fit(&t, SIZE_MAX, false, new_x + i * P, of_new);
        textbook_fit(&t, RISING[i], false, t.x + RISING[i] * P, of_left_out);
        for (size_t c = 0; c < OUTPUTS; c++) {
            EXPECT(fabs(got.mean[i * OUTPUTS + c] - of_new[c]) < 2e-5, "single: new row %zu", i);
            EXPECT(t.group || fabs(left_out[i * OUTPUTS + c] - of_left_out[c]) < 2e-5,
                   "single: row %zu, left out", RISING[i]);
        }
        EXPECT(fabs(got.variance[i] - of_new[OUTPUTS]) < 1e-7, "single: variance %zu", i);
    }
    predictive_free(&got);
    posterior_free(&posterior);
}

static void check_posteriors(Random *random, TabularShape shape) {
    double theta[STATIONARY_TERMS + TERMS * P];
    for (size_t k = 0; k < LENGTH(theta); k++)
        theta[k] = exp(random_normal(random) / 2 - 1);
    Kernel kernel =
        kernel_of_leaf((Leaf){.kind = KERNEL_TABULAR, .tabular = shape}, theta, LENGTH(theta));
    double weight[ROWS];
    size_t group[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        weight[i] = exp(random_normal(random) / 2);
        group[i] = i % GROUPS;
    }
    TrainingSet t = {.kernel = kernel,
                     .n = ROWS,
                     .p = P,
                     .outputs = OUTPUTS,
                     .x = normals(random, (size_t)(ROWS + NEW_ROWS) * P),
                     .y = normals(random, (size_t)ROWS * OUTPUTS),
                     .noise = 0.7,
                     .weight = weight};
    for (size_t k = 0; k < (size_t)(ROWS + NEW_ROWS) * P; k++)
        t.x[k] = k % P + shape.codes < P ? t.x[k] : round(2 * t.x[k]);
    for (size_t d = 0; d < P; d++)
        t.x[P + d] = t.x[d]; // a repeated point
    const double *new_x = t.x + (size_t)ROWS * P;
    check_fit("all inducing points", t, ALL_INDUCING, new_x, true);
    check_laplace(t, EXACT, new_x, 1e-7);
    check_laplace(t, ALL_NEIGHBORS, new_x, 1e-3);
    for (int has_groups = 0; has_groups <= 1; has_groups++) {
        t.group = has_groups ? group : NULL;
        t.group_variance = 1.3 * has_groups;
        check_fit("exact", t, EXACT, new_x, true);
        check_fit("all neighbours", t, ALL_NEIGHBORS, new_x, false);
        check_fit("no inducing points", t, ONLY_NEIGHBORS, new_x, true);
        check_single(t, new_x);
    }
    FREE(t.x);
    FREE(t.y);
    kernel_free(&kernel);
}

static void check_index(Random *random, size_t count, double offset, size_t codes) {
    enum { WANTED = 12 };
    const double scale[P] = {3, 1, 0.2};
    double *x = normals(random, count * P), *distance = NEW(double, count);
    for (size_t k = 0; k < count * P; k++)
        x[k] = k % P == 0 ? x[k] + offset : k % P + codes < P ? x[k] : round(9 * x[k]);
    Nearest *index = nearest_new(x, count, P, scale, codes, NULL);
    for (size_t trial = 0; trial < 30; trial++) {
        const size_t self = random_below(random, count), limit = trial % 2 ? count : self;
        for (size_t i = 0; i < count; i++) {
            distance[i] = i < limit && i != self ? 0 : INFINITY;
            for (size_t d = 0; d < P; d++)
                distance[i] += square(scale[d] * (d + codes < P ? x[i * P + d] - x[self * P + d]
                                                                : x[i * P + d] != x[self * P + d]));
        }
        size_t found[WANTED], *order = sort_order(distance, count);
        const size_t got = nearest_find(index, x + self * P, limit, self, WANTED, found);
        EXPECT(got == min_size(WANTED, limit - (self < limit)), "%zu neighbours of %zu rows", got,
               limit);
        for (size_t k = 0; k < got; k++)
            EXPECT(fabs(distance[found[k]] - distance[order[k]]) < 1e-5,
                   "neighbour %zu is row %zu, not %zu", k, found[k], order[k]);
        FREE(order);
    }
    nearest_free(index);
    FREE(distance);
    FREE(x);
}

int main(void) {
    Random *random = random_new(1);
    for (size_t trial = 0; trial < 3; trial++)
        check_posteriors(random, (TabularShape){.codes = trial, .is_matern52 = trial == 1});
    for (size_t count = 1; count < 3000; count *= 7) {
        check_index(random, count, 0, 0);
        check_index(random, count, 0, 2);
        check_index(random, count, 1.7e9, 0); // a time in seconds
    }
    random_free(random);
    return failures > 0;
}
