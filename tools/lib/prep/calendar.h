// The cycles that a date takes part in: its hour, its weekday and its time of year, all in UTC.
#pragma once

#include "base/archive.h"
#include "table/table.h"

enum { CALENDAR_HOUR, CALENDAR_WEEKDAY, CALENDAR_SEASON, CALENDAR_PARTS };

typedef struct {
    bool has[CALENDAR_PARTS];
} Calendar;

// The parts that vary among these moments, and whose cycle they go through more than once. Within a
// single cycle a part only repeats the date, and later rows would get values that no train row had.
Calendar calendar_of_moments(const double *moments, size_t count);

// These append the parts of a column's moments, one for each row of `out`, and NaN where missing.
// The first is for a model that learns each feature's shape, and writes one number for each part.
void calendar_append_numbers(Calendar calendar, const char *name, const double *moments,
                             Table *out);
// This is for kernels and linear models. The hour and the season are each a sine and a cosine, so
// that the end of a cycle lies beside its start, and the weekday is seven indicators.
void calendar_append_cycles(Calendar calendar, const char *name, const double *moments, Table *out);

void calendar_store(Archive *file, Calendar *calendar);
