// Which rows a tool takes: those of a set that have a target.
#pragma once

#include "frame/roles.h"

enum { SET_NOT_CHOSEN = -1, SET_TRAIN, SET_TEST, SET_CALIB, SET_SPARE, SET_ALL };
extern const char *const SET_NAMES[];

int set_of_row(const Column *set, size_t row); // train if `set` is NULL
size_t *rows_in_set(const Table *table, int set, size_t *count);
size_t *train_rows(const Table *table, size_t *count);            // there must be one
size_t *labeled_rows(const Table *table, int set, size_t *count); // those with a target

// The rows to judge: those of `set`, or else the test rows, or all without a .set column.
int set_to_score(const Table *table, int set);
size_t *rows_to_score(const Table *table, int set, size_t *count);

void warn_if_in_sample(const Table *table, int set);
// Keeps the rows that have a target, and says how many were not `verb`.
size_t keep_labeled(const Table *table, size_t *rows, size_t count, const char *verb);
void check_labeled(size_t labeled, size_t all, const char *verb); // its messages alone
