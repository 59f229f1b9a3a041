#include "eval/curves.h"

#include "base/memory.h"
#include "eval/proportion.h"
#include "numeric/array.h"

#include <string.h>

static Curve quantile_bins(const Scored *s, const double *predicted) {
    static const char *const NAMES[] = {"bin", "n", "predicted", "observed"};
    Curve curve = {0, BIN_COLUMNS, NAMES, NEW(double, s->bins *BIN_COLUMNS)};
    size_t *order = sort_order(predicted, s->n);
    double *sorted = gather(predicted, 1, order, s->n);
    for (size_t bin = 1, start = 0, end = 0; bin <= s->bins; bin++, start = end) {
        // The first row at or above the edge, which lies at the position bin · (n − 1)/bins.
        const size_t above = (bin * (s->n - 1) + s->bins - 1) / s->bins;
        end = bin == s->bins ? s->n : count_below(sorted, s->n, sorted[above]);
        if (end == start)
            continue;
        double *row = curve.values + curve.rows++ * BIN_COLUMNS, observed = 0;
        for (size_t k = start; k < end; k++)
            observed += s->classes ? s->y[order[k]] > 0 : s->y[order[k]];
        row[BIN_NUMBER] = (double)bin;
        row[BIN_ROWS] = (double)(end - start);
        row[BIN_PREDICTED] = sum(sorted + start, end - start) / row[BIN_ROWS];
        row[BIN_OBSERVED] = observed / row[BIN_ROWS];
    }
    free(order);
    free(sorted);
    return curve;
}

Curve curve_reliability(const Scored *s) {
    return quantile_bins(s, s->prob);
}

Curve curve_deciles(const Scored *s) {
    return quantile_bins(s, s->pred);
}

// The rows whose score is at least a threshold, and the positive ones among them.
typedef struct {
    double threshold, flagged, hits;
} Cut;

static Cut *cuts_of(const Scored *s, size_t *count) {
    Cut *cuts = NEW(Cut, s->n);
    size_t *order = sort_order(s->pred, s->n);
    double hits = 0;
    for (size_t k = s->n; k-- > 0;) {
        hits += s->y[order[k]] > 0;
        if (k == 0 || s->pred[order[k - 1]] != s->pred[order[k]])
            cuts[(*count)++] = (Cut){s->pred[order[k]], (double)(s->n - k), hits};
    }
    free(order);
    return cuts;
}

Curve curve_roc(const Scored *s) {
    static const char *const NAMES[] = {"threshold", "fpr", "tpr"};
    Curve curve = {1, ROC_COLUMNS, NAMES, NEW(double, (s->n + 1) * ROC_COLUMNS)};
    curve.values[ROC_THRESHOLD] = INFINITY;
    const double positives = positive_count(s);
    size_t count = 0;
    Cut *cuts = cuts_of(s, &count);
    for (const Cut *cut = cuts; cut < cuts + count; cut++) {
        double *row = curve.values + curve.rows++ * ROC_COLUMNS;
        row[ROC_THRESHOLD] = cut->threshold;
        row[ROC_FPR] = (cut->flagged - cut->hits) / ((double)s->n - positives);
        row[ROC_TPR] = cut->hits / positives;
    }
    free(cuts);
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
        row[PR_PRECISION] = cut->hits / cut->flagged;
    }
    free(cuts);
    return curve;
}

Curve curve_coverage(const Scored *s) {
    static const char *const NAMES[] = {"bin", "n", "predicted", "coverage", "low", "high", "size"};
    Scored top = s->marks ? scored_top_class(s) : (Scored){0};
    const double *by = top.prob ? top.prob : s->prob ? s->prob : s->pred;
    const Curve covered = quantile_bins(&(Scored){.n = s->n, .bins = s->bins, .y = s->covered}, by);
    const Curve sizes = quantile_bins(&(Scored){.n = s->n, .bins = s->bins, .y = s->size}, by);
    const Curve curve = {covered.rows, LENGTH(NAMES), NAMES,
                         NEW(double, covered.rows *LENGTH(NAMES))};
    for (size_t k = 0; k < curve.rows; k++) {
        const double *bin = covered.values + k * BIN_COLUMNS;
        const Band band = wilson_interval(bin[BIN_OBSERVED], bin[BIN_ROWS]);
        const double row[] = {bin[BIN_NUMBER],
                              bin[BIN_ROWS],
                              bin[BIN_PREDICTED],
                              bin[BIN_OBSERVED],
                              band.low,
                              band.high,
                              sizes.values[k * BIN_COLUMNS + BIN_OBSERVED]};
        memcpy(curve.values + k * curve.columns, row, sizeof row);
    }
    free(covered.values);
    free(sizes.values);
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
        curve.values[bin * curve.columns + 2]++;
    }
    free(edges);
    return curve;
}
