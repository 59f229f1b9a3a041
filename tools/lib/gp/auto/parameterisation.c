#include "gp/auto/parameterisation.h"

#include "base/memory.h"
#include "gp/auto/screen.h"
#include "numeric/array.h"

// θ starts with these, and goes on as the functions below say.
enum {
    SCALES,
    VARIANCES = SCALES + PARTS,
    NOISE = VARIANCES + STATIONARY_PARTS,
    GROUP_VARIANCE,
    STRAIGHTNESS,
    GLOBALS
};

// The scales of θ's priors. They are tight: on small tables, looser ones overfit.
static const double GLOBAL_SPREAD = 1.5, STRAIGHTNESS_SPREAD = 2, OWN_STRAIGHTNESS_SPREAD = 0.7;
static const double RELEVANCE_SPREAD = 0.3, RELEVANCE_DEGREES = 4, DETAIL_SPREAD = 0.2;

// At θ = 0, for G columns, a part has γ = gamma/G^shrinkage, and θ raises ln γ `power` times as
// fast as itself. A part that adds up gaps has the sum over columns outside its root, hence G².
static const struct {
    double variance, gamma, shrinkage, power;
} START[PARTS] = {[PART_ROUGH] = {0.6, 0.125, 1, 2},
                  [PART_SMOOTH] = {0.37, 0.03, 1, 2},
                  [PART_AXIAL] = {0.37, 0.37, 2, 2},
                  [PART_ADDITIVE] = {.gamma = 0.05, .shrinkage = 2, .power = 3},
                  [PART_LINEAR] = {.gamma = 0.135, .shrinkage = 1, .power = 2}};

static const double START_NOISE = 0.22, LEAST_NOISE = 1e-4, START_GROUP_VARIANCE = 1;

// In sd. A change of level moves two features, and a column of two values only one.
static const double STEEPEST_RISE = 3, LEVEL_RISE = 1, LONE_RISE = 1.4;

static size_t relevance_at(size_t column) {
    return GLOBALS + column;
}

static size_t emphasis_at(const Family *family, Part part, size_t column) {
    return relevance_at(family->columns) + part * family->columns + column;
}

static size_t straightness_at(const Family *family, size_t d) {
    return emphasis_at(family, PARTS, 0) + d;
}

static size_t rise_at(const Family *family, size_t knot) {
    return straightness_at(family, family->knots->p) + knot;
}

// Makes one feature's rises those of a variable with an sd of 1, but none steeper than the limit.
static void standardize(double *rise, size_t ramps, const double *places, size_t rows, size_t p) {
    double *heights = NEW(double, ramps + 1), *own = column_of(places, rows, p, 0);
    for (size_t k = 1; k <= ramps; k++)
        heights[k] = heights[k - 1] + rise[k];
    double *warped = warp(&(Knots){1, .first = (size_t[]){0, ramps + 1}}, heights, own, rows);
    const double sd = moments(warped, rows, 1).sd;
    for (size_t k = 1; k <= ramps; k++)
        rise[k] = fmin(rise[k] / sd, STEEPEST_RISE);
    FREE(heights);
    FREE(own);
    FREE(warped);
}

static void measure_feature(Family *family, size_t d, const double *places, size_t rows,
                            bool is_level) {
    const Knots *knots = family->knots;
    const size_t first = knots->first[d], ramps = ramps_of(knots, d), p = knots->p;
    double *rank = family->rank_rise + first, *value = family->value_rise + first;
    for (size_t k = 1; k <= ramps; k++) {
        value[k] = knots->at[first + k] - knots->at[first + k - 1];
        for (size_t i = 0; i < rows; i++) {
            const double along = places[i * p + d] - (double)(k - 1);
            family->climbed[first + k] += fmin(fmax(along, 0), 1) / (double)rows;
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

// The fewer rows a column has to itself, the less its own numbers may stray.
static double *spreads_of(const Family *family, size_t rows) {
    const double freedom = 1 / sqrt(1 + 4 * (double)family->varying_columns / (double)rows);
    double *spread = filled(family->size, DETAIL_SPREAD * freedom);
    for (size_t j = 0; j < GLOBALS; j++)
        spread[j] = j == STRAIGHTNESS ? STRAIGHTNESS_SPREAD : GLOBAL_SPREAD;
    for (size_t column = 0; column < family->columns; column++)
        spread[relevance_at(column)] = RELEVANCE_SPREAD * sqrt(freedom);
    for (size_t d = 0; d < family->knots->p; d++)
        spread[straightness_at(family, d)] = OWN_STRAIGHTNESS_SPREAD * freedom;
    return spread;
}

Family family_new(const Sample *sample, const size_t *source, const size_t *pool, size_t rows) {
    const Knots *knots = &sample->knots;
    const size_t p = knots->p, count = knots_count(knots);
    Family family = {knots,
                     source,
                     .has_groups = sample->group != NULL,
                     .rank_rise = NEW(double, count),
                     .value_rise = NEW(double, count),
                     .climbed = NEW(double, count)};
    size_t *varying = NEW(size_t, p); // features, in each column
    for (size_t d = 0; d < p; d++) {
        family.columns = max_size(family.columns, source[d] + 1);
        family.varying_columns += ramps_of(knots, d) > 0 && varying[source[d]]++ == 0;
    }
    for (size_t d = 0; d < p; d++)
        measure_feature(&family, d, sample->places, sample->n, varying[source[d]] > 1);
    family.size = rise_at(&family, count);
    family.spread = spreads_of(&family, rows);
    family.head_start = screen_columns(sample, source, family.varying_columns, pool, rows);
    FREE(varying);
    return family;
}

void family_free(Family *family) {
    FREE(family->rank_rise);
    FREE(family->value_rise);
    FREE(family->climbed);
    FREE(family->spread);
    FREE(family->head_start);
}

// From 0, where the warp gives ranks, to 1, where it is a straight line.
static double straightness(const Family *family, const double *theta, size_t d) {
    return sigmoid(theta[STRAIGHTNESS] + theta[straightness_at(family, d)]);
}

static double rise_of(const Family *family, const double *theta, size_t k, double straight) {
    return exp(theta[rise_at(family, k)]) *
           ((1 - straight) * family->rank_rise[k] + straight * family->value_rise[k]);
}

// The warped feature has a mean of 0.
static void set_heights(const Family *family, const double *theta, size_t d, double *heights) {
    const size_t first = family->knots->first[d], end = family->knots->first[d + 1];
    const double straight = straightness(family, theta, d);
    double mean = heights[first] = 0;
    for (size_t k = first + 1; k < end; k++) {
        const double rise = rise_of(family, theta, k, straight);
        heights[k] = heights[k - 1] + rise;
        mean += rise * family->climbed[k];
    }
    for (size_t k = first; k < end; k++)
        heights[k] -= mean;
}

void family_member(const Family *family, const double *theta, AutoPrior *prior) {
    const size_t p = family->knots->p;
    const double g = (double)max_size(family->varying_columns, 1);
    double *parameters = prior->kernel.parameters;
    for (Part part = 0; part < PARTS; part++) {
        if ((size_t)part < STATIONARY_PARTS)
            parameters[variance_index(part, p)] =
                START[part].variance * exp(theta[VARIANCES + part]);
        const double gamma = START[part].gamma / pow(g, START[part].shrinkage);
        for (size_t d = 0; d < p; d++) {
            const size_t column = family->source[d];
            const double stretch = log(family->head_start[column]) / 2 + theta[SCALES + part] +
                                   theta[relevance_at(column)] +
                                   theta[emphasis_at(family, part, column)];
            parameters[gamma_index(part, p, d)] = gamma * exp(START[part].power * stretch);
        }
    }
    for (size_t d = 0; d < p; d++)
        set_heights(family, theta, d, prior->heights);
    prior->noise = LEAST_NOISE + START_NOISE * exp(theta[NOISE]);
    prior->group_variance =
        family->has_groups ? START_GROUP_VARIANCE * exp(theta[GROUP_VARIANCE]) : 0;
}

static void add_by_rises(const Family *family, const double *theta, size_t d,
                         const double *by_heights, double *by_theta) {
    const size_t first = family->knots->first[d], end = family->knots->first[d + 1];
    const double straight = straightness(family, theta, d);
    const double by_all = sum(by_heights + first, end - first);
    double by_later = 0, by_straight = 0;
    for (size_t k = end - 1; k > first; k--) {
        by_later += by_heights[k];
        const double by_rise = by_later - by_all * family->climbed[k];
        by_theta[rise_at(family, k)] += by_rise * rise_of(family, theta, k, straight);
        by_straight += by_rise * (rise_of(family, theta, k, 1) - rise_of(family, theta, k, 0));
    }
    by_theta[STRAIGHTNESS] += by_straight * straight * (1 - straight);
    by_theta[straightness_at(family, d)] += by_straight * straight * (1 - straight);
}

void family_gradient(const Family *family, const double *theta, const PriorGradient *by_prior,
                     double *by_theta) {
    const size_t p = family->knots->p;
    for (Part part = 0; part < PARTS; part++) {
        if ((size_t)part < STATIONARY_PARTS)
            by_theta[VARIANCES + part] += by_prior->by_kernel[variance_index(part, p)];
        for (size_t d = 0; d < p; d++) {
            const double slope = START[part].power * by_prior->by_kernel[gamma_index(part, p, d)];
            by_theta[SCALES + part] += slope;
            by_theta[relevance_at(family->source[d])] += slope;
            by_theta[emphasis_at(family, part, family->source[d])] += slope;
        }
    }
    for (size_t d = 0; d < p; d++)
        add_by_rises(family, theta, d, by_prior->by_heights, by_theta);
    const double above_floor = START_NOISE * exp(theta[NOISE]);
    by_theta[NOISE] += by_prior->by_noise * above_floor / (LEAST_NOISE + above_floor);
    by_theta[GROUP_VARIANCE] += by_prior->by_group_variance;
}

// A column's relevance has Student's heavy tails, so that a few columns of many can stand out.
double family_penalty(const Family *family, const double *theta, double weight, double *by_theta) {
    const double nu = RELEVANCE_DEGREES;
    double penalty = 0;
    for (size_t j = 0; j < family->size; j++) {
        const double z = theta[j] / family->spread[j];
        const bool is_heavy = j >= relevance_at(0) && j < relevance_at(family->columns);
        penalty += is_heavy ? (nu + 1) / 2 * log1p(z * z / nu) : z * z / 2;
        by_theta[j] += weight * z / family->spread[j] * (is_heavy ? (nu + 1) / (nu + z * z) : 1);
    }
    return weight * penalty;
}
