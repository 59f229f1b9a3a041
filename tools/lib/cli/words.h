// A command line in the making.
#pragma once

#include "cli/tool.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    char **at; // ends with NULL
} Words;       // zeroed, it is empty

void words_add(Words *words, const char *word);                           // copies it
void words_add_all(Words *words, const char *spaced);                     // of the program's own
void words_add_option(Words *words, const char *name, const char *value); // unless that is NULL
void words_add_number(Words *words, const char *name, double value);
void words_add_given(Words *words, const char *name); // as this tool was given it, if it was
NameList option_names(const char *flag);
void words_free(Words *words);

bool words_have(const Words *words, const char *word);
char *words_for_shell(const Words *words); // quoted where they need it
