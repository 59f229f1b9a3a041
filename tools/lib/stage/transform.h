// Puts the target on a logarithmic scale, or brings it and its predictions back.
#pragma once

#include "stage/means.h"
#include "stage/stage.h"

enum { TRANSFORM_LOG, TRANSFORM_LOG1P };
extern const char *const TRANSFORM_NAMES[];

typedef struct {
    int method;
    bool undoes;
    Means means; // of a fitted stage that undoes
} Transform;     // both its settings and its state

extern const StageType TRANSFORM;

// NULL for any other type of stage.
static inline const Transform *as_transform(const Stage *stage) {
    return stage->type->methods->part == RESCALES ? stage->state : NULL;
}
