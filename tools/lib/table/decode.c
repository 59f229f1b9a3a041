#include "table/decode.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/table.h"

#include <errno.h>
#include <iconv.h>

enum { CHUNK = 1 << 16, WIDEST_GROWTH = 12 }; // the most UTF-8 that iconv makes of one byte

static size_t last_line_number(const char *text) {
    size_t lines = 1;
    for (; (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}

// It goes a chunk at a time, so that an overlong line is refused before it has filled memory.
char *decode_file(FILE *file, const char *name, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        fail_usage("--encoding: '%.80s' is not known; `iconv -l` lists the names", encoding);
    char chunk[CHUNK], *text = NULL;
    size_t size = 0, capacity = 0, waiting = 0, unbroken = 0;
    do {
        waiting += fread(chunk + waiting, 1, CHUNK - waiting, file);
        if (ferror(file))
            fail("cannot read %s: %s", name, strerror(errno));
        if (size + CHUNK * WIDEST_GROWTH >= capacity)
            text = RESIZE(char, text, capacity = size + size / 4 + 2 * CHUNK * WIDEST_GROWTH);
        char *in = chunk, *out = text + size;
        const bool is_valid =
            iconv(converter, &in, &waiting, &out, &(size_t){CHUNK * WIDEST_GROWTH}) != (size_t)-1 ||
            (errno == EINVAL && !feof(file)); // a character runs into the next chunk
        *out = '\0';
        if (!is_valid || text + size + strlen(text + size) != out)
            fail("line %zu is not valid %s text; name the file's encoding with --encoding, such as "
                 "WINDOWS-1252 or UTF-16",
                 last_line_number(text), encoding);
        unbroken = strpbrk(text + size, "\r\n") ? 0 : unbroken + strlen(text + size);
        if (unbroken > LONGEST_LINE)
            fail("line %zu is longer than %d MiB, which is the limit", last_line_number(text),
                 LONGEST_LINE >> 20);
        size = (size_t)(out - text);
        memmove(chunk, in, waiting);
    } while (!feof(file));
    iconv_close(converter);
    return text;
}
