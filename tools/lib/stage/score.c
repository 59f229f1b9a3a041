#include "stage/score.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "stage/roles.h"
#include "stage/score_sheet.h"

static void check_curve(int curve, const Scored *s) {
    if (curve == NO_CURVE)
        return;
    const char *name = CURVE_NAMES[curve];
    if (curve == CURVE_CONFUSION && !s->is_labeled)
        fail("the curve '%s' needs a column '.class'", name);
    if (curve != CURVE_CONFUSION && s->is_labeled)
        fail("the curve '%s' needs scores, not a column '.class'", name);
    if ((curve == CURVE_ROC || curve == CURVE_RELIABILITY) && s->classes == 0)
        fail_with(DRAW_DECILES, "the curve '%s' needs two classes", name);
    if (curve == CURVE_RELIABILITY && !s->prob)
        fail_with(CALIBRATE_FIRST, "the curve '%s' needs a column '.prob'", name);
}

static void check_same_rows(const Table *table, const Table *rival, const char *name,
                            const size_t *rows, size_t count) {
    if (rival->rows != table->rows)
        fail_with(COMPARE_THE_SAME_ROWS, "%s has %zu rows and the input has %zu", name, rival->rows,
                  table->rows);
    const Column *y = target_column(table), *rival_y = table_require(rival, ".y", name);
    const Column *sets = table_find(table, ".set"), *rival_sets = table_find(rival, ".set");
    for (const size_t *i = rows; i < rows + count; i++)
        if (!text_equals(cell(y, *i), cell(rival_y, *i)) ||
            set_of_row(table, sets, *i) != set_of_row(rival, rival_sets, *i))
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

// In the order of the levels, and then the rows that have none.
static void write_groups(ScoreSheet *sheet, const Levels *groups, const Scored *own,
                         const Scored *rival) {
    double *key = NEW(double, own->n);
    for (size_t k = 0; k < own->n; k++)
        key[k] = (double)groups->code[k];
    size_t *order = sort_order(key, own->n);
    for (size_t start = 0, end = 0; start < own->n; start = end) {
        const size_t level = groups->code[order[start]];
        while (end < own->n && groups->code[order[end]] == level)
            end++;
        write_group(sheet, level == ABSENT ? "NA" : groups->names[level], own, rival, order + start,
                    end - start);
    }
    free(order);
    free(key);
}

static void write_scores(FILE *out, const Table *table, const size_t *rows, const Scoring *own,
                         const Scored *rival, const ScoreSettings *settings) {
    ScoreSheet sheet = {out, settings, .labels = own->labels.names};
    Levels groups = {0};
    if (settings->by.count > 0) {
        groups = column_levels(sole_column(table, settings->by), rows, own->scored.n);
        write_groups(&sheet, &groups, &own->scored, rival);
    } else {
        sheet_write(&sheet, NULL, &own->scored, rival);
    }
    sheet_warn_of_undefined(&sheet);
    levels_free(&groups);
}

void score_table(FILE *out, const Table *table, const Table *rival, const Recoder *recoder,
                 const ScoreSettings *settings) {
    size_t n = 0, *rows = rows_to_score(table, settings->set, &n);
    n = keep_labeled(table, rows, n, "scored");
    Scoring own = scoring_of(table, rows, n, settings->task, settings->bins, recoder), other = {0};
    if (rival) {
        check_same_rows(table, rival, settings->rival_name, rows, n);
        other = scoring_of(rival, rows, n, settings->task, settings->bins, recoder);
        if (other.scored.is_labeled != own.scored.is_labeled)
            fail("only one of %s and the input has a column '.class'", settings->rival_name);
    }
    check_curve(settings->curve, &own.scored);
    write_scores(out, table, rows, &own, rival ? &other.scored : NULL, settings);
    warn_if_in_sample(table, settings->set);
    scoring_free(&own);
    scoring_free(&other);
    free(rows);
}
