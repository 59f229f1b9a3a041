// How often a class comes true, against the probability that it was given.
#include "base/memory.h"
#include "base/message.h"
#include "eval/curves.h"
#include "eval/proportion.h"
#include "frame/prediction_columns.h"
#include "numeric/array.h"
#include "plot/classifier.h"
#include "plot/kinds.h"
#include "table/cells.h"

static void add_bins(Figure *figure, const Series *series, size_t bins, const double *count,
                     const double *predicted, const double *observed) {
    double *low = NEW(double, 2 * bins), *high = low + bins;
    for (size_t k = 0; k < bins; k++) {
        const Band band = wilson_interval(observed[k], count[k]);
        low[k] = band.low;
        high[k] = band.high;
    }
    const size_t number = series->number;
    figure_add(figure, (Layer){UPRIGHTS, bins, {predicted, low, high}, .series = number});
    if (!figure_is_text(figure))
        figure_add(figure, (Layer){LINE, bins, {predicted, observed}, .series = number});
    figure_add(figure, (Layer){DOTS,
                               bins,
                               {predicted, observed},
                               .series = number,
                               .key = series->name ? series->name : "bin, 95% interval"});
    FREE(low);
}

static void add_written_bins(Figure *figure, const Table *table, const Series *group) {
    const Column *counts = curve_column(table, "n");
    double *count = drawn_numbers(counts, group->rows, group->count);
    for (size_t k = 0; k < group->count; k++)
        if (count[k] < 1)
            fail_at_cell(counts, group->rows[k], "is not a count of rows");
    double *predicted =
        read_probabilities(curve_column(table, "predicted"), group->rows, group->count);
    double *observed =
        read_probabilities(curve_column(table, "observed"), group->rows, group->count);
    add_bins(figure, group, group->count, count, predicted, observed);
    FREE(observed);
    FREE(predicted);
    FREE(count);
}

static void add_scored_bins(Figure *figure, const Scored *scored) {
    const Curve curve = curve_reliability(scored);
    double *count = column_of(curve.values, curve.rows, curve.columns, BIN_ROWS);
    double *predicted = column_of(curve.values, curve.rows, curve.columns, BIN_PREDICTED);
    double *observed = column_of(curve.values, curve.rows, curve.columns, BIN_OBSERVED);
    add_bins(figure, &(Series){.number = 1}, curve.rows, count, predicted, observed);
    FREE(observed);
    FREE(predicted);
    FREE(count);
    FREE(curve.values);
}

static void add_predictions(Figure *figure, const Table *table) {
    Scoring scoring = read_scoring(figure, table);
    const Scored *s = &scoring.scored;
    if (!s->prob && !s->marks)
        fail_with(CALIBRATE_FIRST, "the table has no column '%s'",
                  s->is_labeled ? ".prob=LABEL" : ".prob");
    Scored top = s->is_labeled ? scored_top_class(s) : (Scored){0};
    if (s->is_labeled)
        figure_describe(figure, "Reliability", "probability of the predicted class",
                        "share that is right");
    add_scored_bins(figure, s->is_labeled ? &top : s);
    scored_free(&top);
    scoring_free(&scoring);
}

void draw_reliability(Figure *figure, const Table *table) {
    figure_describe(figure, "Reliability", "predicted probability", "observed share");
    if (is_curve(table, "observed")) {
        Series *groups = curve_groups(table, "bin");
        for (const Series *group = groups; group->rows; group++)
            add_written_bins(figure, table, group);
        series_free(groups);
    } else {
        add_predictions(figure, table);
    }
    // The bins of a rare class would crowd into a corner of the whole square.
    const double reach = fmax(figure->x.extent.high, figure->y.extent.high);
    figure_add_diagonal(figure, (Extent){0, reach < 0.5 ? reach : 1}, "calibrated");
}
