// Nested bands between predicted quantiles, along a column or the rank of the prediction.
#include "base/memory.h"
#include "base/text.h"
#include "eval/row_losses.h"
#include "frame/quantile_columns.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "plot/kinds.h"
#include "table/cells.h"

enum { MOST_RUNS = 40, FEWEST_TO_POOL = 100, MOST_KEYED_BANDS = 6 };

static const double ROUGH_TRAVEL = 10; // of an edge up and down, in heights of the fan
static const double PALEST = 0.85, DARKEST = 0.45;
static const double FARTHEST_TARGET = 1.5; // from the fan, in its heights

typedef struct {
    size_t n, count;
    const double *x, *pred, *levels;
    const double **quantiles; // `n` for each of the `count` levels
} Fan;

static void read_levels(Figure *figure, const Table *table, Rows rows, Fan *fan) {
    QuantileColumns found = quantile_columns(table);
    const Column *sd = table_find(table, ".sd");
    if (found.count == 0 && !sd)
        fail_with(ASK_FOR_QUANTILES, "the table has no columns '.q=LEVEL', and no '.sd'");
    fan->count = found.count > 0 ? found.count : DECILES;
    fan->levels = figure_own(figure, found.count > 0 ? COPY(double, found.levels, found.count)
                                                     : decile_levels());
    fan->quantiles = figure_own(figure, NEW(const double *, fan->count));
    const Scored normal = {.n = fan->n,
                           .pred = (double *)fan->pred,
                           .sd = found.count > 0 ? NULL : read_numbers(figure, sd, rows),
                           .levels = fan->levels};
    for (size_t k = 0; k < fan->count; k++)
        fan->quantiles[k] = found.count > 0 ? read_numbers(figure, found.columns[k], rows)
                                            : figure_own(figure, quantiles_at(&normal, k));
    quantile_columns_free(&found);
}

static Extent fan_extent(const Fan *fan) {
    return extent_with(extent_with(NO_EXTENT, fan->quantiles[0], fan->n),
                       fan->quantiles[fan->count - 1], fan->n);
}

// Other features make neighbouring rows differ, and the bands would then be a scribble.
static bool is_rough(const Fan *fan) {
    const double *top = fan->quantiles[fan->count - 1];
    double travel = 0;
    for (size_t i = 1; i < fan->n; i++)
        travel += fabs(top[i] - top[i - 1]);
    return fan->n >= FEWEST_TO_POOL && travel > ROUGH_TRAVEL * extent_length(fan_extent(fan));
}

static size_t run_start(size_t run, size_t runs, size_t n) {
    return run * n / runs;
}

static double *run_means(Figure *figure, const double *values, size_t n, size_t runs) {
    double *means = figure_array(figure, runs);
    for (size_t run = 0; run < runs; run++) {
        const size_t start = run_start(run, runs, n), end = run_start(run + 1, runs, n);
        means[run] = moments(values + start, end - start, 1).mean;
    }
    return means;
}

// The quantiles of the mixture of a run's rows, in which each of a row's own quantiles stands for
// the levels that are nearest to it. Their means would make too narrow a band for the targets.
static void pool_run(const Fan *fan, size_t run, size_t runs, double *const *pooled) {
    const size_t start = run_start(run, runs, fan->n), n = run_start(run + 1, runs, fan->n) - start;
    double *values = NEW(double, fan->count *n), *weight = NEW(double, fan->count *n), from = 0;
    for (size_t k = 0; k < fan->count; k++) {
        const double to = k + 1 < fan->count ? (fan->levels[k] + fan->levels[k + 1]) / 2 : 1;
        for (size_t i = 0; i < n; i++) {
            values[k * n + i] = fan->quantiles[k][start + i];
            weight[k * n + i] = to - from;
        }
        from = to;
    }
    for (size_t k = 0; k < fan->count; k++)
        pooled[k][run] = weighted_quantile(values, weight, fan->count * n, fan->levels[k]);
    FREE(weight);
    FREE(values);
}

static void pool(Figure *figure, Fan *fan) {
    const size_t runs = min_size((size_t)sqrt((double)fan->n), MOST_RUNS);
    figure_note(figure, "bands pool runs of %zu rows", fan->n / runs);
    double **pooled = figure_own(figure, NEW(double *, fan->count));
    for (size_t k = 0; k < fan->count; k++)
        pooled[k] = figure_array(figure, runs);
    for (size_t run = 0; run < runs; run++)
        pool_run(fan, run, runs, pooled);
    double *x = run_means(figure, fan->x, fan->n, runs);
    x[0] = fan->x[0];
    x[runs - 1] = fan->x[fan->n - 1];
    fan->x = x;
    fan->pred = run_means(figure, fan->pred, fan->n, runs);
    fan->quantiles = (const double **)pooled;
    fan->n = runs;
}

// Each band gives up the outermost level on either side of the median, while that side has another.
// Text has room only for the widest.
static void add_bands(Figure *figure, const Fan *fan) {
    const size_t below = count_below(fan->levels, fan->count, 0.5);
    const size_t above = fan->count - count_below(fan->levels, fan->count, nextafter(0.5, 1));
    const size_t bands = figure_is_text(figure) ? 1 : max_size(below, above);
    for (size_t b = 0; b < bands; b++) {
        const size_t low = min_size(b, max_size(below, 1) - 1);
        const size_t high = fan->count - 1 - min_size(b, max_size(above, 1) - 1);
        if (low == high)
            break;
        Look look = {.color = BLUE,
                     .tint =
                         PALEST - (PALEST - DARKEST) * (double)b / (double)max_size(bands - 1, 2)};
        if (bands <= MOST_KEYED_BANDS || b == 0 || b + 1 == bands)
            look.key = figure_own(
                figure, text_format("%g–%g%%", 100 * fan->levels[low], 100 * fan->levels[high]));
        figure_add_band(figure, fan->n, fan->x, fan->quantiles[low], fan->quantiles[high], look);
    }
}

// The line is the median, or a lone quantile, or else the prediction.
static void add_line(Figure *figure, const Fan *fan) {
    const size_t k = min_size(count_below(fan->levels, fan->count, 0.5), fan->count - 1);
    const bool is_median = fan->levels[k] == 0.5, is_quantile = is_median || fan->count == 1;
    const char *key = is_median     ? "median"
                      : is_quantile ? figure_own(figure, text_format("%g%%", 100 * fan->levels[k]))
                                    : "predicted";
    figure_add(figure, fan->x[0] < fan->x[fan->n - 1] ? LINE : POINTS, fan->n, fan->x,
               is_quantile ? fan->quantiles[k] : fan->pred, (Look){.color = BLUE, .key = key});
}

// A long tail would flatten the fan, so the farthest targets are drawn at a limit.
static void add_targets(Figure *figure, const Column *target, Rows rows, const double *x,
                        Extent fan) {
    double *y = read_numbers_or_gaps(figure, target, rows), *far = figure_array(figure, rows.count);
    const double reach = extent_length(fan) > 0 ? FARTHEST_TARGET * extent_length(fan) : INFINITY;
    for (size_t i = 0; i < rows.count; i++) {
        far[i] = y[i] > fan.high + reach  ? fan.high + reach
                 : y[i] < fan.low - reach ? fan.low - reach
                                          : NAN;
        y[i] = isnan(far[i]) ? y[i] : NAN;
    }
    figure_add(figure, SCATTER, rows.count, x, y, (Look){.color = INK, .key = "observed"});
    figure_add(figure, SCATTER, rows.count, x, far, (Look){.color = RED, .key = "off scale"});
}

static Rows rows_along(Figure *figure, const Table *table, const Column *along) {
    Rows rows = {0};
    rows.at = figure_own(figure, rows_to_score(table, figure->settings->set, &rows.count));
    return rows_with_cells(rows, (const Column *[]){along, NULL});
}

void draw_fan(Figure *figure, const Table *table) {
    const Column *pred = pred_of_quantities(table), *target = table_find(table, ".y");
    const Column *feature = sole_column(table, figure->settings->x),
                 *along = feature ? feature : pred;
    Rows rows = rows_along(figure, table, along);
    double *x = sort_rows(figure, &rows, read_numbers(figure, along, rows));
    for (size_t i = 0; !feature && i < rows.count; i++)
        x[i] = (double)i + 1;
    Fan fan = {.n = rows.count, .x = x, .pred = read_numbers(figure, pred, rows)};
    read_levels(figure, table, rows, &fan);
    figure_label(figure, "Predicted quantiles", feature ? feature->name : "rank of the prediction",
                 "target");
    if (is_rough(&fan))
        pool(figure, &fan);
    add_bands(figure, &fan);
    if (target)
        add_targets(figure, target, rows, x, fan_extent(&fan));
    add_line(figure, &fan);
}
