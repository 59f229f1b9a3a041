#include "source/csv_import.h"

#include "base/memory.h"
#include "base/text.h"
#include "csv/decode.h"
#include "csv/delimiter.h"
#include "table/formats.h"

static char guess_delimiter(const char *text, char comment) {
    const char delimiter = delimiter_find(text, comment);
    if (delimiter)
        return delimiter;
    check_for_blank_columns(text, comment);
    return ',';
}

static Records read_records(FILE *file, const char *name, const CsvSettings *settings) {
    char *text = decode_file(file, name, settings->encoding);
    if (*text == '\0')
        fail_as_empty(file, name, "a header line and rows");
    const char *start = text;
    size_t line = 1;
    for (; line <= settings->skip && *start; line++)
        start = next_line(start);
    Dialect dialect = settings->dialect;
    if (!dialect.delimiter || dialect.delimiter == BLANKS)
        refuse_other_formats(start, line);
    if (!dialect.delimiter)
        dialect.delimiter = guess_delimiter(start, dialect.comment);
    const Records records = records_parse(start, dialect, line);
    if (records.count == 0)
        fail("%s is empty but for blank or dropped lines; expected a header line and rows", name);
    FREE(text);
    return records;
}

Table *csv_import(FILE *file, const char *name, const CsvSettings *settings) {
    Records records = read_records(file, name, settings);
    // Semicolons go with decimal commas, where 1.234 may well be over a thousand.
    const bool suggests_commas = records.dialect.delimiter == ';';
    Table *table = layout_table(&records, &settings->layout);
    table->bytes = records_take_bytes(&records);
    records_free(&records);
    roles_rename(table, &settings->roles);
    normalize_numbers(table, settings->decimal, suggests_commas);
    if (settings->numbers_lines) {
        double *lines = NEW(double, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            lines[i] = (double)table->lines[i];
        table_adopt_numbers(table, FILE_LINE, lines);
    }
    return table;
}
