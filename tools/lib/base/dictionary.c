#include "base/dictionary.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

static size_t *slot_of(const Dictionary *dictionary, const char *word) {
    const size_t mask = 2 * dictionary->capacity - 1;
    size_t at = hash_text(HASH_START, word) & mask;
    while (dictionary->slots[at] &&
           !text_equals(dictionary->words[dictionary->slots[at] - 1], word))
        at = (at + 1) & mask;
    return &dictionary->slots[at];
}

static void grow(Dictionary *dictionary) {
    dictionary->capacity = max_size(8, 2 * dictionary->capacity);
    dictionary->words = RESIZE(const char *, dictionary->words, dictionary->capacity);
    FREE(dictionary->slots);
    dictionary->slots = NEW(size_t, 2 * dictionary->capacity);
    for (size_t i = 0; i < dictionary->count; i++)
        *slot_of(dictionary, dictionary->words[i]) = i + 1;
}

size_t dictionary_add(Dictionary *dictionary, const char *word) {
    if (dictionary->count == dictionary->capacity)
        grow(dictionary);
    size_t *slot = slot_of(dictionary, word);
    if (*slot == 0) {
        dictionary->words[dictionary->count] = word;
        *slot = ++dictionary->count;
    }
    return *slot - 1;
}

size_t dictionary_find(const Dictionary *dictionary, const char *word) {
    return dictionary->count == 0 ? ABSENT : *slot_of(dictionary, word) - 1;
}

void dictionary_free(Dictionary *dictionary) {
    FREE(dictionary->words);
    FREE(dictionary->slots);
    *dictionary = (Dictionary){0};
}
