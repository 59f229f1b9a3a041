#include "score/scoring.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "eval/row_losses.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/quantile_columns.h"
#include "frame/roles.h"
#include "numeric/array.h"
#include "table/cells.h"

// A lone label cannot say which class it is. By custom 1 is positive and 0 and −1 are not, but
// labels such as 1 and 2 break that, and then most of a sound model's scores seem wrong.
static double lone_sign(const Table *table, const char *label, const double *f, size_t count) {
    if (table->labels.positive)
        return text_equals(label, "1") ? 1 : -1;
    double value = 0;
    if (!number_parse(label, &value) || (value != 0 && fabs(value) != 1))
        return NAN;
    size_t right = 0;
    for (size_t k = 0; k < count; k++)
        right += (f[k] >= 0) == (value > 0);
    if (2 * right < count)
        return NAN;
    warn_with(NAME_THE_POSITIVE, "the only label is '%s', which is taken as %s", label,
              value > 0 ? "positive" : "negative");
    return value > 0 ? 1 : -1;
}

// A regression on a target of two numbers predicts those numbers, and not −1 and +1.
static void warn_if_regression(const Table *table, const size_t *rows, const Scored *s) {
    const Column *y = target_column(table);
    if (count_values(y, rows, s->n).texts > 0)
        return;
    double *values = column_numbers(y, rows, s->n, "");
    const double as_values = metric_rmse(&(Scored){.n = s->n, .y = values, .pred = s->pred});
    const double sd = moments(values, s->n, 1).sd, sign_sd = moments(s->y, s->n, 1).sd;
    if (as_values < sd && as_values / sd < metric_rmse(s) / sign_sd)
        warn_with(NAME_THE_TASK,
                  "the target has two values and is scored as classes, but .pred looks like a "
                  "regression on those values");
    FREE(values);
}

// An AUC three standard errors below a half is not down to chance.
static void warn_if_reversed(const Table *table, const Scored *s) {
    const double luck = 3 * auc_standard_error(s);
    if (luck > 0 && metric_auc(s) < 0.5 - (table->labels.is_reversed ? 0 : luck))
        warn_with(NAME_THE_SAME_POSITIVE,
                  "the scores rank backwards, as if they were for the other label");
}

static void take_interval(Scored *s, const Table *table, const size_t *rows) {
    const Column *low = table_find(table, ".low"), *high = table_find(table, ".high");
    if (!has_interval(table)) {
        if (low && high)
            note("columns '.low' and '.high' come before '.pred', so they are not its interval");
        return;
    }
    double *from = column_numbers(low, rows, s->n, "an interval needs both ends");
    s->size = column_numbers(high, rows, s->n, "an interval needs both ends");
    s->covered = NEW(double, s->n);
    for (size_t k = 0; k < s->n; k++) {
        if (s->size[k] < from[k])
            fail_at_cell(high, rows[k], "is below the row's '.low'");
        s->covered[k] = from[k] <= s->y[k] && s->y[k] <= s->size[k];
        s->size[k] -= from[k];
    }
    FREE(from);
}

// Of two classes, any label but the positive one stands for the negative.
static bool has_label(const Scoring *scoring, size_t k, const char *label) {
    const Scored *s = &scoring->scored;
    if (s->is_labeled)
        return labels_match(label, scoring->labels[(size_t)s->y[k]]);
    if (scoring->label_count == 1)
        return labels_match(label, scoring->labels[0]);
    return labels_match(label, scoring->labels[1]) == (s->y[k] > 0);
}

static void take_sets(Scoring *scoring, const Table *table, const size_t *rows) {
    Scored *s = &scoring->scored;
    if (!has_role(table, NULL, "in="))
        return;
    s->covered = NEW(double, s->n);
    s->size = NEW(double, s->n);
    for (size_t c = 0; c < table->width; c++) {
        const char *label = role_after(table->columns[c], NULL, "in=");
        double *is_in =
            label ? column_numbers(table->columns[c], rows, s->n, "it is 0 or 1") : NULL;
        for (size_t k = 0; is_in && k < s->n; k++) {
            if (is_in[k] != 0 && is_in[k] != 1)
                fail_at_cell(table->columns[c], rows[k], "is not 0 or 1");
            s->size[k] += is_in[k];
            if (is_in[k] == 1 && has_label(scoring, k, label))
                s->covered[k] = 1;
        }
        FREE(is_in);
    }
}

static double *predictions_of(const Table *table, const size_t *rows, size_t count) {
    return column_numbers(pred_column(table), rows, count, "a scored row needs a prediction");
}

static bool look_like_counts(const Scored *s) {
    for (size_t k = 0; k < s->n; k++)
        if (s->y[k] < 0 || s->y[k] != floor(s->y[k]) || s->pred[k] <= 0)
            return false;
    return true;
}

static void take_distribution(Scoring *scoring, const Table *table, const size_t *rows) {
    Scored *s = &scoring->scored;
    QuantileColumns found = quantile_columns(table);
    if (found.count > 0) {
        s->level_count = found.count;
        s->levels = scoring->levels = COPY(double, found.levels, found.count);
        s->quantiles = read_quantiles(&found, rows, s->n);
    } else if (s->sd) {
        s->level_count = DECILES;
        s->levels = scoring->levels = decile_levels();
    }
    quantile_columns_free(&found);
    if (s->level_count > 0) {
        s->pinball = pinball_losses(s);
        s->crps = crps_losses(s);
    }
}

static void take_means(Scored *s, const Table *table, const size_t *rows, int task) {
    const Column *mean = table_find(table, ".mean");
    if (mean)
        s->mean = column_numbers(mean, rows, s->n, "a scored row needs a mean");
    else if (task == TASK_COUNT)
        s->mean = COPY(double, s->pred, s->n);
}

static void take_values(Scored *s, const Table *table, const size_t *rows, int task) {
    const Column *sd = table_find(table, ".sd");
    s->pred = predictions_of(table, rows, s->n);
    s->y = task == TASK_COUNT
               ? target_counts(table, rows, s->n)
               : column_numbers(target_column(table), rows, s->n, "regression needs numbers");
    s->are_counts = task == TASK_COUNT || look_like_counts(s);
    s->sd = sd ? read_sds(sd, rows, s->n) : NULL;
    take_interval(s, table, rows);
}

static void take_two_classes(Scoring *scoring, const Table *table, const size_t *rows) {
    Scored *s = &scoring->scored;
    const Column *prob = table_find(table, ".prob"), *class = table_find(table, ".class");
    s->classes = 2;
    s->pred = predictions_of(table, rows, s->n);
    if (class)
        require_present(class, rows, s->n, "a scored row needs a class");
    const Classes classes = classes_of(table);
    if (classes.count == 1) {
        s->y = filled(s->n, lone_sign(table, classes.names[0], s->pred, s->n));
        s->decided = class ? COPY(double, s->y, s->n) : NULL;
    } else {
        require_two_classes(table, &classes);
        s->y = signs_of_rows(classes.actual, rows, s->n);
        s->decided = class ? signs_of_rows(classes.decided, rows, s->n) : NULL;
    }
    s->prob = prob ? read_probabilities(prob, rows, s->n) : NULL;
    scoring->labels = classes.names;
    scoring->label_count = classes.count;
    FREE(classes.actual);
    take_sets(scoring, table, rows);
}

// It reads some rows at a time, so that memory does not grow with the classes.
static void mark_probabilities(Scoring *scoring, const Table *table, const size_t *rows) {
    enum { ROWS_AT_ONCE = 2048 };
    Scored *s = &scoring->scored;
    s->marks = NEW(double, MARKS * s->n);
    for (size_t first = 0; first < s->n; first += ROWS_AT_ONCE) {
        const size_t count = min_size(ROWS_AT_ONCE, s->n - first);
        const ClassProbabilities found = read_class_probabilities(
            table, NULL, "prob=", scoring->labels, scoring->label_count, rows + first, count);
        for (size_t k = 0; k < count; k++)
            scored_mark(s, first + k, found.prob + k * found.width, found.width);
        FREE(found.prob);
    }
}

// The labels are those of the scored rows alone.
static void take_many_classes(Scoring *scoring, const Table *table, const size_t *rows) {
    Scored *s = &scoring->scored;
    const Column *y = target_column(table);
    const Column *class = needed_column(table, ".class", RUN_A_LEARNER_FIRST);
    require_present(class, rows, s->n, "a scored row needs a class");
    LevelFinder finder = level_finder_new(2 * s->n);
    for (size_t k = 0; k < s->n; k++)
        level_finder_add(&finder, CELL_TEXT(y, rows[k]));
    for (size_t k = 0; k < s->n; k++)
        level_finder_add(&finder, CELL_TEXT(class, rows[k]));
    const Levels levels = level_finder_close(&finder);
    levels_check_labels(&levels);
    s->classes = scoring->label_count = levels.count;
    scoring->labels = levels.names;
    s->is_labeled = true;
    s->y = NEW(double, s->n);
    s->pred = NEW(double, s->n);
    for (size_t k = 0; k < s->n; k++) {
        s->y[k] = (double)levels.code[k];
        s->pred[k] = (double)levels.code[s->n + k];
    }
    FREE(levels.code);
    if (has_role(table, NULL, "prob="))
        mark_probabilities(scoring, table, rows);
    take_sets(scoring, table, rows);
}

Scoring scoring_of(const Table *table, const size_t *rows, size_t count, int task, size_t bins) {
    Scoring scoring = {.scored = {.n = count, .bins = bins}};
    Scored *s = &scoring.scored;
    const TaskSchema schema = task_schema(table, task);
    if (schema.kind == PREDICTS_VALUES) {
        take_values(s, table, rows, schema.stated);
        take_means(s, table, rows, schema.stated);
        take_distribution(&scoring, table, rows);
    } else if (schema.kind == PREDICTS_TWO_CLASSES) {
        take_two_classes(&scoring, table, rows);
        if (schema.stated == TASK_BY_TARGET && !s->prob)
            warn_if_regression(table, rows, s);
        warn_if_reversed(table, s);
    } else if (table->labels.positive) {
        fail_with(NAME_THE_POSITIVE_EARLIER,
                  "a positive label leaves two classes, but column '.class' has more");
    } else {
        take_many_classes(&scoring, table, rows);
    }
    return scoring;
}

void scoring_free(Scoring *scoring) {
    scored_free(&scoring->scored);
    FREE(scoring->levels);
    texts_free(scoring->labels, scoring->label_count);
}
