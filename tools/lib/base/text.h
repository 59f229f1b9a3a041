// Strings: building, comparing, and suggesting one for another.
#pragma once

#include "base/message.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static inline bool text_equals(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

// The place of a text in a list that ends in NULL, or else the place of that NULL.
static inline size_t text_index(const char *text, const char *const *list) {
    size_t k = 0;
    while (list[k] && !text_equals(text, list[k]))
        k++;
    return k;
}

static inline bool text_is_among(const char *text, const char *const *list) {
    return list[text_index(text, list)] != NULL;
}

char *text_copy(const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE;
char *text_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
// Replaces `text` by a longer one.
void text_extend(char **text, const char *format, ...) PRINTF_LIKE_AT(2);
void texts_free(char **texts, size_t count);

// A stream that writes to memory. Closing it returns the text.
typedef struct {
    FILE *file;
    char *text;
    size_t size;
} TextStream;

TextStream *text_stream_open(void);
char *text_stream_close(TextStream *stream);

size_t text_count(const char *text, char byte); // which is not NUL
const char *next_line(const char *text);        // past LF, CRLF or CR, or at the end

// What is left of a label however it was typed: a copy in lower case, with its accents composed,
// its full-width letters plain, and no spaces or closing full stop.
char *text_fold(const char *text);

// Keeps the candidate that is fewest edits away from a mistyped word.
typedef struct {
    const char *typed, *nearest;
    size_t edits;
} Suggestion;

void suggest(Suggestion *suggestion, const char *candidate);
bool suggestion_is_near(const Suggestion *suggestion); // enough to be what was meant

// The rest of a file, ending in a NUL that `size` does not count.
char *text_read(FILE *file, const char *name, size_t *size);
