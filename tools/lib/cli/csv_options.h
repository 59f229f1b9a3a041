// The options that say how to read a CSV file.
#pragma once

#include "source/csv_import.h"
#include "stage/options.h"

typedef struct {
    CsvSettings csv;
    const char *delimiter, *comment; // as they were typed
    NameList missing;
} CsvOptions;

extern const Option CSV_OPTIONS[];

CsvSettings csv_settings_of(const Options *given,
                            const CsvOptions *typed); // free its missing words
