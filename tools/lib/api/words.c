#include "api/words.h"

#include "base/memory.h"
#include "base/text.h"

static const char BLANKS[] = " \t\r\n";

static const char *skip_blanks(const char *text) {
    text += strspn(text, BLANKS);
    while (text[0] == '\\' && text[1] == '\n')
        text += 2 + strspn(text + 2, BLANKS);
    return text;
}

static bool is_escape(const char *at, char quote) {
    return at[0] == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`\n", at[1])));
}

// Returns what follows the word.
static const char *read_word(const char *at, char *word) {
    char quote = '\0';
    for (; *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (is_escape(at, quote)) {
            if (*++at != '\n')
                *word++ = *at;
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else {
            *word++ = *at;
        }
    }
    if (quote)
        fail_usage("the recipe opens a quote, %c, and does not close it", quote);
    *word = '\0';
    return at;
}

char **split_words(const char *line, size_t *count) {
    char **words = NEW(char *, strlen(line) / 2 + 1), *word = text_copy(line);
    for (*count = 0; *(line = skip_blanks(line)); ++*count) {
        line = read_word(line, word);
        words[*count] = text_copy(word);
    }
    FREE(word);
    return words;
}
