#include "table/tsv_read.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/binary.h"
#include "table/decimals_simd.h"
#include "table/formats.h"
#include "table/tsv_cut.h"

#include <errno.h>
#include <stdint.h>
#include <sys/stat.h>

enum { CHUNK = 2 * SAMPLED_BYTES, FORESEEN = 64 << 20 };

typedef struct {
    char *bytes;
    size_t size, capacity;
} Text;

static void reserve(Text *text, size_t more) {
    if (text->size + more < text->capacity)
        return;
    const size_t capacity = text->size + more + text->size / 4 + 64;
    memory_require((double)(capacity - text->capacity), "reading on", STREAM_THE_REST);
    text->bytes = RESIZE(char, text->bytes, capacity);
    text->capacity = capacity;
}

static void check_read(const TsvReader *reader) {
    if (ferror(reader->file))
        fail("cannot read %s: %s", reader->name, strerror(errno));
}

static size_t count_bytes(const char *from, size_t size, char byte) {
    size_t count = 0;
    for (const char *end = from + size; (from = memchr(from, byte, (size_t)(end - from))); from++)
        count++;
    return count;
}

// Reads to the end of the line that began at `start`, and leaves the text ending in a newline.
static void finish_line(TsvReader *reader, Text *text, size_t start) {
    for (int c = 0; c != '\n';) {
        c = getc_unlocked(reader->file);
        c = c == EOF ? '\n' : c;
        if (c != '\n' && text->size - start >= LONGEST_LINE)
            fail_as_overlong(reader->line + 1);
        reserve(text, 1);
        text->bytes[text->size++] = (char)c;
    }
    reader->line++;
    check_read(reader);
}

bool tsv_is_done(TsvReader *reader) {
    const int next = reader->left > 0 ? ungetc(getc(reader->file), reader->file) : EOF;
    check_read(reader);
    return next == EOF;
}

TsvReader tsv_open(FILE *file, const char *name) {
    TsvReader reader = {.file = file, .name = name, .left = SIZE_MAX};
    Text text = {0};
    char *header = NULL;
    do {
        if (tsv_is_done(&reader))
            fail_as_empty(file, name, "a header line and rows");
        text.size = 0;
        finish_line(&reader, &text, 0);
        if (reader.line == 1)
            refuse_binary_formats(file, text.bytes, text.size);
        size_t length = 0;
        cut_line(text.bytes, text.bytes + text.size, &length);
        refuse_stray_bytes(text.bytes, length, reader.line);
        header = text.bytes + (strncmp(text.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    } while (is_blank_line(header, strlen(header)));
    reader.header = text.bytes;
    reader.header_line = reader.line;
    reader.width = text_count(header, '\t') + 1;
    if (reader.width > MOST_COLUMNS)
        fail("line %zu has %zu columns, and the limit is %d", reader.line, reader.width,
             MOST_COLUMNS);
    reader.unchecked = text_copy(header);
    reader.names = NEW(const char *, reader.width);
    cut_cells(header, reader.names, reader.width);
    return reader;
}

TsvReader tsv_duplicate(const TsvReader *reader) {
    const char *last = reader->names[reader->width - 1];
    TsvReader copy = *reader;
    copy.header = COPY(char, reader->header, (size_t)(last - reader->header) + strlen(last) + 1);
    copy.names = NEW(const char *, reader->width);
    for (size_t c = 0; c < reader->width; c++)
        copy.names[c] = copy.header + (reader->names[c] - reader->header);
    return copy;
}

void tsv_close(TsvReader *reader) {
    FREE(reader->header);
    FREE(reader->unchecked);
    FREE(reader->names);
}

static Chunk read_chunk(TsvReader *reader, Text *text) {
    const size_t start = text->size, lines_before = reader->line,
                 wanted = min_size(CHUNK, reader->left);
    reserve(text, wanted);
    const size_t got = fread(text->bytes + start, 1, wanted, reader->file);
    check_read(reader);
    text->size += got;
    reader->line += count_bytes(text->bytes + start, got, '\n');
    const char *last = memrchr(text->bytes + start, '\n', got);
    const size_t open_line = last ? (size_t)(last + 1 - text->bytes) : start;
    if (open_line < text->size)
        finish_line(reader, text, open_line);
    reader->left -= min_size(reader->left, text->size - start);
    return (Chunk){start, text->size - start, lines_before, reader->line - lines_before};
}

static void check_single_column(const TsvReader *reader, const char *sample) {
    const char *header = reader->unchecked, *delimiter = strpbrk(header, ",;|");
    if (*header == '#' && strpbrk(sample + strlen(header), ",;|\t"))
        fail_with_value(READ_WITH_COMMENTS, "#", "line %zu looks like a comment",
                        reader->header_line);
    if (delimiter)
        fail_with(READ_AS_CSV, "line %zu has '%c' but no tab, so this looks like CSV",
                  reader->header_line, *delimiter);
    if (!strchr(sample, '\t'))
        check_for_blank_columns(sample, '\0');
}

static bool has_quoted_names(const TsvReader *reader) {
    for (size_t c = 0; c < reader->width; c++) {
        const char *name = reader->names[c];
        if (*name != '"' || strrchr(name, '"') != name + max_size(strlen(name) - 1, 1))
            return false;
    }
    return true;
}

// Stops if the header and the first rows are in some other format.
static void check_format(TsvReader *reader, const Text *rows) {
    char *sample = text_format("%s\n%.*s", reader->unchecked,
                               (int)min_size(rows->size, SAMPLED_BYTES), rows->bytes);
    refuse_other_formats(sample, reader->header_line);
    if (reader->width == 1)
        check_single_column(reader, sample);
    if (has_quoted_names(reader))
        warn_with(READ_AS_CSV, "line %zu has its names in quotes, which are read as part of them",
                  reader->header_line);
    FREE(sample);
    FREE(reader->unchecked);
    reader->unchecked = NULL;
}

// What is left of a file, so that its text need not grow by steps; 0 for a pipe.
static size_t bytes_left(const TsvReader *reader) {
    struct stat status;
    if (fstat(fileno(reader->file), &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    const off_t left = status.st_size - ftello(reader->file);
    return left > 0 ? min_size((size_t)left, reader->left) : 0;
}

// Getting fresh pages is half the work of reading into them, and the half that threads can share.
static void claim_pages(char *bytes, size_t size) {
    enum { PAGE = 4096, WORTHWHILE = 4 << 20 };
#pragma omp parallel for if (size > WORTHWHILE)
    for (size_t k = 0; k < size; k += PAGE)
        bytes[k] = 0;
}

Table *tsv_read(TsvReader *reader, size_t bytes) {
    Text text = {0};
    const size_t foreseen = min_size(min_size(bytes, FORESEEN), bytes_left(reader));
    reserve(&text, foreseen + CHUNK);
    claim_pages(text.bytes, foreseen);
    Chunk *chunks = NULL;
    size_t count = 0;
    while (reader->unchecked || (text.size < bytes && !tsv_is_done(reader))) {
        chunks = RESIZE(Chunk, chunks, count + 1);
        chunks[count++] = read_chunk(reader, &text);
        if (reader->unchecked)
            check_format(reader, &text);
    }
    reserve(&text, DECIMALS_OVERREAD);
    memset(text.bytes + text.size, 0, DECIMALS_OVERREAD);
    Table *table =
        cut_table(text.bytes, chunks, count, reader->names, reader->width, reader->header_line);
    FREE(chunks);
    return table;
}

static void seek(const TsvReader *reader, size_t offset) {
    if (fseeko(reader->file, (off_t)offset, SEEK_SET) != 0)
        fail("cannot seek in %s: %s", reader->name, strerror(errno));
}

// The start of the first line at or after `offset`.
static size_t line_start(const TsvReader *reader, size_t offset) {
    seek(reader, offset - 1);
    for (int c = 0; c != '\n' && c != EOF;)
        c = getc_unlocked(reader->file);
    return (size_t)ftello(reader->file);
}

size_t tsv_confine(TsvReader *reader, size_t part, size_t parts) {
    struct stat status;
    if (fstat(fileno(reader->file), &status) != 0 || !S_ISREG(status.st_mode))
        fail("%s is not a regular file, so the ranks cannot share it", reader->name);
    const size_t body = (size_t)ftello(reader->file), size = (size_t)status.st_size - body;
    const size_t start = line_start(reader, body + size * part / parts);
    reader->left = line_start(reader, body + size * (part + 1) / parts) - start;
    seek(reader, start);
    char *chunk = NEW(char, CHUNK);
    size_t lines = 0;
    for (size_t left = reader->left, got = 1; left > 0 && got > 0; left -= got) {
        got = fread(chunk, 1, min_size(CHUNK, left), reader->file);
        check_read(reader);
        lines += count_bytes(chunk, got, '\n');
    }
    FREE(chunk);
    seek(reader, start);
    return lines;
}
