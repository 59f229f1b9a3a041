#include "prep/ids.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

#include <math.h>
#include <strings.h>

enum { LONGEST_UNIT = 3 };          // in capitals or before its number, as in 12GB and USD 12
enum { ROWS_PER_PADDED_CODE = 20 }; // at most, where codes have several widths

static const double LEAST_REPEATED_SHARE = 0.1; // of the cells of a category

static const char *const TIMES[] = {"year", "quarter", "month",  "week",   "day", "date",
                                    "time", "hour",    "minute", "second", "age", NULL};
static const char *const MONTHS[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};

static const char *next_word(const char *text) {
    while (*text && !is_letter(*text))
        text++;
    return text;
}

static size_t word_length(const char *word) {
    size_t length = 0;
    while (is_letter(word[length]))
        length++;
    return length;
}

bool is_named_like_id(const char *name) {
    const size_t length = strlen(name);
    if (length < 2 || strcasecmp(name + length - 2, "id") != 0)
        return false;
    return length == 2 || !is_letter(name[length - 3]) || name[length - 2] == 'I';
}

static bool is_named_like_time(const char *name) {
    for (const char *word = next_word(name); *word; word = next_word(word + word_length(word)))
        for (const char *const *time = TIMES; *time; time++)
            if (strncasecmp(word, *time, strlen(*time)) == 0)
                return true;
    return false;
}

// Distinct whole numbers that are called an id, or that count something other than time: they
// leave few gaps, or only ever rise.
bool numbers_look_like_ids(const char *name, const double *values, const double *sorted,
                           size_t count, size_t all_rows) {
    bool rises = true;
    for (size_t i = 0; i < count; i++) {
        if (values[i] != floor(values[i]) || (i > 0 && sorted[i] == sorted[i - 1]))
            return false;
        rises = rises && values[i] == sorted[i];
    }
    if (is_named_like_id(name))
        return count > 1;
    if (count < FEW_LEVELS || is_named_like_time(name))
        return false;
    const double least = sorted[0], greatest = sorted[count - 1];
    if (is_year(least) && is_year(greatest))
        return false;
    return rises || greatest - least < (double)all_rows;
}

bool levels_are_mostly_unique(const Levels *levels, size_t cells) {
    return levels->count > FEW_LEVELS && 2 * levels->count > cells;
}

bool levels_hardly_repeat(const Levels *levels, size_t cells) {
    double *counts = level_counts(levels, cells), repeated = 0;
    for (size_t k = 0; k < levels->count; k++)
        repeated += counts[k] > 1 ? counts[k] : 0;
    FREE(counts);
    return levels->count > FEW_LEVELS && repeated < LEAST_REPEATED_SHARE * (double)cells;
}

static bool names_a_month(const char *text) {
    for (const char *word = next_word(text); *word; word = next_word(word + word_length(word)))
        for (const char *const *month = MONTHS; *month; month++)
            if (word_length(word) >= 3 && strncasecmp(word, *month, word_length(word)) == 0)
                return true;
    return false;
}

// Digits between hyphens, in groups that no date has: 555-0142, 1037-2291.
static bool is_serial_number(const char *text) {
    if (text[strspn(text, DIGITS "-")] != '\0')
        return false;
    size_t groups = 0, years = 0;
    bool fits_date = true;
    while (*text) {
        const size_t length = strspn(text, DIGITS);
        groups += length > 0;
        years += length == 4;
        fits_date = fits_date && (length <= 2 || length == 4);
        text += max_size(length, 1);
    }
    return groups > 1 && (!fits_date || years > 1);
}

static bool is_code(const char *text) {
    const char *word = next_word(text);
    if (*text == '#' || strchr(text, '_') || is_serial_number(text))
        return true;
    if (*word == '\0' || names_a_month(text))
        return false;
    if (word == text)
        return word_length(word) > LONGEST_UNIT;
    return word[-1] == '-' || word[-1] == '/' ||
           strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") > LONGEST_UNIT;
}

// Units and months are few, but the letters of an id vary as its digits do.
static bool have_many_words(const Levels *levels) {
    char **words = NEW(char *, levels->count);
    Dictionary seen = {0};
    for (size_t k = 0; k < levels->count && seen.count <= FEW_LEVELS; k++) {
        const char *word = next_word(levels->names[k]);
        words[k] = text_format("%.*s", (int)word_length(word), word);
        dictionary_add(&seen, words[k]);
    }
    const bool are_many = seen.count > FEW_LEVELS;
    dictionary_free(&seen);
    texts_free(words, levels->count);
    return are_many;
}

bool levels_look_like_ids(const char *name, const Levels *levels) {
    size_t codes = 0;
    for (size_t k = 0; k < levels->count; k++)
        codes += is_code(levels->names[k]);
    return is_named_like_id(name) || 2 * codes > levels->count || have_many_words(levels);
}

// If all cells have one width, one leading 0 shows that they are codes. Otherwise it may be a typo.
const char *padded_code_among(const Column *column, const size_t *rows, size_t count) {
    if (column->numbers)
        return NULL;
    const char *first = NULL;
    size_t padded = 0;
    bool have_one_width = true;
    for (size_t k = 0; k < count; k++) {
        const char *text = cell(column, rows[k]);
        const size_t digits = strspn(text, DIGITS);
        if (strpbrk(text, ".+-") && is_number(text))
            return NULL;
        have_one_width = have_one_width && strlen(text) == strlen(cell(column, rows[0]));
        if (text[0] == '0' && digits > 1 && text[digits] == '\0' && padded++ == 0)
            first = text;
    }
    return have_one_width || (padded > 1 && ROWS_PER_PADDED_CODE * padded >= count) ? first : NULL;
}

size_t written_quantity_among(const Column *column, const size_t *rows, size_t count) {
    size_t quantities = 0, example = 0;
    for (size_t k = count; k-- > 0;) {
        const size_t row = listed_row(rows, k);
        if (looks_like_quantity(CELL_TEXT(column, row))) {
            quantities++;
            example = is_number(CELL_TEXT(column, row)) && quantities > 1 ? example : row;
        }
    }
    return 2 * quantities > count ? example : ABSENT;
}

size_t quantity_among_levels(const Column *column, const Levels *levels) {
    if (levels->count <= FEW_LEVELS || levels_look_like_ids(column->name, levels))
        return ABSENT;
    return written_quantity_among(column, NULL, column->table->rows);
}
