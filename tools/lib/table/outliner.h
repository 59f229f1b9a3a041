// Gathers an outline (outline.h) from the batches of a long input.
#pragma once

#include "table/table.h"

typedef struct Outliner Outliner;

// The outline keeps both files. Each must be open if a column needs it.
Outliner *outliner_new(const Table *head, Shelf shelf, Shelf parked);
void outliner_add(Outliner *outliner, const Table *batch); // the head is the first
Table *outliner_close(Outliner *outliner);                 // frees it
