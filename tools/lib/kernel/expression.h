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
    bool has_own_lengths; // ARD: a length scale for each column of a stationary leaf
} Vocabulary;

// A failure gives the place, in characters from 1. Free the expression however it ends.
Status expression_parse(const char *text, const Vocabulary *features, Expression *expression);
void expression_free(Expression *expression);

// An expression that parses back to this kernel, with every parameter held.
char *expression_text(const Kernel *kernel, char *const *features);

extern const char *const LEAF_NAMES[]; // by kind; empty for one that an expression cannot have
bool is_bare_character(char c);        // whether a name may have it without quotes
