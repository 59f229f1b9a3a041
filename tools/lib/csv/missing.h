// The words that stand for a missing cell in one file.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *text;
    double value; // NaN unless the word is a number
} MissingWord;

typedef struct {
    size_t count; // 0 if the usual words apply
    MissingWord *words;
} Missing;

void missing_add(Missing *missing, const char *list); // words between commas
void missing_free(Missing *missing);

// An empty cell is always missing. A number matches by value, so -999 covers -999.0.
bool missing_has(const Missing *missing, const char *text);

// Returns NA for a missing cell. One that only later tools would take for missing gets quotes.
const char *missing_normalize(const Missing *missing, const char *text);
