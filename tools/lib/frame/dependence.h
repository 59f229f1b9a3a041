// The columns in which split says how rows depend on each other.
#pragma once

#include "table/levels.h"

#define BY_GROUP ".by_group" // rows with the same value are held out and resampled together
#define BY_TIME ".by_time"   // a number; rows are predicted from those with a smaller one

void need_dependence(Table *head); // for a projected table

// Either column, or NULL if the table lacks it. Each of the listed rows must have a value.
const Column *group_column(const Table *table, const size_t *rows, size_t count);
const Column *time_column(const Table *table, const size_t *rows, size_t count);

// The listed rows' groups and times, numbered from 0, or NULL if there is no column.
size_t *groups_of(const Table *table, const size_t *rows, size_t count);
size_t *times_of(const Table *table, const size_t *rows, size_t count);
size_t *column_codes(const Column *column, const size_t *rows, size_t count); // likewise, of any

// One group, or one time, cannot show how others differ. Either array may be NULL.
void warn_if_one_cluster(const size_t *group, const size_t *time, size_t count);
