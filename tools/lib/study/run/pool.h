// Small things that last until the study ends, and are freed together: paths, commands, errors,
// parts of sentences, and tables of scores.
#pragma once

#include "base/message.h"
#include "table/table.h"

void *pooled(void *block); // which it returns
const Table *pooled_table(Table *table);
const char *phrase(const char *format, ...) PRINTF_LIKE;

void pool_free(void);
