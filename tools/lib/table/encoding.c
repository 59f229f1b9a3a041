#include "table/encoding.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/levels.h"

#include <strings.h>

static bool is_named_like_id(const char *name) {
    const size_t length = strlen(name);
    if (length < 2 || strcasecmp(name + length - 2, "id") != 0)
        return false;
    return length == 2 || !is_letter(name[length - 3]) || name[length - 2] == 'I';
}

// Distinct whole numbers that leave few gaps, only ever rise, or are called an id.
static bool looks_like_row_id(const char *name, const double *values, const double *sorted,
                              size_t count, size_t all_rows) {
    bool rises = true;
    for (size_t i = 0; i < count; i++) {
        if (values[i] != floor(values[i]) || (i > 0 && sorted[i] == sorted[i - 1]))
            return false;
        rises = rises && values[i] == sorted[i];
    }
    return count > 1 &&
           (is_named_like_id(name) ||
            (count >= FEW_LEVELS && (rises || sorted[count - 1] - sorted[0] < (double)all_rows)));
}

static Encoding fit_numbers(const Table *table, const Column *column, const size_t *rows,
                            size_t count) {
    if (count == 0) {
        warn("column '%.200s' is empty in every train row; its gaps become 0", column->name);
        return (Encoding){.kind = ENCODE_NUMBER, .fill = text_copy("0")};
    }
    double *values = column_numbers(table, column, rows, count,
                                    "most of the column is numbers, so mend the cell, or name the "
                                    "column in --categorical or --ignore");
    double *sorted = sorted_copy(values, count);
    if (looks_like_row_id(column->name, values, sorted, count, table->rows))
        warn(
            "column '%.200s' looks like a row id, yet is used as a feature; --ignore leaves it out",
            column->name);
    const Encoding encoding = {.kind = ENCODE_NUMBER, .fill = NEW(char, NUMBER_TEXT)};
    number_print(quantile(sorted, count, 0.5), encoding.fill);
    free(values);
    free(sorted);
    return encoding;
}

// Whether the text is really categories. Says why not, or stops where the user must decide.
static bool are_categories(const Table *table, const Column *column, const size_t *rows,
                           size_t count, size_t levels) {
    size_t quantities = 0, example = 0;
    for (size_t k = count; k-- > 0;)
        if (looks_like_quantity(cell(column, rows[k]))) {
            quantities++;
            example = is_number(cell(column, rows[k])) && quantities > 1 ? example : rows[k];
        }
    const char *text = cell(column, example);
    if (2 * quantities > count && levels > FEW_LEVELS)
        fail_at_cell(table, column, example,
                     "and the cells like it look like quantities or dates, not categories; make "
                     "them plain numbers, or name the column in --categorical or --ignore");
    if (2 * quantities > count && (!is_letter(*text) || levels == count))
        warn("column '%.200s': cells such as '%.40s' look like quantities or dates, but become %zu "
             "categories; --categorical confirms that",
             column->name, text, levels);
    if (levels <= FEW_LEVELS || 2 * levels <= count)
        return true;
    warn("column '%.200s' looks like a row id or free text, with %zu values in %zu rows, and is "
         "left out; --categorical keeps it",
         column->name, levels, count);
    return false;
}

static Encoding fit_levels(const Table *table, const Column *column, const size_t *rows,
                           size_t count, bool has_gaps, bool is_categorical) {
    Levels levels = column_levels(column, rows, count);
    if (!is_categorical && !are_categories(table, column, rows, count, levels.count)) {
        levels_free(&levels);
        return (Encoding){.kind = ENCODE_SET_ASIDE};
    }
    if (levels.count > MOST_LEVELS)
        fail("column '%.200s' has %zu levels, and the limit is %d; group them, or use --ignore",
             column->name, levels.count, MOST_LEVELS);
    const char *first = NULL, *second = NULL;
    if (levels_look_alike(&levels, &first, &second))
        warn("column '%.200s': '%.80s' and '%.80s' differ only in case or spaces, but are "
             "separate categories",
             column->name, first, second);
    Encoding encoding = {ENCODE_LEVELS, .count = levels.count,
                         .levels = RESIZE(char *, levels.names, levels.count + 1)};
    if (has_gaps)
        encoding.levels[encoding.count++] = text_copy("NA");
    free(levels.code);
    return encoding;
}

Encoding encoding_fit(const Table *table, const Column *column, const size_t *rows, size_t count,
                      bool is_categorical) {
    size_t *present = COPY(size_t, rows, count);
    const size_t filled_count = keep_present(column, present, count);
    const Census census = column_census(column, present, filled_count);
    const Encoding encoding = !is_categorical && census.numbers >= census.texts
                                  ? fit_numbers(table, column, present, filled_count)
                                  : fit_levels(table, column, present, filled_count,
                                               filled_count < count, is_categorical);
    free(present);
    return encoding;
}

static void apply_numbers(const Encoding *encoding, const Table *table, const Column *column,
                          Table *out) {
    const char **texts = column_cells(column, NULL, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        if (is_missing(texts[i]))
            texts[i] = encoding->fill;
        else if (!is_number(texts[i]))
            fail_at_cell(table, column, i, "is not a finite number, as the train rows' cells are");
    column_set_texts(table_append(out, column->name), texts);
}

// A numeric level is known by its value, so that 2 and 2.0 are one.
static const char *level_key(const char *text, bool is_numeric, char buffer[NUMBER_TEXT]) {
    double value = 0;
    if (is_missing(text))
        return "NA";
    if (!is_numeric || !number_parse(text, &value))
        return text;
    number_print(value, buffer);
    return buffer;
}

static void apply_levels(Encoding *encoding, const Table *table, const Column *column, Table *out) {
    memory_require(bytes_for(table->rows, encoding->count), "one-hot encoding",
                   "leave out the columns with many levels, with --ignore");
    bool is_numeric = true;
    for (size_t k = 0; k < encoding->count; k++)
        is_numeric =
            is_numeric && (is_number(encoding->levels[k]) || is_missing(encoding->levels[k]));
    char *keys = NEW(char, (encoding->count + 1) * NUMBER_TEXT);
    const size_t first = out->width;
    Dictionary known = {0};
    for (size_t k = 0; k < encoding->count; k++) {
        dictionary_add(&known,
                       level_key(encoding->levels[k], is_numeric, keys + (k + 1) * NUMBER_TEXT));
        char *name = text_format("%s=%s", column->name, encoding->levels[k]);
        column_set_numbers(table_append(out, name), NEW(double, table->rows));
        free(name);
    }
    for (size_t i = 0; i < table->rows; i++) {
        const size_t k = dictionary_find(&known, level_key(cell(column, i), is_numeric, keys));
        if (k == ABSENT)
            encoding->unseen++;
        else
            out->columns[first + k]->numbers[i] = 1;
    }
    dictionary_free(&known);
    free(keys);
}

void encoding_apply(Encoding *encoding, const Table *table, const Column *column, Table *out) {
    if (encoding->kind == ENCODE_NUMBER) {
        apply_numbers(encoding, table, column, out);
    } else if (encoding->kind == ENCODE_LEVELS) {
        apply_levels(encoding, table, column, out);
    } else {
        char *name = text_format(".%s", column->name);
        column_set_texts(table_append(out, name), column_cells(column, NULL, table->rows));
        free(name);
    }
}

void encoding_free(Encoding *encoding) {
    free(encoding->fill);
    texts_free(encoding->levels, encoding->count);
}
