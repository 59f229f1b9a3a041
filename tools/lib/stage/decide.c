#include "stage/decide.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/labels.h"
#include "frame/prediction_columns.h"
#include "frame/roles.h"
#include "frame/schema.h"

typedef struct {
    double threshold;
    Names names;
} Decider;

static Column *prob_column(const Table *table) {
    if (predicted_kind(table, TASK_CLASS) == PREDICTS_MANY_CLASSES)
        fail_with(NAME_THE_POSITIVE_EARLIER,
                  "the predictions are of many classes, and a threshold parts only two");
    return needed_column(table, ".prob", CALIBRATE_FIRST);
}

static Status apply(const Stage *stage, Table *batch, void *tally) {
    (void)tally;
    const Decider *decider = stage->state;
    double *prob = read_probabilities(prob_column(batch), NULL, batch->rows);
    for (size_t i = 0; i < batch->rows; i++)
        prob[i] = prob[i] >= decider->threshold;
    table_put_labels(batch, ".class", decider->names.labels, 2, prob);
    table_drop(batch, ".cv_class");
    FREE(prob);
    return SUCCESS;
}

// Where the table does not show both labels, they are 0 and 1.
static Names labels_for(const Table *table) {
    Classes classes = fitted_classes(table);
    if (classes.count >= 2) {
        require_two_classes(table, &classes);
        FREE(classes.actual);
        return (Names){.classes = 2, .labels = classes.names};
    }
    const Names codes = {.classes = 2, .labels = NEW(char *, 2)};
    codes.labels[0] = text_copy("0");
    codes.labels[1] = text_copy("1");
    if (classes.count == 1 && find_label(classes.names[0], codes.labels, 2) == ABSENT)
        fail_with(NAME_THE_POSITIVE_OR_LOAD,
                  "the only label is '%.80s', which does not say which class '.prob' is for",
                  classes.names[0]);
    if (classes.count == 0)
        note("the table has no labels, so '.class' is 1 for the positive class and 0 otherwise");
    classes_free(&classes);
    return codes;
}

static Status fit(Stage *stage, const void *settings, Table *table, Report *report) {
    Decider *decider = stage->state;
    prob_column(table); // or fails, before any other complaint
    *decider = (Decider){((const DecideSettings *)settings)->threshold, labels_for(table)};
    report_number(report, "threshold", decider->threshold);
    report_text(report, "positive", decider->names.labels[1]);
    return apply(stage, table, NULL);
}

static void store(Archive *file, Stage *stage) {
    Decider *decider = stage->state;
    store_number(file, "threshold", &decider->threshold);
    store_labels(file, &decider->names);
    archive_check(file, decider->names.classes == 2, "classes");
}

static void release(Stage *stage) {
    names_free(&((Decider *)stage->state)->names);
}

static const StageMethods METHODS = {.part = DECIDES,
                                     .size = sizeof(Decider),
                                     .fit = fit,
                                     .apply = apply,
                                     .store = store,
                                     .release = release};

static const Option OPTIONS[] = {
    {"--threshold", "P", "the least .prob that is called positive",
     .into = FIELD(DecideSettings, threshold), .range = BETWEEN(0, 1)},
    {"--cost-ratio", "R",
     "the cost of a miss over that of a false alarm; the same as --threshold 1/(1 + R)",
     .into = FIELD(DecideSettings, cost_ratio), .range = POSITIVE},
    {0}};

static void check(const Options *given, void *settings) {
    DecideSettings *decide = settings;
    options_exclude(given, "--threshold", "--cost-ratio");
    if (!isnan(decide->cost_ratio))
        decide->threshold = threshold_for_costs(decide->cost_ratio);
}

const StageType DECIDE = {.tool = "decide",
                          .methods = &METHODS,
                          .settings_size = sizeof(DecideSettings),
                          .defaults = &(const DecideSettings){.threshold = 0.5, .cost_ratio = NAN},
                          .options = {{OPTIONS, 0}},
                          .check = check,
                          .report_help =
                              "write the threshold and the positive label, as name and value"};
