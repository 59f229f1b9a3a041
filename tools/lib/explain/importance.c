// The interval is for the luck of the rows, given the model. Each row's rise in loss is averaged
// over the shuffles. It enters twice, as the row that is predicted and as the donor of a value,
// which is the variance of a U-statistic (Hoeffding 1948). The rows of a group or a stretch of time
// count together.
#include "base/memory.h"
#include "eval/clusters.h"
#include "explain/probe.h"
#include "frame/dependence.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "stage/transform.h"
#include "table/cells.h"

#include <float.h>

typedef struct {
    const Probe *probe;
    size_t repeats;
    double *y;    // a value, or a class number
    double *loss; // of each row as it is
    double mean_loss;
    Clusters clusters;
} Baseline;

// Squared error, log-loss, or else the hinge or the error of a classifier with no probabilities.
static double loss_of(const Outputs *outputs, size_t row, double y, size_t classes) {
    const double *f = outputs->values + row * outputs->width;
    if (classes == 0)
        return square(*f - y);
    if (!outputs->are_probabilities)
        return classes == 2 ? fmax(0, 1 - target_sign((size_t)y) * *f) : 1 - f[(size_t)y];
    return -log(fmax(classes > 2 ? f[(size_t)y] : y == 1 ? *f : 1 - *f, DBL_EPSILON));
}

static const char *loss_name(const Outputs *outputs, const Predictor *predictor) {
    const size_t classes = predictor->classes.classes;
    const Stage *rescaling = last_of_part(&predictor->chain, RESCALES);
    if (classes == 0)
        return rescaling && !as_transform(rescaling)->undoes ? "the logarithm's RMSE" : "RMSE";
    return outputs->are_probabilities ? "log-loss" : classes == 2 ? "hinge loss" : "error rate";
}

// The target, as predict would hand it to score.
static double *targets_of(const Probe *probe) {
    const Names *classes = &probe->predictor->classes;
    Table *table = table_view(probe->table, NULL, probe->table->rows);
    predictor_settle_target(probe->predictor, table);
    const Column *y = target_column(table);
    double *values = classes->classes == 0
                         ? column_numbers(y, NULL, table->rows, "the model is of values")
                         : NEW(double, table->rows);
    for (size_t i = 0; classes->classes > 0 && i < table->rows; i++) {
        const size_t class = predictor_class_of(probe->predictor, CELL_TEXT(y, i));
        if (class == ABSENT)
            fail_at_cell(y, i, "is not one of the model's classes");
        values[i] = (double)class;
    }
    table_free(table);
    return values;
}

static Clusters clusters_in(const Table *table) {
    size_t *group = groups_of(table, NULL, table->rows), *time = times_of(table, NULL, table->rows);
    const Clusters clusters = clusters_of(group, time, table->rows);
    warn_if_one_cluster(group, time, table->rows);
    FREE(group);
    FREE(time);
    return clusters;
}

static Baseline baseline_of(const Probe *probe, size_t repeats) {
    const size_t n = probe->table->rows, classes = probe->predictor->classes.classes;
    Baseline baseline = {.probe = probe,
                         .repeats = repeats,
                         .y = targets_of(probe),
                         .loss = NEW(double, n),
                         .clusters = clusters_in(probe->table)};
    size_t *rows = first_numbers(n);
    const Outputs outputs = probe_predict(probe, (Swap){n, rows, NULL, 0});
    for (size_t i = 0; i < n; i++)
        baseline.loss[i] = loss_of(&outputs, i, baseline.y[i], classes);
    baseline.mean_loss = weighted_mean(baseline.loss, probe->weight, n);
    note("importance is the rise in %s, from %.4g, on %zu rows",
         loss_name(&outputs, probe->predictor),
         classes == 0 ? sqrt(baseline.mean_loss) : baseline.mean_loss, n);
    FREE(outputs.values);
    FREE(rows);
    return baseline;
}

// Each row takes the value of the next in a random ring. Only those that change are predicted.
// A pair counts by the product of its weights, so each row's sum is weighed by its partners'.
static void add_shuffle(const Baseline *baseline, size_t source, double *as_row, double *as_donor) {
    const Probe *probe = baseline->probe;
    const size_t n = probe->table->rows;
    size_t *ring = random_permutation(probe->random, n), *rows = NEW(size_t, n),
           *donors = NEW(size_t, n), count = 0;
    for (size_t k = 0; k < n; k++) {
        rows[count] = ring[k];
        donors[count] = ring[(k + 1) % n];
        count += !probe_rows_agree(probe, source, rows[count], donors[count]);
    }
    const Outputs outputs = probe_predict(probe, (Swap){count, rows, donors, source});
    const double mean_weight = sum(probe->weight, n) / (double)n;
    for (size_t k = 0; k < count; k++) {
        const size_t i = rows[k];
        const double rise =
            loss_of(&outputs, k, baseline->y[i], probe->predictor->classes.classes) -
            baseline->loss[i];
        const double part =
            rise * probe->weight[donors[k]] / mean_weight / (double)baseline->repeats;
        as_row[i] += part;
        as_donor[donors[k]] += part * probe->weight[i] / probe->weight[donors[k]];
    }
    FREE(outputs.values);
    FREE(ring);
    FREE(rows);
    FREE(donors);
}

// A rise in squared error becomes one in RMSE, which is in the target's units.
static double as_reported(const Baseline *baseline, double rise) {
    if (baseline->probe->predictor->classes.classes > 0)
        return rise;
    return sqrt(fmax(baseline->mean_loss + rise, 0)) - sqrt(baseline->mean_loss);
}

enum { IMPORTANCE, LOW, HIGH, MEASURES };

static void measure(const Baseline *baseline, size_t source, double *result) {
    const size_t n = baseline->probe->table->rows;
    double *as_row = NEW(double, n), *as_donor = NEW(double, n);
    for (size_t r = 0; r < baseline->repeats; r++)
        add_shuffle(baseline, source, as_row, as_donor);
    const double *weight = baseline->probe->weight, rise = weighted_mean(as_row, weight, n);
    add_multiple(as_row, 1, as_donor, n);
    const double reach = margin_of_error(as_row, weight, &baseline->clusters);
    result[IMPORTANCE] = as_reported(baseline, rise);
    result[LOW] = as_reported(baseline, rise - reach);
    result[HIGH] = as_reported(baseline, rise + reach);
    FREE(as_row);
    FREE(as_donor);
}

static Table *ranked(const Sources *sources, const double *results) {
    static const char *const NAMES[MEASURES] = {"importance", "low", "high"};
    const size_t p = sources->count;
    double *key = column_of(results, p, MEASURES, IMPORTANCE);
    size_t *order = falling_order(key, p);
    double *sorted = gather(results, MEASURES, order, p);
    Table *table = table_new(p);
    const char **names = NEW(const char *, p);
    for (size_t k = 0; k < p; k++)
        names[k] = table_keep_text(table, sources->names[order[k]]);
    table_adopt_texts(table, "feature", names);
    for (size_t m = 0; m < MEASURES; m++)
        table_adopt_numbers(table, NAMES[m], column_of(sorted, p, MEASURES, m));
    FREE(sorted);
    FREE(order);
    FREE(key);
    return table;
}

Table *importance_table(const Predictor *predictor, const Table *table,
                        const ExplainSettings *settings) {
    Probe probe = probe_new(predictor, table, true, settings);
    const size_t p = probe.sources.count;
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, p + 1);
    Baseline baseline = baseline_of(&probe, settings->repeats);
    double *results = NEW(double, p *MEASURES);
    for (size_t source = 0; source < p; source++) {
        progress_part(whole, source + 1, p + 1);
        progress("shuffling", 0);
        measure(&baseline, source, results + source * MEASURES);
    }
    Table *importance = ranked(&probe.sources, results);
    warn_if_in_sample(table, settings->set);
    FREE(results);
    FREE(baseline.y);
    FREE(baseline.loss);
    clusters_free(&baseline.clusters);
    probe_free(&probe);
    return importance;
}
