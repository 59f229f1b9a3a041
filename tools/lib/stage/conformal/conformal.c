#include "stage/conformal/conformal.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/prediction_names.h"
#include "numeric/array.h"
#include "stage/conformal/calibrating.h"
#include "stage/conformal/sets.h"
#include "stage/conformal/strata.h"
#include "stage/conformal/values.h"

const char *const MEASURES[] = {"error",      "error/sd", "prob", "sigmoid",
                                "class-prob", "pearson",  NULL};

// It counts the new rows that have no stratum of their own.
static void *open_tally(const Stage *stage) {
    (void)stage;
    return NEW(size_t, 1);
}

static Status apply(const Stage *stage, Table *batch, void *tally) {
    const Conformal *conformal = stage->state;
    size_t *stratum_of_row = strata_of_rows(conformal, batch);
    for (size_t i = 0; tally && i < batch->rows; i++)
        *(size_t *)tally += stratum_of_row[i] == POOLED;
    drop_decisions(batch);
    if (is_of_values(conformal))
        put_values(conformal, stratum_of_row, batch);
    else
        put_sets(conformal, stratum_of_row, batch);
    FREE(stratum_of_row);
    return SUCCESS;
}

static void close_tally(const Stage *stage, void *tally) {
    const Conformal *conformal = stage->state;
    const size_t pooled = *(size_t *)tally;
    if (conformal->by && !is_by_class(conformal) && pooled > 0)
        warn("column '%.200s': %zu of the rows have a value that was rare or unseen, and are "
             "calibrated as all rows together",
             conformal->by + strspn(conformal->by, "."), pooled);
    FREE(tally);
}

static Status fit(Stage *stage, const void *given, Table *table, Report *report) {
    const ConformalSettings *settings = given;
    Conformal *conformal = stage->state;
    pred_column(table); // or fails, before any other complaint
    double *levels = sorted_copy(settings->quantiles.at, settings->quantiles.count);
    *conformal = (Conformal){
        .level = settings->level,
        .by = settings->by.count > 0 ? strata_column(table, settings->by) : NULL,
        .quantiles = {.count = drop_repeats(levels, settings->quantiles.count), .at = levels},
        .has_limit = !isnan(settings->limit),
        .limit = settings->limit};
    calibrate_conformal(conformal, table, settings->task, report);
    return apply(stage, table, NULL);
}

static void store_values(Archive *file, Conformal *conformal) {
    bool has_quantiles = conformal->quantiles.count > 0;
    store_optional_flag(file, "about-median", &conformal->has_median);
    store_optional_flag(file, "writes-quantiles", &has_quantiles);
    if (has_quantiles)
        quantile_levels_store(file, &conformal->quantiles);
    store_optional_flag(file, "has-limit", &conformal->has_limit);
    if (conformal->has_limit)
        store_number(file, "limit", &conformal->limit);
}

static void store_classes(Archive *file, Conformal *conformal) {
    store_labels(file, &conformal->names);
    const size_t classes = conformal->names.classes;
    archive_check(file, conformal->measure == BY_CLASS_PROB ? classes > 0 : classes == 2,
                  "classes");
    if (conformal->measure == BY_SIGMOID)
        platt_store(file, &conformal->sigmoid);
}

static void store_distribution(Archive *file, const Conformal *conformal, Stratum *stratum) {
    store_optional_flag(file, "equal-tails", &stratum->has_equal_tails);
    distribution_store(file, &stratum->distribution);
    archive_check(file,
                  has_distribution(stratum) || !(conformal->has_limit || stratum->has_equal_tails),
                  "distribution");
}

static void store_strata(Archive *file, Conformal *conformal) {
    store_optional_text(file, "by", &conformal->by);
    size_t strata = conformal->strata;
    if (conformal->by)
        store_length(file, "strata", &strata);
    archive_check(file,
                  is_by_class(conformal) ? strata == conformal->names.classes + 1 : strata > 0,
                  "strata");
    while (conformal->strata < strata)
        new_stratum(conformal, NULL);
    for (size_t s = 0; s < strata; s++) {
        if (s != POOLED) {
            store_text(file, "stratum", &conformal->stratum[s].name);
            store_number(file, "quantile", &conformal->stratum[s].quantile);
        }
        store_distribution(file, conformal, conformal->stratum + s);
    }
}

static void store(Archive *file, Stage *stage) {
    Conformal *conformal = stage->state;
    if (file->is_loading)
        new_stratum(conformal, NULL);
    store_number(file, "level", &conformal->level);
    store_choice(file, "score", &conformal->measure, MEASURES);
    store_number(file, "quantile", &conformal->stratum[POOLED].quantile);
    store_optional_flag(file, "counts", &conformal->is_of_counts);
    store_optional_flag(file, "whole", &conformal->are_whole);
    if (conformal->is_of_counts)
        store_number(file, "power", &conformal->power);
    if (is_of_values(conformal))
        store_values(file, conformal);
    else
        store_classes(file, conformal);
    store_strata(file, conformal);
}

static void release(Stage *stage) {
    Conformal *conformal = stage->state;
    for (size_t s = 0; s < conformal->strata; s++) {
        FREE(conformal->stratum[s].name);
        distribution_free(&conformal->stratum[s].distribution);
    }
    FREE(conformal->stratum);
    FREE(conformal->by);
    FREE(conformal->quantiles.at);
    names_free(&conformal->names);
}

static const StageMethods METHODS = {.part = DECIDES,
                                     .size = sizeof(Conformal),
                                     .fit = fit,
                                     .open_tally = open_tally,
                                     .apply = apply,
                                     .close_tally = close_tally,
                                     .store = store,
                                     .release = release};

static const Option OPTIONS[] = {
    {"--level", "P", "the share of new rows whose target is to be covered",
     .into = FIELD(ConformalSettings, level), .range = {0, 1, true, true}},
    {"--quantiles", "P", "also write a value's quantile at each of these levels, as .q=P",
     .into = FIELD(ConformalSettings, first_quantile), .range = {0, 1, true, true},
     .takes_list = true},
    {"--above", "LIMIT", "also write .prob_above, the chance that .y is greater",
     .into = FIELD(ConformalSettings, limit), .range = {-INFINITY, INFINITY, true, true}},
    {"--by", "NAME", "calibrate each value of this column apart, or with .y each class",
     .into = FIELD(ConformalSettings, by)},
    {"--task", "KIND", "what .pred is (default as for score)",
     .into = FIELD(ConformalSettings, task), .choices = TASK_NAMES},
    {0}};

static void check(const Options *given, void *settings) {
    const Setting *quantiles = option_given(given, "--quantiles");
    if (quantiles)
        ((ConformalSettings *)settings)->quantiles =
            (QuantileLevels){.count = quantiles->count, .at = quantiles->values};
}

const StageType CONFORMAL = {.tool = "conformal",
                             .methods = &METHODS,
                             .settings_size = sizeof(ConformalSettings),
                             .defaults = &(const ConformalSettings){.level = 0.9,
                                                                    .task = TASK_BY_TARGET,
                                                                    .first_quantile = NAN,
                                                                    .limit = NAN},
                             .options = {{OPTIONS, 0}},
                             .check = check,
                             .report_help = "write the rank and the quantile, as name and value"};

double conformal_level(const Stage *stage) {
    return stage->type->methods == &METHODS ? ((const Conformal *)stage->state)->level : 0;
}

Stage conformal_view(const Stage *stage, QuantileLevels quantiles) {
    static const Stratum NORMAL = {.quantile = NORMAL_95};
    Conformal view = {.level = 0.95,
                      .measure = BY_ERROR_IN_SDS,
                      .strata = 1,
                      .stratum = (Stratum *)&NORMAL,
                      .is_assumed = true};
    if (stage)
        view = *(const Conformal *)stage->state;
    view.quantiles = quantiles;
    view.has_limit = false;
    const Stratum *pooled = view.stratum + POOLED;
    for (size_t l = 0; l < quantiles.count && has_distribution(pooled); l++)
        if (!distribution_reaches(&pooled->distribution, quantiles.at[l]))
            fail("the model was calibrated on too few rows for the level %.10g", quantiles.at[l]);
    return (Stage){.type = &CONFORMAL, .state = COPY(Conformal, &view, 1)};
}

void conformal_keep_strata(const Stage *stage, Table *table) {
    const Conformal *conformal = stage->state;
    if (stage->type->methods != &METHODS || !conformal->by || is_by_class(conformal) ||
        is_prediction_name(conformal->by) || table_find(table, conformal->by))
        return;
    const Column *own = find_as_named(table, conformal->by);
    if (own)
        table_put_copy(table, conformal->by, own);
}
