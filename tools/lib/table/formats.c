#include "table/formats.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/formatted_number.h"

#include <stdlib.h>
#include <strings.h>

enum { SAMPLED_LINES = 200 };

void fail_as_empty(const FILE *file, const char *name, const char *expected) {
    fail("%s is empty; expected %s%s", name, expected,
         file == stdin ? ", so an earlier tool in the pipe may have failed" : "");
}

// A copy of the start of the text, which ends with a whole line, or else a whole word.
static char *sample_of(const char *text) {
    const size_t size = strnlen(text, SAMPLED_BYTES);
    char *sample = text_format("%.*s", (int)size, text);
    char *end = strrchr(sample, strchr(sample, '\n') ? '\n' : ' ');
    if (size == SAMPLED_BYTES && end)
        *end = '\0';
    return sample;
}

static bool starts_with(const char *line, const char *word) {
    return strncasecmp(line + strspn(line, " \t"), word, strlen(word)) == 0;
}

static bool is_arff(const char *text) {
    text += strspn(text, " \t\r\n");
    while (*text == '%') {
        text = next_line(text);
        text += strspn(text, " \t\r\n");
    }
    return starts_with(text, "@relation ") || starts_with(text, "@relation\t");
}

static _Noreturn void fail_as_arff(const char *text, size_t line) {
    static const char CAUSE[] = "this is Weka's ARFF format, which no tool reads";
    for (; *text; text = next_line(text), line++)
        if (starts_with(text, "@data"))
            fail_with_value(READ_ARFF_ROWS, text_format("%zu", line), CAUSE);
    fail_with(SAVE_AS_CSV, CAUSE);
}

static bool is_json(const char *text) {
    const size_t opening = strspn(text, "[{ \t\r\n");
    return memchr(text, '{', opening) && text[opening] == '"';
}

// Whether the line is a label and index:value pairs, or has no words. Counts the pairs.
static bool is_libsvm_line(char *line, size_t *pairs) {
    line[strcspn(line, "#")] = '\0';
    const bool has_tabs = strchr(line, '\t') != NULL;
    char *rest = NULL;
    const char *label = strtok_r(line, " \t", &rest);
    if (!label)
        return true;
    if (!is_number(label) && label[strspn(label, DIGITS ",")] != '\0')
        return false;
    if (label[strlen(label) - 1] == ',') // as in the CSV line `1, 10:30`
        return false;
    for (const char *word = NULL; (word = strtok_r(NULL, " \t", &rest));) {
        const size_t index = starts_with(word, "qid:") ? 3 : strspn(word, DIGITS);
        if (index == 0 || word[index] != ':' || !is_number(word + index + 1))
            return false;
        const bool may_be_clock_time = has_tabs && strspn(word + index + 1, DIGITS) == 2;
        *pairs += !may_be_clock_time;
    }
    return true;
}

static bool is_libsvm(const char *text) {
    char *sample = sample_of(text), *rest = sample;
    size_t pairs = 0;
    bool fits = true;
    while (rest && fits)
        fits = is_libsvm_line(strsep(&rest, "\r\n"), &pairs);
    FREE(sample);
    return fits && pairs > 0;
}

void refuse_other_formats(const char *text, size_t line) {
    if (is_arff(text))
        fail_as_arff(text, line);
    if (is_json(text))
        fail_with(SAVE_AS_CSV, "this looks like JSON, which no tool reads");
    if (is_libsvm(text))
        fail_with(READ_AS_LIBSVM, "this looks like LIBSVM's label index:value format");
}

// A line's words between blanks, where a quoted text is one word.
typedef struct {
    size_t count, numbers;
    bool starts_with_quote;
    bool may_be_one_cell, is_one_cell; // as 52 100 may be, and 52 000 or 52 € is
} Words;

// Cuts the word at the cursor out of its line, without its quotes, and steps to the next.
static const char *take_word(char **cursor) {
    char *word = *cursor, *end = word + strcspn(word, " \t");
    if (*word == '"') {
        end = strchrnul(++word, '"');
        while (end[0] == '"' && end[1] == '"')
            end = strchrnul(end + 2, '"');
    }
    *cursor = *end ? end + 1 + strspn(end + 1, " \t") : end;
    *end = '\0';
    return word;
}

static Words count_words(char *line) {
    Words words = {.starts_with_quote = *line == '"'};
    words.may_be_one_cell = is_missing(line) || is_formatted_number(trimmed(line));
    for (; *line; words.count++) {
        const char *word = take_word(&line);
        words.numbers += is_number(word);
        words.is_one_cell |=
            words.may_be_one_cell && words.count > 0 && (*word == '0' || !is_number(word));
    }
    return words;
}

// Of the first lines that are neither empty nor comments. Returns how many those are.
static size_t count_words_by_line(char *text, char comment, Words lines[SAMPLED_LINES]) {
    size_t count = 0;
    while (text && count < SAMPLED_LINES) {
        char *line = strsep(&text, "\r\n");
        line += strspn(line, " \t");
        if (*line != '\0' && *line != comment)
            lines[count++] = count_words(line);
    }
    return count;
}

// A name or an address has spaces too, but seldom runs of them, several numbers or quoted words.
void check_for_blank_columns(const char *text, char comment) {
    char *sample = sample_of(text);
    const bool is_aligned = strstr(sample, "  ") != NULL;
    Words lines[SAMPLED_LINES] = {0};
    const size_t count = count_words_by_line(sample, comment, lines), width = lines[0].count;
    FREE(sample);
    size_t even = 0, plain = 0, possible = 0;
    bool may_be_numbers = true, has_one_number = false;
    for (const Words *row = lines + 1; row < lines + count; row++) {
        even += row->count == width || (row->starts_with_quote && row->count == width + 1);
        plain += row->count > 1 && (is_aligned || row->starts_with_quote || row->numbers > 1);
        possible += row->numbers > 0 || row->count > 2;
        may_be_numbers &= row->may_be_one_cell;
        has_one_number |= row->is_one_cell;
    }
    const size_t most = count / 2 + count % 2; // of the rows below the first
    if (width < 2 || (may_be_numbers && has_one_number))
        return;
    if (even >= most && plain >= most && !may_be_numbers)
        fail_with(READ_WITH_BLANKS, "the columns seem to be separated by spaces");
    if (plain >= most || (even >= most && possible >= most))
        warn_with(READ_WITH_BLANKS_IF_MEANT, "the input is read as one column");
}
