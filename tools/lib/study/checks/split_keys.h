// A split key is a column by which rows may depend on each other: a time, or the id of a group.
// Keys are found by their cells, their order and their names, and not by how well they predict.
#pragma once

#include "study/checks/columns.h"
#include "study/run/settings.h"

typedef struct {
    const Column *column;
    const char *name; // as the user knows it
    Contents contents;
    bool is_time;
    size_t count;   // of times or groups
    size_t *code;   // each row's group, or the rank of its time
    size_t missing; // cells; time_key and group_key say which code those get

    bool is_evident;    // it is plainly a time or an id, and could not be a measurement
    bool is_calendar;   // dates or years
    bool is_sorted;     // the table is in its order, or the reverse
    bool is_contiguous; // each group's rows follow each other
    bool has_fractions;
    bool is_row_order; // nothing but the order of the rows suggests that it is a time
    bool is_category;  // new rows will have the same values, so it is measured but never respected

    // From measure_dependence: the quick learner's RMSE on random folds, and on folds that are
    // blocked by this key. They are NaN if the rows were too few.
    double random_error, blocked_error;
    bool matters, stays_a_feature;
} SplitKey;

typedef struct {
    size_t count;
    SplitKey *at; // in the pool, as are their codes
} SplitKeys;

SplitKeys find_split_keys(const Table *source, const StudySettings *settings); // likeliest first
SplitKeys given_split_key(const Table *source, const Column *column, bool is_time,
                          const StudySettings *settings);

// The rest is for the search, in time_columns.c and group_columns.c. A find_ function that returns
// true has filled in the key. `columns` are all of the table's.
SplitKey split_key_new(const ParsedColumn *column);

// A row without a time has that of the row above if the table is sorted, and else the earliest.
SplitKey time_key(const ParsedColumn *column, const double *times);
// By a column's dates or its name. A year is joined with the month and day beside it.
bool find_time_key(const ParsedColumn *columns, size_t width, size_t place, SplitKey *key);
// Any other number that the rows are sorted by.
bool find_order_key(const ParsedColumn *columns, size_t width, size_t place, SplitKey *key);

SplitKey group_key(const ParsedColumn *column); // a row without a value is a group of its own
bool find_group_key(const ParsedColumn *column, SplitKey *key);
