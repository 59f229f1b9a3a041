#include "cli/training.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/pooled_levels.h"
#include "cli/roles.h"
#include "numeric/array.h"
#include "numeric/team.h"
#include "table/cells.h"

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
    Levels levels = pooled_levels(y, training->rows, data->n);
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
