// Whether a record is more like names or like data, judged by the records below it.
#pragma once

#include "csv/missing.h"
#include "csv/records.h"

typedef struct {
    size_t filled, numbers; // cells; a date counts as a number
} CellCounts;

CellCounts cell_counts_of(const Records *records, size_t r);

bool has_words_above_numbers(const Records *records, size_t r, const Missing *missing);

// Whether its numbers are such as name columns: years, a count from 0, doses or wavelengths.
bool has_numbered_names(const Records *records, size_t r);

// A record may well look like neither data nor names.
bool looks_like_data(const Records *records, size_t r, const Missing *missing);
bool looks_like_names(const Records *records, size_t r, const Missing *missing);
