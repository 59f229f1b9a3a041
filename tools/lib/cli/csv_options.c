#include "cli/csv_options.h"

#include "base/text.h"
#include "cli/role_options.h"
#include "csv/spelling.h"

static const char *const MARKS[] = {
    [DECIMAL_AUTO] = "auto", [DECIMAL_POINT] = "point", [DECIMAL_COMMA] = "comma", NULL};

static const char *delimiter_name, *comment_name;
static CsvSettings settings = CSV_DEFAULTS;

const Option CSV_OPTIONS[] = {
    {"delimiter", "C",
     "one character, tab, or blank for runs of spaces (default whichever of , ; tab | fits)",
     .text = &delimiter_name},
    {"comment", "CHAR", "drop the lines that start with this character", .text = &comment_name},
    {"missing", "WORD", "these words mean a missing cell, in place of NA, NaN, ? and the like",
     .text = LOOKED_UP, .takes_list = true},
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
    {"skip-after-header", "N", "rows to drop from below the header, such as units or questions",
     .count = &settings.layout.after_header, .range = BETWEEN(0, 1e15)},
    {"skip-footer", "N", "rows to drop from the end", .count = &settings.layout.footer,
     .range = BETWEEN(0, 1e15)},
    {"pad", NULL, "a row with too few cells lacks its last ones, which are missing",
     .flag = &settings.layout.pads},
    {0}};

static bool is_one_character(const char *text) {
    return strlen(text) == 1 && !strchr("\"\r\n", *text) && !(*text & 0x80);
}

static char given_delimiter(void) {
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

static Dialect given_dialect(void) {
    const char delimiter = given_delimiter();
    if (!comment_name)
        return (Dialect){.delimiter = delimiter};
    if (!is_one_character(comment_name) || strchr(" \t", *comment_name))
        fail_usage("--comment: '%.80s' is not a single visible ASCII character", comment_name);
    if (*comment_name == delimiter)
        fail_usage("--comment and --delimiter cannot be the same character");
    return (Dialect){delimiter, *comment_name};
}

static Missing given_missing_words(void) {
    const NameList lists = option_names("--missing");
    Missing missing = {0};
    for (size_t k = 0; k < lists.count; k++)
        missing_add(&missing, lists.texts[k]);
    return missing;
}

CsvSettings given_csv_settings(void) {
    options_exclude("header", "no-header");
    options_exclude("row-names", "no-header");
    options_exclude("skip-after-header", "no-header");
    settings.dialect = given_dialect();
    settings.layout.missing = given_missing_words();
    settings.roles = given_roles();
    return settings;
}
