// Turns text features into 0/1 columns, and fills missing numbers.
#pragma once

#include "stage/roles.h"
#include "stage/stage.h"

typedef struct {
    NameList categorical; // whatever they look like
    bool marks_missing;   // numbers, in the columns whose train rows have gaps
} EncodeSettings;

extern const StageType ENCODE;
