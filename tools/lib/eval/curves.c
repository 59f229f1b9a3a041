#include "eval/curves.h"

#include "base/memory.h"
#include "eval/clusters.h"
#include "eval/proportion.h"
#include "eval/row_losses.h"
#include "numeric/array.h"

#include <string.h>

static void add_row(Curve *curve, const double *row) {
    memcpy(curve->values + curve->rows++ * curve->columns, row, curve->columns * sizeof *row);
}

static Curve curve_new(const char *const *names, size_t columns, size_t most_rows) {
    return (Curve){.columns = columns, .names = names, .values = NEW(double, most_rows *columns)};
}

// For each bin, how many of the sorted rows lie in it or below it. Weights count as copies, or if
// they add up to less than the number of rows, as shares of that.
static size_t *bin_ends(const Scored *s, const size_t *order, const double *sorted) {
    const double mass = total_weight(s->weight, s->n), copies = fmax(mass, (double)s->n);
    size_t *ends = NEW(size_t, s->bins), edge = 0;
    double through_edge = weight_at(s->weight, order[0]);
    for (size_t bin = 1; bin < s->bins; bin++) {
        const double position = ceil((double)bin * (copies - 1) / (double)s->bins);
        while (through_edge * (copies / mass) <= position && edge + 1 < s->n)
            through_edge += weight_at(s->weight, order[++edge]);
        ends[bin - 1] = count_below(sorted, s->n, sorted[edge]);
    }
    ends[s->bins - 1] = s->n;
    return ends;
}

static Curve quantile_bins(const Scored *s, const double *predicted) {
    static const char *const NAMES[] = {"bin", "n", "predicted", "observed"};
    Curve curve = curve_new(NAMES, BIN_COLUMNS, s->bins);
    size_t *order = sort_order(predicted, s->n);
    double *sorted = gather(predicted, 1, order, s->n), *observed = gather(s->y, 1, order, s->n);
    double *weight = gather(s->weight, 1, order, s->n);
    for (size_t k = 0; s->classes && k < s->n; k++)
        observed[k] = observed[k] > 0;
    size_t *ends = bin_ends(s, order, sorted);
    for (size_t bin = 0, start = 0; bin < s->bins; start = ends[bin++]) {
        const size_t count = ends[bin] - start;
        if (count == 0)
            continue;
        const double *w = weight ? weight + start : NULL;
        add_row(&curve, (double[]){(double)bin + 1, total_weight(w, count),
                                   weighted_mean(sorted + start, w, count),
                                   weighted_mean(observed + start, w, count)});
    }
    FREE(ends);
    FREE(weight);
    FREE(observed);
    FREE(sorted);
    FREE(order);
    return curve;
}

Curve curve_reliability(const Scored *s) {
    return quantile_bins(s, s->prob);
}

Curve curve_deciles(const Scored *s) {
    return quantile_bins(s, s->pred);
}

// A point of the ROC curve, or of the precision-recall curve, for each distinct score.
static void add_thresholds(Curve *curve, const Scored *s, bool is_roc) {
    const double positives = positive_count(s), negatives = negative_count(s);
    size_t *order = sort_order(s->pred, s->n);
    double tp = 0, fp = 0;
    for (size_t k = s->n; k-- > 0;) {
        const double score = s->pred[order[k]];
        *(s->y[order[k]] > 0 ? &tp : &fp) += weight_at(s->weight, order[k]);
        if (k == 0 || s->pred[order[k - 1]] != score)
            add_row(curve, is_roc ? (double[]){score, fp / negatives, tp / positives}
                                  : (double[]){score, tp / positives, tp / (tp + fp)});
    }
    FREE(order);
}

Curve curve_roc(const Scored *s) {
    static const char *const NAMES[] = {"threshold", "fpr", "tpr"};
    Curve curve = curve_new(NAMES, ROC_COLUMNS, s->n + 1);
    add_row(&curve, (double[]){INFINITY, 0, 0});
    add_thresholds(&curve, s, true);
    return curve;
}

Curve curve_pr(const Scored *s) {
    static const char *const NAMES[] = {"threshold", "recall", "precision"};
    Curve curve = curve_new(NAMES, PR_COLUMNS, s->n);
    add_thresholds(&curve, s, false);
    return curve;
}

// The effective number of independent rows, for the coverage, in each unit of weight.
static double rows_per_weight(const Scored *s) {
    Clusters clusters = clusters_of(s->group, s->time, s->n);
    const double rows = effective_rows(s->covered, s->weight, &clusters);
    clusters_free(&clusters);
    return rows / total_weight(s->weight, s->n);
}

Curve curve_coverage(const Scored *s) {
    static const char *const NAMES[] = {"bin", "n", "predicted", "coverage", "low", "high", "size"};
    Scored top = s->marks ? scored_top_class(s) : (Scored){0};
    const double *by = top.prob ? top.prob : s->prob ? s->prob : s->pred;
    const Curve covered = quantile_bins(
        &(Scored){.n = s->n, .bins = s->bins, .y = s->covered, .weight = s->weight}, by);
    const Curve sizes =
        quantile_bins(&(Scored){.n = s->n, .bins = s->bins, .y = s->size, .weight = s->weight}, by);
    const double rows_per_unit = rows_per_weight(s);
    Curve curve = curve_new(NAMES, LENGTH(NAMES), covered.rows);
    for (size_t k = 0; k < covered.rows; k++) {
        const double *bin = covered.values + k * BIN_COLUMNS;
        const Band band = wilson_interval(bin[BIN_OBSERVED], rows_per_unit * bin[BIN_ROWS]);
        const double size = sizes.values[k * BIN_COLUMNS + BIN_OBSERVED];
        add_row(&curve, (double[]){bin[BIN_NUMBER], bin[BIN_ROWS], bin[BIN_PREDICTED],
                                   bin[BIN_OBSERVED], band.low, band.high, size});
    }
    FREE(covered.values);
    FREE(sizes.values);
    scored_free(&top);
    return curve;
}

static Band share_interval(const double *is_in, const Scored *s, const Clusters *clusters) {
    return wilson_interval(weighted_mean(is_in, s->weight, s->n),
                           effective_rows(is_in, s->weight, clusters));
}

static void add_level(Curve *curve, const Scored *s, size_t k, const Clusters *clusters) {
    double *quantiles = quantiles_at(s, k), *loss = NEW(double, s->n);
    double *is_below = NEW(double, s->n), *is_at_most = NEW(double, s->n);
    for (size_t i = 0; i < s->n; i++) {
        is_below[i] = s->y[i] < quantiles[i];
        is_at_most[i] = s->y[i] <= quantiles[i];
        loss[i] = pinball_loss(s->levels[k], s->y[i], quantiles[i]);
    }
    add_row(curve, (double[]){[LEVEL_VALUE] = s->levels[k],
                              [LEVEL_ROWS] = total_weight(s->weight, s->n),
                              [LEVEL_OBSERVED] = weighted_mean(is_at_most, s->weight, s->n),
                              [LEVEL_LOW] = share_interval(is_below, s, clusters).low,
                              [LEVEL_HIGH] = share_interval(is_at_most, s, clusters).high,
                              [LEVEL_BELOW] = weighted_mean(is_below, s->weight, s->n),
                              [LEVEL_PINBALL] = weighted_mean(loss, s->weight, s->n)});
    FREE(is_at_most);
    FREE(is_below);
    FREE(loss);
    FREE(quantiles);
}

Curve curve_quantiles(const Scored *s) {
    static const char *const NAMES[] = {"level", "n",     "observed", "low",
                                        "high",  "below", "pinball"};
    Curve curve = curve_new(NAMES, LEVEL_COLUMNS, s->level_count);
    Clusters clusters = clusters_of(s->group, s->time, s->n);
    for (size_t k = 0; k < s->level_count; k++)
        add_level(&curve, s, k, &clusters);
    clusters_free(&clusters);
    return curve;
}

Curve curve_histogram(const Scored *s) {
    static const char *const NAMES[] = {"low", "high", "n"};
    Curve curve = curve_new(NAMES, LENGTH(NAMES), s->bins);
    const double *values = s->prob ? s->prob : s->pred;
    const double low = s->prob ? fmin(0, smallest(values, s->n)) : smallest(values, s->n);
    const double high = s->prob ? fmax(1, largest(values, s->n)) : largest(values, s->n);
    double *edges = NEW(double, s->bins + 1);
    for (size_t k = 0; k <= s->bins; k++)
        edges[k] = low + (high - low) * (double)k / (double)s->bins;
    for (size_t k = 0; k < s->bins; k++)
        add_row(&curve, (double[]){edges[k], edges[k + 1], 0});
    for (size_t i = 0; i < s->n; i++) {
        const size_t bin = count_below(edges + 1, s->bins - 1, nextafter(values[i], INFINITY));
        curve.values[bin * curve.columns + 2] += weight_at(s->weight, i);
    }
    FREE(edges);
    return curve;
}
