// Numbers distinct texts in the order they are first added. It borrows the texts.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define ABSENT SIZE_MAX

typedef struct {
    size_t count, capacity;
    const char **words;
    size_t *slots; // a word's number plus one, or 0
} Dictionary;      // zeroed, it is empty

size_t dictionary_add(Dictionary *dictionary, const char *word);
size_t dictionary_find(const Dictionary *dictionary, const char *word); // or ABSENT
void dictionary_free(Dictionary *dictionary);
