// From a CSV file, as people save them, to a table.
#pragma once

#include "csv/decimal_marks.h"
#include "csv/layout.h"
#include "frame/roles.h"

#include <stdio.h>

typedef struct {
    const char *encoding;
    size_t skip;     // lines to drop from the start
    Dialect dialect; // a delimiter of 0 is guessed
    Layout layout;
    int decimal;
    bool numbers_lines; // in the column FILE_LINE
    RoleNames roles;    // the ignored columns' numbers stay as typed
} CsvSettings;

#define CSV_DEFAULTS                                                                               \
    { .encoding = "UTF-8", .layout = {.footer = SIZE_MAX}, .decimal = DECIMAL_AUTO }

Table *csv_import(FILE *file, const char *name, const CsvSettings *settings);
