// Writing TSV. Whoever closes the file checks it for errors.
#pragma once

#include "table/table.h"

#include <stdio.h>

void tsv_write_header(FILE *file, const Table *table);
void tsv_write_rows(FILE *file, const Table *table);
