// Hits against false alarms, as the threshold falls.
#include "base/memory.h"
#include "base/text.h"
#include "eval/curves.h"
#include "numeric/array.h"
#include "plot/classifier.h"
#include "plot/kinds.h"
#include "plot/quote.h"
#include "table/cells.h"

enum { GROUP_WIDTH = 24 };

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
    char *name = shortened(series->name ? series->name : "", GROUP_WIDTH);
    char *key = text_format("%s%sAUC %.3f", name, series->name ? ": " : "", area);
    figure_add(figure, (Layer){LINE, n, {fpr, tpr}, .series = series->number, .key = key});
    FREE(key);
    FREE(name);
}

static double *read_rates(const Table *table, const char *name, const Series *group) {
    const Column *column = curve_column(table, name);
    double *rates = drawn_numbers_or_gaps(column, group->rows, group->count);
    for (size_t k = 0; k < group->count; k++)
        if (rates[k] < 0 || rates[k] > 1)
            fail_at_cell(column, group->rows[k], "is not a rate between 0 and 1");
    return rates;
}

static void add_written_rocs(Figure *figure, const Table *table) {
    Series *groups = curve_groups(table, "threshold");
    for (const Series *group = groups; group->rows; group++) {
        double *fpr = read_rates(table, "fpr", group), *tpr = read_rates(table, "tpr", group);
        add_roc(figure, group, group->count, fpr, tpr);
        FREE(fpr);
        FREE(tpr);
    }
    series_free(groups);
}

static void add_scored_roc(Figure *figure, const Table *table) {
    Scoring scoring = read_scoring(figure, table);
    if (scoring.scored.is_labeled)
        fail_with(NAME_THE_POSITIVE_EARLIER,
                  "a ROC curve needs the scores of two classes, not a column '.class'");
    const Curve curve = curve_roc(&scoring.scored);
    double *fpr = column_of(curve.values, curve.rows, curve.columns, ROC_FPR);
    double *tpr = column_of(curve.values, curve.rows, curve.columns, ROC_TPR);
    add_roc(figure, &(Series){.number = 1}, curve.rows, fpr, tpr);
    FREE(fpr);
    FREE(tpr);
    FREE(curve.values);
    scoring_free(&scoring);
}

void draw_roc(Figure *figure, const Table *table) {
    figure_describe(figure, "ROC curve", "false positive rate", "true positive rate");
    if (is_curve(table, "tpr"))
        add_written_rocs(figure, table);
    else
        add_scored_roc(figure, table);
    if (figure->layers == 0)
        fail("the rows have only one class, and a ROC curve needs both");
    figure_add_diagonal(figure, (Extent){0, 1}, "chance");
}
