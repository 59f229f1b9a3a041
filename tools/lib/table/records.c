#include "table/records.h"

#include "base/memory.h"
#include "base/message.h"
#include "table/table.h"

#include <csv.h>
#include <stdint.h>
#include <string.h>

enum { SAMPLED_RECORDS = 200 };

typedef struct {
    Records out;
    size_t record_room, cell_room;
    char *free_bytes;
    Record open; // the record being read; its line is 0 until it has begun
    size_t line, open_bytes;
    bool has_text;
} Parser;

static char *trimmed(char *text, size_t length) {
    while (length > 0 && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
    return text + strspn(text, " ");
}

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
    return length;
}

static void end_cell(void *data, size_t size, void *state) {
    Parser *parser = state;
    const size_t length = copy_plainly(data, size, parser->free_bytes);
    const char *text = trimmed(parser->free_bytes, length);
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
    parser->open = (Record){.first = out->cell_count};
    parser->open_bytes = 0;
    parser->has_text = false;
}

const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    return text + (text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0');
}

static int is_plain_space(unsigned char c) {
    return c == ' ';
}

// Feeds libcsv a line at a time, so that lines can be counted. False on a misplaced quote.
static bool run(Parser *parser, const char *text, char delimiter, size_t most_records) {
    struct csv_parser csv;
    // Anything less strict lets an unclosed quote swallow rows in silence.
    csv_init(&csv, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&csv, (unsigned char)delimiter);
    csv_set_space_func(&csv, is_plain_space);
    csv_set_blk_size(&csv, 1 << 16);
    parser->free_bytes = parser->out.bytes = NEW(char, strlen(text) + 2);
    bool is_sound = true;
    for (; *text && is_sound && parser->out.count < most_records; parser->line++) {
        const size_t length = (size_t)(next_line(text) - text);
        parser->open.line = parser->open.line ? parser->open.line : parser->line;
        if ((parser->open_bytes += length) > LONGEST_LINE)
            fail("line %zu is longer than %d MiB, which is the limit, or has an unclosed quote",
                 parser->open.line, LONGEST_LINE >> 20);
        is_sound = csv_parse(&csv, text, length, end_cell, end_record, parser) == length;
        text += length;
    }
    is_sound = is_sound && csv_fini(&csv, end_cell, end_record, parser) == 0;
    csv_free(&csv);
    return is_sound;
}

Records records_parse(const char *text, char delimiter, size_t line) {
    Parser parser = {.line = line};
    if (!run(&parser, text, delimiter, SIZE_MAX))
        fail("line %zu, column %zu: a quote is unclosed or stands inside a cell; "
             "put that cell in quotes and double the quotes within it",
             parser.open.line, parser.open.count + 1);
    return parser.out;
}

void records_free(Records *records) {
    free(records->records);
    free(records->cells);
    free(records->bytes);
}

// How many of the first records have the commonest width above 1; 0 if most are not cut at all.
static size_t evenness(const char *text, char delimiter) {
    Parser parser = {.line = 1};
    run(&parser, text, delimiter, SAMPLED_RECORDS);
    const Record *records = parser.out.records;
    size_t best = 0, cut = 0;
    for (size_t r = 0; r < parser.out.count; r++) {
        size_t alike = 0;
        for (size_t other = 0; other < parser.out.count && records[r].count > 1; other++)
            alike += records[other].count == records[r].count;
        best = max_size(best, alike);
        cut += records[r].count > 1;
    }
    records_free(&parser.out);
    return 2 * cut >= parser.out.count ? best : 0;
}

char records_delimiter(const char *text) {
    static const char CANDIDATES[] = {',', ';', '\t', '|'};
    static const char *const NAMES[] = {"comma", "semicolon", "tab", "bar"};
    size_t score[LENGTH(CANDIDATES)], best = 0;
    for (size_t k = 0; k < LENGTH(CANDIDATES); k++) {
        score[k] = evenness(text, CANDIDATES[k]);
        best = score[k] > score[best] ? k : best;
    }
    for (size_t k = best + 1; k < LENGTH(CANDIDATES); k++)
        if (score[k] == score[best] && score[k] > 0)
            fail("both the %s and the %s cut the lines evenly; choose one with --delimiter",
                 NAMES[best], NAMES[k]);
    return CANDIDATES[best];
}
