#include "stage/training.h"

#include "base/memory.h"
#include "base/text.h"
#include "data/allreduce.h"
#include "frame/dependence.h"
#include "frame/indicators.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "frame/weights.h"
#include "kernel/expression.h"
#include "kernel/structure.h"
#include "numeric/array.h"
#include "stage/offset.h"
#include "table/cells.h"

enum { FEWEST_ROWS_TO_JUDGE = 5 };

Levels pooled_levels(const Data *data, const Column *column, const size_t *rows, size_t count) {
    const Levels own = column_levels(column, rows, count);
    const size_t first = global_offset(data, own.count), total = global_count(data, own.count);
    char **names = global_texts(data, own.names, own.count);
    const Levels pooled = levels_of((const char *const *)names, total);
    for (size_t i = 0; i < count; i++)
        own.code[i] = pooled.code[first + own.code[i]];
    texts_free(names, total);
    texts_free(own.names, own.count);
    FREE(pooled.code);
    return (Levels){.count = pooled.count, .names = pooled.names, .code = own.code};
}

static void check_classes(const Levels *levels, size_t rows, bool takes_many) {
    size_t numbers = 0, fractions = 0;
    const char *word = NULL;
    for (size_t k = 0; k < levels->count; k++) {
        const char *name = levels->names[k];
        numbers += is_number(name);
        fractions += is_number(name) && strtod(name, NULL) != floor(strtod(name, NULL));
        word = is_number(name) ? word : name;
    }
    const bool are_many = levels->count > FEW_LEVELS, are_sparse = 2 * levels->count > rows;
    if ((levels->count > 2 && fractions > 0 && (are_many || are_sparse)) ||
        (are_many && are_sparse && levels->count <= MOST_CLASSES))
        fail_with(USE_A_REGRESSION, "column '.y' has %zu values, %s, so they are not classes",
                  levels->count, fractions > 0 ? "some of them fractions" : "few of them repeated");
    levels_check_labels(levels);
    if (levels->count < 2)
        fail("column '.y' has only one class, '%.80s', in the train rows; two are needed",
             levels->names[0]);
    if (levels->count > 2 && !takes_many)
        fail_with(USE_A_MANY_CLASS_LEARNER,
                  "column '.y' has %zu classes, but this fit takes only two", levels->count);
    if (levels->count > 2 && numbers > 0 && word)
        warn("column '.y' mixes numbers with text; '%.80s' is fitted as a class of its own", word);
}

// A class of one row is most often a typo.
static void warn_of_lone_rows(const Table *table, const Training *training, const Levels *levels) {
    const size_t n = training->data.n;
    double *members = level_counts(levels, n);
    size_t first = 0, lone = 0;
    for (size_t i = 0; i < n; i++)
        if (members[levels->code[i]] == 1 && lone++ == 0)
            first = i;
    if (lone > 0 && n >= FEWEST_ROWS_TO_JUDGE && data_has_all_rows(&training->data))
        warn("line %zu, column '.y': '%.80s' is a class of one row (%zu of the %zu classes %s); "
             "check its spelling",
             table->lines[training->rows[first]], levels->names[levels->code[first]], lone,
             levels->count, lone == 1 ? "is" : "are");
    FREE(members);
}

// `levels` are those of the rows that have weight. The message names the first label they lack.
static void check_weightless_classes(const Table *table, const Data *data, const Levels *levels) {
    size_t count = 0, *rows = labeled_rows(table, SET_TRAIN, &count), k = 0;
    Levels all = pooled_levels(data, target_column(table), rows, count);
    while (k < levels->count && labels_match(all.names[k], levels->names[k]))
        k++;
    const char *label = k < all.count ? all.names[k] : NULL;
    if (label && levels->count < 2)
        fail("every train row of class '%.80s' has the weight 0, which leaves only one class",
             label);
    if (label)
        warn_with(
            levels->count == 2 ? WEIGH_THE_CLASS : NO_REMEDY,
            "every train row of class '%.80s' has the weight 0, so the model lacks that class",
            label);
    levels_free(&all);
    FREE(rows);
}

// Returns the share of the weight that each class had.
static double *balance(const Data *data, const Levels *levels) {
    double *mass = NEW(double, levels->count);
    for (size_t i = 0; i < data->n; i++)
        mass[levels->code[i]] += data->weight[i];
    global_sums(data, mass, levels->count);
    const double even = sum(mass, levels->count) / (double)levels->count;
    for (size_t i = 0; i < data->n; i++)
        data->weight[i] *= even / mass[levels->code[i]];
    scale_by(mass, 1 / sum(mass, levels->count), levels->count);
    return mass;
}

static void take_labels(Training *training, const TrainingSettings *settings, const Table *table,
                        Task task, TrainSummary *summary) {
    Data *data = &training->data;
    Levels levels = pooled_levels(data, target_column(table), training->rows, data->n);
    if (training->weights)
        check_weightless_classes(table, data, &levels);
    check_classes(&levels, training->total_rows, task.takes_many_classes && !settings->is_signed);
    warn_of_lone_rows(table, training, &levels);
    data->y = class_targets(&levels, data->n);
    if (settings->is_balanced)
        training->class_shares = balance(data, &levels);
    training->label_count = levels.count;
    if (settings->is_signed) {
        summary->signs = levels.count;
        summary->sign_labels = levels.names;
    } else {
        data->classes = summary->names.classes = levels.count;
        summary->names.labels = levels.names;
    }
    FREE(levels.code);
}

static double *target_amounts(const Table *table, const size_t *rows, size_t count, double power) {
    const Column *column = target_column(table);
    double *y = column_amounts(column, rows, count, "an amount is a number",
                               "is negative, and the Tweedie loss is for amounts of 0 or more");
    for (size_t i = 0; power == 2 && i < count; i++)
        if (y[i] == 0)
            fail_at_cell_with(LOWER_THE_POWER, column, rows[i],
                              "is not above 0, as the gamma deviance needs");
    return y;
}

static void take_counts(Training *training, const Table *table, double power) {
    Data *data = &training->data;
    data->are_counts = true;
    data->power = power;
    data->y = power > 0 ? target_amounts(table, training->rows, data->n, power)
                        : target_counts(table, training->rows, data->n);
    if (global_count(data, sum(data->y, data->n) > 0) == 0)
        fail("column '.y' is 0 in every train row, so there is no rate to fit");
}

static void take_offset(Training *training, const Column *column, bool is_exposure) {
    Data *data = &training->data;
    training->offset = offset_values(column, is_exposure);
    data->offset = gather(training->offset, 1, training->rows, data->n);
    if (is_exposure)
        exposure_review(column);
    else
        offset_review(column->table, column, data);
}

// Whether a later tool would take the target for classes, and the fitted values for their scores.
// Values that are fitted to −1 and +1 are scores. Every rank's rows count, so that all agree.
static bool is_mistakable(const Data *data, ValueCounts counts) {
    const size_t total = global_count(data, counts.distinct);
    double *values = global_values(data, counts.values, counts.distinct),
           *sorted = sorted_copy(values, total);
    const bool result = drop_repeats(sorted, total) == 2 && !(sorted[0] == -1 && sorted[1] == 1);
    FREE(sorted);
    FREE(values);
    return result;
}

static void take_targets(Training *training, const TrainingSettings *settings, const Table *table,
                         Task task, TrainSummary *summary) {
    const Column *y = target_column(table);
    Data *data = &training->data;
    const ValueCounts counts = target_value_counts(table, training->rows, data->n);
    if (settings->is_signed || task.kind == TASK_CLASSES ||
        (task.kind == TASK_EITHER && is_classification(table, counts))) {
        take_labels(training, settings, table, task, summary);
        return;
    }
    if (settings->is_balanced)
        fail_usage_with(SEE_SIGNED, "this fit is a regression");
    if (task.kind == TASK_COUNTS)
        take_counts(training, table, task.power);
    else
        data->y = column_numbers_with(SIGN_THE_LABELS, y, training->rows, data->n);
    if (data->are_counts || is_mistakable(data, counts))
        training->task = data->are_counts ? TASK_COUNT : TASK_REGRESS;
    if (target_has_classes(counts) && !data->are_counts && data->n > 2 && data_has_all_rows(data))
        note_with(SIGN_TO_CLASSIFY, "the target has two values and is fitted as a number");
}

static size_t *pooled_codes(const Training *training, const Column *column) {
    if (!column)
        return NULL;
    const Levels levels = pooled_levels(&training->data, column, training->rows, training->data.n);
    texts_free(levels.names, levels.count);
    return levels.code;
}

static void take_dependence(Training *training, const Table *table) {
    Data *data = &training->data;
    data->group = pooled_codes(training, group_column(table, training->rows, data->n));
    data->time = pooled_codes(training, time_column(table, training->rows, data->n));
}

static size_t *feature_sources(const Table *table, const Names *names, const Data *data) {
    Column **features = table_require_all(table, names->features, names->p);
    const Sources sources = infer_sources(features, names->p, data);
    texts_free(sources.names, sources.count);
    FREE(features);
    return sources.of_feature;
}

static void keep_features_in(const char *kernel, Names *names) {
    Expression expression;
    const Status status =
        expression_parse(kernel, &(Vocabulary){names->p, names->features, false}, &expression);
    if (status.failed)
        fail("%s", status.cause);
    size_t kept = 0;
    for (size_t d = 0; d < names->p; d++)
        if (kernel_reads(&expression.kernel, d))
            names->features[kept++] = names->features[d];
        else
            FREE(names->features[d]);
    if (kept == 0)
        fail("the kernel is constant, so it reads no feature");
    names->p = kept;
    expression_free(&expression);
}

static const Column *chosen_weights(const TrainingSettings *settings, const Table *table) {
    const Column *column = weight_column(table, settings->weight);
    if (column && settings->weight.count == 0 && settings->takes_weights)
        note("weighing the rows by column '" FIT_WEIGHT "', as an earlier learner did");
    if (!column || settings->takes_weights)
        return column;
    warn("this fit cannot weigh its rows, so it ignores column '" FIT_WEIGHT "'");
    return NULL;
}

// The names become those of the encoded features, which are returned as a table.
static Table *encode_for_model(const TrainingSettings *settings, const Table *table,
                               const Training *training, TrainSummary *summary) {
    const EncoderSettings for_model = {.categorical = settings->categorical,
                                       .common = {.method = AS_CODES,
                                                  .marks_missing = true,
                                                  .adds_calendar = true,
                                                  .date_format = settings->date_format}};
    Names *names = &summary->names;
    Encoder *encoder = &summary->encoder;
    *encoder = (Encoder){.p = names->p, .features = names->features};
    encoder_fit(encoder, &for_model, table, training->rows, training->data.n);
    Table *encoded = encoded_features(encoder, table);
    if (encoded->width == 0)
        fail("no feature is left, as every column is empty, a row id or free text");
    Cautions *cautions = unseen_levels(encoder, table);
    encoder_warn(encoder, cautions, NO_REMEDY);
    cautions_free(cautions, encoder->p);
    names->features = feature_names(encoded, NULL, NULL, &names->p);
    names->levels = encoded_levels(encoder, names->features, names->p);
    return encoded;
}

static void take_features(Training *training, const TrainingSettings *settings, const Table *table,
                          TrainSummary *summary) {
    Table *encoded =
        settings->takes_categories ? encode_for_model(settings, table, training, summary) : NULL;
    const Table *features = encoded ? encoded : table;
    const Names *names = &summary->names;
    Data *data = &training->data;
    data->p = names->p;
    data->names = names->features;
    data->levels = names->levels;
    if (table->is_projected) {
        data->disk = &table->disk;
        data->places = training->rows;
    } else {
        training->x = feature_values(features, names->features, names->p);
        data->x = gather(training->x, data->p, training->rows, data->n);
    }
    data->source = training->source = feature_sources(features, names, data);
    if (encoded)
        table_free(encoded);
}

// The train rows that have a target and a positive weight.
static Training weighted_rows(const Table *table, const Column *weight, const Communicator *comm) {
    Training training = {.data = {.comm = comm}, .weights = weight, .task = TASK_BY_TARGET};
    Data *data = &training.data;
    size_t all = 0;
    training.rows = rows_in_set(table, SET_TRAIN, &all);
    data->n = keep_present(target_column(table), training.rows, all);
    const size_t labeled = global_count(data, data->n);
    check_labeled(labeled, global_count(data, all), "fitted");
    data->weight = weigh_rows(weight, training.rows, &data->n);
    training.total_rows = global_count(data, data->n);
    if (weight && training.total_rows == 0)
        fail("column '%.200s': every train row has the weight 0", weight->name);
    return training;
}

Training training_of(const TrainingSettings *settings, const Table *table, Task task,
                     TrainSummary *summary) {
    const Column *y = target_column(table);
    const Column *weight = chosen_weights(settings, table);
    const Column *weight_source = settings->weight.count > 0 ? weight : source_of_weights(table);
    Names *names = &summary->names;
    names->is_exposure = settings->exposure.count > 0;
    const Column *offset =
        sole_column(table, names->is_exposure ? settings->exposure : settings->offset);
    if (offset == y)
        fail_usage("the target cannot be its own %s", names->is_exposure ? "exposure" : "offset");
    names->offset = offset ? text_copy(offset->name) : NULL;
    names->features = feature_names(table, weight_source, offset, &names->p);
    if (task.expression)
        keep_features_in(task.expression, names);
    Training training = weighted_rows(table, weight, settings->comm);
    Data *data = &training.data;
    take_features(&training, settings, table, summary);
    take_targets(&training, settings, table, task, summary);
    if (offset)
        take_offset(&training, offset, names->is_exposure);
    take_dependence(&training, table);
    data->robust_stats = training.robust_stats = data_robust_stats(data);
    train_summary_measure(summary, data, training.robust_stats);
    return training;
}

Training training_of_targets(const TrainingSettings *settings, const Table *table, Task task,
                             TrainSummary *summary) {
    Training training = weighted_rows(table, chosen_weights(settings, table), settings->comm);
    take_targets(&training, settings, table, task, summary);
    take_dependence(&training, table);
    return training;
}

void training_free(Training *training) {
    data_free(&training->data);
    FREE(training->robust_stats);
    FREE(training->source);
    FREE(training->class_shares);
    FREE(training->x);
    FREE(training->offset);
    FREE(training->rows);
}
