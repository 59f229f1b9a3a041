#include "plot/quote.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

enum {
    CHARACTER_BYTES = 4,
    REPLACEMENT = 0xFFFD,
    FORMAT_BYTES = 49, // gnuplot cuts a tick's label there if it has a %, even inside a character
};

static const char ELLIPSIS[] = "…", WORD_JOINER[] = "\u2060";

static char *cut_to(const char *text, size_t width, size_t bytes) {
    const uint8_t *from = (const uint8_t *)text, *end = from + strlen(text);
    uint8_t *copy = NEW(uint8_t, bytes + CHARACTER_BYTES + 1);
    size_t length = 0, used = 0, cut = 0;
    while (from < end && used <= width && length <= bytes) {
        if (used < width && length + strlen(ELLIPSIS) <= bytes)
            cut = length;
        ucs4_t c = 0;
        from += u8_mbtouc(&c, from, (size_t)(end - from));
        if (uc_is_cntrl(c) || uc_is_property_not_a_character(c))
            c = uc_is_space(c) ? ' ' : REPLACEMENT;
        used += (size_t)uc_width(c, "UTF-8");
        length += (size_t)u8_uctomb(copy + length, c, CHARACTER_BYTES);
    }
    if (used > width || length > bytes)
        memcpy(copy + cut, ELLIPSIS, sizeof ELLIPSIS);
    return (char *)copy;
}

char *shortened(const char *text, size_t width) {
    return cut_to(text, width, CHARACTER_BYTES * width);
}

// gnuplot takes all letters to be equally wide, and so would clip a name in capitals.
double drawn_width(const char *text, size_t width) {
    char *shown = shortened(text, width);
    double letters = u8_strwidth((const uint8_t *)shown, "UTF-8");
    for (const char *c = shown; *c; c++)
        letters += strchr("MWm%@", *c) ? 0.7 : *c >= 'A' && *c <= 'Z' ? 0.25 : 0;
    FREE(shown);
    return letters;
}

// gnuplot copies "&#x" and "]]>" into an SVG as they are, and reads "\U+" as a code point.
static bool completes_markup(const char *text, size_t at) {
    static const char *const MARKUP[] = {"&#", "]>", "\\U"};
    for (size_t k = 0; k < LENGTH(MARKUP); k++)
        if (at > 0 && strncmp(text + at - 1, MARKUP[k], 2) == 0)
            return true;
    return false;
}

// gnuplot 5 takes a digit after \0NN as part of that escape, so such a digit is escaped too.
static void write_string(FILE *out, Medium medium, const char *text, bool is_format) {
    bool is_escaped = false;
    fputc('"', out);
    for (size_t at = 0; text[at]; at++) {
        const char c = text[at];
        if (medium != AS_TEXT && completes_markup(text, at))
            fputs(WORD_JOINER, out);
        if (is_format && c == '%')
            fputs("\\045", out);
        is_escaped = strchr(DIGITS, c) ? is_escaped : !is_letter(c) && !strchr(" .,-()", c);
        fprintf(out, is_escaped ? "\\%03o" : "%c", (uint8_t)c);
    }
    fputc('"', out);
}

void write_quoted(FILE *out, Medium medium, const char *text, size_t width) {
    char *shown = shortened(text, width);
    write_string(out, medium, shown, false);
    FREE(shown);
}

void write_quoted_tick(FILE *out, Medium medium, const char *text, size_t width) {
    size_t bytes = strchr(text, '%') ? FORMAT_BYTES : CHARACTER_BYTES * width;
    for (size_t at = 0; at < bytes && text[at]; at++)
        bytes -= completes_markup(text, at) ? min_size(strlen(WORD_JOINER), bytes - at) : 0;
    char *shown = cut_to(text, width, bytes);
    write_string(out, medium, shown, true);
    FREE(shown);
}
