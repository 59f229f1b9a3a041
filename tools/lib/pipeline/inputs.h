// The user's columns that a chain reads, and what it knows of each.
#pragma once

#include "pipeline/chain.h"
#include "prep/encoding.h"

typedef struct {
    size_t count;
    char **names;        // borrowed
    Encoding *encodings; // views; a column that is not encoded is a plain number
    // Optional: a learner whose offset is not a feature. The offset is then the last input.
    const Stage *offset_learner;
    const char *exposure; // optional: the one of `names` that is an exposure, and may have no gap
} Inputs;

Inputs inputs_of(const Chain *chain);
void inputs_free(Inputs *inputs);

static inline size_t feature_count(const Inputs *inputs) {
    return inputs->count - (inputs->offset_learner != NULL);
}

const char *input_name(const Inputs *inputs, size_t input);       // without an offset's dot
Column **input_columns(const Inputs *inputs, const Table *table); // fails if one is absent
