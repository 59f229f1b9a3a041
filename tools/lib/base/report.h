// The `name`, `value` rows of a fit's report.
#pragma once

#include "base/dictionary.h"

#include <stdio.h>

typedef struct {
    Dictionary index;
    char **names, **values;
} Report; // zeroed, it is empty

// A name that is given again keeps its place and takes the new value.
void report_text(Report *report, const char *name, const char *value);
void report_number(Report *report, const char *name, double value);
void report_count(Report *report, const char *name, size_t value);

// A row "PREFIX:NAME" for each name.
void report_each(Report *report, const char *prefix, char *const *names, const double *values,
                 size_t count);

void report_write(const Report *report, FILE *file);
void report_free(Report *report);
