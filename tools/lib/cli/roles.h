// The part that each column and row plays: target, feature or carried; train, test or other.
#pragma once

#include "cli/target.h"
#include "table/table.h"

extern const Option ROLE_OPTIONS[];

void roles_rename(Table *table); // --target and --ignore

void roles_apply(Table *table); // that and --positive, for a whole table

// The column called `name`, or `.name` if an earlier --ignore has renamed it.
Column *named_column(const Table *table, const char *name, const char *wanted_by);

// The columns that a text option lists, between commas. A name may itself contain commas.
Column **listed_columns(const Table *table, const char *option, size_t *count);

Column *needed_column(const Table *table, const char *name, const char *source);

bool drop_predictions(Table *table); // a learner's columns; returns whether there were any

// The names of the columns without a dot, but for `except`. There must be one.
char **feature_names(const Table *table, const Column *except, size_t *count);
double *feature_values(const Table *table, char *const *names, size_t count);

enum { SET_TRAIN, SET_TEST, SET_CALIB, SET_SPARE, SET_ALL };
extern const char *const SET_NAMES[];

int set_of_row(const Table *table, const Column *set, size_t row); // train if `set` is NULL
size_t *rows_in_set(const Table *table, int set, size_t *count);

// The rows to judge: those of `set`, or for −1 the test rows, or all without a .set column.
size_t *rows_to_score(const Table *table, int set, size_t *count);

void warn_if_in_sample(const Table *table, int set);
// Keeps the rows that have a target, and says how many were not `verb`.
size_t keep_labeled(const Table *table, size_t *rows, size_t count, const char *verb);
