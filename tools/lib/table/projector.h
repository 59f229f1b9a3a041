// Gathers an projected table (projected table.h) from the batches of a long input.
#pragma once

#include "table/table.h"

typedef struct Projector Projector;

// The projected table keeps both files. Each must be open if a column needs it.
Projector *projector_new(const Table *head, DiskMatrix disk, DiskMatrix spilled);
void projector_add(Projector *projector, const Table *batch); // the head is the first
Table *projector_close(Projector *projector);                 // frees it
