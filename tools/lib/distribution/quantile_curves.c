#include "distribution/quantile_curves.h"

#include "base/memory.h"
#include "eval/clusters.h"

#include <string.h>

enum { FOLDS = 5, MOST_KNOTS = 32, ROWS_A_KNOT = 40 };

// A knot's quantile has at least so many rows beyond it. Further out, all knots share one shape.
static const double ROWS_IN_A_TAIL = 3;

// Knots are at least this share of the mean absolute error apart. Among like rows, leave-one-out
// predictions differ by less than that, and only because of the targets that were left out.
static const double LEAST_SPACING = 0.1;

// A prediction lies this share of the way from one knot to the next.
typedef struct {
    size_t left, right;
    double share;
} Between;

static Between between_knots(const QuantileCurves *curves, double pred) {
    const size_t right = count_below(curves->at, curves->knots, pred);
    if (right == 0 || right == curves->knots)
        return (Between){.left = right - (right > 0), .right = right - (right > 0)};
    const double start = curves->at[right - 1];
    return (Between){right - 1, right, (pred - start) / (curves->at[right] - start)};
}

double quantile_curve_at(const QuantileCurves *curves, size_t level, double pred) {
    const Between b = between_knots(curves, pred);
    return (1 - b.share) * curves->height[b.left * curves->levels + level] +
           b.share * curves->height[b.right * curves->levels + level];
}

static QuantileCurves level_curves(const Residuals *rows, size_t knots, size_t levels) {
    QuantileCurves curves = {.levels = levels, .at = NEW(double, knots)};
    double *sorted = sorted_copy(rows->pred, rows->n), spacing = 0;
    for (size_t i = 0; i < rows->n; i++)
        spacing += LEAST_SPACING * fabs(rows->y[i] - rows->pred[i]) / (double)rows->n;
    for (size_t k = 0; k < knots; k++) {
        const double at =
            knots > 1 ? quantile(sorted, rows->n, ((double)k + 0.5) / (double)knots) : 0;
        if (k == 0 || at - curves.at[curves.knots - 1] > spacing)
            curves.at[curves.knots++] = at;
    }
    curves.height = NEW(double, curves.knots *levels);
    FREE(sorted);
    return curves;
}

// One knot's part in a pass over the rows, in the order of their residuals.
typedef struct {
    double mass, reached;
    size_t next; // the level
} Sweep;

// Each row is shared between the knots on either side of it, as it is predicted from them.
static QuantileCurves curves_with(const Residuals *rows, size_t knots, QuantileLevels levels) {
    const QuantileCurves curves = level_curves(rows, knots, levels.count);
    const double tail = ROWS_IN_A_TAIL * (double)curves.knots / (double)rows->n;
    double *z = NEW(double, rows->n);
    Sweep *sweeps = NEW(Sweep, curves.knots);
    for (size_t i = 0; i < rows->n; i++) {
        const Between b = between_knots(&curves, rows->pred[i]);
        sweeps[b.left].mass += rows->weight[i] * (1 - b.share);
        sweeps[b.right].mass += rows->weight[i] * b.share;
        z[i] = residual_at(rows, i);
    }
    size_t *order = sort_order(z, rows->n);
    for (const size_t *i = order; i < order + rows->n; i++) {
        const Between b = between_knots(&curves, rows->pred[*i]);
        for (size_t k = b.left; k <= b.right; k++) {
            Sweep *s = sweeps + k;
            s->reached += rows->weight[*i] * (k == b.left ? 1 - b.share : b.share);
            while (s->next < levels.count &&
                   s->reached >= s->mass * fmin(fmax(levels.at[s->next], tail), 1 - tail))
                curves.height[k * levels.count + s->next++] = z[*i];
        }
    }
    FREE(order);
    FREE(sweeps);
    FREE(z);
    return curves;
}

// Each row's pinball loss, summed over some levels, under the curves of the other folds.
static double *held_out_losses(const Residuals *rows, const Clusters *clusters, size_t knots) {
    double judged[] = {0.02, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95, 0.98};
    double *loss = NEW(double, rows->n);
    size_t *others = NEW(size_t, rows->n);
    for (size_t fold = 0; fold < FOLDS; fold++) {
        size_t count = 0;
        for (size_t i = 0; i < rows->n; i++)
            if (clusters->of_row[i] % FOLDS != fold)
                others[count++] = i;
        Residuals fitted = residuals_subset(rows, others, count);
        QuantileCurves curves =
            curves_with(&fitted, knots, (QuantileLevels){LENGTH(judged), judged});
        for (size_t i = 0; i < rows->n; i++)
            for (size_t l = 0; clusters->of_row[i] % FOLDS == fold && l < LENGTH(judged); l++) {
                const double miss =
                    residual_at(rows, i) - quantile_curve_at(&curves, l, rows->pred[i]);
                loss[i] += rows->scale[i] * miss * (judged[l] - (miss < 0));
            }
        quantile_curves_free(&curves);
        residuals_free(&fitted);
    }
    FREE(others);
    return loss;
}

// Of those that beat one knot by more than the margin of error, the number with the least loss.
static size_t best_knots(const Residuals *rows) {
    Clusters clusters = clusters_of(rows->group, rows->time, rows->n);
    const size_t most = clusters.count < FOLDS ? 1 : min_size(rows->n / ROWS_A_KNOT, MOST_KNOTS);
    double *of_one = most > 1 ? held_out_losses(rows, &clusters, 1) : NULL, least = 0;
    size_t best = 1;
    for (size_t knots = 2; knots <= most; knots *= 2) {
        double *change = held_out_losses(rows, &clusters, knots);
        add_multiple(change, -1, of_one, rows->n);
        const double mean = weighted_mean(change, rows->weight, rows->n);
        if (mean < least && -mean > margin_of_error(change, rows->weight, &clusters)) {
            least = mean;
            best = knots;
        }
        FREE(change);
    }
    FREE(of_one);
    clusters_free(&clusters);
    return best;
}

QuantileCurves quantile_curves_fit(const Residuals *rows, QuantileLevels levels) {
    const size_t knots = rows->n > 0 ? best_knots(rows) : 1;
    return knots > 1 ? curves_with(rows, knots, levels) : level_curves(rows, 1, levels.count);
}

void quantile_curves_rearrange(QuantileCurves *curves) {
    for (size_t k = 0; k < curves->knots; k++) {
        double *heights = curves->height + k * curves->levels;
        double *sorted = sorted_copy(heights, curves->levels);
        memcpy(heights, sorted, curves->levels * sizeof *heights);
        FREE(sorted);
    }
}

void quantile_levels_store(Archive *file, QuantileLevels *levels) {
    store_length(file, "level-count", &levels->count);
    archive_check(file, levels->count > 0, "level-count");
    store_numbers(file, "levels", &levels->at, 1, levels->count);
}

void quantile_curves_store(Archive *file, QuantileCurves *curves, size_t levels) {
    curves->levels = levels;
    store_within(file, "knots", &curves->knots, 1, MOST_KNOTS);
    store_numbers(file, "predictions", &curves->at, 1, curves->knots);
    store_numbers(file, "residuals", &curves->height, curves->knots, levels);
}

void quantile_curves_free(QuantileCurves *curves) {
    FREE(curves->at);
    FREE(curves->height);
}
