// The kernel is a constant plus a Matérn 5/2, at the mode of its posterior. The length scales'
// prior grows with the root of the dimension, as the distances between runs do (Hvarfner, Hellsten
// and Nardi 2024). One terrible result would make all the good ones look alike, so a logarithmic
// warp is tried too, and kept if the results are clearly likelier under it.
#include "suggest/surrogate.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "numeric/optimize.h"
#include "numeric/strips.h"

enum { MOST_SEARCHED = 300, MOST_EVALUATIONS = 150 };

// The search's vector has these logarithms, and then that of each factor's length scale.
enum { VARIANCE, NOISE, LENGTHS };

typedef struct {
    double mode, sd, least, most;
} LogNormal;

static const LogNormal PRIORS[] = {[VARIANCE] = {1, 1, 1e-2, 1e3},
                                   [NOISE] = {0.005, 2, 1e-6, 4},
                                   [LENGTHS] = {0.3, 1.2, 0.02, 100}};
static const double CLEARLY_LIKELIER = 2; // in nats

static double warped(Warp warp, double result) {
    const double below = warp.top - warp.sign * result;
    return isinf(warp.reach) ? -below : -warp.reach * log1p(below / warp.reach);
}

double result_of(Warp warp, double gain) {
    const double w = warp.mean + warp.sd * gain;
    return warp.sign *
           (warp.top + (isinf(warp.reach) || w > 0 ? w : -warp.reach * expm1(-w / warp.reach)));
}

static size_t width_of(const Factor *factor) {
    if (factor->is_name)
        return 0;
    return factor->is_ordered ? 1 : factor->level_count;
}

static size_t input_count(const Space *space) {
    size_t count = 0;
    for (size_t d = 0; d < space->count; d++)
        count += width_of(space->factors + d);
    return count;
}

// Two levels are as far apart as half of a range.
double *surrogate_inputs(const Space *space, const double *points, size_t count) {
    double *x = NEW(double, count *input_count(space)), *next = x;
    for (size_t i = 0; i < count; i++)
        for (const Factor *f = space->factors; f < space->factors + space->count;
             next += width_of(f++)) {
            const double coordinate = *points++;
            if (f->is_ordered)
                *next = coordinate;
            else if (!f->is_name && coordinate < 1)
                next[(size_t)(coordinate * factor_size(f))] = M_SQRT1_2 / 2;
        }
    return x;
}

static Kernel kernel_for(size_t inputs) {
    double *gamma = filled(inputs, 1);
    Kernel shape = kernel_of_leaf((Leaf){.kind = KERNEL_MATERN52}, gamma, inputs),
           scaled = kernel_scaled(1, &shape), level = kernel_constant(1);
    kernel_free(&shape);
    FREE(gamma);
    return kernel_join_and_free(NODE_SUM, &level, &scaled);
}

// The kernel's parameters are the constant, the variance, and a γ for each input.
static void set_prior(Surrogate *s, const double *theta) {
    double *parameter = s->train.kernel.parameters + 1;
    *parameter++ = exp(theta[VARIANCE]);
    s->train.noise = exp(theta[NOISE]);
    for (size_t d = 0; d < s->space->count; d++)
        for (size_t k = 0; k < width_of(s->space->factors + d); k++)
            *parameter++ = exp(-2 * theta[LENGTHS + d]) / 2;
}

static double log_mode(const Surrogate *s, size_t k) {
    return log(PRIORS[min_size(k, LENGTHS)].mode *
               (k < LENGTHS ? 1 : sqrt((double)space_settings(s->space))));
}

// Minus the log likelihood. Its derivative by the covariance A is (A⁻¹ − ααᵀ)/2.
static double evidence(const TrainingSet *train, CovarianceGradient *by) {
    const size_t n = train->n;
    const Matrix a = matrix_uncleared(n, n), m = matrix_uncleared(n, n), alpha = matrix_new(n, 1);
    double loss = INFINITY;
    target_covariance(train, a);
    if (invert_in_strips(a, m)) {
        multiply(1, m, vector_view(train->y, n), 0, alpha);
        loss = (dot(train->y, alpha.at, n) + cholesky_log_determinant(a)) / 2;
        multiply_lower(-0.5, alpha, transpose(alpha), 0.5, m);
        Points points = training_set_points(train);
        covariance_gradient(train, &points, m, by);
        points_free(&points);
    }
    matrix_free(a);
    matrix_free(m);
    matrix_free(alpha);
    return loss;
}

static double posterior_loss(const double *theta, double *gradient, void *context) {
    Surrogate *s = context;
    stop_if_asked();
    set_prior(s, theta);
    CovarianceGradient by = {.by_kernel = NEW(double, s->train.kernel.parameter_count)};
    double loss = evidence(&s->train, &by);
    const double *next = by.by_kernel + 1;
    gradient[VARIANCE] = *next++;
    gradient[NOISE] = by.by_noise;
    for (size_t d = 0; d < s->space->count; next += width_of(s->space->factors + d++))
        gradient[LENGTHS + d] = -2 * sum(next, width_of(s->space->factors + d));
    for (size_t k = 0; k < LENGTHS + s->space->count; k++) {
        const double sd = PRIORS[min_size(k, LENGTHS)].sd, z = (theta[k] - log_mode(s, k)) / sd;
        loss += square(z) / 2;
        gradient[k] += z / sd;
    }
    FREE(by.by_kernel);
    return loss;
}

// Returns minus the logarithm of the warp's slope, summed over the first `searched` results.
static double take_gains(Surrogate *s, const double *results, size_t count, size_t searched) {
    Warp *warp = &s->warp;
    double *y = s->train.y, stretch = 0;
    for (size_t i = 0; i < count; i++)
        y[i] = warped(*warp, results[i]);
    const Moments m = moments(y, count, 1);
    warp->mean = m.mean;
    warp->sd = m.sd;
    for (size_t i = 0; i < count; i++) {
        stretch += i < searched ? log(m.sd) - y[i] / warp->reach : 0;
        y[i] = (y[i] - m.mean) / m.sd;
    }
    return stretch;
}

// Fills θ, and returns the loss in the results' own units.
static double search(Surrogate *s, const double *results, size_t count, double *theta) {
    const size_t size = LENGTHS + s->space->count;
    double *lower = NEW(double, 2 * size), *upper = lower + size;
    for (size_t k = 0; k < size; k++) {
        theta[k] = log_mode(s, k);
        lower[k] = log(PRIORS[min_size(k, LENGTHS)].least);
        upper[k] = log(PRIORS[min_size(k, LENGTHS)].most);
    }
    const double stretch = take_gains(s, results, count, s->train.n);
    const Search how = {.dimension = size,
                        .lower = lower,
                        .upper = upper,
                        .tolerance = 1e-3,
                        .gradient_tolerance = 0.1,
                        .most_evaluations = MOST_EVALUATIONS};
    const double loss = minimize(posterior_loss, s, how, theta).value;
    FREE(lower);
    return loss + stretch;
}

// The warp's reach is how far the usual result that is not the best lies below it.
static Warp logarithmic_warp(const double *results, size_t count, double sign) {
    double *signed_results = COPY(double, results, count);
    scale_by(signed_results, sign, count);
    double *sorted = sorted_copy(signed_results, count);
    const double top = sorted[count - 1];
    const Warp warp = {.sign = sign,
                       .top = top,
                       .reach = top - quantile(sorted, count_below(sorted, count, top), 0.5)};
    FREE(sorted);
    FREE(signed_results);
    return warp;
}

// The search sees the runs in a random order, and only the first of very many.
Surrogate surrogate_fit(const Space *space, const double *points, const double *results,
                        size_t count, bool maximizes, Random *random) {
    size_t *order = random_permutation(random, count);
    double *shuffled = gather(points, space->count, order, count),
           *y = gather(results, 1, order, count);
    const size_t inputs = input_count(space), size = LENGTHS + space->count;
    const Warp logarithmic = logarithmic_warp(y, count, maximizes ? 1 : -1);
    Surrogate s = {.space = space,
                   .warp = logarithmic,
                   .train = {.kernel = kernel_for(inputs),
                             .n = min_size(count, MOST_SEARCHED),
                             .p = inputs,
                             .outputs = 1,
                             .x = surrogate_inputs(space, shuffled, count),
                             .y = NEW(double, count),
                             .weight = filled(count, 1)}};
    double *theta = NEW(double, 2 * size);
    const double loss_if_warped = search(&s, y, count, theta + size);
    s.warp.reach = INFINITY;
    const bool warps = loss_if_warped + CLEARLY_LIKELIER < search(&s, y, count, theta);
    s.warp.reach = warps ? logarithmic.reach : INFINITY;
    set_prior(&s, warps ? theta + size : theta);
    take_gains(&s, results, count, 0);
    s.train.n = count;
    FREE(s.train.x);
    s.train.x = surrogate_inputs(space, points, count);
    FREE(theta);
    FREE(y);
    FREE(shuffled);
    FREE(order);
    return s;
}

void surrogate_free(Surrogate *surrogate) {
    training_set_free(&surrogate->train);
}
