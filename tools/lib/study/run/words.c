#include "study/run/words.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/tool.h"
#include "table/cells.h"

enum { MOST_LISTED = 30 };

// The array doubles whenever the count reaches a power of two.
void words_add(Words *words, const char *word) {
    const size_t count = words->count++;
    if ((count & (count - 1)) == 0) {
        const char **longer = pooled(NEW(const char *, 2 * count + 2));
        for (size_t k = 0; k < count; k++)
            longer[k] = words->at[k];
        words->at = longer;
    }
    words->at[count] = phrase("%s", word);
}

bool words_have(const Words *words, const char *word) {
    for (size_t k = 0; k < words->count; k++)
        if (text_equals(words->at[k], word))
            return true;
    return false;
}

Words words_of(const char *line) {
    Words words = {0};
    for (char *rest = pooled(text_copy(line)), *word = NULL; (word = strsep(&rest, " "));)
        if (*word)
            words_add(&words, word);
    return words;
}

// A value that is attached to its flag may start with a dash.
void add_option(Words *command, const char *flag, const char *value) {
    if (value)
        words_add(command, phrase("%s=%s", flag, value));
}

void add_number(Words *command, const char *flag, double value) {
    char text[NUMBER_TEXT];
    number_print(value, text);
    add_option(command, flag, text);
}

void add_given(Words *command, const char *flag) {
    const Setting *given = option_given(tool_options(), flag);
    if (given && given->values)
        add_number(command, flag, given->values[0]);
    else if (given && given->option->into.type == FLAG_FIELD)
        words_add(command, flag);
    else
        for (size_t k = 0; given && k < given->count; k++)
            add_option(command, flag, given->texts[k]);
}

static const char *shell_word(const char *word) {
    bool is_plain = *word != '\0';
    for (const char *c = word; *c; c++)
        is_plain = is_plain && (is_letter(*c) || strchr(DIGITS "-_=.,/+:", *c));
    if (is_plain)
        return word;
    char *quoted = text_copy("'");
    for (const char *quote = NULL; (quote = strchr(word, '\'')); word = quote + 1)
        text_extend(&quoted, "%.*s'\\''", (int)(quote - word), word);
    text_extend(&quoted, "%s'", word);
    return pooled(quoted);
}

const char *shell_line(const Words *words) {
    char *line = text_copy("");
    for (size_t k = 0; k < words->count; k++)
        text_extend(&line, "%s%s", k ? " " : "", shell_word(words->at[k]));
    return pooled(line);
}

const char *comma_list(const Words *words) {
    char *list = text_copy("");
    for (size_t k = 0; k < min_size(words->count, MOST_LISTED); k++)
        text_extend(&list, "%s%s", k ? ", " : "", words->at[k]);
    if (words->count > MOST_LISTED)
        text_extend(&list, ", and %zu more", words->count - MOST_LISTED);
    return pooled(list);
}
