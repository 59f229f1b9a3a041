// As x·z = (x² + z² − t²)/2, the linear term is like the Brownian one: what each row adds on its
// own, less a sum over their distances t.
#include "kernel/tabular.h"

#include "base/memory.h"
#include "kernel/panels.h"
#include "numeric/array.h"

size_t tabular_variance_index(Term term, size_t dim) {
    return term * (dim + 1);
}

size_t tabular_gamma_index(Term term, size_t dim, size_t d) {
    return term * dim + min_size(term + 1, STATIONARY_TERMS) + d;
}

static bool is_l1(Term term) {
    return term == TERM_LAPLACE || term == TERM_BROWNIAN;
}

static double rate_of(const Tabular *k, const double *parameters, Term term, size_t d) {
    const double gamma = parameters[tabular_gamma_index(term, k->panels.dim, d)];
    const double additive = d < k->numbers ? 0.5 : 1;
    const double factor[TERMS] = {2, k->is_matern52 ? 10 : 6, 1, additive, additive};
    return factor[term] * (is_l1(term) ? sqrt(gamma) : gamma);
}

// A code's distance is its own square, so its two additive terms need only one rate.
static Term slot_of(const Tabular *k, Term term, size_t d) {
    return term == TERM_LINEAR && d >= k->numbers ? TERM_BROWNIAN : term;
}

// The factor on an additive term's rate, in what a row adds on its own.
static double own_size(const Tabular *k, Term term, size_t d, double value) {
    return d >= k->numbers ? 0.5 : term == TERM_BROWNIAN ? fabs(value) : square(value);
}

static double own_part(const Tabular *k, const double *x) {
    double total = 0.5;
    for (size_t d = 0; d < k->panels.dim; d++)
        for (Term term = TERM_BROWNIAN; term < TERMS; term++)
            total += k->rates[d * TERMS + term] * own_size(k, term, d, x[d]);
    return total;
}

static Tabular without_points(TabularShape shape, size_t dim) {
    return (Tabular){
        .panels.dim = dim, .numbers = dim - shape.codes, .is_matern52 = shape.is_matern52};
}

Tabular tabular_new(TabularShape shape, const double *parameters, const double *rows, size_t count,
                    size_t dim) {
    Tabular k = without_points(shape, dim);
    k.panels = panels_of(rows, count, dim);
    k.rates = NEW(double, TERMS *dim);
    k.own = NEW(double, count + TABULAR_PADDING);
    for (Term term = 0; term < TERMS; term++) {
        if ((size_t)term < STATIONARY_TERMS)
            k.variance[term] = parameters[tabular_variance_index(term, dim)];
        for (size_t d = 0; d < dim; d++)
            k.rates[d * TERMS + slot_of(&k, term, d)] += rate_of(&k, parameters, term, d);
    }
    for (size_t i = 0; i < count; i++)
        k.own[i] = own_part(&k, rows + i * dim);
    return k;
}

void tabular_free(Tabular *k) {
    FREE(k->panels.at);
    FREE(k->rates);
    FREE(k->own);
}

double tabular_diagonal(TabularShape shape, const double *parameters, const double *x, size_t dim) {
    const Tabular k = without_points(shape, dim);
    double total = 1;
    for (Term term = 0; (size_t)term < STATIONARY_TERMS; term++)
        total += parameters[tabular_variance_index(term, dim)];
    for (Term term = TERM_BROWNIAN; term < TERMS; term++)
        for (size_t d = 0; d < dim; d++)
            total += 2 * rate_of(&k, parameters, term, d) * own_size(&k, term, d, x[d]);
    return total;
}

void tabular_fill(const Tabular *k, size_t from, const double *x, Matrix out) {
    double *own = NEW(double, out.columns);
    for (size_t i = 0; i < out.columns; i++)
        own[i] = own_part(k, x + i * k->panels.dim);
    SIMD_PICK(tabular_tile)(k, from, x, own, out);
    FREE(own);
}

// Each pair below the diagonal stands for two. Returns the derivative by each point's own part.
static double *add_pairs(const Tabular *k, const double *rows, Matrix m, TabularGradient *by) {
    const size_t n = m.rows;
    double *weight = NEW(double, n + TABULAR_PADDING), *by_own = NEW(double, n);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = i; j < n; j++) {
            weight[j] = (j > i ? 2 : 1) * *entry(m, j, i);
            by_own[j] += weight[j];
        }
        by_own[i] += sum(weight + i, n - i);
        const size_t from = i / PANEL * PANEL;
        SIMD_PICK(tabular_row_gradient)(k, from, i, rows + i * k->panels.dim, weight + from, by);
        weight[i] = 0;
    }
    FREE(weight);
    return by_own;
}

static void add_by_parameters(const Tabular *k, const double *parameters, const TabularGradient *by,
                              double factor, double *gradient) {
    const size_t dim = k->panels.dim;
    for (Term term = 0; term < TERMS; term++) {
        if ((size_t)term < STATIONARY_TERMS)
            gradient[tabular_variance_index(term, dim)] +=
                factor * k->variance[term] * by->by_variance[term];
        for (size_t d = 0; d < dim; d++)
            gradient[tabular_gamma_index(term, dim, d)] += factor * (is_l1(term) ? 0.5 : 1) *
                                                           rate_of(k, parameters, term, d) *
                                                           by->by_rates[d * TERMS + term];
    }
}

void tabular_add_gradient(const Tabular *k, const double *parameters, const double *rows, Matrix m,
                          double factor, double *gradient, double *by_rows) {
    const size_t n = m.rows, dim = k->panels.dim, room = n + TABULAR_PADDING;
    TabularGradient by = {.by_rates = NEW(double, TERMS *dim),
                          .by_panels = allocate_aligned(room * dim, sizeof(double)),
                          .slopes = allocate_aligned(room * STATIONARY_TERMS, sizeof(double))};
    double *by_own = add_pairs(k, rows, m, &by);
    for (size_t i = 0; i < n; i++)
        for (size_t d = 0; d < dim; d++) {
            const double x = rows[i * dim + d], *rate = k->rates + d * TERMS;
            for (Term term = TERM_BROWNIAN; term < TERMS; term++)
                by.by_rates[d * TERMS + term] += by_own[i] * own_size(k, term, d, x);
            const double own_slope = copysign(rate[TERM_BROWNIAN], x) + 2 * rate[TERM_LINEAR] * x;
            if (by_rows && d < k->numbers)
                by_rows[i * dim + d] +=
                    factor * (by.by_panels[panel_offset(dim, i, d)] + by_own[i] * own_slope);
        }
    add_by_parameters(k, parameters, &by, factor, gradient);
    FREE(by_own);
    FREE(by.by_rates);
    FREE(by.by_panels);
    FREE(by.slopes);
}
