// Whether rows depend on each other in time or in groups. The quick learner's error on random folds
// is compared with its error on folds that are blocked by a split key.
#pragma once

#include "study/checks/quick_data.h"
#include "study/checks/split_keys.h"

void measure_dependence(SplitKey *key, const CheckInput *input);

const SplitKey *
key_to_respect(const SplitKeys *keys); // the one for the split; NULL if none matters

// Whether the test rows all come after the train rows, or from other groups.
bool split_respects(const Table *split, const SplitKey *key);
