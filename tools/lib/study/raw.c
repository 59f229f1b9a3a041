#include "study/raw.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/words.h"
#include "frame/predicted.h"
#include "study/settings.h"
#include "table/cells.h"
#include "table/dates.h"

#include <math.h>

Contents contents_of(const Column *column, const size_t *rows, size_t count) {
    const char *format = last_name(option_names("--date-format"));
    if ((format && column_has_dates(column, rows, count, format)) ||
        column_has_dates(column, rows, count, ISO_8601))
        return OF_DATES;
    const Census census = column_census(column, rows, count);
    return census.numbers >= census.texts ? OF_NUMBERS : OF_TEXT;
}

static bool read_value(const char *text, Contents contents, double *value) {
    if (contents != OF_DATES)
        return number_parse(text, value);
    const char *format = last_name(option_names("--date-format"));
    return (format && date_parse(text, format, value) == REAL_DATE) ||
           date_parse(text, ISO_8601, value) == REAL_DATE;
}

double *raw_values(const Column *column, const size_t *rows, size_t count, Contents contents) {
    double *values = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        if (!read_value(cell(column, listed_row(rows, k)), contents, &values[k]))
            values[k] = NAN;
    return values;
}

static bool is_told_categorical(const Table *table, const Column *column) {
    size_t count = 0;
    Column **told = listed_columns(table, option_names("--categorical"), &count);
    bool is_told = false;
    for (size_t k = 0; k < count; k++)
        is_told = is_told || told[k] == column;
    FREE(told);
    return is_told;
}

// A gap is a level of its own. Text that is mostly unique goes unused.
static QuickFeature levels_feature(const Column *column, const size_t *rows, size_t count) {
    Levels levels = column_levels(column, rows, count);
    const QuickFeature feature = {column->name, NEW(double, count), levels.count + 1,
                                  .is_unused =
                                      levels.count > FEW_LEVELS && 2 * levels.count > count};
    for (size_t k = 0; k < count; k++)
        feature.values[k] = (double)min_size(levels.code[k], levels.count);
    levels_free(&levels);
    return feature;
}

static QuickFeature feature_of(const Table *table, const Column *column, const size_t *rows,
                               size_t count) {
    const Contents contents = contents_of(column, rows, count);
    if (contents == OF_TEXT || is_told_categorical(table, column))
        return levels_feature(column, rows, count);
    double *values = raw_values(column, rows, count, contents);
    for (size_t k = 0; k < count; k++)
        values[k] = isnan(values[k]) ? -INFINITY : values[k];
    return (QuickFeature){.name = column->name, .values = values};
}

// Of two classes, one indicator says it all.
static void read_classes(QuickData *data, const Column *target, const size_t *rows) {
    Levels classes = column_levels(target, rows, data->rows);
    data->outputs = classes.count > 2 ? classes.count : 1;
    data->y = NEW(double, data->rows * data->outputs);
    for (size_t k = 0; k < data->rows; k++)
        if (classes.code[k] < data->outputs)
            data->y[k * data->outputs + classes.code[k]] = 1;
    levels_free(&classes);
}

QuickData quick_data_of(const Table *split, const size_t *rows, size_t count, int kind, int scale) {
    QuickData data = {.rows = count, .outputs = 1, .features = NEW(QuickFeature, split->width)};
    for (size_t c = 0; c < split->width; c++)
        if (split->columns[c]->name[0] != '.')
            data.features[data.count++] = feature_of(split, split->columns[c], rows, count);
    if (kind != PREDICTS_VALUES) {
        read_classes(&data, target_column(split), rows);
        return data;
    }
    data.y = column_numbers(split, target_column(split), rows, count, "regression needs numbers");
    for (size_t k = 0; k < count && scale != SCALE_NONE; k++)
        data.y[k] = scale == SCALE_LOG ? log(data.y[k]) : log1p(data.y[k]);
    return data;
}

typedef struct {
    double seconds;
    size_t parts;
} Cycle;

// A missing date is a season of its own.
static QuickFeature season_of(const double *moments, size_t count, double first, Cycle cycle) {
    const QuickFeature season = {
        .name = "", .values = NEW(double, count), .levels = cycle.parts + 1};
    const double parts = (double)cycle.parts;
    for (size_t i = 0; i < count; i++)
        season.values[i] = isfinite(moments[i])
                               ? fmod(round((moments[i] - first) / cycle.seconds * parts), parts)
                               : parts;
    return season;
}

bool add_seasons(QuickData *data, const char *date) {
    enum { DAY = 86400, FEWEST_TURNS = 3, FEWEST_ROWS_A_TURN = 2 };
    static const Cycle CYCLES[] = {{DAY, 24}, {7 * DAY, 7}, {365.2425 * DAY, 12}};
    const double *moments = quick_feature(data, date)->values;
    const size_t before = data->count;
    double first = INFINITY, last = -INFINITY;
    for (size_t i = 0; i < data->rows; i++) {
        first = isfinite(moments[i]) ? fmin(first, moments[i]) : first;
        last = fmax(last, moments[i]);
    }
    data->features = RESIZE(QuickFeature, data->features, before + LENGTH(CYCLES));
    for (size_t k = 0; k < LENGTH(CYCLES); k++) {
        const double turns = (last - first) / CYCLES[k].seconds;
        if (turns >= FEWEST_TURNS && FEWEST_ROWS_A_TURN * turns <= (double)data->rows)
            data->features[data->count++] = season_of(moments, data->rows, first, CYCLES[k]);
    }
    return data->count > before;
}

QuickFeature *quick_feature(const QuickData *data, const char *name) {
    for (size_t d = 0; d < data->count; d++)
        if (text_equals(data->features[d].name, name))
            return &data->features[d];
    return NULL;
}
