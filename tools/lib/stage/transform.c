#include "stage/transform.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "table/cells.h"

#include <math.h>

const char *const TRANSFORM_NAMES[] = {[TRANSFORM_LOG] = "log", [TRANSFORM_LOG1P] = "log1p", NULL};

static double forward(int method, double y) {
    return method == TRANSFORM_LOG ? log(y) : log1p(y);
}

static double backward(int method, double z) {
    return method == TRANSFORM_LOG ? exp(z) : expm1(z);
}

// exp(log(215000)) is 215000.00000000015. A shorter decimal with the same logarithm is what was
// typed.
static double backward_as_typed(int method, double z) {
    const double y = backward(method, z);
    for (int digits = 12; digits <= 15; digits++) {
        char text[NUMBER_TEXT];
        double rounded = 0;
        snprintf(text, sizeof text, "%.*g", digits, y);
        if (number_parse(text, &rounded) && forward(method, rounded) == z)
            return rounded;
    }
    return y;
}

// A quantile that tied with a count must still tie with it.
static double backward_to_whole(int method, double z) {
    const double y = backward(method, z);
    return forward(method, round(y)) == z ? round(y) : y;
}

static _Noreturn void fail_out_of_range(const Transform *transform, const Column *column,
                                        size_t row, double value) {
    if (transform->undoes)
        fail_at_cell_with(UNDO_ONLY_A_LOG, column, row, "is too large to be a logarithm");
    const bool is_log = transform->method == TRANSFORM_LOG;
    fail_at_cell_with(is_log && value > -1 ? USE_LOG1P : NO_REMEDY, column, row,
                      is_log ? "is not above 0, so it has no logarithm"
                             : "is not above -1, so 1 more has no logarithm");
}

// A missing target stays as it was typed.
static void map_column(const Transform *transform, double (*map)(int, double), Table *table,
                       Column *column) {
    double *values = filled(table->rows, NAN);
    bool has_typed_gaps = false;
    for (size_t i = 0; i < table->rows; i++) {
        double value = 0;
        if (cell_is_missing(column, i)) {
            has_typed_gaps |= !column->numbers;
            continue;
        }
        if (!cell_number(column, i, &value))
            fail_at_cell(column, i, "is not a finite number, so it cannot be transformed");
        values[i] = map(transform->method, value);
        if (!isfinite(values[i]))
            fail_out_of_range(transform, column, i, value);
    }
    const char **typed = has_typed_gaps ? column_cells(column, NULL, table->rows) : NULL;
    column_adopt_numbers(column, values);
    const char **texts = typed ? column_editable_cells(column) : NULL;
    for (size_t i = 0; typed && i < table->rows; i++)
        texts[i] = is_missing(typed[i]) ? typed[i] : texts[i];
    FREE(typed);
}

static double shift_of(const Transform *transform) {
    return transform->method == TRANSFORM_LOG1P;
}

// The mean of a logarithm says nothing of the target's, so any such column goes.
static void ready_learners(Table *table) {
    size_t count = 0;
    char **learners = named_learners(table, &count);
    for (size_t k = 0; k <= count; k++) {
        if (prediction_column(table, learners[k], "prob") ||
            prediction_column(table, learners[k], "class"))
            fail("the predictions are of classes, which have no scale to go back to");
        drop_roles(table, learners[k], "mean");
        drop_roles(table, learners[k], "cv_mean");
    }
    texts_free(learners, count);
}

static void undo_learner(const Transform *transform, Table *table, const char *learner) {
    static const char *const MAPPED[] = {"pred",   "cv",      "median", "cv_median",
                                         "cv_low", "cv_high", NULL};
    drop_roles(table, learner, "term=");
    drop_roles(table, learner, "sd");
    drop_roles(table, learner, "cv_sd");
    for (size_t c = 0; c < table->width; c++) {
        Column *column = table->columns[c];
        const char *role = role_after(column, learner, "");
        if (role_after(column, learner, "q=") || role_after(column, learner, "cv_q="))
            map_column(transform, backward_to_whole, table, column);
        else if (role && text_is_among(role, MAPPED))
            map_column(transform, backward, table, column);
    }
}

static void undo_predictions(const Transform *transform, Table *table) {
    ready_learners(table);
    drop_reasons(table);
    means_put(&transform->means, shift_of(transform), table);
    size_t count = 0;
    char **learners = named_learners(table, &count);
    for (size_t k = 0; k <= count; k++)
        undo_learner(transform, table, learners[k]);
    texts_free(learners, count);
    if (has_interval(table)) {
        map_column(transform, backward, table, table_find(table, ".low"));
        map_column(transform, backward, table, table_find(table, ".high"));
    }
}

static Status apply(const Stage *stage, Table *batch, void *tally) {
    (void)tally;
    const Transform *transform = stage->state;
    Column *y = table_find(batch, ".y");
    if (y)
        map_column(transform, transform->undoes ? backward_as_typed : forward, batch, y);
    if (transform->undoes)
        undo_predictions(transform, batch);
    else if (drop_predictions(batch))
        note("dropped the predictions, which were on the target's old scale");
    return SUCCESS;
}

static Status fit(Stage *stage, const void *settings, Table *table, Report *report) {
    (void)report;
    Transform *transform = stage->state;
    *transform = *(const Transform *)settings;
    if (!transform->undoes || !has_predictions(table))
        target_column(table); // or fails
    if (transform->undoes) {
        if (table_find(table, "." PROB_ABOVE))
            note("'." PROB_ABOVE
                 "' stays as it is, so its limit was on the scale of the logarithm");
        ready_learners(table);
        transform->means = means_fit(table, shift_of(transform));
    }
    return apply(stage, table, NULL);
}

static void store(Archive *file, Stage *stage) {
    Transform *transform = stage->state;
    store_choice(file, "method", &transform->method, TRANSFORM_NAMES);
    store_flag(file, "undo", &transform->undoes);
    means_store(file, &transform->means);
}

static void release(Stage *stage) {
    means_free(&((Transform *)stage->state)->means);
}

static const StageMethods METHODS = {.part = RESCALES,
                                     .size = sizeof(Transform),
                                     .fit = fit,
                                     .apply = apply,
                                     .store = store,
                                     .release = release};

static const Option OPTIONS[] = {
    {"--method", "NAME", "ln(y), or ln(1 + y) for a target that has zeros",
     .into = FIELD(Transform, method), .choices = TRANSFORM_NAMES},
    {"--undo", NULL,
     "map .y and the predictions, intervals and quantiles back, write .mean, and drop .sd",
     .into = FIELD(Transform, undoes)},
    {0}};

const StageType TRANSFORM = {.tool = "transform",
                             .methods = &METHODS,
                             .settings_size = sizeof(Transform),
                             .defaults = &(const Transform){.method = TRANSFORM_LOG},
                             .options = {{OPTIONS, 0}}};
