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

static Encoding fit_numbers(const Column *column, const size_t *rows, size_t count,
                            EncodingWarnings *warnings) {
    double *values = column_numbers_with(MEND_OR_CATEGORIZE, column, rows, count);
    double *sorted = sorted_copy(values, count);
    if (numbers_look_like_ids(column->name, values, sorted, count, column->table->rows) &&
        message_is_due(&warnings->numbered, column->name))
        warn_with(IGNORE_THE_COLUMN,
                  "column '%.200s' looks like a row id, yet is used as a feature", column->name);
    Encoding encoding = filled_by_median(sorted, count);
    encoding.profile = profile_of(values, count);
    FREE(values);
    FREE(sorted);
    return encoding;
}

static Profile profile_of_dates(const Column *column, const size_t *rows, size_t count,
                                const char *format) {
    double *moments = column_moments(column, rows, count, format);
    Profile profile = profile_of(moments, count);
    profile.least = 0; // their origin means nothing
    FREE(moments);
    return profile;
}

static Encoding fit_dates(const Column *column, const size_t *rows, size_t count,
                          const char *format) {
    double *years = column_years(column, rows, count, format), *sorted = sorted_copy(years, count);
    Encoding encoding = filled_by_median(sorted, count);
    encoding.date_format = text_copy(format);
    encoding.profile = profile_of_dates(column, rows, count, format);
    FREE(years);
    FREE(sorted);
    return encoding;
}

static bool are_mostly_unique(const Levels *levels, size_t cells) {
    return levels->count > FEW_LEVELS && 2 * levels->count > cells;
}

static bool are_ids(const Column *column, const Levels *levels, size_t cells) {
    return are_mostly_unique(levels, cells) && levels_look_like_ids(column->name, levels);
}

// NULL unless the column is to be read as dates. A few distinct dates are categories, unless the
// user gave a format.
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
static void check_quantities(const Column *column, const size_t *rows, size_t count, size_t levels,
                             EncodingWarnings *warnings) {
    size_t quantities = 0, example = 0;
    for (size_t k = count; k-- > 0;)
        if (looks_like_quantity(CELL_TEXT(column, rows[k]))) {
            quantities++;
            example = is_number(CELL_TEXT(column, rows[k])) && quantities > 1 ? example : rows[k];
        }
    if (2 * quantities <= count)
        return;
    const char *text = CELL_TEXT(column, example);
    if (levels > FEW_LEVELS)
        fail_at_cell_with(MAKE_PLAIN_OR_CATEGORIZE, column, example,
                          "and the cells like it look like quantities or dates, not categories");
    if ((!is_letter(*text) || levels == count) &&
        message_is_due(&warnings->quantities, column->name))
        warn_with(
            column_has_dates(column, rows, count, ISO_8601) ? CONFIRM_CATEGORIES_OR_DATES
                                                            : CONFIRM_CATEGORIES,
            "column '%.200s': cells such as '%.40s' look like quantities or dates, but become %zu "
            "categories",
            column->name, text, levels);
}

// Whether the text is really categories. Says why not, or stops where the user must decide.
static bool are_categories(const Column *column, const size_t *rows, size_t count,
                           const Levels *levels, bool are_codes, EncodingWarnings *warnings) {
    const bool is_mostly_unique =
        are_mostly_unique(levels, count) || (are_codes && levels->count > MOST_LEVELS);
    if (!are_codes && !are_ids(column, levels, count))
        check_quantities(column, rows, count, levels->count, warnings);
    if (is_mostly_unique && message_is_due(&warnings->left_out, column->name))
        warn_with(
            KEEP_AS_CATEGORIES,
            "column '%.200s' looks like a row id or free text, with %zu values in %zu rows, and "
            "is left out",
            column->name, levels->count, count);
    return !is_mostly_unique;
}

// The gaps are one more level, after the others.
static Profile profile_of_levels(const Levels *levels, size_t count) {
    double *indices = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        indices[k] = (double)min_size(levels->code[k], levels->count);
    const Profile profile = profile_of(indices, count);
    FREE(indices);
    return profile;
}

static Encoding encoding_of_levels(const Column *column, const size_t *rows, size_t count,
                                   EncodingWarnings *warnings) {
    Levels levels = column_levels(column, rows, count);
    if (levels.count > MOST_LEVELS)
        fail_with(GROUP_THE_LEVELS, "column '%.200s' has %zu levels, and the limit is %d",
                  column->name, levels.count, MOST_LEVELS);
    const char *first = NULL, *second = NULL;
    if (levels_look_alike(&levels, &first, &second) &&
        message_is_due(&warnings->alike, column->name))
        warn("column '%.200s': '%.80s' and '%.80s' differ only in case, spaces or typing, but are "
             "separate categories",
             column->name, first, second);
    Encoding encoding = {.kind = ENCODE_LEVELS,
                         .count = levels.count,
                         .levels = RESIZE(char *, levels.names, levels.count + 1),
                         .profile = profile_of_levels(&levels, count)};
    if (encoding.profile.high == (double)levels.count)
        encoding.levels[encoding.count++] = text_copy("NA");
    FREE(levels.code);
    return encoding;
}

// The train rows, and those of them whose cell is not missing.
typedef struct {
    size_t count, present_count;
    const size_t *all, *present;
} TrainRows;

static Encoding fit_text(const Column *column, TrainRows rows, const char *code,
                         EncodingWarnings *warnings) {
    Levels levels = column_levels(column, rows.present, rows.present_count);
    const bool is_kept =
        are_categories(column, rows.present, rows.present_count, &levels, code != NULL, warnings);
    levels_free(&levels);
    if (!is_kept)
        return (Encoding){.kind = ENCODE_SET_ASIDE};
    if (code && message_is_due(&warnings->coded, column->name))
        note("column '%.200s' has codes such as '%.40s', which become categories", column->name,
             code);
    return encoding_of_levels(column, rows.all, rows.count, warnings);
}

static Encoding fit_by_kind(const Column *column, TrainRows rows, const char *given_format,
                            EncodingWarnings *warnings) {
    const size_t count = rows.present_count;
    const char *format = date_format_of(column, rows.present, count, given_format);
    if (format)
        return fit_dates(column, rows.present, count, format);
    if (column->schema.kind == COLUMN_CATEGORY)
        return fit_text(column, rows, NULL, warnings);
    const char *code = padded_code_among(column, rows.present, count);
    return code ? fit_text(column, rows, code, warnings)
                : fit_numbers(column, rows.present, count, warnings);
}

static Encoding set_aside_as_empty(const Column *column, EncodingWarnings *warnings) {
    if (message_is_due(&warnings->empty, column->name))
        warn("column '%.200s' is empty in every train row, and is left out", column->name);
    return (Encoding){.kind = ENCODE_SET_ASIDE};
}

Encoding encoding_fit(const Column *column, const size_t *rows, size_t count,
                      EncodingOptions options, EncodingWarnings *warnings) {
    size_t *present = COPY(size_t, rows, count);
    const TrainRows train = {.count = count,
                             .present_count = keep_present(column, present, count),
                             .all = rows,
                             .present = present};
    Encoding encoding;
    if (train.present_count == 0)
        encoding = set_aside_as_empty(column, warnings);
    else if (options.is_categorical)
        encoding = encoding_of_levels(column, rows, count, warnings);
    else
        encoding = fit_by_kind(column, train, options.date_format, warnings);
    if (encoding.kind == ENCODE_NUMBER && train.present_count < count) {
        profile_free(&encoding.profile); // the learner has seen gaps, so they need no donors
        encoding.kind = options.marks_missing ? ENCODE_MARKED_NUMBER : ENCODE_NUMBER;
    }
    FREE(present);
    return encoding;
}

void summarize_encoding_warnings(const EncodingWarnings *warnings) {
    summarize_withheld(&warnings->empty, MESSAGE_WARNING, "every train row is empty");
    summarize_withheld(&warnings->coded, MESSAGE_NOTE, "codes with leading zeros are categories");
    summarize_withheld(&warnings->numbered, MESSAGE_WARNING,
                       "what look like row ids are used as features");
    summarize_withheld(&warnings->quantities, MESSAGE_WARNING,
                       "quantities or dates become categories");
    summarize_withheld(&warnings->left_out, MESSAGE_WARNING, "row ids or free text are left out");
    summarize_withheld(&warnings->alike, MESSAGE_WARNING,
                       "levels that nearly agree are separate categories");
}

void encoding_free(Encoding *encoding) {
    FREE(encoding->fill);
    FREE(encoding->date_format);
    profile_free(&encoding->profile);
    texts_free(encoding->levels, encoding->count);
}
