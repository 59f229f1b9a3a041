#include "cli/csv_options.h"

#include "base/text.h"
#include "csv/decimal_marks.h"

static const char *const MARKS[] = {
    [DECIMAL_AUTO] = "auto", [DECIMAL_POINT] = "point", [DECIMAL_COMMA] = "comma", NULL};

const Option CSV_OPTIONS[] = {
    {"--delimiter", "C",
     "one character, tab, or blank for runs of spaces (default whichever of , ; tab | fits)",
     .into = FIELD(CsvOptions, delimiter)},
    {"--comment", "CHAR", "drop the lines that start with this character",
     .into = FIELD(CsvOptions, comment)},
    {"--missing", "WORD", "these words mean a missing cell, in place of NA, NaN, ? and the like",
     .into = FIELD(CsvOptions, missing), .takes_list = true},
    {"--encoding", "NAME", "any that `iconv -l` lists, such as WINDOWS-1252 or UTF-16",
     .into = FIELD(CsvOptions, csv.encoding)},
    {"--decimal", "MARK", "the decimal mark", .into = FIELD(CsvOptions, csv.decimal),
     .choices = MARKS},
    {"--no-header", NULL, "the first line is data; name the columns c1, c2, ...",
     .into = FIELD(CsvOptions, csv.layout.no_header)},
    {"--header", NULL, "the first line is the header, whatever it looks like",
     .into = FIELD(CsvOptions, csv.layout.is_header_known)},
    {"--row-names", NULL, "each row starts with its name, which the header has no cell for",
     .into = FIELD(CsvOptions, csv.layout.has_row_names)},
    {"--skip", "N", "lines to drop from the start", .into = FIELD(CsvOptions, csv.skip),
     .range = BETWEEN(0, 1e15)},
    {"--skip-after-header", "N", "rows to drop from below the header, such as units or questions",
     .into = FIELD(CsvOptions, csv.layout.after_header), .range = BETWEEN(0, 1e15)},
    {"--skip-footer", "N", "rows to drop from the end",
     .into = FIELD(CsvOptions, csv.layout.footer), .range = BETWEEN(0, 1e15)},
    {"--pad", NULL, "a row with too few cells lacks its last ones, which are missing",
     .into = FIELD(CsvOptions, csv.layout.pads)},
    {0}};

static bool is_one_character(const char *text) {
    return strlen(text) == 1 && !strchr("\"\r\n", *text) && !(*text & 0x80);
}

static char delimiter_of(const char *delimiter_name) {
    if (!delimiter_name)
        return '\0';
    if (text_equals(delimiter_name, "tab") || text_equals(delimiter_name, "\\t"))
        return '\t';
    if (text_equals(delimiter_name, "blank"))
        return BLANKS;
    if (!is_one_character(delimiter_name))
        fail_usage("--delimiter: '%.80s' is not a single ASCII character, 'tab' or 'blank'",
                   delimiter_name);
    return *delimiter_name;
}

static Dialect dialect_of(const CsvOptions *typed) {
    const char *comment_name = typed->comment;
    const char delimiter = delimiter_of(typed->delimiter);
    if (!comment_name)
        return (Dialect){.delimiter = delimiter};
    if (!is_one_character(comment_name) || strchr(" \t", *comment_name))
        fail_usage("--comment: '%.80s' is not a single visible ASCII character", comment_name);
    if (*comment_name == delimiter)
        fail_usage("--comment and --delimiter cannot be the same character");
    return (Dialect){delimiter, *comment_name};
}

CsvSettings csv_settings_of(const Options *given, const CsvOptions *typed) {
    options_exclude(given, "--header", "--no-header");
    options_exclude(given, "--row-names", "--no-header");
    options_exclude(given, "--skip-after-header", "--no-header");
    CsvSettings settings = typed->csv;
    settings.dialect = dialect_of(typed);
    for (size_t k = 0; k < typed->missing.count; k++)
        missing_add(&settings.layout.missing, typed->missing.texts[k]);
    return settings;
}
