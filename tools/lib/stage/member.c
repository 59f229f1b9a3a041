#include "stage/member.h"

#include "base/memory.h"
#include "eval/metrics.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "table/cells.h"

const char *const MEMBER_KINDS[] = {[GIVES_NO_MORE] = ".pred alone",
                                    [GIVES_SD] = ".sd",
                                    [GIVES_PROB] = ".prob",
                                    [GIVES_CLASS_PROB] = ".class",
                                    NULL};

typedef struct {
    const char *pred, *sd, *prob, *class_prob;
} Roles;

static const Roles FINAL = {"pred", "sd", "prob", "prob="};
static const Roles HELD_OUT = {"cv", "cv_sd", "cv_prob", "cv_prob="};

int member_kind(const Table *table, const char *learner) {
    require_learner(table, learner);
    if (prediction_column(table, learner, "class"))
        return GIVES_CLASS_PROB;
    if (prediction_column(table, learner, "prob"))
        return GIVES_PROB;
    return prediction_column(table, learner, "sd") ? GIVES_SD : GIVES_NO_MORE;
}

static Column *required(const Table *table, const char *learner, const char *role) {
    Column *column = prediction_column(table, learner, role);
    if (!column)
        fail_with(CROSS_VALIDATE_THE_MEMBER,
                  "the table has no column '.%s.%s', and the weights need predictions out of fold",
                  learner, role);
    return column;
}

size_t keep_cross_validated(const Table *table, const char *learner, size_t *rows, size_t count) {
    require_learner(table, learner);
    const Column *cv = required(table, learner, "cv"), *set = table_find(table, ".set");
    for (size_t i = 0; i < table->rows; i++)
        if (!cell_is_missing(cv, i) && set_of_row(set, i) != SET_TRAIN)
            fail_with(SPLIT_FIRST,
                      "line %zu is a %s row, but learner '%s' was fitted on it, so its columns are "
                      "stale",
                      table->lines[i], cell(set, i), learner);
    const size_t kept = keep_present(cv, rows, count);
    if (kept == 0)
        fail("column '%s' is empty on every train row that is left to fit", cv->name);
    return kept;
}

void check_member_task(const Table *table, const char *learner, size_t classes) {
    static const char *const TASKS[] = {"values", "two classes", "more than two classes"};
    const int kind = member_kind(table, learner);
    const size_t task = classes > 2 ? 2 : classes > 0;
    const size_t own = kind == GIVES_CLASS_PROB ? 2 : kind == GIVES_PROB;
    const bool may_be_scores = own == 0 && task == 1;
    if (own != task && !may_be_scores)
        fail_with(BLEND_ONE_TASK, "learner '%s' predicts %s, but the blend is of %s", learner,
                  own == 0 ? "one number" : TASKS[own], TASKS[task]);
}

// A learner that ranks its own train rows backwards must have taken the other label as positive.
void check_member_direction(const Table *table, const char *learner, const Data *data,
                            const size_t *rows) {
    const Column *pred = prediction_column(table, learner, "pred");
    const Scored fitted = {data->n, 2, .y = data->y,
                           .pred = column_numbers(pred, rows, data->n, "every row needs one")};
    if (metric_auc(&fitted) < 0.5 - 2 * auc_standard_error(&fitted))
        fail_with(NAME_THE_POSITIVE_ONCE,
                  "learner '%s' ranks the train rows backwards, so its scores are for the other "
                  "label",
                  learner);
    FREE(fitted.pred);
}

static Prediction read_classes(const Table *table, const char *learner, const char *start,
                               const Names *names, const size_t *rows, size_t count) {
    const ClassProbabilities found =
        read_class_probabilities(table, learner, start, names->labels, names->classes, rows, count);
    if (found.columns == 0)
        fail_with(BLEND_PROBABILITIES, "learner '%s' has no columns '.%s.%sLABEL'", learner,
                  learner, start);
    if (found.columns != names->classes || found.width != names->classes)
        fail_with(BLEND_ONE_TASK, "the labels in the columns '.%s.%sLABEL' are not the blend's %zu",
                  learner, start, names->classes);
    const Prediction prediction = prediction_of_probabilities(found.prob, count, names->classes);
    FREE(found.prob);
    return prediction;
}

static Prediction read_member(const Table *table, const char *learner, Roles roles,
                              const Names *names, const size_t *rows, size_t count) {
    if (names->classes > 2)
        return read_classes(table, learner, roles.class_prob, names, rows, count);
    const int kind = member_kind(table, learner);
    Prediction prediction = {.pred = column_numbers(required(table, learner, roles.pred), rows,
                                                    count, "every row needs a prediction")};
    if (kind == GIVES_SD)
        prediction.sd = read_sds(required(table, learner, roles.sd), rows, count);
    if (kind == GIVES_PROB)
        prediction.prob = read_probabilities(required(table, learner, roles.prob), rows, count);
    return prediction;
}

Prediction member_prediction(const Table *table, const char *learner, const Names *names) {
    return read_member(table, learner, FINAL, names, NULL, table->rows);
}

Prediction member_held_out(const Table *table, const char *learner, const Names *names,
                           const size_t *rows, size_t count) {
    return read_member(table, learner, HELD_OUT, names, rows, count);
}
