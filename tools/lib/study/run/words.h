// Lists of texts, such as a command line or the names of columns. They live in the pool.
#pragma once

#include "study/run/pool.h"

typedef struct {
    size_t count;
    const char **at; // ends with NULL
} Words;             // zeroed, it is empty

void words_add(Words *words, const char *word); // copies it
bool words_have(const Words *words, const char *word);
Words words_of(const char *line); // cut at spaces, so it must hold none of the user's text

// Each adds --NAME=VALUE to a command, where `flag` has its dashes.
void add_option(Words *command, const char *flag, const char *value); // unless that is NULL
void add_number(Words *command, const char *flag, double value);
void add_given(Words *command, const char *flag); // as the study itself was given it, if it was

const char *shell_line(const Words *words); // quoted where they need it
const char *comma_list(const Words *words); // cut short if there are very many
