#include "model/gam.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"
#include "numeric/spline.h"
#include "solve/design_effect.h"
#include "solve/newton.h"

enum { MOST_ROUNDS = 50, BLOCK = 256 };

static const double SETTLED = 0.02; // degrees of freedom that a last round may still move
static const double FIRST_RIDGE = 0.01, LEAST_RIDGE = 1e-6, LEAST_LAMBDA = 1e-4, MOST_PENALTY = 1e6;

typedef struct {
    size_t p;
    int loss;
    Spline *splines;
    double *coefficients; // the intercept, then each spline's
    double *freedom;      // each spline's effective degrees of freedom
    size_t iterations;
} Gam;

static Task task(const void *given) {
    const GamSettings *settings = given;
    return task_of_loss(settings->loss, settings->power, false);
}

static Gam gam_new(size_t p, int loss) {
    return (Gam){.p = p, .loss = loss, .splines = NEW(Spline, p), .freedom = NEW(double, p)};
}

// How many coefficients it has.
static size_t gam_width(const Gam *gam) {
    size_t width = 1;
    for (size_t d = 0; d < gam->p; d++)
        width += spline_size(&gam->splines[d]);
    return width;
}

static void fill_design(const Gam *gam, const double *x, Matrix design) {
    for (size_t i = 0; i < design.columns; i++)
        *entry(design, 0, i) = 1;
    for (size_t d = 0, at = 1; d < gam->p; at += spline_size(&gam->splines[d++]))
        spline_basis(&gam->splines[d], x + d, gam->p, design.columns, design.at + at,
                     design.stride);
}

// λDᵀD + ridge · I, where D takes second differences. The ridge, which all splines share,
// separates them from the intercept and keeps their slopes finite on separable classes.
static void write_penalty(Matrix block, double lambda, double ridge) {
    static const double STENCIL[] = {1, -2, 1};
    matrix_clear(block);
    for (size_t k = 0; k + 2 < block.rows; k++)
        for (size_t i = 0; i < 3; i++)
            for (size_t j = 0; j < 3; j++)
                *entry(block, k + i, k + j) += lambda * STENCIL[i] * STENCIL[j];
    for (size_t k = 0; k < block.rows; k++)
        *entry(block, k, k) += ridge;
}

static double trace_of_product(Matrix a, Matrix b) {
    double trace = 0;
    for (size_t j = 0; j < a.columns; j++)
        trace += dot(entry(a, 0, j), entry(b, 0, j), a.rows);
    return trace;
}

static double roughness(const double *theta, size_t size) {
    double total = 0;
    for (size_t k = 0; k + 2 < size; k++)
        total += square(theta[k] - 2 * theta[k + 1] + theta[k + 2]);
    return total;
}

// Sets each spline's degrees of freedom from the inverse Hessian; returns the largest change.
static double update_freedom(const Gam *gam, const Glm *glm, const Penalty *inverse) {
    double moved = 0;
    for (size_t d = 0; d < gam->p; d++) {
        const Matrix block = glm->penalty.blocks[d];
        const double freedom = (double)block.rows - trace_of_product(inverse->blocks[d], block);
        moved = fmax(moved, fabs(freedom - gam->freedom[d]));
        gam->freedom[d] = freedom;
    }
    return moved;
}

// The part of a spline's freedom that the ridge governs: ridge · (tr P⁻¹ − tr H⁻¹).
static double linear_freedom(Matrix inverse, double lambda, double ridge) {
    const Matrix prior = matrix_new(inverse.rows, inverse.rows);
    write_penalty(prior, lambda, ridge);
    double trace = 0;
    if (cholesky(prior)) {
        cholesky_invert(prior);
        for (size_t k = 0; k < prior.rows; k++)
            trace += *entry(prior, k, k) - *entry(inverse, k, k);
    }
    matrix_free(prior);
    return ridge * trace;
}

// `weights` has a λ for each spline, and then the ridge.
static void write_penalties(const Gam *gam, const Glm *glm, const double *weights) {
    for (size_t d = 0; d < gam->p; d++)
        write_penalty(glm->penalty.blocks[d], weights[d], weights[gam->p]);
}

// The dispersion of counts is estimated too (quasi-likelihood), since most vary by more than their
// mean.
static double dispersion_of(const Gam *gam, const Glm *glm) {
    const double left = fmax(1, (double)glm->data.n - 1 - sum(gam->freedom, gam->p));
    if (has_log_link(gam->loss))
        return glm_pearson(glm) / left;
    return gam->loss == LOSS_SQUARED ? 2 * glm_loss(glm) / left : 1;
}

// Each weight becomes dispersion × the freedom that it governs / the sum of squares it penalises.
// Rows in groups, if there is a grouping, raise each spline's dispersion by its design effect.
static void update_weights(const Gam *gam, const Glm *glm, const Grouping *grouping,
                           const Penalty *inverse, double *weights) {
    const double dispersion = dispersion_of(gam, glm);
    const double *theta = glm->theta.at;
    double *effects = grouping ? design_effects(grouping, glm, gam->freedom) : filled(gam->p, 1);
    double all_linear = 0;
    for (size_t d = 0, at = 1; d < gam->p; at += spline_size(&gam->splines[d++])) {
        const size_t size = spline_size(&gam->splines[d]);
        const double linear = linear_freedom(inverse->blocks[d], weights[d], weights[gam->p]);
        const double curved = fmax(gam->freedom[d] - linear, 1e-9);
        weights[d] =
            fmax(fmin(dispersion * effects[d] * curved / roughness(theta + at, size), MOST_PENALTY),
                 LEAST_LAMBDA);
        all_linear += effects[d] * linear;
    }
    FREE(effects);
    const double squares = dot(theta + 1, theta + 1, glm->data.p - 1);
    weights[gam->p] = fmax(fmin(dispersion * all_linear / squares, MOST_PENALTY), LEAST_RIDGE);
}

// One Newton step, and then new penalties, until the degrees of freedom settle.
static Status settle_penalties(Gam *gam, Glm *glm, const Grouping *grouping, double *weights,
                               const Penalty *inverse) {
    for (gam->iterations = 1; gam->iterations < MOST_ROUNDS; gam->iterations++) {
        progress("choosing the smoothness", (double)gam->iterations / MOST_ROUNDS);
        Hessian hessian;
        newton_step(glm, &hessian);
        const bool is_regular = hessian_invert(&hessian, inverse);
        hessian_free(&hessian);
        if (!is_regular)
            return failure(USE_FEWER_KNOTS, "the spline system is singular");
        if (update_freedom(gam, glm, inverse) < SETTLED)
            break;
        update_weights(gam, glm, grouping, inverse, weights);
        write_penalties(gam, glm, weights);
    }
    return SUCCESS;
}

static Status solve(Gam *gam, Glm *glm, const Grouping *grouping, const size_t *sizes) {
    double *weights = filled(gam->p + 1, 1);
    weights[gam->p] = FIRST_RIDGE;
    write_penalties(gam, glm, weights);
    Penalty inverse = penalty_new(sizes, gam->p);
    NewtonOutcome outcome;
    Status status = newton_solve(glm, &outcome);
    if (!status.failed)
        status = settle_penalties(gam, glm, grouping, weights, &inverse);
    if (!status.failed)
        status = newton_solve(glm, &outcome);
    penalty_free(&inverse);
    FREE(weights);
    return status;
}

static Status fit(const void *given, const Data *data, void *state) {
    const GamSettings *settings = given;
    const size_t n = data->n, p = data->p;
    Gam *gam = state;
    *gam = gam_new(p, default_loss(data));
    size_t *sizes = NEW(size_t, p);
    for (size_t d = 0; d < p; d++) {
        double *values = column_of(data->x, n, p, d);
        gam->splines[d] = spline_new(values, n, settings->knots);
        sizes[d] = spline_size(&gam->splines[d]);
        FREE(values);
    }
    const size_t width = gam_width(gam);
    Glm glm = glm_new(data, sizes, p, gam->loss);
    fill_design(gam, data->x, glm_design(&glm));
    const double level = data->are_counts ? data_log_rate(data)
                         : data->classes  ? 0
                                          : moments(data->y, n, 1).mean;
    glm_start_at(&glm, level);
    const double mean_weight = sum(glm.data.weight, n) / (double)n; // weights carry no unit here
    for (size_t i = 0; i < n; i++)
        glm.data.weight[i] /= mean_weight;
    Grouping grouping = data->group ? grouping_new(&glm, data->group) : (Grouping){0};
    const Status status = solve(gam, &glm, data->group ? &grouping : NULL, sizes);
    grouping_free(&grouping);
    gam->coefficients = COPY(double, glm.theta.at, width);
    gam->coefficients[0] += level;
    glm_free(&glm);
    FREE(sizes);
    return status;
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const Gam *gam = state;
    const size_t width = gam_width(gam);
    double *f = NEW(double, rows);
    const Matrix buffer = matrix_new(width, BLOCK);
    for (size_t first = 0; first < rows; first += BLOCK) {
        const Matrix design = submatrix(buffer, 0, 0, width, min_size(BLOCK, rows - first));
        matrix_clear(design);
        fill_design(gam, x + first * gam->p, design);
        for (size_t i = 0; i < design.columns; i++)
            f[first + i] = dot(entry(design, 0, i), gam->coefficients, width);
    }
    matrix_free(buffer);
    const Prediction prediction = prediction_under_loss(gam->loss, f, rows);
    FREE(f);
    return prediction;
}

static void release(void *state) {
    Gam *gam = state;
    for (size_t d = 0; d < gam->p; d++)
        FREE(gam->splines[d].knots);
    FREE(gam->splines);
    FREE(gam->coefficients);
    FREE(gam->freedom);
}

static void report(const void *settings, const void *state, const Names *names, Report *report) {
    (void)settings;
    const Gam *gam = state;
    report_count(report, "iterations", gam->iterations);
    report_each(report, "freedom", names->features, gam->freedom, gam->p);
}

static bool review(const void *settings, const void *model, const Diagnostics *diagnostics) {
    (void)settings;
    (void)model;
    return warn_of_feature_outliers(diagnostics);
}

static void store(Archive *file, void *state, const Names *names) {
    Gam *gam = state;
    Data target = {.classes = names->classes, .are_counts = has_log_link(gam->loss)};
    store_optional_flag(file, "counts", &target.are_counts);
    if (file->is_loading)
        *gam = gam_new(names->p, default_loss(&target));
    for (Spline *spline = gam->splines; spline < gam->splines + gam->p; spline++) {
        store_count(file, "order", &spline->order);
        archive_check(file, spline->order == 2 || spline->order == 4, "order");
        store_count(file, "knot-count", &spline->knot_count);
        store_numbers(file, "knots", &spline->knots, 1, spline->knot_count);
        for (size_t k = 1; k < spline->knot_count; k++)
            archive_check(file, spline->knots[k] > spline->knots[k - 1], "knots");
    }
    store_numbers(file, "coefficients", &gam->coefficients, 1, gam_width(gam));
}

static bool runs_side_by_side(const void *settings, const Data *data) {
    enum { LARGEST_SMALL = 10000 };
    (void)settings;
    return data->n <= LARGEST_SMALL;
}

const ModelType GAM = {.settings_size = sizeof(GamSettings),
                       .size = sizeof(Gam),
                       .regresses = true,
                       .takes_weights = true,
                       .takes_offset = true,
                       .task = task,
                       .fit = fit,
                       .predict = predict,
                       .release = release,
                       .report = report,
                       .review = review,
                       .store = store,
                       .runs_side_by_side = runs_side_by_side};
