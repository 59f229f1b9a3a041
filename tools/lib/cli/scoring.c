#include "cli/scoring.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/roles.h"
#include "table/cells.h"

// With one label in sight, only 0 and ±1 say which class it is.
static double lone_sign(const char *label) {
    double value = 0;
    if (number_parse(label, &value) && (value == 0 || fabs(value) == 1))
        return value > 0 ? 1 : -1;
    return NAN;
}

double *signs_of(const Table *table, const size_t *rows, size_t count, bool look_at_all_rows) {
    const Column *y = target_column(table);
    Levels levels =
        look_at_all_rows ? column_levels(y, NULL, table->rows) : column_levels(y, rows, count);
    levels_check_labels(&levels);
    if (levels.count > 2)
        fail("column '.y' has %zu labels ('%.40s', '%.40s', '%.40s'%s), but a score tells only two "
             "classes apart",
             levels.count, levels.names[0], levels.names[1], levels.names[2],
             levels.count > 3 ? ", ..." : "");
    double *signs = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        signs[k] = levels.count == 1                             ? lone_sign(levels.names[0])
                   : levels.code[look_at_all_rows ? rows[k] : k] ? 1
                                                                 : -1;
    levels_free(&levels);
    return signs;
}

static double *optional_numbers(const Table *table, const char *name, const size_t *rows,
                                size_t count, double most, const char *complaint) {
    const Column *column = table_find(table, name);
    double *values =
        column ? column_numbers(table, column, rows, count, "a scored row needs one") : NULL;
    for (size_t k = 0; values && k < count; k++)
        if (values[k] < 0 || values[k] > most)
            fail_at_cell(table, column, rows[k], complaint);
    return values;
}

static void take_labels(Scoring *scoring, const Table *table, const Column *class,
                        const size_t *rows) {
    Scored *s = &scoring->scored;
    const Column *y = target_column(table);
    const char **texts = NEW(const char *, 2 * s->n);
    for (size_t k = 0; k < s->n; k++) {
        texts[k] = cell(y, rows[k]);
        texts[s->n + k] = cell(class, rows[k]);
        if (is_missing(texts[s->n + k]))
            fail_at_cell(table, class, rows[k], "is a missing value; a scored row needs a class");
    }
    scoring->labels = levels_of(texts, 2 * s->n);
    levels_check_labels(&scoring->labels);
    s->classes = scoring->labels.count;
    s->is_labeled = true;
    s->y = NEW(double, s->n);
    s->pred = NEW(double, s->n);
    for (size_t k = 0; k < s->n; k++) {
        s->y[k] = (double)scoring->labels.code[k];
        s->pred[k] = (double)scoring->labels.code[s->n + k];
    }
    free(texts);
}

Scoring scoring_of(const Table *table, const size_t *rows, size_t count, int task, size_t bins) {
    Scoring scoring = {.scored = {.n = count, .bins = bins}};
    Scored *s = &scoring.scored;
    const Column *y = target_column(table), *class = table_find(table, ".class");
    if (class && task != TASK_REGRESS) {
        take_labels(&scoring, table, class, rows);
        return scoring;
    }
    const Column *pred = needed_column(table, ".pred", "pipe the table through a learner first");
    s->pred = column_numbers(table, pred, rows, count, "a scored row needs a prediction");
    const Census census = column_census(y, NULL, table->rows);
    if (task == TASK_REGRESS || (task < 0 && census.distinct > 2)) {
        s->y = column_numbers(table, y, rows, count, "regression needs numbers");
        s->sd = optional_numbers(table, ".sd", rows, count, INFINITY, "is a negative sd");
    } else {
        s->classes = 2;
        s->y = signs_of(table, rows, count, true);
        s->prob = optional_numbers(table, ".prob", rows, count, 1, "is not a probability");
    }
    return scoring;
}

void scoring_free(Scoring *scoring) {
    scored_free(&scoring->scored);
    levels_free(&scoring->labels);
}
