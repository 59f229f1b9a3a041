// Gathers a projected table (projected.h) from the batches of a long input.
#pragma once

#include "table/table.h"

typedef struct Projector Projector;

// The table keeps the matrix's file, which must be open if a column needs numbers.
Projector *projector_new(const Table *head, DiskMatrix disk);
void projector_add(Projector *projector, const Table *batch); // the head is the first
Table *projector_close(Projector *projector);                 // frees it
