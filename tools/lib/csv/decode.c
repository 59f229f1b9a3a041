#include "csv/decode.h"

#include "base/attempt.h"
#include "base/memory.h"
#include "base/text.h"
#include "table/binary.h"
#include "table/table.h"

#include <errno.h>
#include <iconv.h>

enum { CHUNK = 1 << 16, ROOM = 12 * CHUNK }; // the most UTF-8 that iconv makes of a chunk

static size_t last_line_number(const char *text) {
    size_t line = 1;
    for (; strpbrk(text, "\r\n"); text = next_line(text))
        line++;
    return line;
}

static _Noreturn void fail_to_decode(const char *text, const char *encoding) {
    if (!encoding)
        fail_with(CONVERT_TO_UTF_8, "line %zu is not valid UTF-8 text", last_line_number(text));
    fail_with(NAME_THE_ENCODING, "line %zu is not valid %s text", last_line_number(text), encoding);
}

// Converts the `waiting` bytes of a chunk, and leaves in it those of a character that runs into
// the next one. Returns false if they are not text.
static bool convert(iconv_t converter, char *chunk, size_t *waiting, bool is_last, char *text) {
    char *in = chunk, *out = text;
    size_t room = ROOM;
    const bool is_valid =
        iconv(converter, &in, waiting, &out, &room) != (size_t)-1 || (errno == EINVAL && !is_last);
    if (is_last) // some encodings hold a letter back, in case an accent follows it
        iconv(converter, NULL, NULL, &out, &room);
    *out = '\0';
    memmove(chunk, in, *waiting);
    return is_valid && text + strlen(text) == out;
}

static void close_converter(void *converter) {
    iconv_close(converter);
}

// It goes a chunk at a time, so that an overlong line is refused before it has filled memory.
char *decode_file(FILE *file, const char *name, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding ? encoding : "UTF-8");
    if ((intptr_t)converter == -1)
        fail_usage_with(NAME_A_KNOWN_ENCODING, "the encoding '%.80s' is not known", encoding);
    track(converter, close_converter);
    char chunk[CHUNK], *text = NULL;
    size_t size = 0, capacity = 0, waiting = 0, unbroken = 0;
    do {
        waiting += fread(chunk + waiting, 1, CHUNK - waiting, file);
        if (ferror(file))
            fail("cannot read %s: %s", name, strerror(errno));
        if (!text)
            refuse_binary_formats(file, chunk, waiting);
        if (size + ROOM >= capacity) {
            const size_t larger = size + size / 4 + 2 * ROOM;
            memory_require((double)(larger - capacity), "reading on", CONVERT_IN_PARTS);
            text = RESIZE(char, text, capacity = larger);
        }
        if (!convert(converter, chunk, &waiting, feof(file), text + size))
            fail_to_decode(text, encoding);
        const size_t length = strlen(text + size);
        unbroken = strpbrk(text + size, "\r\n") ? 0 : unbroken + length;
        if (unbroken > LONGEST_LINE)
            fail("line %zu is longer than %d MiB, which is the limit", last_line_number(text),
                 LONGEST_LINE >> 20);
        size += length;
    } while (!feof(file));
    release(converter, close_converter);
    if (strncmp(text, "\ufeff", 3) == 0)
        memmove(text, text + 3, size - 2);
    return text;
}
