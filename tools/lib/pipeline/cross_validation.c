#include "pipeline/cross_validation.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/labels.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "stage/folds.h"

typedef struct {
    const char *source; // the prediction that it is of, such as .prob
    const char **texts; // its cells, which the table owns
    bool may_be_absent; // from a fit that lacks its class, and is then 0
} HeldOutColumn;

typedef struct {
    const Recipe *recipe;
    const Table *input;
    Table *fitted;
    Folds folds;
    size_t *fold_of_row; // ABSENT but for the train rows that have a target
    size_t fold;         // the one that is held out now
    size_t count;
    HeldOutColumn *columns;
} CrossValidation;

// As much of the train rows as the folds depend on.
static Training training_without_features(const Table *table) {
    Training training = {0};
    Data *data = &training.data;
    training.rows = labeled_rows(table, SET_TRAIN, &data->n);
    training.total_rows = data->n;
    data->group = groups_of(table, training.rows, data->n);
    data->time = times_of(table, training.rows, data->n);
    if (predicted_kind(table, TASK_BY_TARGET) != PREDICTS_VALUES) {
        Levels classes = column_levels(target_column(table), training.rows, data->n);
        data->y = class_targets(&classes, data->n);
        training.label_count = classes.count;
        levels_free(&classes);
    }
    return training;
}

// The name of a prediction's out-of-fold column, or NULL if it has none. Among many classes, .cv is
// the class.
static char *held_out_name(const Table *table, const Column *column, const char *learner) {
    if (!learner && has_interval(table) &&
        (text_equals(column->name, ".low") || text_equals(column->name, ".high")))
        return text_format(".cv_%s", column->name + 1);
    const char *role = role_after(column, learner, "");
    if (!role || role_after(column, learner, "cv") || role_after(column, learner, "term=") ||
        text_equals(role, FIT_TASK) || text_equals(role, CALIB_HALF))
        return NULL;
    const bool has_many = has_role(table, learner, "prob=") || has_role(table, learner, "score=");
    if (text_equals(role, has_many ? "class" : "pred"))
        return prediction_name(learner, "cv");
    if (text_equals(role, "pred"))
        return NULL;
    return learner ? text_format(".%s.cv_%s", learner, role) : text_format(".cv_%s", role);
}

// Empties the out-of-fold columns of a learner that the recipe fits. Its name may be NULL.
static void add_columns_of(CrossValidation *cv, const char *learner) {
    Table *table = cv->fitted;
    for (size_t k = 0; k < cv->count; k++) // a later stage may have replaced an earlier one
        if (role_after(table_find(table, cv->columns[k].source), learner, ""))
            return;
    drop_roles(table, learner, "cv");
    for (size_t c = 0, width = table->width; c < width; c++) {
        char *name = held_out_name(table, table->columns[c], learner);
        if (!name)
            continue;
        const char **texts = NEW(const char *, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            texts[i] = "NaN";
        table_adopt_texts(table, name, texts);
        cv->columns = RESIZE(HeldOutColumn, cv->columns, cv->count + 1);
        cv->columns[cv->count++] =
            (HeldOutColumn){.source = table->columns[c]->name,
                            .texts = texts,
                            .may_be_absent = role_after(table->columns[c], learner, "prob=") ||
                                             role_after(table->columns[c], learner, "in=")};
        FREE(name);
    }
}

// Learners that came with the input have seen every fold, so they keep their own columns.
static void add_columns(CrossValidation *cv) {
    size_t foreign = 0;
    char **names = named_learners(cv->input, &foreign);
    texts_free(names, foreign);
    for (size_t k = 0; k < cv->recipe->count; k++) {
        const Step *step = cv->recipe->steps[k];
        const Part part = step->type->methods->part;
        if (part == BLENDS && foreign > 0)
            fail("--cv cannot refit the learners that came with the input; make them stages");
        if (part == LEARNS || part == BLENDS)
            add_columns_of(cv, step->learner.name);
    }
}

static void draw_folds(CrossValidation *cv, size_t wanted, size_t seed) {
    Training training = training_without_features(cv->fitted);
    cv->folds = training_folds(&training, cv->fitted, wanted, seed);
    cv->fold_of_row = NEW(size_t, cv->fitted->rows);
    for (size_t i = 0; i < cv->fitted->rows; i++)
        cv->fold_of_row[i] = ABSENT;
    for (size_t k = 0; k < training.data.n; k++)
        cv->fold_of_row[training.rows[k]] = cv->folds.of_row[k];
    training_free(&training);
}

// SET_SPARE for a row that is left out.
static int set_in_fold(const CrossValidation *cv, const Column *sets, size_t row) {
    const size_t own = cv->fold_of_row[row];
    if (own == ABSENT)
        return set_of_row(sets, row) == SET_CALIB ? SET_CALIB : SET_SPARE;
    if (own == cv->fold)
        return SET_TEST;
    return own > cv->fold && cv->folds.look_forward ? SET_SPARE : SET_TRAIN;
}

// A view of the input, in which the fold's rows are the test rows. Its train rows are those of the
// other folds, or in time the earlier ones, and it keeps any calib rows.
static Table *table_for_fold(const CrossValidation *cv) {
    const Column *sets = table_find(cv->input, ".set");
    size_t count = 0, *rows = NEW(size_t, cv->input->rows);
    const char **names = NEW(const char *, cv->input->rows);
    for (size_t i = 0; i < cv->input->rows; i++) {
        const int set = set_in_fold(cv, sets, i);
        rows[count] = i;
        names[count] = SET_NAMES[set];
        count += set != SET_SPARE;
    }
    Table *view = table_view(cv->input, rows, count);
    table_adopt_texts(view, ".set", names);
    // A stage with folds of its own must draw them anew if too few are left.
    if ((cv->folds.look_forward ? cv->fold : cv->folds.count - 1) < 2)
        table_drop(view, ".fold");
    FREE(rows);
    return view;
}

static void take_predictions(const CrossValidation *cv, const Table *output) {
    size_t count = 0, *rows = rows_in_set(output, SET_TEST, &count);
    const bool has_many_labels = predicted_kind(output, TASK_BY_TARGET) == PREDICTS_MANY_CLASSES;
    for (const HeldOutColumn *held = cv->columns; held < cv->columns + cv->count; held++) {
        const Column *source = table_find(output, held->source);
        if (!source && !(held->may_be_absent && has_many_labels))
            fail("the fit without fold %zu lacks a class, and so the column '%.200s'; "
                 "cross-validation needs more rows of each",
                 cv->fold + 1, held->source);
        for (size_t i = 0, k = 0; i < cv->fitted->rows; i++)
            if (cv->fold_of_row[i] == cv->fold)
                held->texts[i] =
                    source ? table_keep_text(cv->fitted, CELL_TEXT(source, rows[k++])) : "0";
    }
    FREE(rows);
}

static void predict_fold(void *context) {
    const CrossValidation *cv = context;
    Table *table = table_for_fold(cv);
    Chain chain = recipe_fit(cv->recipe, table, NULL);
    take_predictions(cv, table);
    table_free(table);
    chain_free(&chain);
}

// The steps' notes and warnings would only repeat those of the whole fit.
static void predict_fold_quietly(CrossValidation *cv) {
    Listener deaf = *current_listener();
    deaf.hear = NULL;
    const Listener *outer = set_listener(&deaf);
    Failure cause;
    const bool has_succeeded = defer_failure(predict_fold, cv, &cause);
    set_listener(outer);
    if (!has_succeeded && !cause.speaker)
        fail_again(&cause);
    if (!has_succeeded)
        fail("with fold %zu held out, %s: %s", cv->fold + 1, cause.speaker, cause.text);
}

void require_refittable(const Recipe *recipe) {
    bool learns = false;
    for (size_t k = 0; k < recipe->count; k++) {
        learns |= recipe->steps[k]->type->methods->part == LEARNS;
        if (recipe->steps[k]->load_path)
            fail_usage("--cv cannot refit a stage that has --load, which may have seen every fold");
    }
    if (!learns)
        fail_usage("--cv needs a learner among the stages");
}

void cross_validate_recipe(const Recipe *recipe, const Table *input, Table *fitted, size_t folds,
                           size_t seed) {
    CrossValidation cv = {.recipe = recipe, .input = input, .fitted = fitted};
    draw_folds(&cv, folds, seed);
    add_columns(&cv);
    const Stretch whole = progress_stretch();
    for (cv.fold = first_held_out_fold(&cv.folds); cv.fold < cv.folds.count; cv.fold++) {
        progress_part(whole, cv.fold, cv.folds.count);
        predict_fold_quietly(&cv);
    }
    FREE(cv.folds.of_row);
    FREE(cv.fold_of_row);
    FREE(cv.columns);
}
