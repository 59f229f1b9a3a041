#include "study/checks/quick_data.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/schema.h"
#include "study/checks/columns.h"
#include "table/cells.h"

#include <math.h>

static bool is_given_categorical(const CheckInput *input, const Column *column) {
    size_t count = 0;
    Column **given = listed_columns(input->split, input->settings->categorical, &count);
    bool is_given = false;
    for (size_t k = 0; k < count; k++)
        is_given = is_given || given[k] == column;
    FREE(given);
    return is_given;
}

// As in encode, text that is mostly unique goes unused.
static QuickFeature feature_of(const CheckInput *input, const Column *column, const size_t *rows,
                               size_t count) {
    const ParsedColumn parsed = parse_values(column, rows, count, input->settings->date_format);
    QuickFeature feature = {.name = column->name, .values = parsed.values};
    if (parsed.contents != HOLDS_TEXT && !is_given_categorical(input, column)) {
        for (size_t k = 0; k < count; k++)
            feature.values[k] = isnan(feature.values[k]) ? -INFINITY : feature.values[k];
        return feature;
    }
    Levels levels = column_levels(column, rows, count);
    feature.levels = levels.count + 1;
    feature.is_unused = levels.count > FEW_LEVELS && 2 * levels.count > count;
    for (size_t k = 0; k < count; k++)
        feature.values[k] = (double)min_size(levels.code[k], levels.count);
    levels_free(&levels);
    return feature;
}

// Two classes need only one indicator.
static void read_classes(QuickData *data, const Column *target, const size_t *rows) {
    Levels classes = column_levels(target, rows, data->rows);
    data->outputs = classes.count > 2 ? classes.count : 1;
    data->y = NEW(double, data->rows * data->outputs);
    for (size_t k = 0; k < data->rows; k++)
        if (classes.code[k] < data->outputs)
            data->y[k * data->outputs + classes.code[k]] = 1;
    levels_free(&classes);
}

QuickData quick_data_of(const CheckInput *input, const size_t *rows, size_t count) {
    const Table *split = input->split;
    QuickData data = {.rows = count, .outputs = 1, .features = NEW(QuickFeature, split->width)};
    for (size_t c = 0; c < split->width; c++)
        if (split->columns[c]->name[0] != '.')
            data.features[data.count++] = feature_of(input, split->columns[c], rows, count);
    if (input->kind != PREDICTS_VALUES) {
        read_classes(&data, target_column(split), rows);
        return data;
    }
    data.y = column_numbers(target_column(split), rows, count, "regression needs numbers");
    for (size_t k = 0; k < count && input->scale != SCALE_NONE; k++)
        data.y[k] = input->scale == SCALE_LOG ? log(data.y[k]) : log1p(data.y[k]);
    return data;
}

void quick_data_free(QuickData *data) {
    for (size_t d = 0; d < data->count; d++)
        FREE(data->features[d].values);
    FREE(data->features);
    FREE(data->y);
}

QuickFeature *quick_feature(const QuickData *data, const char *name) {
    for (size_t d = 0; d < data->count; d++)
        if (text_equals(data->features[d].name, name))
            return &data->features[d];
    return NULL;
}

typedef struct {
    double seconds;
    size_t seasons;
} Cycle;

static QuickFeature season_of(const double *dates, size_t count, double first, Cycle cycle) {
    const QuickFeature season = {
        .name = "", .values = NEW(double, count), .levels = cycle.seasons + 1};
    const double seasons = (double)cycle.seasons;
    for (size_t i = 0; i < count; i++)
        season.values[i] = isfinite(dates[i])
                               ? fmod(round((dates[i] - first) / cycle.seconds * seasons), seasons)
                               : seasons;
    return season;
}

bool add_seasons(QuickData *data, const char *date) {
    enum { DAY = 86400, FEWEST_CYCLES = 3, FEWEST_ROWS_PER_CYCLE = 2 };
    static const Cycle CYCLES[] = {{DAY, 24}, {7 * DAY, 7}, {365.2425 * DAY, 12}};
    const double *dates = quick_feature(data, date)->values;
    const size_t before = data->count;
    double first = INFINITY, last = -INFINITY;
    for (size_t i = 0; i < data->rows; i++) {
        first = isfinite(dates[i]) ? fmin(first, dates[i]) : first;
        last = fmax(last, dates[i]);
    }
    data->features = RESIZE(QuickFeature, data->features, before + LENGTH(CYCLES));
    for (size_t k = 0; k < LENGTH(CYCLES); k++) {
        const double cycles = (last - first) / CYCLES[k].seconds;
        if (cycles >= FEWEST_CYCLES && FEWEST_ROWS_PER_CYCLE * cycles <= (double)data->rows)
            data->features[data->count++] = season_of(dates, data->rows, first, CYCLES[k]);
    }
    return data->count > before;
}
