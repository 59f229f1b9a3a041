#include "score/score.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "frame/weights.h"
#include "numeric/array.h"
#include "score/cost.h"
#include "score/sheet.h"
#include "table/cells.h"
#include "table/projected.h"

static void check_curve(int curve, const Scoring *scoring) {
    if (curve == NO_CURVE)
        return;
    const Scored *s = &scoring->scored;
    const char *name = CURVE_NAMES[curve];
    const bool needs_two = curve == CURVE_ROC || curve == CURVE_PR || curve == CURVE_RELIABILITY;
    if (curve == CURVE_COVERAGE && !s->covered)
        fail_with(RUN_CONFORMAL_FIRST, "the curve '%s' needs intervals or sets", name);
    if (curve == CURVE_QUANTILES && s->classes > 0)
        fail("the curve '%s' needs values, and not classes", name);
    if (curve == CURVE_QUANTILES && s->level_count == 0)
        fail_with(ASK_FOR_QUANTILES, "the curve '%s' needs columns '.q=LEVEL', or '.sd'", name);
    if (curve == CURVE_CONFUSION && s->classes == 0)
        fail("the curve '%s' needs classes", name);
    if (curve == CURVE_CONFUSION && scoring->label_count < s->classes)
        fail_with(NAME_THE_POSITIVE_OR_REGRESS, "the curve '%s' needs both labels", name);
    if (curve != CURVE_CONFUSION && curve != CURVE_COVERAGE && s->is_labeled)
        fail("the curve '%s' needs scores, not a column '.class'", name);
    if (needs_two && s->classes == 0)
        fail_with(DRAW_DECILES, "the curve '%s' needs two classes", name);
    if (curve == CURVE_RELIABILITY && !s->prob)
        fail_with(CALIBRATE_FIRST, "the curve '%s' needs a column '.prob'", name);
}

// A target that has been through a logarithm and back may have lost its last digits.
static bool is_same_target(const char *a, const char *b) {
    double x = 0, y = 0;
    return text_equals(a, b) ||
           (number_parse(a, &x) && number_parse(b, &y) && fabs(x - y) <= 1e-13 * fabs(x));
}

static void check_same_rows(const Table *table, const Table *rival, const char *name,
                            const size_t *rows, size_t count) {
    if (rival->rows != table->rows)
        fail_with(COMPARE_THE_SAME_ROWS, "%s has %zu rows and the input has %zu", name, rival->rows,
                  table->rows);
    const Column *y = target_column(table), *rival_y = table_require(rival, ".y", name);
    const Column *sets = table_find(table, ".set"), *rival_sets = table_find(rival, ".set");
    for (const size_t *i = rows; i < rows + count; i++)
        if (!is_same_target(CELL_TEXT(y, *i), CELL_TEXT(rival_y, *i)) ||
            set_of_row(sets, *i) != set_of_row(rival_sets, *i))
            fail_with(COMPARE_THE_SAME_ROWS,
                      "%s, line %zu: the target or set differs from the input's", name,
                      rival->lines[*i]);
}

static void write_group(ScoreSheet *sheet, const char *group, const Scored *own,
                        const Scored *rival, const size_t *members, size_t count) {
    Scored own_part = scored_subset(own, members, count);
    Scored rival_part = rival ? scored_subset(rival, members, count) : (Scored){0};
    sheet_write(sheet, group, &own_part, rival ? &rival_part : NULL);
    scored_free(&own_part);
    scored_free(&rival_part);
}

// The groups come in the order of their levels, and the rows that have none come last.
static void write_groups(ScoreSheet *sheet, Levels *groups, const Scored *own,
                         const Scored *rival) {
    for (size_t k = 0; k < own->n; k++)
        groups->code[k] = min_size(groups->code[k], groups->count);
    RowsByCode sorted = rows_by_code(groups->code, own->n, groups->count + 1);
    for (size_t g = 0; g <= groups->count; g++)
        if (sorted.start[g] < sorted.start[g + 1])
            write_group(sheet, g < groups->count ? groups->names[g] : "NA", own, rival,
                        sorted.rows + sorted.start[g], sorted.start[g + 1] - sorted.start[g]);
    rows_by_code_free(&sorted);
}

// The metrics need room to sort in, so a projected table gives up its cells first.
static void write_scores(FILE *out, Table *table, const size_t *rows, const Scoring *own,
                         const Scored *rival, const ScoreSettings *settings) {
    ScoreSheet sheet = {
        .out = out, .settings = settings, .label_count = own->label_count, .labels = own->labels};
    const Column *by = sole_column(table, settings->by);
    Levels groups = by ? column_levels(by, rows, own->scored.n) : (Levels){0};
    for (size_t c = 0; c < table->width; c++)
        column_forget(table->columns[c]);
    if (by)
        write_groups(&sheet, &groups, &own->scored, rival);
    else
        sheet_write(&sheet, NULL, &own->scored, rival);
    sheet_warn_of_undefined(&sheet);
    levels_free(&groups);
}

// Puts the out-of-fold columns in the place of the others, and returns the one that was .cv.
static const Column *take_out_of_fold(Table *table, int task) {
    const Column *cv = needed_column(table, ".cv", CROSS_VALIDATE_FIRST);
    const bool has_many_classes = predicted_kind(table, task) == PREDICTS_MANY_CLASSES;
    if (!has_many_classes && table_find(table, ".class") && !table_find(table, ".cv_class"))
        warn("no '.class' is out of fold, so the decisions that are scored are the sign of '.cv'");
    promote_out_of_fold(table, has_many_classes);
    return cv;
}

static size_t *choose_rows(Table *table, const ScoreSettings *settings, size_t *count) {
    size_t *rows = rows_to_score(table, asked_set(settings), count);
    *count = keep_labeled(table, rows, *count, "scored");
    if (settings->is_out_of_fold)
        *count = keep_present(take_out_of_fold(table, settings->task), rows, *count);
    if (*count == 0)
        fail("column '.cv' has no prediction on any train row");
    return rows;
}

// The pinball loss is smaller at the outer levels, so means over unlike levels do not compare.
static void drop_unlike_pinball(const Scored *own, Scored *rival, const char *name) {
    if (!own->pinball || !rival->pinball ||
        (own->level_count == rival->level_count &&
         memcmp(own->levels, rival->levels, own->level_count * sizeof(double)) == 0))
        return;
    note("%s and the input have quantiles at different levels, so pinball is left out; compare "
         "their crps",
         name);
    FREE(rival->pinball);
    rival->pinball = NULL;
}

void score_table(FILE *out, Table *table, Table *rival, const ScoreSettings *settings) {
    size_t n = 0, *rows = choose_rows(table, settings, &n);
    const Column *weights = sole_column(table, settings->weight);
    double *weight = weights ? weigh_rows(weights, rows, &n) : NULL;
    if (n == 0)
        fail("every row to score has the weight 0");
    Scoring own = scoring_of(table, rows, n, settings->task, settings->bins), other = {0};
    own.scored.weight = weight;
    own.scored.power = settings->power;
    if (has_intervals(settings)) {
        own.scored.group = groups_of(table, rows, n);
        own.scored.time = times_of(table, rows, n);
        warn_if_one_cluster(own.scored.group, own.scored.time, n);
    }
    if (rival) {
        check_same_rows(table, rival, settings->rival_name, rows, n);
        if (settings->is_out_of_fold)
            take_out_of_fold(rival, settings->task);
        rival->labels = table->labels; // its target is the same
        other = scoring_of(rival, rows, n, settings->task, settings->bins);
        other.scored.power = settings->power;
        other.scored.weight = weight ? COPY(double, weight, n) : NULL;
        if (other.scored.is_labeled != own.scored.is_labeled)
            fail("only one of %s and the input has a column '.class'", settings->rival_name);
        if (own.scored.classes == 2 &&
            memcmp(own.scored.y, other.scored.y, n * sizeof(double)) != 0)
            fail_with(NAME_THE_SAME_POSITIVE, "%s and the input differ in which label is positive",
                      settings->rival_name);
        drop_unlike_pinball(&own.scored, &other.scored, settings->rival_name);
    }
    if (!isnan(settings->cost_ratio)) {
        own.scored.cost = row_costs(&own.scored, settings->cost_ratio, "the input");
        if (rival)
            other.scored.cost =
                row_costs(&other.scored, settings->cost_ratio, settings->rival_name);
    }
    check_curve(settings->curve, &own);
    write_scores(out, table, rows, &own, rival ? &other.scored : NULL, settings);
    if (!settings->is_out_of_fold)
        warn_if_in_sample(table, settings->set);
    scoring_free(&own);
    scoring_free(&other);
    FREE(rows);
}
