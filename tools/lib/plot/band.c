// The prediction and its uncertainty along one feature.
#include "base/message.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "plot/kinds.h"

static void add_uncertainty(Figure *figure, const Table *table, Rows rows, const double *x,
                            const double *pred) {
    const Column *sds = table_find(table, ".sd");
    if (has_interval(table)) {
        const double *low = read_numbers_or_gaps(figure, table_find(table, ".low"), rows);
        const double *high = read_numbers_or_gaps(figure, table_find(table, ".high"), rows);
        figure_add_band(figure, rows.count, x, low, high, (Look){.color = PALE, .key = "interval"});
    } else if (sds) {
        const double *sd = read_numbers(figure, sds, rows);
        double *low = figure_array(figure, rows.count), *high = figure_array(figure, rows.count);
        for (size_t k = 0; k < rows.count; k++) {
            low[k] = pred[k] - NORMAL_95 * sd[k];
            high[k] = pred[k] + NORMAL_95 * sd[k];
        }
        figure_add_band(figure, rows.count, x, low, high, (Look){.color = PALE, .key = "±1.96 sd"});
    }
}

static void add_targets(Figure *figure, const Table *table, Rows rows, const double *x) {
    static const Color COLORS[] = {
        [SET_TRAIN] = INK, [SET_TEST] = ORANGE, [SET_CALIB] = GREEN, [SET_SPARE] = PURPLE};
    const Column *target = table_find(table, ".y"), *sets = table_find(table, ".set");
    const ValueCounts cells = target ? count_values(target, rows.at, rows.count) : (ValueCounts){0};
    if (cells.numbers <= cells.texts) // labels have no height
        return;
    const double *y = read_numbers_or_gaps(figure, target, rows);
    double *in_set = figure_array(figure, rows.count);
    for (int set = 0; set < SET_ALL; set++) {
        for (size_t k = 0; k < rows.count; k++)
            in_set[k] = set_of_row(sets, rows.at[k]) == set ? y[k] : NAN;
        figure_add(figure, SCATTER, rows.count, x, in_set,
                   (Look){.color = COLORS[set], .key = sets ? SET_NAMES[set] : "observed"});
    }
}

void draw_band(Figure *figure, const Table *table) {
    const Column *predictions = pred_column(table);
    const Column *feature = sole_column(table, figure->settings->x);
    if (!feature && !find_features(table, &feature, 1))
        fail_with(NAME_THE_AXIS, "the table does not have exactly one feature to draw along");
    Rows rows = complete_rows(figure, table, (const Column *[]){feature, NULL});
    const double *x = sort_rows(figure, &rows, read_numbers(figure, feature, rows));
    const double *pred = read_numbers(figure, predictions, rows);
    figure_label(figure, "Prediction", feature->name, "target");
    add_uncertainty(figure, table, rows, x, pred);
    add_targets(figure, table, rows, x);
    figure_add(figure, x[0] < x[rows.count - 1] ? LINE : POINTS, rows.count, x, pred,
               (Look){.color = BLUE, .key = "predicted"});
}
