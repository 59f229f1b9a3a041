#include "cli/words.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/tool.h"
#include "table/cells.h"

void words_add(Words *words, const char *word) {
    words->at = RESIZE(char *, words->at, words->count + 2);
    words->at[words->count++] = text_copy(word);
    words->at[words->count] = NULL;
}

void words_add_all(Words *words, const char *spaced) {
    char *copy = text_copy(spaced);
    for (char *rest = copy, *word = NULL; (word = strsep(&rest, " "));)
        if (*word)
            words_add(words, word);
    FREE(copy);
}

// Attached, a value may start with a dash.
void words_add_option(Words *words, const char *name, const char *value) {
    if (!value)
        return;
    char *word = text_format("--%s=%s", name, value);
    words_add(words, word);
    FREE(word);
}

void words_add_number(Words *words, const char *name, double value) {
    char text[NUMBER_TEXT];
    number_print(value, text);
    words_add_option(words, name, text);
}

NameList option_names(const char *flag) {
    const Setting *given = option_given(tool_options(), flag);
    return given ? (NameList){flag, given->count, given->texts} : (NameList){.source = flag};
}

void words_add_given(Words *words, const char *name) {
    char *flag = text_format("--%s", name);
    const Setting *given = option_given(tool_options(), flag);
    if (given && given->values)
        words_add_number(words, name, given->values[0]);
    else if (given && given->option->into.type == FLAG_FIELD)
        words_add(words, flag);
    else
        for (size_t k = 0; given && k < given->count; k++)
            words_add_option(words, name, given->texts[k]);
    FREE(flag);
}

void words_free(Words *words) {
    texts_free(words->at, words->count);
}

bool words_have(const Words *words, const char *word) {
    for (size_t k = 0; k < words->count; k++)
        if (text_equals(words->at[k], word))
            return true;
    return false;
}

static void put_quoted(FILE *out, const char *word) {
    bool is_plain = *word != '\0';
    for (const char *c = word; *c; c++)
        is_plain = is_plain && (is_letter(*c) || strchr(DIGITS "-_=.,/+:", *c));
    fputs(is_plain ? "" : "'", out);
    for (const char *c = word; *c; c++)
        if (*c == '\'')
            fputs("'\\''", out);
        else
            fputc(*c, out);
    fputs(is_plain ? "" : "'", out);
}

char *words_for_shell(const Words *words) {
    char *line = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&line, &size);
    if (!out)
        fail("out of memory");
    for (size_t k = 0; k < words->count; k++) {
        fputs(k > 0 ? " " : "", out);
        put_quoted(out, words->at[k]);
    }
    fclose(out);
    return line;
}
