// The words that stand for a missing cell in one file.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *text;
    double value; // NaN unless the word is a number
} MissingWord;

typedef struct {
    bool is_given; // if not, the usual words apply
    size_t count;
    MissingWord *words;
} Missing;

void missing_add(Missing *missing, const char *list); // words between commas
void missing_free(Missing *missing);

// An empty cell is always missing. A number matches by value, so -999 covers -999.0.
bool missing_has(const Missing *missing, const char *text);

// How to write a cell so that later tools agree: NA if it is missing, and in quotes if only they
// would take it to be.
const char *missing_respell(const Missing *missing, const char *text);
