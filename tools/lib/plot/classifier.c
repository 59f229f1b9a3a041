#include "plot/classifier.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Scoring read_scoring(Figure *figure, const Table *table) {
    const PlotSettings *settings = figure->settings;
    size_t n = 0, *rows = judged_rows(table, settings, &n);
    const Scoring scoring = scoring_of(table, rows, n, TASK_BY_TARGET, settings->bins);
    FREE(rows);
    if (scoring.scored.classes == 0)
        fail_with(DRAW_QUANTITIES, "the target holds quantities, and not classes");
    if (isnan(scoring.scored.y[0]))
        fail_with(NAME_THE_POSITIVE,
                  "the target has only one label, which may be the negative one");
    const char *positive =
        scoring.label_count == 2 && !scoring.scored.is_labeled ? scoring.labels[1] : NULL;
    if (positive && !settings->xlabel && strlen(positive) < sizeof figure->remark / 2)
        snprintf(figure->remark, sizeof figure->remark, "positive: %s", positive);
    return scoring;
}

bool is_curve(const Table *table, const char *column) {
    if (table_find(table, ".y") || table_find(table, ".pred"))
        return false;
    curve_column(table, column); // or fails
    return true;
}

Series *curve_groups(const Table *table, const char *first) {
    return series_by(table, table->width > 1 && text_equals(table->columns[1]->name, first)
                                ? table->columns[0]
                                : NULL);
}

const Column *curve_column(const Table *table, const char *name) {
    return needed_column(table, name, GIVE_PREDICTIONS_OR_A_CURVE);
}
