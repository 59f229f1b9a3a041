// Whether the record that is taken for the header really is one.
#pragma once

#include "csv/missing.h"
#include "csv/records.h"

// Stops if the record cannot be the header, or is only a comment above it.
void header_check(const Records *records, size_t header, const Missing *missing);

// Warns if the record may be data or a comment, or if a line below it may not be data.
void header_warn(const Records *records, size_t header, const Missing *missing);
