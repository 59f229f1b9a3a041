// A regression's errors: the target against the prediction, and their difference.
#include "base/memory.h"
#include "base/message.h"
#include "frame/prediction_names.h"
#include "numeric/array.h"
#include "plot/kinds.h"

#include <gsl/gsl_cdf.h>

enum { MOST_INTERVALS = 300, FEWEST_IN_BIN = 5 };

typedef struct {
    Rows rows;
    double *pred, *y;
} Pairs;

static Pairs read_pairs(Figure *figure, const Table *table) {
    const Column *pred = pred_of_quantities(table);
    Pairs pairs = {.rows = scored_rows(figure, table)};
    pairs.pred = read_numbers(figure, pred, pairs.rows);
    pairs.y = read_numbers(figure, target_column(table), pairs.rows);
    return pairs;
}

void draw_predicted(Figure *figure, const Table *table) {
    const Pairs pairs = read_pairs(figure, table);
    const size_t n = pairs.rows.count;
    figure_label(figure, "Observed against predicted", "predicted", "observed");
    if (has_interval(table) && n <= MOST_INTERVALS && !figure_is_text(figure)) {
        const double *low = read_numbers_or_gaps(figure, table_find(table, ".low"), pairs.rows);
        const double *high = read_numbers_or_gaps(figure, table_find(table, ".high"), pairs.rows);
        figure_add_ranges(figure, Y_ERROR_BARS, n, pairs.pred, low, high,
                          (Look){.color = PALE, .key = "interval"});
    }
    const Extent extent = extent_with(extent_with(figure->y.extent, pairs.y, n), pairs.pred, n);
    figure_add_diagonal(figure, extent, "equality");
    figure_add(figure, SCATTER, n, pairs.pred, pairs.y, (Look){.color = BLUE});
}

// The bins have equal counts, except that ties stay together. The intervals are Student's.
static void add_binned_means(Figure *figure, const double *pred, const double *residual, size_t n) {
    const size_t bins = min_size(figure->settings->bins, n / FEWEST_IN_BIN);
    Rows order = {.count = n};
    const double *x = sort_rows(figure, &order, pred);
    const double *r = figure_own(figure, gather(residual, 1, order.at, n));
    double *at = figure_array(figure, bins), *mean = figure_array(figure, bins);
    double *low = figure_array(figure, bins), *high = figure_array(figure, bins);
    size_t count = 0;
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
    figure_add_ranges(figure, Y_ERROR_BARS, count, at, low, high, (Look){.color = RED});
    figure_add(figure, POINTS, count, at, mean,
               (Look){.color = RED, .key = "binned mean, 95% interval"});
}

void draw_residuals(Figure *figure, const Table *table) {
    const Pairs pairs = read_pairs(figure, table);
    double *residual = pairs.y;
    add_multiple(residual, -1, pairs.pred, pairs.rows.count);
    figure_label(figure, "Residuals", "predicted", "observed − predicted");
    figure_add(figure, SCATTER, pairs.rows.count, pairs.pred, residual, (Look){.color = BLUE});
    figure_add_level(figure, 0, (Look){.color = INK});
    add_binned_means(figure, pairs.pred, residual, pairs.rows.count);
}
