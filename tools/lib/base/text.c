#include "base/text.h"

#include "base/attempt.h"
#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

enum { COMPARED_BYTES = 128, BYTES_PER_SLIP = 3, READ_BYTES = 1 << 16 };

char *text_copy(const char *text) {
    return COPY(char, text, strlen(text) + 1);
}

char *text_vformat(const char *format, va_list arguments) {
    char *text = NULL;
    return adopt_block(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void text_extend(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *more = text_vformat(format, arguments), *longer = text_format("%s%s", *text, more);
    va_end(arguments);
    FREE(more);
    FREE(*text);
    *text = longer;
}

void texts_free(char **texts, size_t count) {
    if (!texts)
        return;
    for (size_t i = 0; i < count; i++)
        FREE(texts[i]);
    FREE(texts);
}

static void discard_stream(void *resource) {
    const TextStream *stream = resource;
    if (stream->file) {
        fclose(stream->file);
        free(stream->text);
    }
}

TextStream *text_stream_open(void) {
    TextStream *stream = track(NEW(TextStream, 1), discard_stream);
    if (!(stream->file = open_memstream(&stream->text, &stream->size)))
        fail("out of memory");
    return stream;
}

char *text_stream_close(TextStream *stream) {
    if (ferror(stream->file))
        fail("out of memory");
    fclose(stream->file);
    stream->file = NULL;
    char *text = stream->text;
    release(stream, discard_stream);
    FREE(stream);
    return adopt_block(text);
}

size_t text_count(const char *text, char byte) {
    size_t count = 0;
    for (; (text = strchr(text, byte)); text++)
        count++;
    return count;
}

const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0');
}

static bool is_padding(ucs4_t letter) {
    return uc_is_property_white_space(letter) ||
           uc_is_property_default_ignorable_code_point(letter);
}

char *text_fold(const char *text) {
    size_t size = 0, kept = 0;
    uint8_t *folded = adopt_block(
        u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFKC, NULL, &size));
    for (size_t at = 0, length = 0; folded[at]; at += length) {
        ucs4_t letter = 0;
        length = (size_t)u8_mbtouc(&letter, folded + at, size - at);
        if (!is_padding(letter)) {
            memmove(folded + kept, folded + at, length);
            kept += length;
        }
    }
    while (kept > 1 && strchr(".,;:", folded[kept - 1]))
        kept--;
    folded[kept] = '\0';
    return (char *)folded;
}

// The edits between the starts of two texts: a byte added, dropped or changed, or two swapped.
static size_t edit_distance(const char *a, const char *b) {
    const size_t m = strnlen(a, COMPARED_BYTES), n = strnlen(b, COMPARED_BYTES);
    size_t edits[COMPARED_BYTES + 1][COMPARED_BYTES + 1];
    for (size_t k = 0; k <= COMPARED_BYTES; k++)
        edits[k][0] = edits[0][k] = k;
    for (size_t i = 1; i <= m; i++)
        for (size_t j = 1; j <= n; j++) {
            edits[i][j] = min_size(edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                                   min_size(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = min_size(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[m][n];
}

// A word that is cut short, or a name with its unit left off, is as near as one slip.
static size_t slips_between(const char *typed, const char *meant) {
    const size_t edits = edit_distance(typed, meant);
    return strlen(typed) >= BYTES_PER_SLIP && strstr(meant, typed) == meant ? min_size(edits, 1)
                                                                            : edits;
}

void suggest(Suggestion *suggestion, const char *candidate) {
    char *a = text_fold(suggestion->typed), *b = text_fold(candidate);
    const size_t edits = slips_between(a, b);
    if (!suggestion->nearest || edits < suggestion->edits) {
        suggestion->nearest = candidate;
        suggestion->edits = edits;
    }
    FREE(a);
    FREE(b);
}

bool suggestion_is_near(const Suggestion *suggestion) {
    return suggestion->nearest &&
           suggestion->edits <= max_size(strlen(suggestion->typed) / BYTES_PER_SLIP, 1);
}

char *text_read(FILE *file, const char *name, size_t *size) {
    char *text = NULL;
    *size = 0;
    do {
        const size_t more = READ_BYTES + *size / 2;
        memory_require((double)more, "reading on", NO_REMEDY);
        text = RESIZE(char, text, *size + more + 1);
        *size += fread(text + *size, 1, more, file);
        if (ferror(file))
            fail("cannot read %s: %s", name, strerror(errno));
    } while (!feof(file));
    text[*size] = '\0';
    return text;
}
