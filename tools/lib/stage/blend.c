#include "stage/blend.h"

#include "base/memory.h"
#include "base/text.h"
#include "eval/metrics.h"
#include "frame/labels.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "frame/weights.h"
#include "model/blend.h"
#include "stage/member.h"
#include "table/cells.h"

typedef struct {
    Names names; // its features are the members
    int *kinds;
    int task; // as put_task takes it
    Blend blend;
} Blender;

static void add_member(Names *names, const char *learner) {
    for (size_t k = 0; k < names->p; k++)
        if (text_equals(names->features[k], learner))
            return;
    names->features = RESIZE(char *, names->features, names->p + 1);
    names->features[names->p++] = text_copy(learner);
}

static void choose_members(Names *names, const Table *table, NameList listed) {
    for (size_t k = 0; k < listed.count; k++) {
        char *copy = text_copy(listed.texts[k]);
        for (char *list = copy; list;)
            add_member(names, strsep(&list, ","));
        FREE(copy);
    }
    if (listed.count == 0)
        names->features = named_learners(table, &names->p);
    if (names->p == 0)
        fail_with(NAME_THE_MEMBERS, "the table has no column '.NAME.pred', so nothing to blend");
}

// The train rows that have a target, and that every member has predicted out of fold.
static size_t *rows_to_fit(const Table *table, const Names *names, size_t *count) {
    size_t *rows = train_rows(table, count);
    *count = keep_labeled(table, rows, *count, "fitted");
    for (size_t k = 0; k < names->p; k++)
        *count = keep_cross_validated(table, names->features[k], rows, *count);
    return rows;
}

// Numbers with more than two values are classes only if the first member took them so.
static Data targets_of(const Table *table, const size_t *rows, size_t n, Blender *blender) {
    const Column *y = target_column(table);
    Names *names = &blender->names;
    const ValueCounts counts = target_value_counts(table, rows, n);
    blender->task = blended_task(table, names->features, names->p, counts);
    if (blender->task != TASK_BY_TARGET ||
        (!target_has_classes(counts) && member_kind(table, names->features[0]) != GIVES_CLASS_PROB))
        return (Data){.n = n, .y = column_numbers(y, rows, n, "regression needs numbers")};
    Levels levels = column_levels(y, rows, n);
    levels_check_labels(&levels);
    if (levels.count < 2)
        fail("column '.y' has only one class in the rows to fit; two are needed");
    const Data data = {.n = n, .y = class_targets(&levels, n), .classes = levels.count};
    names->classes = levels.count;
    names->labels = levels.names;
    FREE(levels.code);
    return data;
}

static void admit_members(Blender *blender, const Table *table, const Data *data,
                          const size_t *rows) {
    const Names *names = &blender->names;
    blender->kinds = NEW(int, names->p);
    for (size_t k = 0; k < names->p; k++) {
        blender->kinds[k] = member_kind(table, names->features[k]);
        check_member_task(table, names->features[k], data->classes);
        if (data->classes == 2)
            check_member_direction(table, names->features[k], data, rows);
    }
}

static void free_members(Prediction *members, size_t count) {
    for (size_t k = 0; k < count; k++)
        prediction_free(&members[k]);
    FREE(members);
}

static double score_of(const Data *data, const Prediction *held_out) {
    return cv_metric(&(Scored){data->n, data->classes, .is_labeled = data->classes > 2,
                               .y = data->y, .pred = (double *)prediction_values(held_out),
                               .weight = data->weight});
}

static void report_fit(Report *report, const Blender *blender, const Data *data,
                       const Prediction *members, const Prediction *blended) {
    const Names *names = &blender->names;
    const Blend *blend = &blender->blend;
    report_count(report, "train_rows", data->n);
    report_each(report, "weight", names->features, blend->weights, names->p);
    if (blend->classes == 2)
        report_number(report, "bias", blend->bias);
    if (blend->sd_scale > 0)
        report_number(report, "sd_scale", blend->sd_scale);
    double *scores = NEW(double, names->p);
    for (size_t k = 0; k < names->p; k++)
        scores[k] = score_of(data, &members[k]);
    report_number(report, cv_metric_name(data->classes, false), score_of(data, blended));
    report_each(report, cv_metric_name(data->classes, false), names->features, scores, names->p);
    FREE(scores);
}

// Returns the blend of the members' out-of-fold predictions, on the data's rows.
static Prediction fit_weights(Blender *blender, const Table *table, const Data *data,
                              const size_t *rows, Report *report) {
    const Names *names = &blender->names;
    Prediction *members = NEW(Prediction, names->p);
    for (size_t k = 0; k < names->p; k++)
        members[k] = member_held_out(table, names->features[k], names, rows, data->n);
    blender->blend = blend_fit(data, members, names->p);
    const Prediction blended = blend_predict(&blender->blend, members, data->n);
    report_fit(report, blender, data, members, &blended);
    free_members(members, names->p);
    return blended;
}

static Status put_blend(const Blender *blender, Table *table, const Prediction *held_out) {
    const Names *names = &blender->names;
    Prediction *members = NEW(Prediction, names->p);
    for (size_t k = 0; k < names->p; k++) {
        const int kind = member_kind(table, names->features[k]);
        if (kind != blender->kinds[k])
            fail_with(LOAD_THE_SAME_MEMBERS,
                      "learner '%s' gives %s, but gave %s when the blend was fitted",
                      names->features[k], MEMBER_KINDS[kind], MEMBER_KINDS[blender->kinds[k]]);
        members[k] = member_prediction(table, names->features[k], names);
    }
    Prediction prediction = blend_predict(&blender->blend, members, table->rows);
    const Status status = put_prediction(table, NULL, &prediction, held_out, names);
    put_task(table, NULL, blender->task);
    prediction_free(&prediction);
    free_members(members, names->p);
    return status;
}

static Status fit(Stage *stage, const void *settings, Table *table, Report *report) {
    Blender *blender = stage->state;
    choose_members(&blender->names, table, ((const BlendSettings *)settings)->members);
    size_t n = 0, *rows = rows_to_fit(table, &blender->names, &n);
    double *weight = weigh_as_copies(table_find(table, FIT_WEIGHT), rows, &n);
    Data data = targets_of(table, rows, n, blender);
    data.weight = weight;
    admit_members(blender, table, &data, rows);
    Prediction blended = fit_weights(blender, table, &data, rows, report), held_out = {0};
    prediction_place(&blended, rows, n, &held_out, table->rows);
    const Status status = put_blend(blender, table, &held_out);
    prediction_free(&held_out);
    prediction_free(&blended);
    data_free(&data);
    FREE(rows);
    return status;
}

static Status apply(const Stage *stage, Table *batch, void *tally) {
    (void)tally;
    return put_blend(stage->state, batch, &(Prediction){0});
}

static void store_members(Archive *file, Blender *blender) {
    Names *names = &blender->names;
    store_texts(file, "members", &names->features, &names->p);
    archive_check(file, names->p > 0, "members");
    if (file->is_loading)
        blender->kinds = NEW(int, names->p);
    for (size_t k = 0; k < names->p; k++) {
        archive_check(file, is_learner_name(names->features[k]), "members");
        store_choice(file, "gives", &blender->kinds[k], MEMBER_KINDS);
    }
}

static void store(Archive *file, Stage *stage) {
    Blender *blender = stage->state;
    Names *names = &blender->names;
    Blend *blend = &blender->blend;
    store_members(file, blender);
    store_labels(file, names);
    blend->members = names->p;
    blend->classes = names->classes;
    store_numbers(file, "weights", &blend->weights, 1, blend->members);
    store_number(file, "bias", &blend->bias);
    store_number(file, "floor", &blend->floor);
    store_number(file, "sd-scale", &blend->sd_scale);
    store_task(file, &blender->task);
}

static void release(Stage *stage) {
    Blender *blender = stage->state;
    names_free(&blender->names);
    FREE(blender->kinds);
    blend_free(&blender->blend);
}

static const StageMethods METHODS = {.part = BLENDS,
                                     .size = sizeof(Blender),
                                     .fit = fit,
                                     .apply = apply,
                                     .store = store,
                                     .release = release};

static const Option OPTIONS[] = {{"--of", "NAME",
                                  "blend only these learners (default every one that had --as)",
                                  .into = FIELD(BlendSettings, members), .takes_list = true},
                                 {0}};

const StageType BLEND = {.tool = "blend",
                         .methods = &METHODS,
                         .settings_size = sizeof(BlendSettings),
                         .options = {{OPTIONS, 0}},
                         .report_help =
                             "write the weights and the out-of-fold scores, as name and value"};
