// The columns by which rows may depend on each other: clocks, and ids that repeat. They are told by
// their cells, their order and their names, and not by how well they predict.
#pragma once

#include "study/suspect.h"

typedef struct {
    size_t count;
    Suspect *at;
} Suspects;

Suspects suspects_in(const Table *source, const Column *weight);
Suspects sole_suspect(const Table *source, const Column *column, bool is_time); // as was told
void suspects_free(Suspects *suspects);
