// Lines above a file's header that are no part of the table.
#pragma once

#include "csv/missing.h"
#include "csv/records.h"

size_t title_length(const Records *records, const Missing *missing); // in records; often 0

// Says that the title was skipped: in a note, or in a warning if it could be a table itself.
void title_report(const Records *records, size_t length);
