// A kernel as a user writes it:
//
//     rbf(date, length~50) + rbf(date) * periodic(date, period=1)
//
// A leaf lists its columns, and then its settings. Each term of a sum gets a variance, unless one
// of its factors has one.
#pragma once

#include "base/status.h"
#include "kernel/kernel.h"

enum { DEEPEST_BRACKETS = 8, MOST_LEAVES = 32 };

typedef struct {
    Kernel kernel; // a parameter that was not given is NaN
    bool *is_held; // for each parameter: given with =, and not with ~
} Expression;

typedef struct {
    size_t count;
    char *const *names;   // NULL checks only the syntax
    bool has_own_lengths; // each column of a leaf that depends on distance
} Vocabulary;

// A failure gives the place, in characters from 1. Free the expression however it ends.
Status expression_parse(const char *text, const Vocabulary *features, Expression *expression);
void expression_free(Expression *expression);

// One that parses back to this kernel, with everything held.
char *expression_text(const Kernel *kernel, char *const *features);

extern const char *const LEAF_NAMES[]; // by kind; empty for one that an expression cannot have
bool is_bare_character(char c);        // which a name may have without quotes
