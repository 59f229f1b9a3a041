#include "prep/encoding.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "numeric/array.h"
#include "prep/ids.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/levels.h"

#include <float.h>

enum { MOST_INDICATORS = 10000 }; // of one column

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

static Encoding fit_dates(const Column *column, const size_t *rows, size_t count,
                          const char *format, bool adds_calendar) {
    double *moments = column_moments(column, rows, count, format);
    double *years = sorted_copy(moments, count);
    for (size_t k = 0; k < count; k++)
        years[k] = decimal_year(years[k]);
    Encoding encoding = filled_by_median(years, count);
    encoding.date_format = text_copy(format);
    encoding.profile = profile_of(moments, count);
    encoding.profile.least = 0; // their origin means nothing
    if (adds_calendar)
        encoding.calendar = calendar_of_moments(moments, count);
    FREE(years);
    FREE(moments);
    return encoding;
}

static bool are_ids(const Column *column, const Levels *levels, size_t cells) {
    return levels_are_mostly_unique(levels, cells) && levels_look_like_ids(column->name, levels);
}

// Seasons such as 2019-20 have the form of dates, but are not.
static bool are_real_dates(const Levels *levels) {
    for (size_t k = 0; k < levels->count; k++)
        if (date_parse(levels->names[k], ISO_8601, &(double){0}) != REAL_DATE)
            return false;
    return true;
}

// NULL unless the column is to be read as dates. A few distinct dates are categories, unless the
// user gave a format or wants the calendar.
static const char *date_format_of(const Column *column, const size_t *rows, size_t count,
                                  EncodingOptions options) {
    const char *given = options.date_format;
    if (given && column_has_dates(column, rows, count, given))
        return given;
    if (!column_has_dates(column, rows, count, ISO_8601))
        return NULL;
    Levels levels = column_levels(column, rows, count);
    const bool are_times =
        given || (levels.count > FEW_LEVELS ? !are_ids(column, &levels, count)
                                            : options.adds_calendar && are_real_dates(&levels));
    levels_free(&levels);
    return are_times ? ISO_8601 : NULL;
}

// Warns of quantities or dates that become a few categories, and stops if there would be many.
static void check_quantities(const Column *column, const size_t *rows, size_t count, size_t levels,
                             EncodingWarnings *warnings) {
    const size_t example = written_quantity_among(column, rows, count);
    if (example == ABSENT)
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

// The train rows, and those of them whose cell is not missing.
typedef struct {
    size_t count, present_count;
    const size_t *all, *present;
} TrainRows;

// Whether the text is really categories. Says why not, or stops where the user must decide. Only
// indicators grow with the levels, so the other methods keep ids that repeat, such as a driver's.
static bool are_categories(const Column *column, TrainRows rows, bool are_padded, int method,
                           EncodingWarnings *warnings) {
    const size_t count = rows.present_count;
    Levels levels = column_levels(column, rows.present, count);
    const bool is_unique = method == AS_INDICATORS
                               ? levels_are_mostly_unique(&levels, count) ||
                                     (are_padded && levels.count > MOST_INDICATORS)
                               : levels_hardly_repeat(&levels, count);
    const bool may_be_ids = method == AS_INDICATORS ? is_unique : levels.count > FEW_LEVELS;
    if (!are_padded && !(may_be_ids && levels_look_like_ids(column->name, &levels)))
        check_quantities(column, rows.present, count, levels.count, warnings);
    if (is_unique && message_is_due(&warnings->left_out, column->name))
        warn_with(
            KEEP_AS_CATEGORIES,
            "column '%.200s' looks like a row id or free text, with %zu values in %zu rows, and "
            "is left out",
            column->name, levels.count, count);
    levels_free(&levels);
    return !is_unique;
}

// The gaps become one more level, after the others.
static void add_level_of_gaps(Levels *levels, size_t cells) {
    bool has_gaps = false;
    for (size_t i = 0; i < cells; i++) {
        has_gaps |= levels->code[i] == ABSENT;
        levels->code[i] = min_size(levels->code[i], levels->count);
    }
    if (!has_gaps)
        return;
    levels->names = RESIZE(char *, levels->names, levels->count + 1);
    levels->names[levels->count++] = text_copy("NA");
}

// Levels that are equally common keep their order.
static void put_commonest_first(Levels *levels, size_t cells) {
    double *counts = level_counts(levels, cells);
    size_t *order = falling_order(counts, levels->count), *place = NEW(size_t, levels->count);
    char **names = COPY(char *, levels->names, levels->count);
    for (size_t k = 0; k < levels->count; k++) {
        levels->names[k] = names[order[k]];
        place[order[k]] = k;
    }
    for (size_t i = 0; i < cells; i++)
        levels->code[i] = place[levels->code[i]];
    FREE(names);
    FREE(place);
    FREE(order);
    FREE(counts);
}

static Profile profile_of_levels(const Levels *levels, size_t count) {
    double *indices = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        indices[k] = (double)levels->code[k];
    const Profile profile = profile_of(indices, count);
    FREE(indices);
    return profile;
}

static Encoding fit_levels(const Column *column, TrainRows rows, int method,
                           EncodingWarnings *warnings) {
    Levels levels = column_levels(column, rows.all, rows.count);
    if (method == AS_INDICATORS && levels.count > MOST_INDICATORS)
        fail_with(GROUP_THE_LEVELS, "column '%.200s' has %zu levels, and the limit is %d",
                  column->name, levels.count, MOST_INDICATORS);
    const char *first = NULL, *second = NULL;
    if (levels_look_alike(&levels, &first, &second) &&
        message_is_due(&warnings->alike, column->name))
        warn("column '%.200s': '%.80s' and '%.80s' differ only in case, spaces or typing, but are "
             "separate categories",
             column->name, first, second);
    add_level_of_gaps(&levels, rows.count);
    if (method == AS_CODES)
        put_commonest_first(&levels, rows.count);
    const Encoding encoding = {.kind = ENCODE_LEVELS,
                               .count = levels.count,
                               .levels = levels.names,
                               .profile = profile_of_levels(&levels, rows.count)};
    FREE(levels.code);
    return encoding;
}

// `padded` is one of the cells, if they are codes with leading zeros.
static Encoding fit_text(const Column *column, TrainRows rows, const char *padded, int method,
                         EncodingWarnings *warnings) {
    if (!are_categories(column, rows, padded != NULL, method, warnings))
        return (Encoding){.kind = ENCODE_SET_ASIDE};
    if (padded && message_is_due(&warnings->coded, column->name))
        note("column '%.200s' has codes such as '%.40s', which become categories", column->name,
             padded);
    return fit_levels(column, rows, method, warnings);
}

static Encoding fit_by_kind(const Column *column, TrainRows rows, EncodingOptions options,
                            EncodingWarnings *warnings) {
    const size_t count = rows.present_count;
    const char *format = date_format_of(column, rows.present, count, options);
    if (format)
        return fit_dates(column, rows.present, count, format, options.adds_calendar);
    if (column->schema.kind == COLUMN_CATEGORY)
        return fit_text(column, rows, NULL, options.method, warnings);
    const char *padded = padded_code_among(column, rows.present, count);
    return padded ? fit_text(column, rows, padded, options.method, warnings)
                  : fit_numbers(column, rows.present, count, warnings);
}

static Encoding set_aside_as_empty(const Column *column, EncodingWarnings *warnings) {
    if (message_is_due(&warnings->empty, column->name))
        warn("column '%.200s' is empty in every train row, and is left out", column->name);
    return (Encoding){.kind = ENCODE_SET_ASIDE};
}

static double *donors_with_gaps(const Encoding *encoding, const Column *column, TrainRows rows) {
    const double low = encoding->profile.low, gap = fmax(low - fmax(fabs(low), 1), -DBL_MAX);
    double *values = encoding->date_format
                         ? column_moments(column, rows.all, rows.count, encoding->date_format)
                         : NEW(double, rows.count);
    for (size_t k = 0; k < rows.count; k++)
        if (cell_is_missing(column, rows.all[k]))
            values[k] = gap;
        else if (!encoding->date_format)
            cell_number(column, rows.all[k], &values[k]);
    double *donors = profile_of(values, rows.count).donors;
    FREE(values);
    return donors;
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
        encoding = fit_levels(column, train, options.method, warnings);
    else
        encoding = fit_by_kind(column, train, options, warnings);
    encoding.method = options.method;
    if (encoding.kind == ENCODE_NUMBER && train.present_count < count) {
        profile_free(&encoding.profile); // the learner has seen gaps, so they need no donors
        encoding.donors_with_gaps = donors_with_gaps(&encoding, column, train);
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
    FREE(encoding->donors_with_gaps);
    texts_free(encoding->levels, encoding->count);
    target_means_free(&encoding->means);
    texts_free(encoding->labels, encoding->classes);
}
