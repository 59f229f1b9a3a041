// What --delimiter, --comment and --missing say about a file.
#pragma once

#include "csv/missing.h"
#include "csv/records.h"

Dialect given_dialect(const char *delimiter_name, const char *comment_name); // either may be NULL
Missing given_missing_words(void);
