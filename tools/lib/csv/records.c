#include "csv/records.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"

#include <csv.h>
#include <stdint.h>
#include <string.h>

// Less strict options let an unclosed quote swallow rows in silence.
enum { CSV_OPTIONS = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL };

typedef struct {
    Records out;
    size_t record_room, cell_room;
    char *free_bytes;
    Record open; // the record being read; its line is 0 until it has begun
    size_t line, open_bytes;
    bool has_text;
    const char *comment_mark; // that the open record starts with
} Parser;

// Copies a cell with each tab, line break and no-break space as a space. Returns its length.
static size_t copy_plainly(const char *from, size_t size, char *to) {
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        const bool is_pair = i + 1 < size && (memcmp(from + i, "\r\n", 2) == 0 ||
                                              memcmp(from + i, "\u00a0", 2) == 0);
        const bool is_space = is_pair || from[i] == '\t' || from[i] == '\r' || from[i] == '\n';
        to[length++] = (char)(is_space ? ' ' : from[i]);
        i += is_pair;
    }
    to[length] = '\0';
    return length;
}

static void end_cell(void *data, size_t size, void *state) {
    Parser *parser = state;
    if (!data && parser->out.dialect.delimiter == BLANKS) // between two blanks of a run
        return;
    const size_t length = copy_plainly(data ? data : "", size, parser->free_bytes);
    const char *text = trimmed(parser->free_bytes);
    parser->free_bytes += length + 1;
    parser->has_text |= *text != '\0';
    if (++parser->open.count > MOST_COLUMNS)
        fail("line %zu has more than %d columns, which is the limit", parser->line, MOST_COLUMNS);
    if (parser->out.cell_count == parser->cell_room) {
        parser->cell_room += parser->cell_room / 2 + 64;
        parser->out.cells = RESIZE(const char *, parser->out.cells, parser->cell_room);
    }
    parser->out.cells[parser->out.cell_count++] = text;
}

static void end_record(int terminator, void *state) {
    (void)terminator;
    Parser *parser = state;
    Records *out = &parser->out;
    if (out->count == parser->record_room) {
        parser->record_room += parser->record_room / 2 + 64;
        out->records = RESIZE(Record, out->records, parser->record_room);
    }
    if (parser->has_text)
        out->records[out->count++] = parser->open;
    else
        out->cell_count = parser->open.first;
    parser->open = (Record){.first = out->cell_count, .follows_blank_line = !parser->has_text};
    parser->open_bytes = 0;
    parser->has_text = false;
}

static int is_plain_space(unsigned char c) {
    return c == ' ';
}

static const char *comment_mark(const char *text) {
    return *text == '#' ? "#" : *text == '%' ? "%" : NULL;
}

// A quote within an unquoted cell is text, as in 3" or 5'10". But one that follows another
// delimiter opens a cell, and shows that the line is being cut at the wrong one.
static bool is_literal_quote(const struct csv_parser *csv, const char *line, size_t at) {
    if (csv->quoted || line[at] != '"')
        return false;
    while (at > 0 && line[at - 1] == ' ')
        at--;
    return at > 0 && !strchr(DELIMITERS, line[at - 1]);
}

// Returns false on a misplaced quote.
static bool feed(Parser *parser, struct csv_parser *csv, const char *line, size_t length) {
    size_t done = csv_parse(csv, line, length, end_cell, end_record, parser);
    while (done < length && is_literal_quote(csv, line, done)) {
        csv_set_opts(csv, CSV_OPTIONS & ~CSV_STRICT);
        done += csv_parse(csv, line + done, 1, end_cell, end_record, parser);
        csv_set_opts(csv, CSV_OPTIONS);
        done += csv_parse(csv, line + done, length - done, end_cell, end_record, parser);
    }
    return done == length;
}

// libcsv knows one delimiter, so it gets a space for each tab.
static bool feed_blanks(Parser *parser, struct csv_parser *csv, const char *line, size_t length) {
    char *spaced = COPY(char, line, length);
    for (size_t i = 0; i < length; i++)
        if (spaced[i] == '\t')
            spaced[i] = ' ';
    const bool is_valid = feed(parser, csv, spaced, length);
    FREE(spaced);
    return is_valid;
}

static bool read_line(Parser *parser, struct csv_parser *csv, const char *line) {
    const Dialect dialect = parser->out.dialect;
    if (parser->open.line == 0) {
        const char *start = line + strspn(line, dialect.delimiter == BLANKS ? " \t" : " ");
        if (dialect.comment && *start == dialect.comment)
            return true;
        parser->open.line = parser->line;
        parser->open.is_quoted = *start == '"';
        parser->comment_mark = comment_mark(start);
    }
    // To libcsv, the LF of a CRLF would be an empty line.
    const size_t length = min_size(strcspn(line, "\r\n") + 1, (size_t)(next_line(line) - line));
    parser->open_bytes += length;
    if (parser->open_bytes > LONGEST_LINE)
        fail("line %zu is longer than %d MiB, which is the limit, or has an unclosed quote",
             parser->open.line, LONGEST_LINE >> 20);
    if (dialect.delimiter == BLANKS)
        return feed_blanks(parser, csv, line, length);
    return feed(parser, csv, line, length);
}

static void *resize_bytes(void *bytes, size_t size) {
    return RESIZE(char, bytes, size);
}

// Feeds libcsv a line at a time, so that lines can be counted. False on a misplaced quote.
static bool parse_lines(Parser *parser, const char *text, size_t most_records) {
    const char delimiter = parser->out.dialect.delimiter;
    struct csv_parser csv;
    csv_init(&csv, CSV_OPTIONS);
    // Its one buffer is then ours, so a failure may jump out of a callback.
    csv_set_realloc_func(&csv, resize_bytes);
    csv_set_free_func(&csv, deallocate);
    csv_set_delim(&csv, delimiter == BLANKS ? ' ' : (unsigned char)delimiter);
    csv_set_space_func(&csv, is_plain_space);
    csv_set_blk_size(&csv, 1 << 16);
    parser->free_bytes = parser->out.bytes = NEW(char, strlen(text) + 2);
    bool is_valid = true;
    for (; *text && parser->out.count < most_records; parser->line++) {
        is_valid = read_line(parser, &csv, text);
        if (!is_valid)
            break;
        text = next_line(text);
    }
    is_valid = is_valid && csv_fini(&csv, end_cell, end_record, parser) == 0;
    csv_free(&csv);
    return is_valid;
}

Records records_parse(const char *text, Dialect dialect, size_t line) {
    Parser parser = {.out.dialect = dialect, .line = line};
    if (parse_lines(&parser, text, SIZE_MAX))
        return parser.out;
    if (parser.comment_mark)
        fail_with_value(DROP_IF_COMMENT, parser.comment_mark, "line %zu has a stray quote",
                        parser.open.line);
    fail("line %zu, column %zu: a quote is unclosed or stands inside a cell; "
         "put that cell in quotes and double the quotes within it",
         parser.open.line, parser.open.count + 1);
}

Records records_sample(const char *text, Dialect dialect) {
    Parser parser = {.out.dialect = dialect, .line = 1};
    parse_lines(&parser, text, SAMPLED_RECORDS);
    return parser.out;
}

void records_free(Records *records) {
    FREE(records->records);
    FREE(records->cells);
    FREE(records->bytes);
}

char *records_take_bytes(Records *records) {
    char *bytes = records->bytes;
    records->bytes = NULL;
    return bytes;
}

size_t record_width(const Records *records, size_t record) {
    size_t width = records->records[record].count;
    while (width > 0 && *record_cell(records, record, width - 1) == '\0')
        width--;
    return width;
}

const char *record_comment_mark(const Records *records, size_t record) {
    if (records->records[record].is_quoted)
        return NULL;
    return comment_mark(record_cell(records, record, 0));
}

bool is_empty_column(const Records *records, size_t record, size_t column) {
    for (size_t r = record; r < records->count; r++)
        if (*record_cell(records, r, column))
            return false;
    return true;
}

void record_prepend_cell(Records *records, size_t record) {
    Record *r = &records->records[record];
    records->cells = RESIZE(const char *, records->cells, records->cell_count + 1 + r->count);
    const char **moved = records->cells + records->cell_count;
    moved[0] = "";
    memcpy(moved + 1, records->cells + r->first, r->count * sizeof *moved);
    r->first = records->cell_count;
    r->count++;
    records->cell_count += r->count;
}
