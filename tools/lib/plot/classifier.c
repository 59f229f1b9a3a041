// A classifier's reliability diagram and ROC curve. Each is drawn from its predictions, or from the
// curve that score has made of them.
#include "base/text.h"
#include "eval/proportion.h"
#include "numeric/array.h"
#include "plot/curves.h"
#include "plot/kinds.h"
#include "plot/quote.h"
#include "score/scoring.h"
#include "table/cells.h"

enum { LONGEST_POSITIVE_LABEL = 39, GROUP_WIDTH = 24 };

static Scoring read_scoring(Figure *figure, const Table *table) {
    const PlotSettings *settings = figure->settings;
    const Rows rows = scored_rows(figure, table);
    const Scoring scoring = scoring_of(table, rows.at, rows.count, TASK_BY_TARGET, settings->bins);
    if (scoring.scored.classes == 0)
        fail_with(DRAW_QUANTITIES, "the target holds quantities, and not classes");
    if (isnan(scoring.scored.y[0]))
        fail_with(NAME_THE_POSITIVE,
                  "the target has only one label, which may be the negative one");
    if (scoring.label_count == 2 && !scoring.scored.is_labeled && !settings->xlabel &&
        strlen(scoring.labels[1]) <= LONGEST_POSITIVE_LABEL)
        figure_note(figure, "positive: %s", scoring.labels[1]);
    return scoring;
}

static void add_bins(Figure *figure, const Series *series, size_t bins, const double *count,
                     const double *predicted, const double *observed) {
    double *low = figure_array(figure, bins), *high = figure_array(figure, bins);
    for (size_t k = 0; k < bins; k++) {
        const Band band = wilson_interval(observed[k], count[k]);
        low[k] = band.low;
        high[k] = band.high;
    }
    add_shares(
        figure, series,
        (Shares){
            .count = bins, .expected = predicted, .observed = observed, .low = low, .high = high},
        "bin, 95% interval");
}

static void add_written_bins(Figure *figure, const Table *table) {
    const Column *observed = curve_column(table, "observed");
    for (const Series *group = curve_groups(figure, table, "bin"); group->number; group++) {
        const Column *counts = curve_column(table, "n");
        const double *count = read_numbers(figure, counts, group->rows);
        for (size_t k = 0; k < group->rows.count; k++)
            if (count[k] < 1)
                fail_at_cell(counts, group->rows.at[k], "is not a count of rows");
        const double *predicted =
            read_shares(figure, curve_column(table, "predicted"), group->rows);
        add_bins(figure, group, group->rows.count, count, predicted,
                 read_shares(figure, observed, group->rows));
    }
}

// With many classes, the diagram is of whether the predicted class is right.
static void add_scored_bins(Figure *figure, const Table *table) {
    Scoring scoring = read_scoring(figure, table);
    const Scored *s = &scoring.scored;
    if (!s->prob && !s->marks)
        fail_with(CALIBRATE_FIRST, "the table has no column '%s'",
                  s->is_labeled ? ".prob=LABEL" : ".prob");
    Scored top = s->is_labeled ? scored_top_class(s) : (Scored){0};
    if (s->is_labeled)
        figure_label(figure, "Reliability", "probability of the predicted class",
                     "share that is right");
    const Curve curve = curve_reliability(s->is_labeled ? &top : s);
    figure_own(figure, curve.values);
    add_bins(figure, &SOLE_SERIES, curve.rows, curve_values(figure, &curve, BIN_ROWS),
             curve_values(figure, &curve, BIN_PREDICTED),
             curve_values(figure, &curve, BIN_OBSERVED));
    scored_free(&top);
    scoring_free(&scoring);
}

void draw_reliability(Figure *figure, const Table *table) {
    figure_label(figure, "Reliability", "predicted probability", "observed share");
    (has_rows_to_score(table) ? add_scored_bins : add_written_bins)(figure, table);
    // The bins of a rare class would crowd into a corner of the whole square.
    const double reach = fmax(figure->x.extent.high, figure->y.extent.high);
    figure_add_diagonal(figure, (Extent){0, reach < 0.5 ? reach : 1}, "calibrated");
}

// The rates are NaN where the rows have only one class.
static void add_roc(Figure *figure, const Series *series, size_t n, const double *fpr,
                    const double *tpr) {
    double area = 0;
    for (size_t k = 1; k < n; k++)
        area += fabs(fpr[k] - fpr[k - 1]) * (tpr[k] + tpr[k - 1]) / 2;
    if (isnan(area) && series->name)
        warn("group '%.80s' has only one class, and so no curve", series->name);
    if (isnan(area))
        return;
    char *key = shortened(series->name ? series->name : "", GROUP_WIDTH);
    text_extend(&key, "%sAUC %.3f", series->name ? ": " : "", area);
    figure_add(figure, LINE, n, fpr, tpr,
               (Look){.series = series->number, .key = figure_own(figure, key)});
}

static double *read_rates(Figure *figure, const Column *column, Rows rows) {
    double *rates = read_numbers_or_gaps(figure, column, rows);
    for (size_t k = 0; k < rows.count; k++)
        if (rates[k] < 0 || rates[k] > 1)
            fail_at_cell(column, rows.at[k], "is not a rate between 0 and 1");
    return rates;
}

static void add_written_rocs(Figure *figure, const Table *table) {
    const Column *tpr = curve_column(table, "tpr");
    for (const Series *group = curve_groups(figure, table, "threshold"); group->number; group++) {
        const double *fpr = read_rates(figure, curve_column(table, "fpr"), group->rows);
        add_roc(figure, group, group->rows.count, fpr, read_rates(figure, tpr, group->rows));
    }
}

static void add_scored_roc(Figure *figure, const Table *table) {
    Scoring scoring = read_scoring(figure, table);
    if (scoring.scored.is_labeled)
        fail_with(NAME_THE_POSITIVE_EARLIER,
                  "a ROC curve needs the scores of two classes, not a column '.class'");
    const Curve curve = curve_roc(&scoring.scored);
    figure_own(figure, curve.values);
    add_roc(figure, &SOLE_SERIES, curve.rows, curve_values(figure, &curve, ROC_FPR),
            curve_values(figure, &curve, ROC_TPR));
    scoring_free(&scoring);
}

void draw_roc(Figure *figure, const Table *table) {
    figure_label(figure, "ROC curve", "false positive rate", "true positive rate");
    (has_rows_to_score(table) ? add_scored_roc : add_written_rocs)(figure, table);
    if (figure->layers == 0)
        fail("the rows have only one class, and a ROC curve needs both");
    figure_add_diagonal(figure, (Extent){0, 1}, "chance");
}
