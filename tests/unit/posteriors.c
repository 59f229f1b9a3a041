// The posteriors of `auto` against the textbook's equations, and the neighbour index against a
// sort.
#include "base/memory.h"
#include "expect.h"
#include "formulas.h"
#include "gp/auto/prior.h"
#include "gp/exact.h"
#include "gp/vecchia.h"
#include "kernel/nearest.h"
#include "numeric/array.h"

enum { ROWS = 40, NEW_ROWS = 5, P = 3, OUTPUTS = 2 };

// The mean of each output at z, and then the variance, from all the rows but one.
static void textbook_forecast(const Observed *o, size_t except, const double *z, double *out) {
    size_t rows[ROWS], n = 0;
    for (size_t i = 0; i < o->n; i++)
        if (i != except)
            rows[n++] = i;
    const Matrix k = matrix_new(n, n), w = matrix_new(n, 1);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            *entry(k, i, j) = textbook_kernel(o->kernel, o->x + rows[i] * P, o->x + rows[j] * P, P);
        *entry(k, i, i) += o->noise / o->weight[rows[i]];
        for (size_t j = 0; o->effects.group && j < n; j++)
            if (o->effects.group[rows[i]] == o->effects.group[rows[j]])
                *entry(k, i, j) += o->effects.variance;
        w.at[i] = textbook_kernel(o->kernel, o->x + rows[i] * P, z, P);
    }
    EXPECT(cholesky(k), "the kernel is not positive definite");
    cholesky_solve(k, w);
    out[OUTPUTS] = textbook_kernel(o->kernel, z, z, P);
    for (size_t i = 0; i < n; i++) {
        add_multiple(out, w.at[i], o->y + rows[i] * OUTPUTS, OUTPUTS);
        out[OUTPUTS] -= w.at[i] * textbook_kernel(o->kernel, o->x + rows[i] * P, z, P);
    }
    matrix_free(k);
    matrix_free(w);
}

// Of new rows; or without those, of the first train rows, each left out. Frees the forecast.
static void check_and_free(const char *what, const Observed *o, const double *x, Forecast got) {
    for (size_t i = 0; i < NEW_ROWS; i++) {
        double wanted[OUTPUTS + 1] = {0};
        textbook_forecast(o, x ? SIZE_MAX : i, (x ? x : o->x) + i * P, wanted);
        for (size_t c = 0; c <= OUTPUTS; c++) {
            const double value = c < OUTPUTS ? got.mean[i * OUTPUTS + c] : got.variance[i];
            EXPECT(fabs(value - wanted[c]) < 1e-7, "%s, row %zu, number %zu: %.9g, not %.9g", what,
                   i, c, value, wanted[c]);
        }
    }
    forecast_free(&got);
}

static void check_group_effects(Observed o, const double *new_x) {
    size_t group[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        group[i] = i % 7;
    o.effects = (GroupEffects){group, 1.3};
    Posterior exact;
    EXPECT(!exact_fit(&o, true, &exact).failed, "there is no exact posterior");
    check_and_free("exact, in groups", &o, new_x, exact_predict(&exact, new_x, NEW_ROWS, true));
    posterior_free(&exact);
    Vecchia *local = vecchia_fit(&o, (double[P]){1, 1, 1}, (VecchiaSizes){8, ROWS, ROWS});
    check_and_free("all neighbours, in groups", &o, new_x, vecchia_predict(local, new_x, NEW_ROWS));
    vecchia_free(local);
}

static void check_posteriors(Random *random) {
    AutoPrior prior = auto_prior_new(&(Knots){P, .first = (size_t[]){0, 1, 2, 3}});
    for (size_t k = 0; k < prior.kernel.parameter_count; k++)
        prior.kernel.parameters[k] = exp(random_normal(random) / 2 - 1);
    double *x = normals(random, (size_t)(ROWS + NEW_ROWS) * P),
           *y = normals(random, (size_t)ROWS * OUTPUTS);
    double weight[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        weight[i] = 0.5 + random_uniform(random);
    for (size_t d = 0; d < P; d++)
        x[P + d] = x[d]; // a repeated point
    const Observed o = {&prior.kernel, 0.7, ROWS, P, OUTPUTS, x, y, .weight = weight};
    const double *new_x = x + (size_t)ROWS * P;
    size_t *first = first_numbers(NEW_ROWS);

    Posterior exact;
    EXPECT(!exact_fit(&o, true, &exact).failed, "there is no exact posterior");
    check_and_free("exact", &o, new_x, exact_predict(&exact, new_x, NEW_ROWS, true));
    check_and_free("exact, left out", &o, NULL, exact_leave_out(&exact, &o, first, NEW_ROWS));
    posterior_free(&exact);

    // Either every row as a neighbour, or every row in the basis, leaves nothing out.
    const double scale[P] = {1, 1, 1};
    Vecchia *local = vecchia_fit(&o, scale, (VecchiaSizes){8, ROWS, ROWS});
    Vecchia *global = vecchia_fit(&o, scale, (VecchiaSizes){ROWS, 2, 3});
    check_and_free("all neighbours", &o, new_x, vecchia_predict(local, new_x, NEW_ROWS));
    check_and_free("whole basis", &o, new_x, vecchia_predict(global, new_x, NEW_ROWS));
    check_and_free("whole basis, left out", &o, NULL, vecchia_leave_out(global, first, NEW_ROWS));
    vecchia_free(local);
    vecchia_free(global);
    check_group_effects(o, new_x);

    FREE(first);
    FREE(x);
    FREE(y);
    auto_prior_free(&prior);
}

static void check_index(Random *random, size_t count, double offset) {
    enum { WANTED = 12 };
    const double scale[P] = {3, 1, 0.2};
    double *x = normals(random, count * P), *distance = NEW(double, count);
    for (size_t i = 0; i < count; i++)
        x[i * P] += offset;
    Nearest *index = nearest_new(x, count, P, scale);
    for (size_t trial = 0; trial < 30; trial++) {
        const size_t self = random_below(random, count), limit = trial % 2 ? count : self;
        for (size_t i = 0; i < count; i++) {
            distance[i] = i < limit && i != self ? 0 : INFINITY;
            for (size_t d = 0; d < P; d++)
                distance[i] += square(scale[d] * (x[i * P + d] - x[self * P + d]));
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
        check_posteriors(random);
    for (size_t count = 1; count < 3000; count *= 7) {
        check_index(random, count, 0);
        check_index(random, count, 1.7e9); // a time in seconds
    }
    random_free(random);
    return failures > 0;
}
