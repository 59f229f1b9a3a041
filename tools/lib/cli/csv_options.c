#include "cli/csv_options.h"

#include "base/text.h"
#include "cli/role_options.h"

static bool is_one_character(const char *text) {
    return strlen(text) == 1 && !strchr("\"\r\n", *text) && !(*text & 0x80);
}

static char given_delimiter(const char *delimiter_name) {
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

Dialect given_dialect(const char *delimiter_name, const char *comment_name) {
    const char delimiter = given_delimiter(delimiter_name);
    if (!comment_name)
        return (Dialect){.delimiter = delimiter};
    if (!is_one_character(comment_name) || strchr(" \t", *comment_name))
        fail_usage("--comment: '%.80s' is not a single visible ASCII character", comment_name);
    if (*comment_name == delimiter)
        fail_usage("--comment and --delimiter cannot be the same character");
    return (Dialect){delimiter, *comment_name};
}

Missing given_missing_words(void) {
    const NameList lists = option_names("--missing");
    Missing missing = {0};
    for (size_t k = 0; k < lists.count; k++)
        missing_add(&missing, lists.texts[k]);
    return missing;
}
