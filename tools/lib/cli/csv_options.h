// The options that say how to read a CSV file.
#pragma once

#include "cli/options.h"
#include "source/csv_import.h"

extern const Option CSV_OPTIONS[];

CsvSettings given_csv_settings(void); // free its missing words
