#include "csv/sniffer.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/formatted_number.h"

#include <math.h>

enum { LONG_SEQUENCE = 5, FAR_ABOVE = 100 };

static bool looks_numeric(const char *text) {
    return is_number(text) || (strpbrk(text, DIGITS) && !text[strspn(text, DIGITS ",-")]);
}

CellCounts cell_counts_of(const Records *records, size_t r) {
    CellCounts counts = {0};
    for (size_t c = 0; c < records->records[r].count; c++) {
        counts.filled += *record_cell(records, r, c) != '\0';
        counts.numbers += looks_numeric(record_cell(records, r, c));
    }
    return counts;
}

static size_t sample_end(const Records *records, size_t r) {
    return min_size(records->count, r + SAMPLED_RECORDS);
}

static bool has_numbers_below(const Records *records, size_t r, size_t c, const Missing *missing) {
    size_t present = 0, numbers = 0;
    for (size_t below = r + 1; below < sample_end(records, r); below++) {
        const char *text = record_cell(records, below, c);
        if (!missing_has(missing, text)) {
            present++;
            numbers += is_formatted_number(text);
        }
    }
    return 2 * numbers > present;
}

static bool recurs_below(const Records *records, size_t r, size_t c) {
    for (size_t below = r + 1; below < sample_end(records, r); below++)
        if (text_equals(record_cell(records, below, c), record_cell(records, r, c)))
            return true;
    return false;
}

// How a record's cells compare with the columns below them.
typedef struct {
    size_t words, numbers;  // above columns of numbers
    size_t texts, repeated; // above other columns, and how many of those recur in them
} Contrast;

static Contrast contrast_of(const Records *records, size_t r, const Missing *missing) {
    Contrast contrast = {0};
    for (size_t c = 0; c < records->records[r].count; c++) {
        const char *text = record_cell(records, r, c);
        if (missing_has(missing, text))
            continue;
        if (!has_numbers_below(records, r, c, missing)) {
            contrast.texts++;
            contrast.repeated += recurs_below(records, r, c);
        } else if (is_formatted_number(text)) {
            contrast.numbers++;
        } else {
            contrast.words++;
        }
    }
    return contrast;
}

bool has_words_above_numbers(const Records *records, size_t r, const Missing *missing) {
    return contrast_of(records, r, missing).words > 0;
}

// How many numbers a record has, and how many of them have each trait.
typedef struct {
    size_t count;
    size_t years, round_years, places; // a place equals its own index among the numbers
    size_t above_years, far_above;     // the cell below is a year, or is far smaller
    size_t rises, falls, unit_steps;   // from the number before
    size_t even_steps;                 // as long as the step before
} NumberPattern;

static NumberPattern number_pattern_of(const Records *records, size_t r) {
    NumberPattern pattern = {0};
    double last = NAN, last_step = NAN;
    for (size_t c = 0; c < records->records[r].count; c++) {
        double value = 0, below = 0;
        if (!number_parse(record_cell(records, r, c), &value))
            continue;
        pattern.years += is_year(value);
        pattern.round_years += is_year(value) && fmod(value, 5) == 0;
        pattern.places += value == (double)pattern.count;
        if (r + 1 < records->count && number_parse(record_cell(records, r + 1, c), &below)) {
            pattern.above_years += is_year(below);
            pattern.far_above += below != 0 && value > FAR_ABOVE * fabs(below);
        }
        const double step = value - last;
        pattern.rises += step > 0;
        pattern.falls += step < 0;
        pattern.unit_steps += fabs(step) == 1;
        pattern.even_steps += fabs(step - last_step) < 1e-9 * fabs(step);
        last = value;
        last_step = step;
        pattern.count++;
    }
    return pattern;
}

bool has_numbered_names(const Records *records, size_t r) {
    const NumberPattern pattern = number_pattern_of(records, r);
    const size_t count = pattern.count;
    if (pattern.years == count && pattern.above_years < count)
        return true;
    const bool rises = pattern.rises + 1 == count, falls = pattern.falls + 1 == count;
    if (count < 2 || !(rises || falls))
        return false;
    if (count > 2 && pattern.even_steps + 2 == count)
        return true;
    if (pattern.years == count) // the next row has years too, as one of births and deaths would
        return pattern.round_years == count || pattern.unit_steps + 1 == count;
    return pattern.places == count || pattern.far_above == count ||
           (rises && count >= LONG_SEQUENCE);
}

bool looks_like_data(const Records *records, size_t r, const Missing *missing) {
    const Contrast contrast = contrast_of(records, r, missing);
    if (contrast.words > 0)
        return false;
    if (contrast.repeated > 0 && 2 * contrast.repeated >= contrast.texts)
        return true;
    return contrast.numbers > 0 && !has_numbered_names(records, r);
}

bool looks_like_names(const Records *records, size_t r, const Missing *missing) {
    const Contrast contrast = contrast_of(records, r, missing);
    return contrast.words > 0 && (contrast.numbers == 0 || has_numbered_names(records, r));
}
