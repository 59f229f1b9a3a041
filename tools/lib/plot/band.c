// The prediction and its uncertainty along one feature.
#include "base/memory.h"
#include "base/message.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "plot/columns.h"
#include "plot/kinds.h"

typedef struct {
    size_t n, *rows; // by rising x
    double *x;
} Along;

static Along sorted_along(const Table *table, const Column *feature, const PlotSettings *settings) {
    size_t n = 0, *rows = complete_rows(table, settings, (const Column *[]){feature, NULL}, &n);
    double *x = drawn_numbers(feature, rows, n);
    size_t *order = sort_order(x, n);
    const Along along = {n, gather_counts(rows, order, n), gather(x, 1, order, n)};
    FREE(order);
    FREE(x);
    FREE(rows);
    return along;
}

// Text has no fill that leaves the points legible, so there the band is its two edges.
static void add_ribbon(Figure *figure, Along along, const double *low, const double *high,
                       const char *key) {
    if (figure_is_text(figure)) {
        figure_add(figure, (Layer){GUIDE, along.n, {along.x, low}, .key = key});
        figure_add(figure, (Layer){GUIDE, along.n, .columns = {along.x, high}});
    } else {
        const Mark mark = along.x[0] < along.x[along.n - 1] ? RIBBON : UPRIGHTS;
        figure_add(figure, (Layer){mark, along.n, {along.x, low, high}, PALE, .key = key});
    }
}

static void add_uncertainty(Figure *figure, const Table *table, Along along, const double *pred) {
    const Column *sds = table_find(table, ".sd");
    double *low = NULL, *high = NULL;
    if (has_interval(table)) {
        low = drawn_numbers_or_gaps(table_find(table, ".low"), along.rows, along.n);
        high = drawn_numbers_or_gaps(table_find(table, ".high"), along.rows, along.n);
        add_ribbon(figure, along, low, high, "interval");
    } else if (sds) {
        double *sd = drawn_numbers(sds, along.rows, along.n);
        low = COPY(double, pred, along.n);
        high = COPY(double, pred, along.n);
        add_multiple(low, -NORMAL_95, sd, along.n);
        add_multiple(high, NORMAL_95, sd, along.n);
        add_ribbon(figure, along, low, high, "±1.96 sd");
        FREE(sd);
    }
    FREE(low);
    FREE(high);
}

static void add_targets(Figure *figure, const Table *table, Along along) {
    static const Color COLORS[] = {
        [SET_TRAIN] = INK, [SET_TEST] = ORANGE, [SET_CALIB] = GREEN, [SET_SPARE] = PURPLE};
    const Column *target = table_find(table, ".y"), *sets = table_find(table, ".set");
    const ValueCounts counts =
        target ? count_values(target, along.rows, along.n) : (ValueCounts){0};
    if (counts.numbers <= counts.texts) // labels have no height
        return;
    double *y = drawn_numbers_or_gaps(target, along.rows, along.n), *own = NEW(double, along.n);
    for (int set = 0; set < SET_ALL; set++) {
        for (size_t k = 0; k < along.n; k++)
            own[k] = set_of_row(sets, along.rows[k]) == set ? y[k] : NAN;
        figure_add(figure, (Layer){CLOUD,
                                   along.n,
                                   {along.x, own},
                                   COLORS[set],
                                   .key = sets ? SET_NAMES[set] : "observed"});
    }
    FREE(own);
    FREE(y);
}

void draw_band(Figure *figure, const Table *table) {
    const Column *predictions = pred_column(table),
                 *feature = sole_column(table, figure->settings->x);
    if (!feature && !find_features(table, &feature, 1))
        fail_with(NAME_THE_AXIS, "the table does not have exactly one feature to draw along");
    const Along along = sorted_along(table, feature, figure->settings);
    double *pred = drawn_numbers(predictions, along.rows, along.n);
    figure_describe(figure, "Prediction", feature->name, "target");
    add_uncertainty(figure, table, along, pred);
    add_targets(figure, table, along);
    const Mark mark = along.x[0] < along.x[along.n - 1] ? LINE : DOTS;
    figure_add(figure, (Layer){mark, along.n, {along.x, pred}, BLUE, .key = "predicted"});
    FREE(pred);
    FREE(along.rows);
    FREE(along.x);
}
