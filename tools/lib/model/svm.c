#include "model/svm.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "model/svm_grid.h"
#include "numeric/array.h"

#include <omp.h>

enum {
    SCORES_AT_ONCE = 1 << 20,
    LARGEST_SMALL = 5000, // rows of a machine that leaves threads idle
};

// A pairwise score times ODDS_PER_MARGIN is roughly the log odds of its two classes. They are
// capped, since a fold that lacks a class gives an infinite score.
static const double ODDS_PER_MARGIN = 3, MOST_LOG_ODDS = 50;

// A fit in progress. β has a column for each output of a part, and the biases a column for each
// part.
typedef struct {
    const MachineSettings *settings;
    Kernel kernel;
    double *origin; // or NULL
    Data data;      // less the origin
    Matrix beta, bias;
} Fit;

static Task classifying(const void *settings) {
    return (Task){.kind = TASK_CLASSES,
                  .takes_many_classes = true,
                  .expression = ((const SvmSettings *)settings)->kernel.expression};
}

static Task regressing(const void *settings) {
    return (Task){.kind = TASK_VALUES,
                  .expression = ((const SvmSettings *)settings)->kernel.expression};
}

static Status resolve(void *state, const Data *train, size_t seed) {
    (void)seed;
    SvmSettings *settings = state;
    return resolve_kernel(&settings->kernel, train);
}

static size_t outputs_for(size_t classes) {
    return classes > 2 ? classes - 1 : 1;
}

// A small machine spends most of its time in SMO, which has work for one thread.
static bool runs_side_by_side(const void *settings, const Data *data) {
    (void)settings;
    return data->classes <= 2 && data->n <= LARGEST_SMALL;
}

typedef struct {
    const Fit *fit;
    size_t *rows, *start; // class by class
    Machine *machines;    // these two have a place for each ordered pair of classes
    Status *statuses;
} Pairs;

// The machine for classes a < b, in which b is positive. A fold may lack a class. The bias is then
// infinite, and the class that is there wins.
static void solve_pair(void *context, size_t number) {
    const Pairs *pairs = context;
    const Fit *fit = pairs->fit;
    const size_t a = number / fit->data.classes, b = number % fit->data.classes;
    const size_t *start = pairs->start, in_a = start[a + 1] - start[a];
    const size_t count = in_a + start[b + 1] - start[b];
    if (a >= b || count == 0)
        return;
    size_t *rows = NEW(size_t, count);
    for (size_t k = 0; k < count; k++)
        rows[k] = pairs->rows[k < in_a ? start[a] + k : start[b] + k - in_a];
    Data pair = data_subset(&fit->data, rows, count);
    for (size_t k = 0; k < count; k++)
        pair.y[k] = k < in_a ? -1 : 1;
    double *beta = NEW(double, count);
    const size_t output[] = {output_against(a, b), output_against(b, a)};
    for (size_t k = 0; k < count; k++)
        beta[k] = *entry(fit->beta, rows[k], output[k >= in_a]);
    Machine *machine = &pairs->machines[number];
    pairs->statuses[number] = machine_solve(fit->settings, &fit->kernel, &pair, beta, machine);
    *entry(fit->bias, output[0], a) = machine->bias;
    for (size_t k = 0; k < count; k++)
        *entry(fit->beta, rows[k], output[k >= in_a]) = beta[k];
    FREE(machine->sums);
    FREE(beta);
    FREE(rows);
    data_free(&pair);
}

static Status solve_pairs(const Fit *fit, Machine *total) {
    const Data *data = &fit->data;
    const size_t k = data->classes;
    Pairs pairs = {.fit = fit,
                   .rows = sort_order(data->y, data->n),
                   .start = NEW(size_t, k + 1),
                   .machines = NEW(Machine, k * k),
                   .statuses = NEW(Status, k * k)};
    for (size_t i = 0; i < data->n; i++)
        pairs.start[(size_t)data->y[i] + 1]++;
    for (size_t c = 0; c < k; c++)
        pairs.start[c + 1] += pairs.start[c];
    const bool are_many = k * (k - 1) / 2 >= 2 * (size_t)omp_get_max_threads();
    run_jobs(solve_pair, &pairs, k * k, are_many || 2 * data->n <= LARGEST_SMALL * k);
    Status status = SUCCESS;
    for (size_t pair = 0; pair < k * k; pair++) {
        total->objective += pairs.machines[pair].objective;
        total->iterations += pairs.machines[pair].iterations;
        status = status.failed ? status : pairs.statuses[pair];
    }
    FREE(pairs.machines);
    FREE(pairs.statuses);
    FREE(pairs.rows);
    FREE(pairs.start);
    return status;
}

static bool supports(const Fit *fit, size_t row, size_t part) {
    if (fit->data.classes > 2 && fit->data.y[row] != (double)part)
        return false;
    for (size_t c = 0; c < fit->beta.columns; c++)
        if (*entry(fit->beta, row, c) != 0)
            return true;
    return false;
}

static Expansion part_of(const Fit *fit, size_t part) {
    const Data *data = &fit->data;
    size_t *rows = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (supports(fit, i, part))
            rows[count++] = i;
    double *centers = gather(data->x, data->p, rows, count);
    Expansion f = expansion_new(&fit->kernel, centers, count, data->p, fit->beta.columns);
    for (size_t c = 0; c < f.outputs; c++) {
        f.bias[c] = *entry(fit->bias, c, part);
        for (size_t k = 0; k < count; k++)
            f.coefficients[c * count + k] = *entry(fit->beta, rows[k], c);
    }
    f.origin = fit->origin ? COPY(double, fit->origin, data->p) : NULL;
    FREE(centers);
    FREE(rows);
    return f;
}

static Status warm_start(const void *given, const Data *data, const void *last, void *state) {
    const SvmSettings *settings = given;
    Svm *svm = state;
    svm->part_count = score_count(data->classes);
    svm->parts = NEW(Expansion, svm->part_count);
    svm->beta = matrix_new(data->n, outputs_for(data->classes));
    if (last)
        matrix_copy(((const Svm *)last)->beta, svm->beta);
    Fit fit = {.settings = &settings->machine,
               .data = *data,
               .beta = svm->beta,
               .bias = matrix_new(outputs_for(data->classes), svm->part_count)};
    double *moved = NULL;
    // With a free bias the linear kernel's problem is the same about any origin, and about the
    // data's own its products keep their digits.
    if (is_affine(&settings->kernel)) {
        fit.origin = data_inlier_means(data);
        fit.data.x = moved = less_origin(data->x, data->n, data->p, fit.origin);
        fit.data.robust_stats = NULL;
    }
    fit.kernel = chosen_kernel(&settings->kernel, &fit.data, 1);
    Status status = kernel_check(&fit.kernel, fit.data.x, data->n, data->p);
    Machine total = {0};
    if (!status.failed && svm->part_count == 1) {
        status = machine_solve(fit.settings, &fit.kernel, &fit.data, fit.beta.at, &total);
        *fit.bias.at = total.bias;
        svm->fitted = total.sums;
        for (size_t i = 0; svm->fitted && i < data->n; i++)
            svm->fitted[i] += total.bias;
    } else if (!status.failed) {
        status = solve_pairs(&fit, &total);
    }
    svm->objective = total.objective;
    svm->iterations = total.iterations;
    for (size_t c = 0; c < svm->part_count; c++) {
        svm->parts[c] = part_of(&fit, c);
        svm->support_vectors += svm->parts[c].count;
    }
    kernel_free(&fit.kernel);
    FREE(fit.origin);
    FREE(moved);
    matrix_free(fit.bias);
    return status;
}

static Status fit(const void *settings, const Data *data, void *model) {
    return warm_start(settings, data, NULL, model);
}

// One-against-one voting. Adds to `shares` the share of its machines that each class wins, and to
// `odds` the other classes' odds against it.
static void vote(const Svm *svm, const double *x, size_t rows, double *shares, double *odds) {
    const size_t classes = svm->part_count, outputs = classes - 1;
    double **half = NEW(double *, classes);
    for (size_t c = 0; c < classes; c++)
        half[c] = expansion_predict(&svm->parts[c], x, rows);
#pragma omp parallel for if (deserves_threads(rows, classes * classes))
    for (size_t i = 0; i < rows; i++)
        for (size_t a = 0; a < classes; a++)
            for (size_t b = a + 1; b < classes; b++) {
                const double f = half[a][i * outputs + output_against(a, b)] +
                                 half[b][i * outputs + output_against(b, a)];
                shares[i * classes + (f >= 0 ? b : a)] += 1 / (double)outputs;
                const double ratio =
                    exp(fmin(fmax(ODDS_PER_MARGIN * f, -MOST_LOG_ODDS), MOST_LOG_ODDS));
                odds[i * classes + a] += ratio;
                odds[i * classes + b] += 1 / ratio;
            }
    for (size_t c = 0; c < classes; c++)
        FREE(half[c]);
    FREE(half);
}

static Prediction predict(const void *state, const double *x, size_t rows) {
    const Svm *svm = state;
    const size_t classes = svm->part_count, block = SCORES_AT_ONCE / (classes * classes);
    if (classes == 1)
        return (Prediction){.pred = expansion_predict(svm->parts, x, rows)};
    double *shares = NEW(double, rows *classes), *odds = NEW(double, rows *classes);
    for (size_t i = 0; i < rows; i += block)
        vote(svm, x + i * svm->parts->dim, min_size(block, rows - i), shares + i * classes,
             odds + i * classes);
    // If the odds agreed, 1/(1 + their sum) would be the class's probability (Price et al. 1994).
    for (size_t k = 0; k < rows * classes; k++)
        odds[k] = -log1p(odds[k]);
    Prediction prediction = prediction_of_votes(shares, rows, classes);
    prediction.class_score = odds;
    prediction.classes = classes;
    FREE(shares);
    return prediction;
}

static const double *fitted(const void *state) {
    return ((const Svm *)state)->fitted;
}

static void release(void *state) {
    Svm *svm = state;
    for (size_t c = 0; c < svm->part_count; c++)
        expansion_free(&svm->parts[c]);
    FREE(svm->parts);
    matrix_free(svm->beta);
    FREE(svm->fitted);
}

// The bias at x = 0, wherever the expansion has its origin.
static double bias_of(const Expansion *f) {
    if (!f->origin)
        return *f->bias;
    double *zero = NEW(double, f->dim), *value = expansion_predict(f, zero, 1);
    const double bias = *value;
    FREE(zero);
    FREE(value);
    return bias;
}

static void report(const void *given, const void *state, const Names *names, Report *report) {
    const SvmSettings *settings = given;
    const Svm *svm = state;
    report_kernel(report, &svm->parts->kernel, names);
    report_number(report, "cost", settings->machine.cost);
    if (names->classes == 0)
        report_number(report, "epsilon", settings->machine.epsilon);
    report_number(report, "objective", svm->objective);
    report_count(report, "support_vectors", svm->support_vectors);
    report_count(report, "iterations", svm->iterations);
    if (svm->part_count == 1)
        report_number(report, "bias", bias_of(svm->parts));
}

// The cost, ε and the tolerance are in the target's units.
static bool warn_of_target_scale(const MachineSettings *settings, double sd) {
    if (sd == 0)
        return false;
    if (settings->epsilon > sd)
        warn_with(LOWER_EPSILON,
                  "epsilon, %g, is wider than the target's sd, %.3g, so most errors cost nothing",
                  settings->epsilon, sd);
    else if (settings->tolerance > sd / 20)
        warn_with(
            LOWER_TOLERANCE,
            "the tolerance, %g, is coarse beside the target's sd, %.3g, so the fit stops early",
            settings->tolerance, sd);
    else if (settings->cost < sd / 30)
        warn_with(RAISE_COST,
                  "the cost, %g, is small beside the target's sd, %.3g, so the fit may be too flat",
                  settings->cost, sd);
    else
        return false;
    return true;
}

static bool review(const void *given, const void *model, const Diagnostics *diagnostics) {
    const SvmSettings *settings = given;
    bool has_warned = review_kernel(&settings->kernel, &((const Svm *)model)->parts->kernel,
                                    diagnostics, false, true);
    has_warned |= warn_of_weight_scale(diagnostics);
    if (diagnostics->data->classes == 0)
        has_warned |= warn_of_target_scale(&settings->machine, diagnostics->target.inliers.sd);
    return has_warned;
}

static void store(Archive *file, void *state, const Names *names) {
    Svm *svm = state;
    if (file->is_loading) {
        svm->part_count = score_count(names->classes);
        svm->parts = NEW(Expansion, svm->part_count);
    }
    for (size_t c = 0; c < svm->part_count; c++)
        expansion_store(file, &svm->parts[c], names->p, outputs_for(names->classes));
}

static const PathSolver ALONG_COST = {.offset = offsetof(SvmSettings, machine.cost),
                                      .warm_start = warm_start,
                                      .cross_validate = svm_cross_validate};

const ModelType SVM = {.settings_size = sizeof(SvmSettings),
                       .size = sizeof(Svm),
                       .takes_weights = true,
                       .task = classifying,
                       .resolve = resolve,
                       .fit = fit,
                       .predict = predict,
                       .fitted = fitted,
                       .release = release,
                       .report = report,
                       .review = review,
                       .store = store,
                       .path_solver = &ALONG_COST,
                       .runs_side_by_side = runs_side_by_side};

const ModelType SVR = {.settings_size = sizeof(SvmSettings),
                       .size = sizeof(Svm),
                       .regresses = true,
                       .takes_weights = true,
                       .task = regressing,
                       .resolve = resolve,
                       .fit = fit,
                       .predict = predict,
                       .fitted = fitted,
                       .release = release,
                       .report = report,
                       .review = review,
                       .store = store,
                       .path_solver = &ALONG_COST,
                       .runs_side_by_side = runs_side_by_side};
