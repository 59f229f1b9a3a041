// A regression's errors: the target against the prediction, and their difference.
#include "base/memory.h"
#include "base/message.h"
#include "frame/prediction_names.h"
#include "numeric/array.h"
#include "plot/columns.h"
#include "plot/kinds.h"

#include <gsl/gsl_cdf.h>

enum { MOST_INTERVALS = 300, LEAST_IN_BIN = 5 };

typedef struct {
    size_t n, *rows;
    double *pred, *y;
} Pairs;

static Pairs read_pairs(const Table *table, const PlotSettings *settings) {
    const Column *pred = pred_column(table);
    if (table_find(table, ".class") || table_find(table, ".prob"))
        fail_with(DRAW_CLASSES, "the table has a classifier's predictions, and not quantities");
    Pairs pairs = {0};
    pairs.rows = judged_rows(table, settings, &pairs.n);
    pairs.pred = drawn_numbers(pred, pairs.rows, pairs.n);
    pairs.y = drawn_numbers(target_column(table), pairs.rows, pairs.n);
    return pairs;
}

static void pairs_free(Pairs *pairs) {
    FREE(pairs->rows);
    FREE(pairs->pred);
    FREE(pairs->y);
}

static void add_intervals(Figure *figure, const Table *table, const Pairs *pairs) {
    if (!has_interval(table) || pairs->n > MOST_INTERVALS || figure_is_text(figure))
        return;
    const Column *lows = table_find(table, ".low"), *highs = table_find(table, ".high");
    double *low = drawn_numbers_or_gaps(lows, pairs->rows, pairs->n);
    double *high = drawn_numbers_or_gaps(highs, pairs->rows, pairs->n);
    figure_add(figure,
               (Layer){UPRIGHTS, pairs->n, {pairs->pred, low, high}, PALE, .key = "interval"});
    FREE(low);
    FREE(high);
}

void draw_predicted(Figure *figure, const Table *table) {
    Pairs pairs = read_pairs(table, figure->settings);
    figure_describe(figure, "Observed against predicted", "predicted", "observed");
    add_intervals(figure, table, &pairs);
    const Extent extent =
        extent_with(extent_with(figure->y.extent, pairs.y, pairs.n), pairs.pred, pairs.n);
    figure_add_diagonal(figure, extent, "equality");
    figure_add(figure, (Layer){CLOUD, pairs.n, {pairs.pred, pairs.y}, .color = BLUE});
    pairs_free(&pairs);
}

// Bins of equal counts, but for ties, which stay together. The intervals are Student's.
static void add_binned_means(Figure *figure, const double *pred, const double *residual, size_t n) {
    const size_t bins = min_size(figure->settings->bins, n / LEAST_IN_BIN);
    size_t *order = sort_order(pred, n), count = 0;
    double *x = gather(pred, 1, order, n), *r = gather(residual, 1, order, n);
    double *at = NEW(double, 4 * bins), *mean = at + bins, *low = mean + bins, *high = low + bins;
    for (size_t bin = 1, start = 0; bin <= bins; bin++) {
        const size_t end = bin == bins ? n : count_below(x, n, x[bin * n / bins]);
        if (end - start < 2)
            continue;
        const Moments m = moments(r + start, end - start, 1);
        const double freedom = (double)(end - start - 1);
        const double half = gsl_cdf_tdist_Pinv(0.975, freedom) * m.sd / sqrt(freedom);
        at[count] = moments(x + start, end - start, 1).mean;
        mean[count] = m.mean;
        low[count] = m.mean - half;
        high[count++] = m.mean + half;
        start = end;
    }
    figure_add(figure, (Layer){UPRIGHTS, count, {at, low, high}, .color = RED});
    figure_add(figure, (Layer){DOTS, count, {at, mean}, RED, .key = "binned mean, 95% interval"});
    FREE(at);
    FREE(r);
    FREE(x);
    FREE(order);
}

void draw_residuals(Figure *figure, const Table *table) {
    Pairs pairs = read_pairs(table, figure->settings);
    double *residual = pairs.y;
    add_multiple(residual, -1, pairs.pred, pairs.n);
    figure_describe(figure, "Residuals", "predicted", "observed − predicted");
    figure_add(figure, (Layer){CLOUD, pairs.n, {pairs.pred, residual}, .color = BLUE});
    figure_add_level(figure, 0, (Layer){.color = INK});
    add_binned_means(figure, pairs.pred, residual, pairs.n);
    pairs_free(&pairs);
}
