#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "cli/roles.h"
#include "cli/tool.h"
#include "table/decode.h"
#include "table/layout.h"
#include "table/spelling.h"

static const char *const MARKS[] = {"auto", "point", "comma", NULL};

static const char *delimiter_name, *encoding = "UTF-8";
static int decimal = DECIMAL_AUTO;
static size_t skip = 0;
static Layout layout = {.footer = UNSET};

static const Option OPTIONS[] = {
    {"delimiter", "C", "one character, or tab (default whichever of , ; tab | fits the file)",
     .text = &delimiter_name},
    {"encoding", "NAME", "any that `iconv -l` lists, such as WINDOWS-1252 or UTF-16",
     .text = &encoding},
    {"decimal", "MARK", "the decimal mark", .choice = &decimal, .choices = MARKS},
    {"no-header", NULL, "the first line is data; name the columns c1, c2, ...",
     .flag = &layout.no_header},
    {"header", NULL, "the first line is the header, whatever it looks like",
     .flag = &layout.is_header_known},
    {"skip", "N", "lines to drop from the start", .count = &skip, .range = BETWEEN(0, 1e15)},
    {"skip-footer", "N", "rows to drop from the end", .count = &layout.footer,
     .range = BETWEEN(0, 1e15)},
    {0}};

static Tool tool = {
    .name = "from-csv",
    .summary = "turn a CSV file, as spreadsheets save it, into TSV",
    .description =
        "Finds the delimiter, and drops a title, empty rows and an unnamed column of row numbers. "
        "Missing cells become NA, and tabs and line breaks within cells become spaces. A column of "
        "numbers with decimal commas, thousands separators, or a currency or percent sign becomes "
        "plain numbers. Where the file is ambiguous, it stops and names the option that settles "
        "it.",
    .example = "printf 'size;price\\n1,5;200\\n' | kp from-csv --target price",
    .groups = {OPTIONS}};

static char given_delimiter(void) {
    if (!delimiter_name)
        return '\0';
    if (same(delimiter_name, "tab") || same(delimiter_name, "\\t"))
        return '\t';
    if (strlen(delimiter_name) != 1 || strchr("\"\r\n", *delimiter_name) || *delimiter_name & 0x80)
        fail_usage("--delimiter: '%.80s' is not a single ASCII character or 'tab'", delimiter_name);
    return *delimiter_name;
}

int main(int argc, char **argv) {
    tool_start(&tool, argc, argv);
    options_exclude("header", "no-header");
    char delimiter = given_delimiter(),
         *text = decode_file(tool_input(), tool_input_name(), encoding);
    const char *start = text + (strncmp(text, "\ufeff", 3) == 0 ? 3 : 0);
    size_t line = 1;
    for (; line <= skip && *start; line++)
        start = next_line(start);
    if (!delimiter)
        delimiter = records_delimiter(start);
    Records records = records_parse(start, delimiter, line);
    free(text);
    Table *table = layout_table(&records, layout);
    roles_rename(table);
    // Semicolons go with decimal commas, where 1.234 may well be over a thousand.
    respell_numbers(table, decimal, delimiter == ';');
    roles_check_positive(roles_recode(table));
    pipe_write(table);
    return tool_finish();
}
