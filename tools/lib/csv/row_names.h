// A first column that names or numbers the rows, as R and pandas write one.
#pragma once

#include "csv/records.h"

bool starts_with_row_numbers(const Records *records, size_t body); // rising whole numbers

// R's write.table leaves the row names out of the header, so each row has one cell more. But so it
// has if the header lacks its last name, or if a cell holds the delimiter, as 1,5 does.
typedef enum { NO_ROW_NAMES, LIKELY_ROW_NAMES, ROW_NAMES } RowNames;

// Stops if each row has one cell more, and little suggests that the first is a name.
RowNames row_names_guess(const Records *records, size_t header);
