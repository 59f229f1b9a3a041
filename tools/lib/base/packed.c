#include "base/packed.h"

#include "base/memory.h"

#include <string.h>

enum { FIRST_LETTER = '0', DIGIT_BITS = 5, MORE = 1 << DIGIT_BITS, MOST_DIGITS = 7 };

static char *pack(const uint32_t *values, size_t count) {
    char *text = NEW(char, count *MOST_DIGITS + 1), *next = text;
    for (size_t k = 0; k < count; k++) {
        uint32_t rest = values[k];
        for (; rest >= MORE; rest /= MORE)
            *next++ = (char)(FIRST_LETTER + MORE + rest % MORE);
        *next++ = (char)(FIRST_LETTER + rest);
    }
    return text;
}

// Returns whether the text is well formed.
static bool unpack(const char *text, uint32_t *values, size_t *count) {
    uint64_t value = 0;
    unsigned digits = 0;
    for (*count = 0; *text; text++) {
        const unsigned letter = (unsigned)(*text - FIRST_LETTER);
        value |= (uint64_t)(letter % MORE) << (DIGIT_BITS * digits++);
        if (letter >= 2 * MORE || digits > MOST_DIGITS || value > UINT32_MAX)
            return false;
        if (letter < MORE) {
            values[(*count)++] = (uint32_t)value;
            value = digits = 0;
        }
    }
    return digits == 0;
}

void store_packed(Archive *file, const char *name, uint32_t **values, size_t *count) {
    char *text = file->is_loading ? NULL : pack(*values, *count);
    store_text(file, name, &text);
    if (file->is_loading) {
        *values = NEW(uint32_t, strlen(text));
        archive_check(file, unpack(text, *values, count), name);
    }
    FREE(text);
}
