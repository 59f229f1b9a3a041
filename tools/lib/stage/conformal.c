#include "stage/conformal.h"

#include "base/memory.h"
#include "base/text.h"
#include "eval/conformity.h"
#include "frame/dependence.h"
#include "frame/labels.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "model/platt.h"
#include "numeric/array.h"
#include "select/partition.h"
#include "stage/held_out.h"
#include "table/cells.h"

// The nonconformity measures. For a class, the score is 1 less its probability.
enum { BY_ERROR, BY_ERROR_IN_SDS, BY_PROB, BY_SIGMOID, BY_CLASS_PROB, BY_PEARSON };
static const char *const MEASURES[] = {"error",      "error/sd", "prob", "sigmoid",
                                       "class-prob", "pearson",  NULL};

static const double LEAST_MEAN = 1e-9; // so that every count has a scale

typedef struct {
    double level, quantile;
    int measure;
    bool is_of_counts; // whose bounds are not below 0
    bool are_whole;    // so that an interval must hold at least the count nearest to .pred
    double power;      // of .pred, to which a count's variance is in proportion
    Names names;       // of the classes
    Platt sigmoid;     // of .pred, where there is no held-out .prob
} Conformal;

static bool is_of_values(const Conformal *conformal) {
    return conformal->measure == BY_ERROR || conformal->measure == BY_ERROR_IN_SDS ||
           conformal->measure == BY_PEARSON;
}

static double *expected_counts(const Table *table, const HeldOut *of) {
    double *mean = held_out_predictions(table, of, "it must be a value");
    for (size_t k = 0; k < of->count; k++)
        mean[k] = fmax(mean[k], LEAST_MEAN);
    return mean;
}

// The unit in which each row's error is measured.
static double *scales_of(const Conformal *conformal, const Table *table, const HeldOut *of) {
    if (conformal->measure == BY_ERROR)
        return filled(of->count, 1);
    if (conformal->measure == BY_ERROR_IN_SDS)
        return read_sds(held_out_sd(table, of), of->rows, of->count);
    double *scale = expected_counts(table, of);
    for (size_t k = 0; k < of->count; k++)
        scale[k] = pow(scale[k], conformal->power / 2);
    return scale;
}

// The variance power comes from the train rows, as nothing may be fitted on calib rows.
static double power_for(const Table *table) {
    size_t count = 0;
    FREE(labeled_rows(table, SET_TRAIN, &count));
    if (count == 0)
        return 1;
    HeldOut train =
        held_out_rows(table, table_find(table, ".cv") ? OUT_OF_FOLD : IN_SAMPLE, (NameList){0});
    double *y = target_counts(table, train.rows, train.count);
    double *mean = expected_counts(table, &train);
    const double power = variance_power(y, mean, train.weight, train.count);
    FREE(mean);
    FREE(y);
    held_out_free(&train);
    return power;
}

static double *value_scores(Conformal *conformal, const Table *table, const HeldOut *held) {
    const size_t n = held->count, *rows = held->rows;
    const Column *sd = table_find(table, ".sd") ? held_out_sd(table, held) : NULL;
    if (!sd && table_find(table, ".sd") && !conformal->is_of_counts)
        note("the table has no '.cv_sd' beside '.cv', so every interval has the same width");
    conformal->measure = sd ? BY_ERROR_IN_SDS : conformal->is_of_counts ? BY_PEARSON : BY_ERROR;
    if (conformal->measure == BY_PEARSON)
        conformal->power = power_for(table);
    double *scores = column_numbers(target_column(table), rows, n, "it must be a value");
    double *pred = held_out_predictions(table, held, "it must be a value");
    double *scale = scales_of(conformal, table, held);
    conformal->are_whole = conformal->is_of_counts;
    for (size_t k = 0; k < n; k++) {
        conformal->are_whole &= scores[k] == floor(scores[k]);
        if (sd && scale[k] == 0)
            fail_at_cell(sd, rows[k], "is zero, so it cannot scale an error");
        scores[k] = fabs(scores[k] - pred[k]) / scale[k];
    }
    FREE(pred);
    FREE(scale);
    return scores;
}

// A row of probabilities for each listed row.
static double *probabilities(const Conformal *conformal, const Table *table, const HeldOut *of) {
    if (conformal->measure == BY_CLASS_PROB)
        return require_class_probabilities(table, of->source == OUT_OF_FOLD ? "cv_prob=" : "prob=",
                                           &conformal->names, of->rows, of->count);
    double *one = conformal->measure == BY_PROB
                      ? read_probabilities(needed_column(table, ".prob", CALIBRATE_FIRST), of->rows,
                                           of->count)
                      : held_out_predictions(table, of, "every row needs a score");
    double *both = NEW(double, 2 * of->count);
    for (size_t k = 0; k < of->count; k++) {
        both[2 * k + 1] =
            conformal->measure == BY_PROB ? one[k] : platt_probability(&conformal->sigmoid, one[k]);
        both[2 * k] = 1 - both[2 * k + 1];
    }
    FREE(one);
    return both;
}

// A class that the learner never saw has the probability 0.
static double *class_scores(const Conformal *conformal, const Table *table, const HeldOut *held,
                            const size_t *class_of_row) {
    double *prob = probabilities(conformal, table, held), *scores = filled(held->count, 1);
    for (size_t k = 0; k < held->count; k++)
        if (class_of_row[held->rows[k]] != ABSENT)
            scores[k] -= prob[k * conformal->names.classes + class_of_row[held->rows[k]]];
    FREE(prob);
    return scores;
}

// Out of fold, the sigmoid is the one that platt fits. On calib rows nothing may be fitted, or the
// guarantee would not be exact.
static Platt sigmoid_for(const Table *table, const HeldOut *held, const size_t *class_of_row) {
    Platt sigmoid = {.a = -1};
    if (held->source != OUT_OF_FOLD)
        return sigmoid;
    Data data = {.n = held->count,
                 .x = held_out_predictions(table, held, "a fitted row needs a score"),
                 .y = signs_of_rows(class_of_row, held->rows, held->count),
                 .weight = COPY(double, held->weight, held->count)};
    Platt fitted;
    if (!platt_fit(&data, &fitted).failed)
        sigmoid = fitted;
    data_free(&data);
    return sigmoid;
}

static double *two_class_scores(Conformal *conformal, const Table *table, const HeldOut *held) {
    const Classes classes = fitted_classes(table);
    require_two_classes(table, &classes);
    conformal->names = (Names){.classes = 2, .labels = classes.names};
    const bool has_prob = held->source == ON_CALIB_ROWS && table_find(table, ".prob") &&
                          !held->are_in_sample_for_prob;
    conformal->measure = has_prob ? BY_PROB : BY_SIGMOID;
    conformal->sigmoid = sigmoid_for(table, held, classes.actual);
    double *scores = class_scores(conformal, table, held, classes.actual);
    FREE(classes.actual);
    return scores;
}

static double *many_class_scores(Conformal *conformal, const Table *table, const HeldOut *held) {
    if (held->are_in_sample_for_prob)
        fail_with(LEAVE_ROWS_FOR_BOTH,
                  "platt was fitted on every calib row, as they are too few to share");
    conformal->measure = BY_CLASS_PROB;
    conformal->names = labels_in_roles(table, "prob=");
    if (conformal->names.classes < 2)
        fail_with(CALIBRATE_FIRST, "the table has no '.prob=LABEL' for each class");
    size_t *class_of_row = class_numbers(table, &conformal->names, held->rows, held->count);
    double *scores = class_scores(conformal, table, held, class_of_row);
    FREE(class_of_row);
    return scores;
}

static void bound_counts(const Conformal *conformal, double *low, double *high, size_t n) {
    for (size_t i = 0; i < n; i++) {
        const double nearest = round((low[i] + high[i]) / 2);
        low[i] = fmax(conformal->are_whole ? fmin(low[i], nearest) : low[i], 0);
        high[i] = fmax(high[i], conformal->are_whole ? nearest : 0);
    }
}

static void put_interval(const Conformal *conformal, Table *table) {
    const size_t n = table->rows;
    if (conformal->measure == BY_ERROR_IN_SDS)
        needed_column(table, ".sd", LOAD_THE_SAME_MEMBERS);
    double *low = column_numbers(pred_column(table), NULL, n, "every row needs a value");
    double *high = COPY(double, low, n),
           *scale = scales_of(conformal, table, &(HeldOut){.source = IN_SAMPLE, .count = n});
    add_multiple(low, -conformal->quantile, scale, n);
    add_multiple(high, conformal->quantile, scale, n);
    FREE(scale);
    if (conformal->is_of_counts)
        bound_counts(conformal, low, high, n);
    if (table_find(table, ".low") || table_find(table, ".high"))
        fail("the table has a '.low' or '.high' of its own, which would be replaced; rename it");
    table_adopt_numbers(table, ".low", low);
    table_adopt_numbers(table, ".high", high);
}

static void put_sets(const Conformal *conformal, Table *table) {
    const Names *names = &conformal->names;
    double *prob =
        probabilities(conformal, table, &(HeldOut){.source = IN_SAMPLE, .count = table->rows});
    for (size_t c = 0; c < names->classes; c++) {
        const char **is_in = NEW(const char *, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            is_in[i] = 1 - prob[i * names->classes + c] <= conformal->quantile ? "1" : "0";
        char *name = text_format(".in=%s", names->labels[c]);
        table_adopt_texts(table, name, is_in);
        FREE(name);
    }
    FREE(prob);
}

static Status apply(const Stage *stage, Table *batch, void *tally) {
    (void)tally;
    drop_decisions(batch);
    if (is_of_values(stage->state))
        put_interval(stage->state, batch);
    else
        put_sets(stage->state, batch);
    return SUCCESS;
}

// A new row's score is as likely to take any rank among the n + 1 as any other.
static size_t rank_for(double level, const HeldOut *held) {
    const size_t rank = partition_size(level, held->count + 1);
    if (rank > held->count)
        fail_with(HOLD_MORE_OUT, "%zu %s rows are too few for the level %.10g, which needs %.0f",
                  held->count, held->source == OUT_OF_FOLD ? "out-of-fold" : "calib", level,
                  ceil(level / (1 - level) * (1 - 1e-9)));
    return rank;
}

static void note_empty_sets(const Conformal *conformal, const Table *table) {
    const size_t classes = conformal->names.classes;
    Column *const *sets = table->columns + table->width - classes;
    size_t empty = 0;
    for (size_t i = 0; i < table->rows; i++) {
        size_t c = 0;
        while (c < classes && *CELL_TEXT(sets[c], i) == '0')
            c++;
        empty += c == classes;
    }
    if (empty > 0)
        note("%zu of the %zu sets are empty: no class is likely enough there, and the level is met "
             "without them",
             empty, table->rows);
}

static Source source_for(const Table *table) {
    if (has_calib_rows(table))
        return ON_CALIB_ROWS;
    if (!table_find(table, ".cv"))
        fail_with(HOLD_ROWS_OUT, "no held-out predictions, and in-sample errors are too small");
    return OUT_OF_FOLD;
}

static void choose_quantile(Conformal *conformal, const Table *table, const HeldOut *held,
                            const double *scores, size_t rank, Report *report) {
    size_t *fold = held->time && is_of_values(conformal) ? held_out_folds(table, held) : NULL;
    const Conformity conformity = {.n = held->count,
                                   .score = scores,
                                   .weight = held->weight,
                                   .group = held->group,
                                   .time = held->time,
                                   .fold = fold};
    const double level = conformal->level, effective = conformity_effective_rows(&conformity);
    const double growth = conformity_growth(&conformity);
    conformal->quantile = growth * conformity_quantile(&conformity, level, rank, effective);
    FREE(fold);
    warn_if_one_cluster(held->group, held->time, held->count);
    if (!held->time && effective < (double)held->count && level * (effective + 1) > effective)
        warn(
            "the held-out rows are worth %.0f independent ones, too few to promise the level %.10g",
            effective, level);
    report_count(report, "rows", held->count);
    report_text(report, "source", held->source == OUT_OF_FOLD ? "cv" : "calib");
    report_number(report, "level", level);
    report_count(report, "rank", rank);
    report_text(report, "score", MEASURES[conformal->measure]);
    report_number(report, "quantile", conformal->quantile);
    if (effective < (double)held->count)
        report_number(report, "effective_rows", effective);
    if (held->time)
        report_number(report, "growth", growth);
    if (conformal->measure == BY_PEARSON)
        report_number(report, "power", conformal->power);
}

static Status fit(Stage *stage, const void *given, Table *table, Report *report) {
    static double *(*const SCORES[])(Conformal *, const Table *, const HeldOut *) = {
        [PREDICTS_VALUES] = value_scores,
        [PREDICTS_TWO_CLASSES] = two_class_scores,
        [PREDICTS_MANY_CLASSES] = many_class_scores};
    const ConformalSettings *settings = given;
    Conformal *conformal = stage->state;
    pred_column(table); // or fails, before any other complaint
    HeldOut held = held_out_rows(table, source_for(table), (NameList){0});
    keep_second_half(&held, table);
    const size_t rank = rank_for(settings->level, &held);
    conformal->level = settings->level;
    const TaskSchema task = task_schema(table, settings->task);
    conformal->is_of_counts = task.stated == TASK_COUNT;
    double *scores = SCORES[task.kind](conformal, table, &held);
    choose_quantile(conformal, table, &held, scores, rank, report);
    FREE(scores);
    held_out_free(&held);
    if (!isfinite(conformal->quantile))
        return failure(RESCALE_TARGET, "the held-out errors overflow");
    const Status status = apply(stage, table, NULL);
    if (!is_of_values(conformal))
        note_empty_sets(conformal, table);
    return status;
}

static void store(Archive *file, Stage *stage) {
    Conformal *conformal = stage->state;
    store_number(file, "level", &conformal->level);
    store_choice(file, "score", &conformal->measure, MEASURES);
    store_number(file, "quantile", &conformal->quantile);
    store_optional_flag(file, "counts", &conformal->is_of_counts);
    store_optional_flag(file, "whole", &conformal->are_whole);
    if (conformal->measure == BY_PEARSON)
        store_number(file, "power", &conformal->power);
    if (is_of_values(conformal))
        return;
    store_labels(file, &conformal->names);
    const size_t classes = conformal->names.classes;
    archive_check(file, conformal->measure == BY_CLASS_PROB ? classes > 0 : classes == 2,
                  "classes");
    if (conformal->measure == BY_SIGMOID)
        platt_store(file, &conformal->sigmoid);
}

static void release(Stage *stage) {
    names_free(&((Conformal *)stage->state)->names);
}

static const StageMethods METHODS = {.part = DECIDES,
                                     .size = sizeof(Conformal),
                                     .fit = fit,
                                     .apply = apply,
                                     .store = store,
                                     .release = release};

static const Option OPTIONS[] = {
    {"--level", "P", "the share of new rows whose target is to be covered",
     .into = FIELD(ConformalSettings, level), .range = {0, 1, true, true}},
    {"--task", "KIND", "what .pred is (default as for score)",
     .into = FIELD(ConformalSettings, task), .choices = TASK_NAMES},
    {0}};

const StageType CONFORMAL = {.tool = "conformal",
                             .methods = &METHODS,
                             .settings_size = sizeof(ConformalSettings),
                             .defaults =
                                 &(const ConformalSettings){.level = 0.9, .task = TASK_BY_TARGET},
                             .options = {{OPTIONS, 0}},
                             .report_help = "write the rank and the quantile, as name and value"};

double conformal_level(const Stage *stage) {
    return stage->type->methods == &METHODS ? ((const Conformal *)stage->state)->level : 0;
}
