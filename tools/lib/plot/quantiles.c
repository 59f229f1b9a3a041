// The share of targets at or below each predicted quantile, against its level.
#include "frame/dependence.h"
#include "plot/curves.h"
#include "plot/kinds.h"
#include "score/scoring.h"

// Where targets tie with a quantile, every share from `below` to `observed` is as right as any
// other, so the point is at the one that is nearest to the level.
static void add_levels(Figure *figure, const Series *series, Shares shares, const double *below) {
    double *nearest = figure_array(figure, shares.count);
    for (size_t k = 0; k < shares.count; k++)
        nearest[k] = fmin(fmax(shares.expected[k], below[k]), shares.observed[k]);
    shares.observed = nearest;
    add_shares(figure, series, shares, "95% interval");
}

static void add_written_levels(Figure *figure, const Table *table) {
    const Column *level = curve_column(table, "level");
    for (const Series *group = curve_groups(figure, table, "level"); group->number; group++) {
        Shares shares = {.count = group->rows.count,
                         .expected = read_shares(figure, level, group->rows)};
        shares.observed = read_shares(figure, curve_column(table, "observed"), group->rows);
        shares.low = read_numbers(figure, curve_column(table, "low"), group->rows);
        shares.high = read_numbers(figure, curve_column(table, "high"), group->rows);
        add_levels(figure, group, shares,
                   read_shares(figure, curve_column(table, "below"), group->rows));
    }
}

static void add_scored_levels(Figure *figure, const Table *table) {
    pred_of_quantities(table); // or fails
    const Rows rows = scored_rows(figure, table);
    Scoring scoring = scoring_of(table, rows.at, rows.count, TASK_REGRESS, figure->settings->bins);
    if (scoring.scored.level_count == 0)
        fail_with(ASK_FOR_QUANTILES, "the table has no columns '.q=LEVEL', and no '.sd'");
    scoring.scored.group = groups_of(table, rows.at, rows.count);
    scoring.scored.time = times_of(table, rows.at, rows.count);
    const Curve curve = curve_quantiles(&scoring.scored);
    figure_own(figure, curve.values);
    add_levels(figure, &SOLE_SERIES,
               (Shares){.count = curve.rows,
                        .expected = curve_values(figure, &curve, LEVEL_VALUE),
                        .observed = curve_values(figure, &curve, LEVEL_OBSERVED),
                        .low = curve_values(figure, &curve, LEVEL_LOW),
                        .high = curve_values(figure, &curve, LEVEL_HIGH)},
               curve_values(figure, &curve, LEVEL_BELOW));
    scoring_free(&scoring);
}

void draw_quantiles(Figure *figure, const Table *table) {
    figure_label(figure, "Calibration of the quantiles", "level", "share of targets below");
    figure_add_diagonal(figure, (Extent){0, 1}, "calibrated");
    (has_rows_to_score(table) ? add_scored_levels : add_written_levels)(figure, table);
}
