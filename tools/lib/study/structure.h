// Whether rows depend on each other in time or in groups. The quick learner's error under random
// folds is held against its error under folds that respect a column.
#pragma once

#include "study/suspects.h"

// Uses the targets of the train rows only. `kind` and `scale` are as for quick_data_of.
void measure_suspect(Suspect *suspect, const Table *split, int kind, int scale);

// A split can respect only one column. NULL if none matters.
const Suspect *suspect_to_respect(const Suspects *suspects);

// The earliest test row and the latest.
typedef struct {
    size_t first, last;
} TimeSpan;

TimeSpan span_of(const Table *split, const Suspect *clock);

// Whether the test rows all come after the train rows, or from other groups.
bool split_respects(const Table *split, const Suspect *suspect);
