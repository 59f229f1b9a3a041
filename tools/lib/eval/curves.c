#include "eval/curves.h"

#include "base/memory.h"
#include "eval/clusters.h"
#include "eval/proportion.h"
#include "numeric/array.h"

#include <string.h>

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
    Curve curve = {0, BIN_COLUMNS, NAMES, NEW(double, s->bins *BIN_COLUMNS)};
    size_t *order = sort_order(predicted, s->n);
    double *sorted = gather(predicted, 1, order, s->n), *observed = gather(s->y, 1, order, s->n);
    double *weight = s->weight ? gather(s->weight, 1, order, s->n) : NULL;
    for (size_t k = 0; s->classes && k < s->n; k++)
        observed[k] = observed[k] > 0;
    size_t *ends = bin_ends(s, order, sorted);
    for (size_t bin = 0, start = 0; bin < s->bins; start = ends[bin++]) {
        const size_t count = ends[bin] - start;
        if (count == 0)
            continue;
        const double *w = weight ? weight + start : NULL;
        double *row = curve.values + curve.rows++ * BIN_COLUMNS;
        row[BIN_NUMBER] = (double)bin + 1;
        row[BIN_ROWS] = total_weight(w, count);
        row[BIN_PREDICTED] = weighted_mean(sorted + start, w, count);
        row[BIN_OBSERVED] = weighted_mean(observed + start, w, count);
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

// The negative and the positive rows whose score is at least a threshold.
typedef struct {
    double threshold, alarms, hits;
} Cut;

static Cut *cuts_of(const Scored *s, size_t *count) {
    Cut *cuts = NEW(Cut, s->n);
    size_t *order = sort_order(s->pred, s->n);
    double alarms = 0, hits = 0;
    for (size_t k = s->n; k-- > 0;) {
        *(s->y[order[k]] > 0 ? &hits : &alarms) += weight_at(s->weight, order[k]);
        if (k == 0 || s->pred[order[k - 1]] != s->pred[order[k]])
            cuts[(*count)++] = (Cut){s->pred[order[k]], alarms, hits};
    }
    FREE(order);
    return cuts;
}

Curve curve_roc(const Scored *s) {
    static const char *const NAMES[] = {"threshold", "fpr", "tpr"};
    Curve curve = {1, ROC_COLUMNS, NAMES, NEW(double, (s->n + 1) * ROC_COLUMNS)};
    curve.values[ROC_THRESHOLD] = INFINITY;
    const double positives = positive_count(s), negatives = negative_count(s);
    size_t count = 0;
    Cut *cuts = cuts_of(s, &count);
    for (const Cut *cut = cuts; cut < cuts + count; cut++) {
        double *row = curve.values + curve.rows++ * ROC_COLUMNS;
        row[ROC_THRESHOLD] = cut->threshold;
        row[ROC_FPR] = cut->alarms / negatives;
        row[ROC_TPR] = cut->hits / positives;
    }
    FREE(cuts);
    return curve;
}

Curve curve_pr(const Scored *s) {
    static const char *const NAMES[] = {"threshold", "recall", "precision"};
    Curve curve = {0, PR_COLUMNS, NAMES, NEW(double, s->n *PR_COLUMNS)};
    const double positives = positive_count(s);
    size_t count = 0;
    Cut *cuts = cuts_of(s, &count);
    for (const Cut *cut = cuts; cut < cuts + count; cut++) {
        double *row = curve.values + curve.rows++ * PR_COLUMNS;
        row[PR_THRESHOLD] = cut->threshold;
        row[PR_RECALL] = cut->hits / positives;
        row[PR_PRECISION] = cut->hits / (cut->hits + cut->alarms);
    }
    FREE(cuts);
    return curve;
}

// What one unit of weight is worth, in independent rows, for the share that is covered.
static double worth_of_weight(const Scored *s) {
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
    const double worth = worth_of_weight(s);
    const Curve curve = {covered.rows, LENGTH(NAMES), NAMES,
                         NEW(double, covered.rows *LENGTH(NAMES))};
    for (size_t k = 0; k < curve.rows; k++) {
        const double *bin = covered.values + k * BIN_COLUMNS;
        const Band band = wilson_interval(bin[BIN_OBSERVED], worth * bin[BIN_ROWS]);
        const double row[] = {bin[BIN_NUMBER],
                              bin[BIN_ROWS],
                              bin[BIN_PREDICTED],
                              bin[BIN_OBSERVED],
                              band.low,
                              band.high,
                              sizes.values[k * BIN_COLUMNS + BIN_OBSERVED]};
        memcpy(curve.values + k * curve.columns, row, sizeof row);
    }
    FREE(covered.values);
    FREE(sizes.values);
    scored_free(&top);
    return curve;
}

Curve curve_histogram(const Scored *s) {
    static const char *const NAMES[] = {"low", "high", "n"};
    const Curve curve = {s->bins, LENGTH(NAMES), NAMES, NEW(double, s->bins *LENGTH(NAMES))};
    const double *values = s->prob ? s->prob : s->pred;
    double low = s->prob ? 0 : values[0], high = s->prob ? 1 : values[0];
    for (size_t i = 0; i < s->n; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    double *edges = NEW(double, s->bins + 1);
    for (size_t k = 0; k <= s->bins; k++)
        edges[k] = low + (high - low) * (double)k / (double)s->bins;
    for (size_t k = 0; k < s->bins; k++) {
        curve.values[k * curve.columns] = edges[k];
        curve.values[k * curve.columns + 1] = edges[k + 1];
    }
    for (size_t i = 0; i < s->n; i++) {
        const size_t bin = count_below(edges + 1, s->bins - 1, nextafter(values[i], INFINITY));
        curve.values[bin * curve.columns + 2] += weight_at(s->weight, i);
    }
    FREE(edges);
    return curve;
}
