#include "stage/target_encoding.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "prep/encoded.h"
#include "select/partition.h"
#include "stage/folds.h"

static Folds folds_for(const Training *training, const Table *table, size_t seed) {
    const Data *data = &training->data;
    const size_t units =
        count_units(&(RowStructure){.rows = data->n, .group = data->group, .time = data->time});
    if (units < 2)
        fail("target means come from other train %s, and there is only one", data->time ? "times"
                                                                             : data->group
                                                                                 ? "groups"
                                                                                 : "rows");
    const bool has_folds = table_find(table, ".fold") != NULL;
    return training_folds(training, table, has_folds ? SIZE_MAX : min_size(units, DEFAULT_FOLDS),
                          seed);
}

// Levels that are about equally common have counts of a tiny spread, which a scaler magnifies. So
// new rows must get counts that the train rows have. An independent train row counts itself too. An
// unseen level is counted as the lone train rows are, or if there are none, as the mean row is.
static void align_counts(const Data *data, const size_t *codes, double *held_out,
                         const TargetMeans *means) {
    const size_t width = means->width, last = width - 1;
    for (size_t i = 0; !data->group && !data->time && i < data->n; i++)
        held_out[i * width + last] = target_means_of(means, (double)codes[i])[last];
    double *counts = column_of(held_out, data->n, width, last);
    const double least = smallest(counts, data->n);
    const double unseen = least <= 1 ? least : sum(counts, data->n) / (double)data->n;
    for (size_t row = 0; row <= means->levels; row++)
        if (means->encodings[row * width + last] == 0)
            means->encodings[row * width + last] = unseen;
    FREE(counts);
}

static void take_labels(Encoding *encoding, const Names *names) {
    encoding->classes = names->classes > 2 ? names->classes : 0;
    encoding->labels = NEW(char *, encoding->classes);
    for (size_t c = 0; c < encoding->classes; c++)
        encoding->labels[c] = text_copy(names->labels[c]);
}

static void fit_category(Encoding *encoding, const Column *column, const Training *training,
                         const Folds *folds, Table *out) {
    const Data *data = &training->data;
    size_t *levels = encoding_levels(encoding, column);
    size_t *codes = gather_counts(levels, training->rows, data->n);
    encoding->means = target_means_fit(data, codes, encoding->count);
    double *held_out = target_means_out_of_fold(data, codes, encoding->count, folds);
    const size_t first = out->width, width = encoding->means.width;
    if (!isfinite(sum(held_out, data->n * width)))
        fail_with(RESCALE_TARGET, "column '%.200s': the target means overflow", column->name);
    align_counts(data, codes, held_out, &encoding->means);

    encoding_apply(encoding, column, column->name, out);
    for (size_t c = 0; c < width; c++)
        for (size_t i = 0; i < data->n; i++)
            out->columns[first + c]->numbers[training->rows[i]] = held_out[i * width + c];
    FREE(held_out);
    FREE(codes);
    FREE(levels);
}

static TaskKind kind_of(int task) {
    if (task == TASK_BY_TARGET)
        return TASK_EITHER;
    return task == TASK_CLASS ? TASK_CLASSES : TASK_VALUES;
}

Table *fit_target_means(const Encoder *encoder, const TargetEncodingSettings *settings,
                        const Table *table) {
    const TrainingSettings rows = {.takes_weights = true, .weight = settings->weight};
    const Task task = {.kind = kind_of(settings->task), .takes_many_classes = true};
    TrainSummary summary = {0};
    Training training = training_of_targets(&rows, table, task, &summary);
    const Folds folds = folds_for(&training, table, settings->seed);
    Column **columns = table_find_all(table, encoder->features, encoder->p);
    Table *out = table_new(table->rows);
    for (size_t d = 0; d < encoder->p; d++) {
        if (encoder->encodings[d].kind != ENCODE_LEVELS)
            continue;
        take_labels(&encoder->encodings[d], &summary.names);
        fit_category(&encoder->encodings[d], columns[d], &training, &folds, out);
    }
    FREE(columns);
    FREE(folds.of_row);
    training_free(&training);
    train_summary_free(&summary);
    return out;
}
