#include "cli/csv_options.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "stage/csv_import.h"

static const char *const MARKS[] = {"auto", "point", "comma", NULL};

static const char *delimiter_name, *comment_name, *missing_words;
static CsvSettings settings;

static const Option OPTIONS[] = {
    {"delimiter", "C",
     "one character, tab, or blank for runs of spaces (default whichever of , ; tab | fits)",
     .text = &delimiter_name},
    {"comment", "CHAR", "drop the lines that start with this character", .text = &comment_name},
    {"missing", "WORD", "these words mean a missing cell, in place of NA, NaN, ? and the like",
     .text = &missing_words, .takes_list = true},
    {"encoding", "NAME", "any that `iconv -l` lists, such as WINDOWS-1252 or UTF-16",
     .text = &settings.encoding},
    {"decimal", "MARK", "the decimal mark", .choice = &settings.decimal, .choices = MARKS},
    {"no-header", NULL, "the first line is data; name the columns c1, c2, ...",
     .flag = &settings.layout.no_header},
    {"header", NULL, "the first line is the header, whatever it looks like",
     .flag = &settings.layout.is_header_known},
    {"row-names", NULL, "each row starts with its name, which the header has no cell for",
     .flag = &settings.layout.has_row_names},
    {"skip", "N", "lines to drop from the start", .count = &settings.skip,
     .range = BETWEEN(0, 1e15)},
    {"skip-footer", "N", "rows to drop from the end", .count = &settings.layout.footer,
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
    .options = OPTIONS};

int main(int argc, char **argv) {
    settings = CSV_DEFAULTS;
    tool_start(&tool, argc, argv);
    options_exclude("header", "no-header");
    options_exclude("row-names", "no-header");
    settings.dialect = given_dialect(delimiter_name, comment_name);
    settings.layout.missing = given_missing_words();
    settings.roles = given_roles();
    Table *table = csv_import(tool_input(), tool_input_name(), &settings);
    missing_free(&settings.layout.missing);
    recode(given_recoder(), table);
    recoder_conclude(given_recoder());
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
