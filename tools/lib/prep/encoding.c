#include "prep/encoding.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "numeric/array.h"
#include "prep/ids.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/levels.h"

enum { MOST_LEVELS = 10000 };

static Encoding filled_by_median(const double *sorted, size_t count) {
    const Encoding encoding = {.kind = ENCODE_NUMBER, .fill = NEW(char, NUMBER_TEXT)};
    number_print(quantile(sorted, count, 0.5), encoding.fill);
    return encoding;
}

static Encoding fit_numbers(const Table *table, const Column *column, const size_t *rows,
                            size_t count, Doubts *doubts) {
    if (count == 0) {
        if (tally_column(&doubts->empty, column->name))
            warn("column '%.200s' is empty in every train row; its gaps become 0", column->name);
        return (Encoding){.kind = ENCODE_NUMBER, .fill = text_copy("0")};
    }
    double *values = column_numbers_with(MEND_OR_CATEGORIZE, table, column, rows, count);
    double *sorted = sorted_copy(values, count);
    if (numbers_look_like_ids(column->name, values, sorted, count, table->rows) &&
        tally_column(&doubts->numbered, column->name))
        warn_with(IGNORE_THE_COLUMN,
                  "column '%.200s' looks like a row id, yet is used as a feature", column->name);
    const Encoding encoding = filled_by_median(sorted, count);
    free(values);
    free(sorted);
    return encoding;
}

static Encoding fit_dates(const Table *table, const Column *column, const size_t *rows,
                          size_t count, const char *format) {
    double *years = column_years(table, column, rows, count, format),
           *sorted = sorted_copy(years, count);
    Encoding encoding = filled_by_median(sorted, count);
    encoding.date_format = text_copy(format);
    free(years);
    free(sorted);
    return encoding;
}

static bool are_mostly_unique(const Levels *levels, size_t cells) {
    return levels->count > FEW_LEVELS && 2 * levels->count > cells;
}

static bool are_ids(const Column *column, const Levels *levels, size_t cells) {
    return are_mostly_unique(levels, cells) && levels_look_like_ids(column->name, levels);
}

// NULL unless the column is to be read as dates. Unasked, a few of them are categories.
static const char *date_format_of(const Column *column, const size_t *rows, size_t count,
                                  const char *given) {
    if (given && column_has_dates(column, rows, count, given))
        return given;
    if (!column_has_dates(column, rows, count, ISO_8601))
        return NULL;
    Levels levels = column_levels(column, rows, count);
    const bool are_times = given || (levels.count > FEW_LEVELS && !are_ids(column, &levels, count));
    levels_free(&levels);
    return are_times ? ISO_8601 : NULL;
}

// Warns of quantities or dates that become a few categories, and stops if there would be many.
static void check_quantities(const Table *table, const Column *column, const size_t *rows,
                             size_t count, size_t levels, Doubts *doubts) {
    size_t quantities = 0, example = 0;
    for (size_t k = count; k-- > 0;)
        if (looks_like_quantity(cell(column, rows[k]))) {
            quantities++;
            example = is_number(cell(column, rows[k])) && quantities > 1 ? example : rows[k];
        }
    if (2 * quantities <= count)
        return;
    const char *text = cell(column, example);
    if (levels > FEW_LEVELS)
        fail_at_cell_with(MAKE_PLAIN_OR_CATEGORIZE, table, column, example,
                          "and the cells like it look like quantities or dates, not categories");
    if ((!is_letter(*text) || levels == count) && tally_column(&doubts->quantities, column->name))
        warn_with(
            column_has_dates(column, rows, count, ISO_8601) ? CONFIRM_CATEGORIES_OR_DATES
                                                            : CONFIRM_CATEGORIES,
            "column '%.200s': cells such as '%.40s' look like quantities or dates, but become %zu "
            "categories",
            column->name, text, levels);
}

// Whether the text is really categories. Says why not, or stops where the user must decide.
static bool are_categories(const Table *table, const Column *column, const size_t *rows,
                           size_t count, const Levels *levels, Doubts *doubts) {
    const bool is_mostly_unique = are_mostly_unique(levels, count);
    if (!are_ids(column, levels, count))
        check_quantities(table, column, rows, count, levels->count, doubts);
    if (is_mostly_unique && tally_column(&doubts->left_out, column->name))
        warn_with(
            KEEP_AS_CATEGORIES,
            "column '%.200s' looks like a row id or free text, with %zu values in %zu rows, and "
            "is left out",
            column->name, levels->count, count);
    return !is_mostly_unique;
}

static Encoding fit_levels(const Table *table, const Column *column, const size_t *rows,
                           size_t count, bool has_gaps, bool is_categorical, Doubts *doubts) {
    Levels levels = column_levels(column, rows, count);
    if (!is_categorical && !are_categories(table, column, rows, count, &levels, doubts)) {
        levels_free(&levels);
        return (Encoding){.kind = ENCODE_SET_ASIDE};
    }
    if (levels.count > MOST_LEVELS)
        fail_with(GROUP_THE_LEVELS, "column '%.200s' has %zu levels, and the limit is %d",
                  column->name, levels.count, MOST_LEVELS);
    const char *first = NULL, *second = NULL;
    if (levels_look_alike(&levels, &first, &second) && tally_column(&doubts->alike, column->name))
        warn("column '%.200s': '%.80s' and '%.80s' differ only in case, spaces or typing, but are "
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
                      Wishes wishes, Doubts *doubts) {
    size_t *present = COPY(size_t, rows, count);
    const size_t filled_count = keep_present(column, present, count);
    const Census census = column_census(column, present, filled_count);
    const bool has_gaps = filled_count < count;
    const char *format = wishes.is_categorical
                             ? NULL
                             : date_format_of(column, present, filled_count, wishes.date_format);
    Encoding encoding;
    if (format)
        encoding = fit_dates(table, column, present, filled_count, format);
    else if (!wishes.is_categorical && census.numbers >= census.texts)
        encoding = fit_numbers(table, column, present, filled_count, doubts);
    else
        encoding = fit_levels(table, column, present, filled_count, has_gaps, wishes.is_categorical,
                              doubts);
    if (encoding.kind == ENCODE_NUMBER && has_gaps && wishes.marks_missing)
        encoding.kind = ENCODE_MARKED_NUMBER;
    free(present);
    return encoding;
}

void doubts_report(const Doubts *doubts) {
    tally_report(&doubts->empty, warn, "every train row is empty");
    tally_report(&doubts->numbered, warn, "what look like row ids are used as features");
    tally_report(&doubts->quantities, warn, "quantities or dates become categories");
    tally_report(&doubts->left_out, warn, "row ids or free text are left out");
    tally_report(&doubts->alike, warn, "levels that nearly agree are separate categories");
}

static void apply_numbers(const Encoding *encoding, const Table *table, const Column *column,
                          Table *out) {
    const char **texts = column_cells(column, NULL, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        if (is_missing(texts[i]))
            texts[i] = encoding->fill;
        else if (!is_number(texts[i]))
            fail_at_cell(table, column, i, "is not a finite number, as the train rows' cells are");
    column_adopt_texts(table_append(out, column->name), texts);
}

static void apply_dates(const Encoding *encoding, const Table *table, const Column *column,
                        Table *out) {
    double *years = column_years(table, column, NULL, table->rows, encoding->date_format);
    for (size_t i = 0; i < table->rows; i++)
        if (isnan(years[i]))
            number_parse(encoding->fill, &years[i]);
    column_adopt_numbers(table_append(out, column->name), years);
}

static void append_marks(const Table *table, const Column *column, Table *out) {
    const char **marks = NEW(const char *, table->rows);
    for (size_t i = 0; i < table->rows; i++)
        marks[i] = is_missing(cell(column, i)) ? "1" : "0";
    char *name = text_format("%s=missing", column->name);
    column_adopt_texts(table_append(out, name), marks);
    free(name);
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

// A 1 in each row, at the index of its level.
static SparseRows *mark_levels(const Encoding *encoding, const Table *table, const Column *column) {
    bool is_numeric = true;
    for (size_t k = 0; k < encoding->count; k++)
        is_numeric =
            is_numeric && (is_number(encoding->levels[k]) || is_missing(encoding->levels[k]));
    char *keys = NEW(char, (encoding->count + 1) * NUMBER_TEXT);
    Dictionary known = {0};
    for (size_t k = 0; k < encoding->count; k++)
        dictionary_add(&known,
                       level_key(encoding->levels[k], is_numeric, keys + (k + 1) * NUMBER_TEXT));
    SparseRows *ones = sparse_new(table->rows, table->rows);
    size_t count = 0;
    for (size_t i = 0; i < table->rows; i++) {
        const size_t k = dictionary_find(&known, level_key(cell(column, i), is_numeric, keys));
        if (k != ABSENT)
            ones->cells[count++] = (SparseCell){k, "1"};
        ones->starts[i + 1] = count;
    }
    dictionary_free(&known);
    free(keys);
    return ones;
}

static size_t apply_levels(const Encoding *encoding, const Table *table, const Column *column,
                           Table *out) {
    memory_require((double)table->rows * (sizeof(SparseCell) + sizeof(size_t)), "one-hot encoding",
                   STREAM_THE_REST);
    SparseRows *ones = mark_levels(encoding, table, column);
    for (size_t k = 0; k < encoding->count; k++) {
        char *name = text_format("%s=%s", column->name, encoding->levels[k]);
        column_set_sparse(table_append(out, name), ones, k);
        free(name);
    }
    const size_t unseen = table->rows - ones->starts[table->rows];
    sparse_release(ones);
    return unseen;
}

size_t encoding_apply(const Encoding *encoding, const Table *table, const Column *column,
                      Table *out) {
    if (encoding->kind == ENCODE_LEVELS)
        return apply_levels(encoding, table, column, out);
    if (encoding->kind == ENCODE_SET_ASIDE) {
        char *name = text_format(".%s", column->name);
        const Column *copy = table_find(table, name);
        if (!copy || !columns_agree(table, copy, column))
            column_adopt_texts(table_append(out, name), column_cells(column, NULL, table->rows));
        free(name);
        return 0;
    }
    if (encoding->date_format)
        apply_dates(encoding, table, column, out);
    else
        apply_numbers(encoding, table, column, out);
    if (encoding->kind == ENCODE_MARKED_NUMBER)
        append_marks(table, column, out);
    return 0;
}

void encoding_free(Encoding *encoding) {
    free(encoding->fill);
    free(encoding->date_format);
    texts_free(encoding->levels, encoding->count);
}
