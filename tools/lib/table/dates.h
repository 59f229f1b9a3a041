// Cells that are dates. A moment is in seconds from the start of 1970, in UTC if it names a zone.
#pragma once

#include "table/table.h"

// A format is strptime's. One with a year of two digits may end as "%d/%m/%y since 1930" does, with
// the first of its hundred years. Or it is this: 2024-01 or 2024-01-15, then perhaps T10:30:00.5
// and a zone; or a week or a quarter, as 2024-W05 and 2024Q1 are.
#define ISO_8601 "ISO 8601"

typedef enum { NO_DATE, IMPOSSIBLE_DATE, REAL_DATE } DateReading;

DateReading date_parse(const char *text, const char *format, double *moment);
bool is_date_format(const char *format); // it has a year, and strptime heeds all its parts

char *date_in_iso(double moment);   // with the time, unless that is midnight
double decimal_year(double moment); // the year, and the share of it that has passed

// Whether most of the listed cells that are not missing have that form. NULL rows are all rows.
bool column_has_dates(const Column *column, const size_t *rows, size_t count, const char *format);
double cell_moment(const Column *column, size_t row, const char *format); // or fails
// NaN for a missing cell. Fails as cell_moment does, or if the century of a date is in doubt.
double *column_moments(const Column *column, const size_t *rows, size_t count, const char *format);
// The same in decimal years, in which the middle of 2024 is 2024.5.
double *column_years(const Column *column, const size_t *rows, size_t count, const char *format);
