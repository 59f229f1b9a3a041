#include "gp/auto/parameterisation.h"

#include "base/memory.h"
#include "gp/auto/screen.h"
#include "numeric/array.h"

// θ starts with these global entries. Then come each column's relevance, its length scale in each
// term, each feature's straightness, and the rise of each ramp.
enum {
    SCALES,
    VARIANCES = SCALES + TERMS,
    NOISE = VARIANCES + STATIONARY_TERMS,
    GROUP_VARIANCE,
    STRAIGHTNESS,
    GLOBALS
};

enum { MOST_MEASURED = 20000 }; // rows, of which the first are a sample

static const double STRAIGHTNESS_SD = 2, OWN_STRAIGHTNESS_SD = 0.7, RELEVANCE_DEGREES = 4;
static const double START_GROUP_VARIANCE = 1;

// For G columns, a term's γ starts in proportion to G^-shrinkage, and θ raises ln γ `power` times
// as fast as itself. An L1 term has the sum over columns outside its root, hence G². A change of
// level counts as it would with indicators, of which it moves two.
static const struct {
    double shrinkage, power, for_codes;
} GAMMAS[TERMS] = {[TERM_ROUGH] = {1, 2, 2},
                   [TERM_SMOOTH] = {1, 2, 2},
                   [TERM_LAPLACE] = {2, 2, 4},
                   [TERM_BROWNIAN] = {2, 3, 1},
                   [TERM_LINEAR] = {1, 2, 1}};

// These rises are in sds. A change of level moves two indicators, and in a column of two values
// only one.
static const double STEEPEST_RISE = 3, LEVEL_RISE = 1, LONE_RISE = 1.4;

static size_t relevance_at(size_t column) {
    return GLOBALS + column;
}

static size_t term_scale_at(const Parameterisation *par, Term term, size_t column) {
    return relevance_at(par->columns) + term * par->columns + column;
}

static size_t straightness_at(const Parameterisation *par, size_t d) {
    return term_scale_at(par, TERMS, 0) + d;
}

static size_t rise_at(const Parameterisation *par, size_t knot) {
    return straightness_at(par, par->knots->p) + knot;
}

// Makes one feature's rises those of a variable with an sd of 1, but none steeper than the limit.
static void standardize(double *rise, size_t ramps, const double *places, size_t rows, size_t p) {
    double *heights = NEW(double, ramps + 1), *own = column_of(places, rows, p, 0);
    for (size_t k = 1; k <= ramps; k++)
        heights[k] = heights[k - 1] + rise[k];
    double *warped =
        warp(&(Knots){.p = 1, .levels = (size_t[]){0}, .first = (size_t[]){0, ramps + 1}}, heights,
             own, rows);
    const double sd = moments(warped, rows, 1).sd;
    for (size_t k = 1; k <= ramps; k++)
        rise[k] = fmin(rise[k] / sd, STEEPEST_RISE);
    FREE(heights);
    FREE(own);
    FREE(warped);
}

static void measure_feature(Parameterisation *par, size_t d, const double *places, size_t rows,
                            bool is_level) {
    const Knots *knots = par->knots;
    const size_t first = knots->first[d], ramps = ramps_of(knots, d), p = knots->p;
    double *rank = par->rank_rise + first, *value = par->value_rise + first;
    for (size_t k = 1; k <= ramps; k++) {
        value[k] = knots->at[first + k] - knots->at[first + k - 1];
        for (size_t i = 0; i < rows; i++) {
            const double along = places[i * p + d] - (double)(k - 1);
            par->below[first + k] += fmin(fmax(along, 0), 1) / (double)rows;
            rank[k] += along == 0 || along == 1 ? 0.5 : along > 0 && along < 1;
        }
    }
    if (ramps == 1) {
        rank[1] = value[1] = is_level ? LEVEL_RISE : LONE_RISE;
    } else {
        standardize(rank, ramps, places + d, rows, p);
        standardize(value, ramps, places + d, rows, p);
    }
}

// The fewer rows there are for each column, the tighter are the priors on a column's own entries.
static double *prior_scales_of(const Parameterisation *par, size_t rows, double looseness) {
    const double freedom = 1 / sqrt(1 + 4 * (double)par->varying_columns / (double)rows);
    const StyleTraits *traits = style_traits(par->style);
    double *prior_sd = filled(par->size, looseness * traits->detail_sd * freedom);
    for (size_t j = 0; j < GLOBALS; j++)
        prior_sd[j] = j == STRAIGHTNESS ? STRAIGHTNESS_SD : traits->global_sd;
    for (size_t column = 0; column < par->columns; column++)
        prior_sd[relevance_at(column)] = looseness * traits->relevance_sd * sqrt(freedom);
    for (size_t d = 0; d < par->knots->p; d++)
        prior_sd[straightness_at(par, d)] = OWN_STRAIGHTNESS_SD * freedom;
    return prior_sd;
}

Parameterisation parameterisation_new(const TrainRows *train, RowList pool, Style style,
                                      double looseness) {
    const Knots *knots = &train->knots;
    const size_t p = knots->p, count = knots_count(knots), *source = train->source;
    Parameterisation par = {.knots = knots,
                            .style = style,
                            .has_groups = train->group != NULL,
                            .rank_rise = NEW(double, count),
                            .value_rise = NEW(double, count),
                            .below = NEW(double, count)};
    size_t *varying = NEW(size_t, p); // features, in each column
    for (size_t d = 0; d < p; d++) {
        par.columns = max_size(par.columns, source[d] + 1);
        par.varying_columns += feature_varies(knots, d) && varying[source[d]]++ == 0;
    }
    for (size_t d = 0; d < p; d++)
        if (ramps_of(knots, d) > 0)
            measure_feature(&par, d, train->places, min_size(train->n, MOST_MEASURED),
                            varying[source[d]] > 1);
    par.initial_relevance = screen_columns(train, par.varying_columns, pool);
    size_t *features = features_of_inputs(knots);
    par.column_of_input = gather_counts(source, features, p);
    par.size = rise_at(&par, count);
    par.prior_sd = prior_scales_of(&par, pool.count, looseness);
    FREE(features);
    FREE(varying);
    return par;
}

void parameterisation_free(Parameterisation *par) {
    FREE(par->column_of_input);
    FREE(par->rank_rise);
    FREE(par->value_rise);
    FREE(par->below);
    FREE(par->prior_sd);
    FREE(par->initial_relevance);
}

// A warp's straightness runs from 0, where it gives ranks, to 1, where it is a straight line.
static double straightness(const Parameterisation *par, const double *theta, size_t d) {
    return sigmoid(style_traits(par->style)->straightness + theta[STRAIGHTNESS] +
                   theta[straightness_at(par, d)]);
}

static double rise_of(const Parameterisation *par, const double *theta, size_t k, double straight) {
    return exp(theta[rise_at(par, k)]) *
           ((1 - straight) * par->rank_rise[k] + straight * par->value_rise[k]);
}

// The warped feature has a mean of 0.
static void set_heights(const Parameterisation *par, const double *theta, size_t d,
                        double *heights) {
    const size_t first = par->knots->first[d], end = par->knots->first[d + 1];
    const double straight = straightness(par, theta, d);
    double mean = heights[first] = 0;
    for (size_t k = first + 1; k < end; k++) {
        const double rise = rise_of(par, theta, k, straight);
        heights[k] = heights[k - 1] + rise;
        mean += rise * par->below[k];
    }
    for (size_t k = first; k < end; k++)
        heights[k] -= mean;
}

static void set_kernel(const Parameterisation *par, const double *theta, Kernel *kernel) {
    const StyleTraits *traits = style_traits(par->style);
    const size_t dim = par->knots->p, numbers = dim - kernel_code_count(kernel);
    const double g = (double)max_size(par->varying_columns, 1);
    for (Term term = 0; term < TERMS; term++) {
        if ((size_t)term < STATIONARY_TERMS)
            kernel->parameters[tabular_variance_index(term, dim)] =
                traits->variance[term] * exp(theta[VARIANCES + term]);
        const double gamma = traits->gamma[term] / pow(g, GAMMAS[term].shrinkage);
        for (size_t d = 0; d < dim; d++) {
            const size_t column = par->column_of_input[d];
            const double stretch = log(par->initial_relevance[column]) / 2 + theta[SCALES + term] +
                                   theta[relevance_at(column)] +
                                   theta[term_scale_at(par, term, column)];
            kernel->parameters[tabular_gamma_index(term, dim, d)] =
                gamma * exp(GAMMAS[term].power * stretch) *
                (d < numbers ? 1 : GAMMAS[term].for_codes);
        }
    }
}

static double noise_above_floor(const Parameterisation *par, const double *theta) {
    return style_traits(par->style)->noise * exp(theta[NOISE]);
}

AutoPrior prior_at(const Parameterisation *par, const double *theta) {
    AutoPrior prior = auto_prior_new(par->knots, par->style);
    set_kernel(par, theta, &prior.kernel);
    for (size_t d = 0; d < par->knots->p; d++)
        set_heights(par, theta, d, prior.heights);
    prior.noise = style_traits(par->style)->least_noise + noise_above_floor(par, theta);
    prior.group_variance = par->has_groups ? START_GROUP_VARIANCE * exp(theta[GROUP_VARIANCE]) : 0;
    return prior;
}

static void add_by_rises(const Parameterisation *par, const double *theta, size_t d,
                         const double *by_heights, double *grad_theta) {
    const size_t first = par->knots->first[d], end = par->knots->first[d + 1];
    const double straight = straightness(par, theta, d);
    const double by_all = sum(by_heights + first, end - first);
    double by_later = 0, by_straight = 0;
    for (size_t k = end - 1; k > first; k--) {
        by_later += by_heights[k];
        const double by_rise = by_later - by_all * par->below[k];
        grad_theta[rise_at(par, k)] += by_rise * rise_of(par, theta, k, straight);
        by_straight += by_rise * (rise_of(par, theta, k, 1) - rise_of(par, theta, k, 0));
    }
    grad_theta[STRAIGHTNESS] += by_straight * straight * (1 - straight);
    grad_theta[straightness_at(par, d)] += by_straight * straight * (1 - straight);
}

static void add_by_kernel(const Parameterisation *par, const double *by_kernel,
                          double *grad_theta) {
    const size_t dim = par->knots->p;
    for (Term term = 0; term < TERMS; term++) {
        if ((size_t)term < STATIONARY_TERMS)
            grad_theta[VARIANCES + term] += by_kernel[tabular_variance_index(term, dim)];
        for (size_t d = 0; d < dim; d++) {
            const double by_stretch =
                GAMMAS[term].power * by_kernel[tabular_gamma_index(term, dim, d)];
            grad_theta[SCALES + term] += by_stretch;
            grad_theta[relevance_at(par->column_of_input[d])] += by_stretch;
            grad_theta[term_scale_at(par, term, par->column_of_input[d])] += by_stretch;
        }
    }
}

void prior_gradient(const Parameterisation *par, const double *theta, const CovarianceGradient *by,
                    const double *places, size_t rows, double *grad_theta) {
    const Knots *knots = par->knots;
    add_by_kernel(par, by->by_kernel, grad_theta);
    double *by_warped = as_features(knots, by->by_rows, rows);
    double *by_heights = warp_gradient(knots, places, rows, by_warped);
    for (size_t d = 0; d < knots->p; d++)
        add_by_rises(par, theta, d, by_heights, grad_theta);
    grad_theta[NOISE] +=
        by->by_noise / (1 + style_traits(par->style)->least_noise / noise_above_floor(par, theta));
    grad_theta[GROUP_VARIANCE] += by->by_group_variance;
    FREE(by_heights);
    FREE(by_warped);
}

// A column's relevance has Student's heavy tails, so that a few columns of many can stand out.
double prior_penalty(const Parameterisation *par, const double *theta, double weight,
                     double *grad_theta) {
    const double nu = RELEVANCE_DEGREES;
    double penalty = 0;
    for (size_t j = 0; j < par->size; j++) {
        const double z = theta[j] / par->prior_sd[j];
        const bool is_heavy = j >= relevance_at(0) && j < relevance_at(par->columns);
        penalty += is_heavy ? (nu + 1) / 2 * log1p(z * z / nu) : z * z / 2;
        grad_theta[j] += weight * z / par->prior_sd[j] * (is_heavy ? (nu + 1) / (nu + z * z) : 1);
    }
    return weight * penalty;
}
