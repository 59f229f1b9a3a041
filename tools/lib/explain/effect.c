#include "base/memory.h"
#include "base/text.h"
#include "explain/probe.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/dates.h"

enum { MOST_NUMBERS = 21, MOST_LEVELS_TRIED = 50 };

static size_t source_named(const Sources *sources, const char *name) {
    Suggestion suggestion = {.typed = name};
    for (size_t s = 0; s < sources->count; s++) {
        if (text_equals(sources->names[s], name))
            return s;
        suggest(&suggestion, sources->names[s]);
    }
    if (!suggestion_is_near(&suggestion))
        fail("'%.200s' is not a column that the model reads", name);
    fail("'%.200s' is not a column that the model reads; the nearest is '%.200s'", name,
         suggestion.nearest);
}

// Each row's value in a source: its cell, or else the level whose indicator is set.
static const char **values_of(const Probe *probe, size_t source) {
    const Table *table = probe->table;
    const char *name = probe->sources.names[source];
    Column *whole = table_find(table, name);
    if (whole)
        return COPY(const char *, column_editable_cells(whole), table->rows);
    const char **values = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        values[i] = "NA";
        for (size_t c = 0; c < table->width; c++)
            if (probe->source_of_column[c] == source &&
                strtod(CELL_TEXT(table->columns[c], i), NULL) > 0)
                values[i] = table->columns[c]->schema.level;
    }
    return values;
}

// Numbers at even quantiles from 1% to 99%, or else the commonest levels.
static bool *levels_to_try(const Levels *levels, size_t rows) {
    bool *is_tried = NEW(bool, levels->count), are_numbers = true;
    double *counts = level_counts(levels, rows), *codes = NEW(double, rows);
    size_t present = 0;
    for (size_t i = 0; i < rows; i++)
        if (levels->code[i] != ABSENT)
            codes[present++] = (double)levels->code[i];
    for (size_t k = 0; k < levels->count; k++)
        are_numbers = are_numbers && is_number(levels->names[k]);
    double *sorted = sorted_copy(codes, present);
    size_t *commonest = falling_order(counts, levels->count);
    if (are_numbers && levels->count > MOST_NUMBERS)
        for (size_t k = 0; k < MOST_NUMBERS; k++)
            is_tried[(size_t)quantile(sorted, present,
                                      0.01 + 0.98 * (double)k / (MOST_NUMBERS - 1))] = true;
    else
        for (size_t k = 0; k < min_size(levels->count, MOST_LEVELS_TRIED); k++)
            is_tried[commonest[k]] = true;
    if (!are_numbers && levels->count > MOST_LEVELS_TRIED)
        note("trying the commonest %d of the column's %zu values", MOST_LEVELS_TRIED,
             levels->count);
    FREE(commonest);
    FREE(sorted);
    FREE(codes);
    FREE(counts);
    return is_tried;
}

// A row for each value to try, in their order, and last one with a gap if there is any.
static size_t *choose_donors(const char *const *values, size_t rows, size_t *count) {
    Levels levels = levels_of(values, rows);
    bool *is_tried = levels_to_try(&levels, rows);
    size_t *donors = NEW(size_t, levels.count + 1);
    for (size_t k = 0; k <= levels.count; k++) {
        if (k < levels.count && !is_tried[k])
            continue;
        size_t row = 0;
        while (row < rows && levels.code[row] != (k < levels.count ? k : ABSENT))
            row++;
        if (row < rows)
            donors[(*count)++] = row;
    }
    FREE(is_tried);
    levels_free(&levels);
    return donors;
}

static const char *date_format_of(const Inputs *inputs, const char *name) {
    for (size_t d = 0; d < inputs->count; d++)
        if (text_equals(inputs->names[d], name))
            return inputs->encodings[d].date_format;
    return NULL;
}

// Dates are chosen by their decimal years, and then written in ISO 8601, which plot can place.
static size_t *choose_dates(Table *table, const Column *column, const char *format,
                            const char **values, size_t *count) {
    Table *dates = table_new(table->rows);
    table_adopt_numbers(dates, "year", column_years(column, NULL, table->rows, format));
    size_t *donors = choose_donors(column_editable_cells(dates->columns[0]), table->rows, count);
    for (const size_t *row = donors; row < donors + *count; row++) {
        if (cell_is_missing(column, *row) || text_equals(format, ISO_8601))
            continue;
        char *date = date_in_iso(cell_moment(column, *row, format));
        values[*row] = table_keep_text(table, date);
        FREE(date);
    }
    table_free(dates);
    return donors;
}

static void mean_prediction(const Probe *probe, size_t source, size_t donor, double *means) {
    const size_t n = probe->table->rows;
    size_t *rows = first_numbers(n), *donors = NEW(size_t, n);
    for (size_t i = 0; i < n; i++)
        donors[i] = donor;
    const Outputs outputs = probe_predict(probe, (Swap){n, rows, donors, source});
    for (size_t c = 0; c < outputs.width; c++) {
        double *values = column_of(outputs.values, n, outputs.width, c);
        means[c] = weighted_mean(values, probe->weight, n);
        FREE(values);
    }
    const Names *classes = &probe->predictor->classes;
    if (classes->classes == 2)
        note("the effect is the mean %s '%.80s'",
             outputs.are_probabilities ? "probability of" : "score for", classes->labels[1]);
    FREE(outputs.values);
    FREE(rows);
    FREE(donors);
}

Table *effect_table(const Predictor *predictor, const Table *table, const char *name,
                    const ExplainSettings *settings) {
    Probe probe = probe_new(predictor, table, false, settings);
    const size_t source = source_named(&probe.sources, name),
                 width = score_count(predictor->classes.classes);
    const char **values = values_of(&probe, source);
    const Column *column = table_find(probe.table, name);
    const char *format = column ? date_format_of(&predictor->inputs, name) : NULL;
    size_t count = 0, *donors = format ? choose_dates(probe.table, column, format, values, &count)
                                       : choose_donors(values, probe.table->rows, &count);
    Table *effect = table_new(count * width);
    const char **tried = NEW(const char *, effect->rows),
               **labels = NEW(const char *, effect->rows);
    double *means = NEW(double, effect->rows);
    const Stretch whole = progress_stretch();
    for (size_t k = 0; k < count; k++) {
        progress_part(whole, k, count);
        progress("predicting", 0);
        mean_prediction(&probe, source, donors[k], means + k * width);
        for (size_t c = 0; c < width; c++) {
            tried[k * width + c] =
                table_keep_text(effect, is_missing(values[donors[k]]) ? "NA" : values[donors[k]]);
            labels[k * width + c] = width > 1 ? predictor->classes.labels[c] : NULL;
        }
    }
    table_adopt_texts(effect, "value", tried);
    table_adopt_numbers(effect, "effect", means);
    if (width > 1)
        table_adopt_texts(effect, "class", labels);
    else
        FREE(labels);
    FREE(donors);
    FREE(values);
    probe_free(&probe);
    return effect;
}
