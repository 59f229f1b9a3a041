// How to encode a column that may hold text or gaps, learned from some of its rows.
#pragma once

#include "data/target_means.h"
#include "prep/calendar.h"
#include "prep/profile.h"
#include "table/message_limit.h"
#include "table/table.h"

enum {
    ENCODE_NUMBER,
    ENCODE_MARKED_NUMBER, // followed by a column that shows which cells were filled
    ENCODE_LEVELS,
    ENCODE_SET_ASIDE
};

// What a category becomes. Codes are for a model that takes categories, which also learns each
// feature's shape, and so gets a date's calendar as plain numbers.
enum { AS_INDICATORS, AS_TARGET_MEANS, AS_CODES };

typedef struct {
    int kind, method;
    char *fill;        // the text of a missing number
    size_t count;      // of levels
    char **levels;     // NA is that of a missing cell. As codes, the commonest come first
    char *date_format; // if the numbers are the decimal years of dates
    Calendar calendar; // of those dates
    // Of the numbers, the dates' moments or the levels' indices. Numbers and dates have donors only
    // if the train rows had no gaps.
    Profile profile;
    // Optional: donors for explanations, if they had gaps. One below the profile's range is a gap.
    double *donors_with_gaps;
    // As target means, which the caller of encoding_fit adds. Only many classes are listed.
    TargetMeans means;
    size_t classes;
    char **labels;
    // Not saved:
    const char *new_format; // borrowed: of the dates in new rows, if it is not the train rows'
    bool was_blank;         // 0 in every train row, as formats 1 and 2 made a column that was empty
} Encoding;

// What the user has said of a column.
typedef struct {
    int method;
    bool is_categorical, marks_missing, adds_calendar;
    const char *date_format; // that it may have, or NULL
} EncodingOptions;

// The columns that have drawn each kind of warning.
typedef struct {
    MessageLimit empty, coded, numbered, quantities, left_out, alike;
} EncodingWarnings;

// The column's kind must have been inferred. Refuses text that looks like quantities, or dates of
// an unknown form, unless it is categorical.
Encoding encoding_fit(const Column *column, const size_t *rows, size_t count,
                      EncodingOptions options, EncodingWarnings *warnings);
void summarize_encoding_warnings(const EncodingWarnings *warnings); // once every column is fitted

void encoding_store(Archive *file, Encoding *encoding);
void encoding_free(Encoding *encoding);
