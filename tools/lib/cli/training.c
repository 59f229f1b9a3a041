#include "cli/training.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/roles.h"
#include "learn/partition.h"
#include "numeric/array.h"
#include "numeric/team.h"
#include "table/cells.h"
#include "table/levels.h"

enum { DEFAULT_FOLDS = 5 };

static bool is_signed, is_balanced;
static const char *weight_name;

const Option SIGNED_OPTIONS[] = {
    {"signed", NULL, "regress on two class labels as -1 and +1, to serve as a classifier",
     .flag = &is_signed},
    {0}};

const Option WEIGHT_OPTIONS[] = {
    {"weight", "NAME",
     "multiply each row's loss by this column; --ignore it at the head of the pipe",
     .text = &weight_name},
    {"balanced", NULL, "weight the rows so that every class counts equally", .flag = &is_balanced},
    {0}};

// Drops the rows of weight zero, and returns the others' weights.
static double *take_weights(const Table *table, const Column *column, size_t *rows, size_t *count) {
    if (!column)
        return filled(*count, 1);
    double *weight = column_numbers(table, column, rows, *count, "every train row needs a weight");
    size_t kept = 0;
    for (size_t k = 0; k < *count; k++) {
        if (weight[k] < 0)
            fail_at_cell(table, column, rows[k],
                         "is a negative weight; --ignore the column before standardize");
        rows[kept] = rows[k];
        weight[kept] = weight[k];
        kept += weight[k] > 0;
    }
    if (team_all(kept == 0))
        fail("column '%.200s': every train row has the weight 0", column->name);
    *count = kept;
    return weight;
}

// Replaces this rank's levels by those of all ranks. Their names travel as a byte to a double.
static void pool_levels(Levels *own, size_t cells) {
    size_t size = 0, first = team_place(own->count).first;
    double *bytes = NULL;
    for (size_t k = 0; k < own->count; k++) {
        const size_t length = strlen(own->names[k]) + 1;
        bytes = RESIZE(double, bytes, size + length);
        for (size_t i = 0; i < length; i++)
            bytes[size++] = own->names[k][i];
    }
    const Share share = team_place(size);
    double *all = team_gather(bytes ? bytes : &(double){0}, 1, share);
    char *text = NEW(char, share.total);
    const char **names = NEW(const char *, share.total);
    size_t count = 0;
    for (size_t i = 0; i < share.total; i++) {
        text[i] = (char)all[i];
        if (i == 0 || text[i - 1] == '\0')
            names[count++] = text + i;
    }
    Levels pooled = levels_of(names, count);
    for (size_t i = 0; i < cells; i++)
        own->code[i] = pooled.code[first + own->code[i]];
    texts_free(own->names, own->count);
    *own = (Levels){pooled.count, pooled.names, own->code};
    free(pooled.code);
    free(names);
    free(text);
    free(all);
    free(bytes);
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
    if ((levels->count > 2 && fractions > 0) ||
        (levels->count > FEW_LEVELS && levels->count <= MOST_CLASSES && 2 * levels->count > rows))
        fail("column '.y' has %zu values, %s, so they are not classes; use a regression learner, "
             "such as krr or svr",
             levels->count, fractions > 0 ? "some of them fractions" : "few of them repeated");
    levels_check_labels(levels);
    if (levels->count < 2)
        fail("column '.y' has only one class, '%.80s', in the train rows; two are needed",
             levels->names[0]);
    if (levels->count > 2 && !takes_many)
        fail("column '.y' has %zu classes, but this fit takes only two; use svm, trees or "
             "linear --loss logistic, or pick one class with --positive",
             levels->count);
    if (levels->count > 2 && numbers > 0 && word)
        warn("column '.y' mixes numbers with text; '%.80s' is fitted as a class of its own", word);
}

static void balance(const Data *data, const Levels *levels) {
    double *mass = NEW(double, levels->count);
    for (size_t i = 0; i < data->n; i++)
        mass[levels->code[i]] += data->weight[i];
    team_sum(mass, levels->count);
    const double even = sum(mass, levels->count) / (double)levels->count;
    for (size_t i = 0; i < data->n; i++)
        data->weight[i] *= even / mass[levels->code[i]];
    free(mass);
}

static void take_labels(Training *training, const Column *y, bool takes_many, Schema *schema) {
    Data *data = &training->data;
    Levels levels = column_levels(y, training->rows, data->n);
    if (team_size() > 1)
        pool_levels(&levels, data->n);
    check_classes(&levels, team_place(data->n).total, takes_many && !is_signed);
    data->y = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        data->y[i] = levels.count > 2 ? (double)levels.code[i] : levels.code[i] ? 1 : -1;
    if (is_balanced)
        balance(data, &levels);
    training->label_count = levels.count;
    if (is_signed) {
        levels_free(&levels);
        return;
    }
    data->classes = schema->classes = levels.count;
    schema->labels = levels.names;
    free(levels.code);
}

static void take_targets(Training *training, const Table *table, Task task, Schema *schema) {
    const Column *y = target_column(table);
    const size_t n = training->data.n;
    const Census census = column_census(y, training->rows, n);
    const bool is_two_valued = census.texts == 0 && census.distinct == 2;
    if (is_signed || task.aim == AIM_CLASSES ||
        (task.aim == AIM_EITHER && (census.texts > census.numbers || is_two_valued))) {
        take_labels(training, y, task.takes_many_classes, schema);
        return;
    }
    if (is_balanced)
        fail_usage("--balanced needs classes, and this fit is a regression; see --signed");
    training->data.y = column_numbers(table, y, training->rows, n,
                                      "regression needs numbers; two class labels need --signed");
    if (is_two_valued && n > 2 && team_size() == 1)
        note("the target has two values and is fitted as a number; --signed makes a classifier");
}

Training training_of(const Table *table, Task task, Schema *schema) {
    if (is_signed && task.aim == AIM_CLASSES)
        fail_usage("--signed is for regression, and this fit is a classifier already");
    target_column(table);
    const Column *weight = weight_name ? named_column(table, weight_name, "--weight") : NULL;
    Training training = {0};
    Data *data = &training.data;
    schema->features = feature_names(table, weight, &schema->p);
    training.x = feature_values(table, schema->features, schema->p);
    training.rows = rows_in_set(table, SET_TRAIN, &data->n);
    data->n = keep_labeled(table, training.rows, data->n, "fitted");
    data->weight = take_weights(table, weight, training.rows, &data->n);
    take_targets(&training, table, task, schema);
    data->p = schema->p;
    data->x = gather(training.x, data->p, training.rows, data->n);
    return training;
}

static Folds given_folds(const Training *training, const Table *table, const Column *column) {
    const size_t n = training->data.n;
    double *fold = column_numbers(table, column, training->rows, n, "every train row needs a fold");
    for (size_t i = 0; i < n; i++)
        if (fold[i] < 1 || fold[i] > INT32_MAX || fold[i] != floor(fold[i]))
            fail_at_cell(table, column, training->rows[i], "is not a fold number, from 1");
    free(fold);
    Levels levels = column_levels(column, training->rows, n);
    if (team_size() > 1)
        pool_levels(&levels, n);
    texts_free(levels.names, levels.count);
    return (Folds){levels.count, levels.code};
}

// Every rank draws the folds of all rows, so that they do not depend on the number of ranks.
static Folds drawn_folds(const Training *training, size_t count, size_t seed) {
    const Share share = team_place(training->data.n);
    if (count > share.total)
        fail("%zu folds need as many train rows, and there are %zu; lower --cv", count,
             share.total);
    size_t *stratum = NULL;
    if (training->label_count > 0) {
        double *y = team_gather(training->data.y, 1, share);
        stratum = NEW(size_t, share.total);
        for (size_t i = 0; i < share.total; i++)
            stratum[i] = (size_t)fmax(y[i], 0);
        free(y);
    }
    Random *random = random_new(seed);
    size_t *all = partition_folds(random, stratum, training->label_count, NULL, share.total, count);
    const Folds folds = {count, COPY(size_t, all + share.first, share.count)};
    random_free(random);
    free(all);
    free(stratum);
    return folds;
}

// No classifier can be fitted to what is left when one fold holds the whole of one of two classes.
static void check_fold_classes(const Data *data, const Folds *folds) {
    double *held = NEW(double, 2 * folds->count);
    for (size_t i = 0; i < data->n; i++)
        held[(data->y[i] > 0) * folds->count + folds->of_row[i]]++;
    team_sum(held, 2 * folds->count);
    for (const double *in = held; in < held + 2 * folds->count; in += folds->count)
        if (in[argmax(in, folds->count)] == sum(in, folds->count))
            fail("fold %zu holds every train row of one class, which leaves only one class to fit; "
                 "cross-validation needs more rows of it",
                 argmax(in, folds->count) + 1);
    free(held);
}

Folds training_folds(const Training *training, const Table *table, size_t wanted, size_t seed) {
    const Column *column = table_find(table, ".fold");
    const Folds folds = column
                            ? given_folds(training, table, column)
                            : drawn_folds(training, wanted == UNSET ? DEFAULT_FOLDS : wanted, seed);
    if (folds.count < 2)
        fail("column '.fold' has only one fold in the train rows; two are needed");
    if (wanted != UNSET && wanted != folds.count && team_rank() == 0)
        warn("using the %zu folds of column '.fold', not the %zu of --cv", folds.count, wanted);
    if (training->label_count == 2)
        check_fold_classes(&training->data, &folds);
    return folds;
}
