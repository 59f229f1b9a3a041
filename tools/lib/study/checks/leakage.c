#include "study/checks/leakage.h"

#include "base/memory.h"
#include "frame/dependence.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "numeric/array.h"

enum { MOST_ROWS = 4000, MOST_LEAKS = 3 }; // if more columns tell all, the target is just easy

LeakSearch leak_search_new(const CheckInput *input, const size_t *rows, size_t count) {
    const Column *target = target_column(input->split), *group = table_find(input->split, BY_GROUP);
    return (LeakSearch){.input = input,
                        .rows = rows,
                        .data = quick_data_of(input, rows, count),
                        .classes = input->kind == PREDICTS_VALUES
                                       ? (Levels){0}
                                       : column_levels(target, rows, count),
                        .groups = group ? column_levels(group, rows, count) : (Levels){0},
                        .is_by_time = table_find(input->split, BY_TIME) != NULL};
}

void leak_search_free(LeakSearch *search) {
    quick_data_free(&search->data);
    levels_free(&search->classes);
    levels_free(&search->groups);
}

void leaks_add(Leaks *leaks, const QuickFeature *feature, const char *reason) {
    if (words_have(&leaks->columns, feature->name))
        return;
    words_add(&leaks->columns, feature->name);
    words_add(&leaks->reasons, reason);
}

double mode_of(const QuickFeature *feature, size_t rows) {
    double *sorted = sorted_copy(feature->values, rows), mode = NAN;
    for (size_t start = 0, end = 0, most = 0; start < rows; start = end) {
        while (end < rows && sorted[end] == sorted[start])
            end++;
        if (end - start > most) {
            most = end - start;
            mode = sorted[start];
        }
    }
    FREE(sorted);
    return mode;
}

double unexplained_by(const LeakSearch *search, const Leaks *leaks, FeatureSet used) {
    QuickData data = search->data;
    data.features = NEW(QuickFeature, data.count);
    data.count = 0;
    for (size_t d = 0; d < search->data.count; d++) {
        const bool is_leak = words_have(&leaks->columns, search->data.features[d].name);
        if (used == ALL_FEATURES || is_leak == (used == ONLY_THE_LEAKS))
            data.features[data.count++] = search->data.features[d];
    }
    double *losses =
        quick_losses(&data, &(RowStructure){.rows = data.rows, .group = search->groups.code});
    const double error = sum(losses, data.rows) / (double)data.rows;
    double variance = 0;
    for (size_t c = 0; c < data.outputs; c++)
        variance += square(moments(data.y + c, data.rows, data.outputs).sd);
    FREE(losses);
    FREE(data.features);
    return error / variance;
}

// A sample of the train rows. It is shuffled, but a regression's is then put in order of time.
static size_t *rows_to_search(const CheckInput *input, size_t *count) {
    size_t *rows = labeled_rows(input->split, SET_TRAIN, count);
    Random *random = random_new(0);
    random_shuffle(random, rows, *count);
    random_free(random);
    *count = min_size(*count, MOST_ROWS);
    const Column *time = table_find(input->split, BY_TIME);
    if (!time || input->kind != PREDICTS_VALUES)
        return rows;
    double *times = parse_values(time, rows, *count, NULL).values;
    size_t *order = sort_order(times, *count), *sorted = gather_counts(rows, order, *count);
    FREE(order);
    FREE(times);
    FREE(rows);
    return sorted;
}

Leaks find_leaks(const CheckInput *input, const SplitKeys *keys) {
    size_t count = 0, *rows = rows_to_search(input, &count), used = 0;
    LeakSearch search = leak_search_new(input, rows, count);
    for (size_t d = 0; d < search.data.count; d++)
        used += !search.data.features[d].is_unused;
    for (const SplitKey *key = keys->at; key < keys->at + keys->count; key++) {
        QuickFeature *feature = quick_feature(&search.data, key->column->name);
        if (feature && key->is_time && key->is_evident)
            feature->is_unused = true;
    }
    Leaks leaks = {0};
    if (input->kind != PREDICTS_VALUES)
        find_class_leaks(&search, &leaks);
    else if (count >= FEWEST_ROWS_FOR_LEAK)
        find_value_leaks(&search, &leaks);
    if (leaks.columns.count > MOST_LEAKS || leaks.columns.count >= used)
        leaks = (Leaks){0};
    leak_search_free(&search);
    FREE(rows);
    return leaks;
}
