#include "prep/encoded.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "data/data.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/levels.h"
#include "table/lookup.h"

#include <math.h>

static void apply_numbers(const Encoding *encoding, const Column *column, const char *name,
                          Table *out) {
    Column *encoded = table_append(out, name);
    column_copy(encoded, column, NULL);
    const char **texts = NULL, *fill = table_keep_text(out, encoding->fill);
    const size_t n = column->table->rows;
    bool *is_read = NEW(bool, n);
#pragma omp parallel for if (deserves_threads(n, 4))
    for (size_t i = 0; i < n; i++)
        is_read[i] = cell_number(column, i, &(double){0});
    for (size_t i = 0; i < n; i++) {
        if (is_read[i])
            continue;
        if (!cell_is_missing(column, i))
            fail_at_cell(column, i, "is not a finite number, as the train rows' cells are");
        if (encoded->numbers) {
            number_parse(fill, &encoded->numbers[i]);
        } else {
            texts = texts ? texts : column_editable_cells(encoded);
            texts[i] = fill;
        }
    }
    FREE(is_read);
}

static const char *own_format(const Encoding *encoding) {
    return encoding->new_format ? encoding->new_format : encoding->date_format;
}

// Whether a date is in ISO 8601 rather than the column's own format. Fails if it is in neither.
static bool is_in_iso(const Encoding *encoding, const Column *column, size_t row) {
    const char *format = own_format(encoding);
    double moment = 0;
    if (date_parse(CELL_TEXT(column, row), format, &moment) != NO_DATE)
        return false;
    if (date_parse(CELL_TEXT(column, row), ISO_8601, &moment) == NO_DATE)
        fail_at_cell_with(GIVE_THE_DATE_FORMAT, column, row,
                          text_format("is not a date in the format %.80s", format));
    return true;
}

static void put_moments(double *moments, const Column *column, const size_t *rows, size_t count,
                        const char *format) {
    double *part = column_moments(column, rows, count, format);
    for (size_t k = 0; k < count; k++)
        moments[rows[k]] = part[k];
    FREE(part);
}

// Each row's moment, or NaN.
static double *read_moments(const Encoding *encoding, const Column *column) {
    double *moments = NEW(double, column->table->rows);
    size_t *own = NEW(size_t, column->table->rows), own_count = 0;
    size_t *iso = NEW(size_t, column->table->rows), iso_count = 0;
    for (size_t i = 0; i < column->table->rows; i++)
        if (!cell_is_missing(column, i) && is_in_iso(encoding, column, i))
            iso[iso_count++] = i;
        else
            own[own_count++] = i;
    put_moments(moments, column, own, own_count, own_format(encoding));
    put_moments(moments, column, iso, iso_count, ISO_8601);
    FREE(own);
    FREE(iso);
    return moments;
}

static void append_years(const Encoding *encoding, const double *moments, const char *name,
                         Table *out) {
    double *years = NEW(double, out->rows), fill = 0;
    number_parse(encoding->fill, &fill);
    for (size_t i = 0; i < out->rows; i++)
        years[i] = isnan(moments[i]) ? fill : decimal_year(moments[i]);
    column_adopt_numbers(table_append(out, name), years);
}

static void append_marks(const Column *column, const char *name, Table *out) {
    const char **marks = NEW(const char *, column->table->rows);
    for (size_t i = 0; i < column->table->rows; i++)
        marks[i] = cell_is_missing(column, i) ? "1" : "0";
    char *marked = text_format("%s=missing", name);
    column_adopt_texts(table_append(out, marked), marks);
    FREE(marked);
}

static void apply_quantities(const Encoding *encoding, const Column *column, const char *name,
                             Table *out) {
    double *moments = encoding->date_format ? read_moments(encoding, column) : NULL;
    if (moments)
        append_years(encoding, moments, name, out);
    else
        apply_numbers(encoding, column, name, out);
    if (encoding->kind == ENCODE_MARKED_NUMBER)
        append_marks(column, name, out);
    if (moments && encoding->method == AS_CODES)
        calendar_append_numbers(encoding->calendar, name, moments, out);
    else if (moments)
        calendar_append_cycles(encoding->calendar, name, moments, out);
    FREE(moments);
}

// A numeric level is known by its value, so that 2 and 2.0 are one.
static const char *level_key(const char *text, bool is_numeric, char buffer[NUMBER_TEXT]) {
    double value = 0;
    if (!is_numeric || !label_number(text, &value))
        return text;
    number_print(value, buffer);
    return buffer;
}

// A few dates are levels, which the new rows may write in another format.
static size_t find_date(Lookup *levels, const char *text, const char *format) {
    double moment = 0;
    if (!format || date_parse(text, format, &moment) != REAL_DATE)
        return ABSENT;
    char *iso = date_in_iso(moment);
    const size_t level = lookup_find(levels, iso);
    FREE(iso);
    return level;
}

static size_t level_of_gaps(const Encoding *encoding) {
    for (size_t k = encoding->count; k-- > 0;)
        if (is_missing(encoding->levels[k]))
            return k;
    return ABSENT;
}

// The level of gaps has no key, so that no text is taken for it.
static size_t *looked_up_levels(const Encoding *encoding, const Column *column) {
    const size_t gap = level_of_gaps(encoding), named = encoding->count - (gap != ABSENT);
    bool is_numeric = true;
    for (size_t k = 0; k < encoding->count; k++)
        is_numeric = is_numeric && (k == gap || label_number(encoding->levels[k], &(double){0}));
    char **keys = NEW(char *, named), buffer[NUMBER_TEXT];
    for (size_t k = 0; k < named; k++)
        keys[k] = text_copy(level_key(encoding->levels[k + (k >= gap)], is_numeric, buffer));
    Lookup known = lookup_new(keys, named);
    size_t *levels = NEW(size_t, column->table->rows);
    for (size_t i = 0; i < column->table->rows; i++) {
        const char *text = CELL_TEXT(column, i);
        if (is_missing(text)) {
            levels[i] = gap;
            continue;
        }
        size_t key = lookup_find(&known, level_key(text, is_numeric, buffer));
        if (key == ABSENT)
            key = find_date(&known, text, encoding->new_format);
        levels[i] = key == ABSENT ? ABSENT : key + (key >= gap);
    }
    lookup_free(&known);
    texts_free(keys, named);
    return levels;
}

// A few cells that are typed as their levels are can be found in less time than a lookup takes to
// build.
size_t *encoding_levels(const Encoding *encoding, const Column *column) {
    enum { FEW_CELLS = 16 };
    const size_t n = column->table->rows;
    if (n > FEW_CELLS)
        return looked_up_levels(encoding, column);
    size_t *levels = NEW(size_t, n);
    for (size_t i = 0; i < n; i++) {
        const char *text = CELL_TEXT(column, i);
        while (levels[i] < encoding->count && !text_equals(text, encoding->levels[levels[i]]))
            levels[i]++;
        if (levels[i] == encoding->count) {
            FREE(levels);
            return looked_up_levels(encoding, column);
        }
    }
    return levels;
}

// A 1 in each row, at the index of its level.
static SparseRows *mark_levels(const Encoding *encoding, const Column *column) {
    size_t *levels = encoding_levels(encoding, column), count = 0;
    SparseRows *ones = sparse_new(column->table->rows, column->table->rows);
    for (size_t i = 0; i < column->table->rows; i++) {
        if (levels[i] != ABSENT)
            ones->cells[count++] = (SparseCell){levels[i], "1"};
        ones->starts[i + 1] = count;
    }
    FREE(levels);
    return ones;
}

static void apply_indicators(const Encoding *encoding, const Column *column, const char *name,
                             Table *out) {
    memory_require((double)column->table->rows * (sizeof(SparseCell) + 2 * sizeof(size_t)),
                   "one-hot encoding", STREAM_THE_REST);
    SparseRows *ones = mark_levels(encoding, column);
    for (size_t k = 0; k < encoding->count; k++) {
        char *indicator = text_format("%s=%s", name, encoding->levels[k]);
        column_set_sparse(table_append(out, indicator), ones, k);
        FREE(indicator);
    }
    sparse_release(ones);
}

static double *codes_of(const Encoding *encoding, const Column *column) {
    size_t *levels = encoding_levels(encoding, column);
    double *codes = NEW(double, column->table->rows);
    for (size_t i = 0; i < column->table->rows; i++)
        codes[i] = levels[i] == ABSENT ? UNSEEN_LEVEL : (double)levels[i];
    FREE(levels);
    return codes;
}

static char *name_of_mean(const Encoding *encoding, const char *name, size_t place) {
    if (place + 1 == encoding->means.width)
        return text_format("%s.count", name);
    return encoding->classes ? text_format("%s.mean=%s", name, encoding->labels[place])
                             : text_format("%s.mean", name);
}

static void apply_target_means(const Encoding *encoding, const Column *column, const char *name,
                               Table *out) {
    double *codes = codes_of(encoding, column);
    for (size_t place = 0; place < encoding->means.width; place++) {
        double *cells = NEW(double, out->rows);
        for (size_t i = 0; i < out->rows; i++)
            cells[i] = target_means_of(&encoding->means, codes[i])[place];
        char *full = name_of_mean(encoding, name, place);
        column_adopt_numbers(table_append(out, full), cells);
        FREE(full);
    }
    FREE(codes);
}

void encoding_apply(const Encoding *encoding, const Column *column, const char *name, Table *out) {
    if (encoding->kind != ENCODE_LEVELS)
        apply_quantities(encoding, column, name, out);
    else if (encoding->method == AS_CODES)
        column_adopt_numbers(table_append(out, name), codes_of(encoding, column));
    else if (encoding->method == AS_TARGET_MEANS)
        apply_target_means(encoding, column, name, out);
    else
        apply_indicators(encoding, column, name, out);
}

static Caution inspect_level(const Column *column, size_t row, size_t level) {
    if (level != ABSENT)
        return NO_CAUTION;
    return cell_is_missing(column, row) ? CELL_MISSING : CELL_UNSEEN;
}

// A word among numbers is left for the stage that reads it to refuse.
static Caution inspect_quantity(const Encoding *encoding, const Column *column, size_t row) {
    double value = 0;
    if (cell_is_missing(column, row))
        return encoding->profile.donors ? CELL_MISSING : NO_CAUTION;
    if (encoding->date_format)
        value = cell_moment(column, row,
                            is_in_iso(encoding, column, row) ? ISO_8601 : own_format(encoding));
    else if (!cell_number(column, row, &value))
        return NO_CAUTION;
    return profile_holds(&encoding->profile, value) ? NO_CAUTION : CELL_OUT_OF_RANGE;
}

Caution *encoding_inspect(const Encoding *encoding, const Column *column, Cautions *cautions) {
    size_t *levels = encoding->kind == ENCODE_LEVELS ? encoding_levels(encoding, column) : NULL;
    Caution *found = NEW(Caution, column->table->rows);
    for (size_t i = 0; i < column->table->rows; i++) {
        found[i] =
            levels ? inspect_level(column, i, levels[i]) : inspect_quantity(encoding, column, i);
        cautions->rows[found[i]]++;
        if (found[i] == CELL_UNSEEN && !cautions->level)
            cautions->level = text_copy(CELL_TEXT(column, i));
    }
    FREE(levels);
    return found;
}

// A year such as 0001, which stands for no date in some exports, needs its zeros to be read again.
static char *date_in_full(double moment) {
    char *iso = date_in_iso(moment);
    const size_t digits = min_size(strspn(iso, DIGITS), strlen("0000"));
    char *full = text_format("%s%s", &"0000"[digits], iso);
    FREE(iso);
    return full;
}

char *encoding_cell_text(const Encoding *encoding, double value) {
    if (encoding->kind == ENCODE_LEVELS)
        return text_copy(encoding->levels[(size_t)value]);
    if (encoding->date_format)
        return date_in_full(value);
    char text[NUMBER_TEXT];
    number_print(value, text);
    return text_copy(text);
}
