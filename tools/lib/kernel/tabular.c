// As x·z = (x² + z² − t²)/2, the linear term is like the Brownian one: what each row adds on its
// own, less a sum over their distances t.
#include "kernel/tabular.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "kernel/panels.h"
#include "numeric/array.h"

enum { ROWS_A_SHARE = 24 }; // of a gradient, at least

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
    double brownian = 0.5, linear = 0;
    for (size_t d = 0; d < k->panels.dim; d++) {
        brownian += k->rates[d * TERMS + TERM_BROWNIAN] * own_size(k, TERM_BROWNIAN, d, x[d]);
        linear += k->rates[d * TERMS + TERM_LINEAR] * own_size(k, TERM_LINEAR, d, x[d]);
    }
    return brownian + linear;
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

// The pairs of points, dealt out by their first point, with sums of its own for each share.
typedef struct {
    const Tabular *k;
    const double *rows;
    Matrix m;
    size_t count;
    TabularGradient *by;
    Matrix by_own; // a column for each share: the derivative by each point's own part
} Shares;

// Each pair below the diagonal stands for two.
static void add_pairs(void *context, size_t share) {
    const Shares *s = context;
    const size_t n = s->m.rows, dim = s->k->panels.dim, room = n + TABULAR_PADDING;
    TabularGradient by = {.by_rates = NEW(double, TERMS *dim),
                          .by_panels = allocate_aligned(room * dim, sizeof(double)),
                          .slopes = allocate_aligned(room * STATIONARY_TERMS, sizeof(double))};
    double *weight = NEW(double, room), *by_own = entry(s->by_own, 0, share);
    for (size_t i = share; i < n; i += s->count) {
        const size_t from = i / PANEL * PANEL;
        const double *column = entry(s->m, 0, i);
        double total = weight[i] = column[i];
        for (size_t j = from; j < i; j++)
            weight[j] = 0;
#pragma omp simd reduction(+ : total)
        for (size_t j = i + 1; j < n; j++) {
            weight[j] = 2 * column[j];
            by_own[j] += weight[j];
            total += weight[j];
        }
        by_own[i] += weight[i] + total;
        SIMD_PICK(tabular_row_gradient)(s->k, from, i, s->rows + i * dim, weight + from, &by);
    }
    FREE(weight);
    FREE(by.slopes);
    s->by[share] = by;
}

// Leaves the totals in the first share.
static void add_up_shares(const Shares *s) {
    const size_t n = s->m.rows, dim = s->k->panels.dim;
    for (size_t share = 1; share < s->count; share++) {
        const TabularGradient *own = s->by + share;
        add_multiple(s->by->by_variance, 1, own->by_variance, STATIONARY_TERMS);
        add_multiple(s->by->by_rates, 1, own->by_rates, TERMS * dim);
        add_multiple(s->by->by_panels, 1, own->by_panels, (n + TABULAR_PADDING) * dim);
        add_multiple(s->by_own.at, 1, entry(s->by_own, 0, share), n);
        FREE(own->by_rates);
        FREE(own->by_panels);
    }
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
    const size_t n = m.rows, dim = k->panels.dim,
                 count = min_size(pieces_wanted(), 1 + n / ROWS_A_SHARE);
    Shares shares = {k, rows, m, count, NEW(TabularGradient, count), matrix_new(n, count)};
    parallel_for(add_pairs, &shares, count, true);
    add_up_shares(&shares);
    const TabularGradient by = *shares.by;
    const double *by_own = shares.by_own.at;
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
    FREE(by.by_rates);
    FREE(by.by_panels);
    FREE(shares.by);
    matrix_free(shares.by_own);
}
