#include "csv/libsvm.h"

#include "base/memory.h"
#include "base/text.h"
#include "csv/decode.h"
#include "table/cells.h"
#include "table/formats.h"

enum { MANY_CELLS = 500000000 };

const LibsvmSettings LIBSVM_DEFAULTS = {.features = SIZE_MAX};

typedef struct {
    LibsvmSettings settings;
    size_t line, width;
    Table *table;
    SparseRows *values;
    const char **labels, **queries;
    bool has_queries;
} Parser;

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text = next_line(text))
        count++;
    return count;
}

static bool is_digits(const char *text) {
    return *text != '\0' && text[strspn(text, DIGITS)] == '\0';
}

static void check_label(const Parser *parser, const char *label) {
    if (is_number(label))
        return;
    if (strchr(label, ':'))
        fail("line %zu starts with '%.40s', not with a label; put any number first", parser->line,
             label);
    if (label[strspn(label, DIGITS "+-,")] == '\0' && strchr(label, ','))
        fail_with(KEEP_ONE_LABEL,
                  "line %zu: '%.40s' is several labels, but a row can have only one", parser->line,
                  label);
    fail_with(READ_WITH_HEADER, "line %zu: the label '%.40s' is not a number", parser->line, label);
}

// The feature that an index stands for, counted from 0.
static size_t feature_of(const Parser *parser, const char *index) {
    const size_t first = !parser->settings.is_zero_based, features = parser->settings.features;
    if (!is_digits(index))
        fail("line %zu: the index '%.40s' is not a whole number from %zu up", parser->line, index,
             first);
    const size_t number = strtoul(index, NULL, 10); // the greatest there is, on overflow
    if (number < first)
        fail_with(COUNT_FROM_ZERO, "line %zu has the index 0, but indices start at 1",
                  parser->line);
    if (number - first >= features && features != SIZE_MAX)
        fail_with(GIVE_A_GREATER_WIDTH, "line %zu: the index %.40s is beyond the width of %zu",
                  parser->line, index, features);
    if (number - first >= MOST_FEATURES)
        fail("line %zu: the index %.40s is too large; a dense table is limited to %d features",
             parser->line, index, MOST_FEATURES);
    return number - first;
}

static SparseCell read_pair(const Parser *parser, char *word) {
    char *colon = strchr(word, ':');
    if (!colon)
        fail("line %zu: '%.40s' is not index:value", parser->line, word);
    *colon = '\0';
    const SparseCell pair = {feature_of(parser, word), colon + 1};
    if (!is_number(pair.text))
        fail("line %zu, index %.40s: '%.40s' is not a finite number", parser->line, word,
             pair.text);
    return pair;
}

static int compare_indices(const void *left, const void *right) {
    const SparseCell *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static void order_pairs(const Parser *parser, SparseCell *pairs, size_t count) {
    qsort(pairs, count, sizeof *pairs, compare_indices);
    for (size_t k = 1; k < count; k++)
        if (pairs[k].index == pairs[k - 1].index)
            fail("line %zu has the index %zu twice", parser->line,
                 pairs[k].index + !parser->settings.is_zero_based);
}

static const char *read_query(Parser *parser, const char *id) {
    if (!is_digits(id))
        fail("line %zu: the qid '%.40s' is not a whole number", parser->line, id);
    parser->has_queries = true;
    return id;
}

static void read_row(Parser *parser, char *line) {
    char *rest = NULL;
    const char *label = strtok_r(line, " \t", &rest);
    if (!label)
        return;
    check_label(parser, label);
    const size_t row = parser->table->rows++;
    parser->table->lines[row] = parser->line;
    parser->labels[row] = label;
    parser->queries[row] = "NA";
    SparseCell *pairs = parser->values->cells + parser->values->starts[row];
    size_t count = 0;
    for (char *word = NULL; (word = strtok_r(NULL, " \t", &rest));)
        if (count == 0 && strncmp(word, "qid:", 4) == 0)
            parser->queries[row] = read_query(parser, word + 4);
        else
            pairs[count++] = read_pair(parser, word);
    order_pairs(parser, pairs, count);
    parser->values->starts[row + 1] = parser->values->starts[row] + count;
    if (count > 0)
        parser->width = max_size(parser->width, pairs[count - 1].index + 1);
}

static void add_columns(const Parser *parser) {
    for (size_t d = 0; d < parser->width; d++) {
        char *name = text_format("x%zu", d + 1);
        column_set_sparse(table_append(parser->table, name), parser->values, d);
        FREE(name);
    }
    table_adopt_texts(parser->table, ".y", parser->labels);
    if (parser->has_queries)
        table_adopt_texts(parser->table, ".qid", parser->queries);
    else
        FREE(parser->queries);
}

// A small file with one large index can fill a disk.
static void warn_of_size(const Table *table) {
    const double cells = (double)table->rows * (double)table->width;
    if (cells > MANY_CELLS)
        warn("%zu rows of %zu columns are at least %.1f GB as text, and %.1f GB in a learner",
             table->rows, table->width, 2 * cells / 1e9, 18 * cells / 1e9);
}

Table *libsvm_read(FILE *file, const char *name, const LibsvmSettings *settings) {
    char *text = decode_file(file, name, NULL);
    const size_t most_rows = count_lines(text), most_pairs = text_count(text, ':');
    memory_require(bytes_for(most_pairs, 2) + bytes_for(most_rows, 4), "holding the table",
                   CONVERT_IN_EQUAL_PARTS);
    Parser parser = {.settings = *settings,
                     .width = settings->features == SIZE_MAX ? 0 : settings->features,
                     .table = table_new(0),
                     .values = sparse_new(most_rows, most_pairs),
                     .labels = NEW(const char *, most_rows),
                     .queries = NEW(const char *, most_rows)};
    parser.table->bytes = text;
    parser.table->lines = NEW(size_t, most_rows);
    for (char *line = text, *next = NULL; *line; line = next) {
        next = line + (next_line(line) - line);
        line[strcspn(line, "#\r\n")] = '\0';
        parser.line++;
        read_row(&parser, line);
    }
    if (parser.table->rows == 0)
        fail_as_empty(file, name, "lines of label index:value");
    if (parser.width == 0)
        fail_with(GIVE_THE_WIDTH, "no line has an index:value pair");
    add_columns(&parser);
    sparse_release(parser.values);
    warn_of_size(parser.table);
    return parser.table;
}
