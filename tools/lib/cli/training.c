#include "cli/training.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/pooled_levels.h"
#include "cli/role_options.h"
#include "numeric/array.h"
#include "numeric/team.h"
#include "table/cells.h"

enum { FEWEST_ROWS_TO_JUDGE = 5 };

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
    const bool are_many = levels->count > FEW_LEVELS, are_sparse = 2 * levels->count > rows;
    if ((levels->count > 2 && fractions > 0 && (are_many || are_sparse)) ||
        (are_many && are_sparse && levels->count <= MOST_CLASSES))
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

// A class of one row is most often a slip of the keys.
static void warn_of_lone_rows(const Table *table, const Training *training, const Levels *levels) {
    const size_t n = training->data.n;
    size_t *members = NEW(size_t, levels->count), first = 0, lone = 0;
    for (size_t i = 0; i < n; i++)
        members[levels->code[i]]++;
    for (size_t i = 0; i < n; i++)
        if (members[levels->code[i]] == 1 && lone++ == 0)
            first = i;
    if (lone > 0 && n >= FEWEST_ROWS_TO_JUDGE && team_size() == 1)
        warn("line %zu, column '.y': '%.80s' is a class of one row (%zu of the %zu classes %s); "
             "check its spelling",
             table->lines[training->rows[first]], levels->names[levels->code[first]], lone,
             levels->count, lone == 1 ? "is" : "are");
    free(members);
}

// `labeled` is the levels of the train rows before those of weight zero were dropped.
static void check_weightless_classes(const Levels *labeled, const Levels *levels) {
    if (labeled->count == levels->count)
        return;
    size_t k = 0;
    while (k < levels->count && labels_match(labeled->names[k], levels->names[k]))
        k++;
    if (levels->count < 2)
        fail("every train row of class '%.80s' has the weight 0, which leaves only one class",
             labeled->names[k]);
    warn("every train row of class '%.80s' has the weight 0, so the model lacks that class%s",
         labeled->names[k],
         levels->count == 2 ? "; give it weight, or remove its rows before score" : "");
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

static void take_labels(Training *training, const Table *table, bool takes_many, Schema *schema) {
    const Column *y = target_column(table);
    Data *data = &training->data;
    Levels levels = pooled_levels(y, training->rows, data->n);
    if (weight_name) {
        size_t count = 0, *rows = rows_in_set(table, SET_TRAIN, &count);
        Levels labeled = pooled_levels(y, rows, keep_present(y, rows, count));
        check_weightless_classes(&labeled, &levels);
        levels_free(&labeled);
        free(rows);
    }
    check_classes(&levels, team_place(data->n).total, takes_many && !is_signed);
    warn_of_lone_rows(table, training, &levels);
    data->y = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        data->y[i] = levels.count > 2 ? (double)levels.code[i] : target_sign(levels.code[i]);
    if (is_balanced)
        balance(data, &levels);
    training->label_count = levels.count;
    if (is_signed) {
        schema->signs = levels.count;
        schema->sign_labels = levels.names;
    } else {
        data->classes = schema->classes = levels.count;
        schema->labels = levels.names;
    }
    free(levels.code);
}

static void take_targets(Training *training, const Table *table, Task task, Schema *schema) {
    const Column *y = target_column(table);
    const size_t n = training->data.n;
    const bool has_classes = target_has_classes(column_census(y, training->rows, n));
    if (is_signed || task.aim == AIM_CLASSES || (task.aim == AIM_EITHER && has_classes)) {
        take_labels(training, table, task.takes_many_classes, schema);
        return;
    }
    if (is_balanced)
        fail_usage("--balanced needs classes, and this fit is a regression; see --signed");
    training->data.y = column_numbers(table, y, training->rows, n,
                                      "regression needs numbers; two class labels need --signed");
    if (has_classes && n > 2 && team_size() == 1)
        note("the target has two values and is fitted as a number; --signed makes a classifier, "
             "and score --task regress measures this fit");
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
    const size_t all = team_place(data->n).total;
    data->n = keep_present(target_column(table), training.rows, data->n);
    check_labeled(team_place(data->n).total, all, "fitted");
    schema->recoding = recoder_recoding(given_recoder());
    data->weight = take_weights(table, weight, training.rows, &data->n);
    take_targets(&training, table, task, schema);
    data->p = schema->p;
    data->x = gather(training.x, data->p, training.rows, data->n);
    return training;
}
