#include "cli/options.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

static Given *given;
static size_t given_count;
static Trailing trailing;

size_t count_options(const Option *options) {
    size_t count = 0;
    while (options && options[count].name)
        count++;
    return count;
}

void tool_add_options(Tool *tool, const Option *more) {
    const size_t had = count_options(tool->options), added = count_options(more);
    Option *all = NEW(Option, had + added + 1);
    for (size_t k = 0; k < had + added; k++)
        all[k] = k < had ? tool->options[k] : more[k - had];
    FREE(tool->joined);
    tool->options = tool->joined = all;
}

static Given *find_given(const char *name) {
    for (size_t k = 0; k < given_count; k++)
        if (text_equals(given[k].option->name, name))
            return &given[k];
    return NULL;
}

const Given *option_given(const char *name) {
    return find_given(name);
}

void options_exclude(const char *a, const char *b) {
    if (option_given(a) && option_given(b))
        fail_usage("--%s and --%s cannot be used together", a, b);
}

void options_require(const char *name) {
    if (!option_given(name))
        fail_usage("--%s is required; --help says what it takes", name);
}

Trailing options_trailing(void) {
    return trailing;
}

static void set_variable(const Option *option, double value) {
    if (option->count)
        *option->count = (size_t)value;
    else
        *option->number = value;
}

char *option_choices(const Option *option) {
    char *joined = text_copy(option->choices[0]);
    for (size_t k = 1; option->choices[k]; k++)
        text_extend(&joined, "|%s", option->choices[k]);
    return joined;
}

static void parse_choice(const Option *option, const char *dashes, const char *text) {
    int k = 0;
    while (option->choices[k] && !text_equals(option->choices[k], text))
        k++;
    const bool is_listed = option->choices[k] != NULL;
    if (is_listed)
        *option->choice = k;
    if (option->text)
        *option->text = is_listed ? NULL : text;
    else if (!is_listed)
        fail_usage("%s%s: '%.80s' is not one of %s", dashes, option->name, text,
                   option_choices(option));
}

static double parse_value(const Option *option, const char *text) {
    const Range r = option->range;
    double value = 0;
    if (option->word_for_zero && text_equals(text, option->word_for_zero))
        return 0;
    if (!number_parse(text, &value) || (option->count && value != floor(value)))
        fail_usage("--%s: '%.80s' is not a %s", option->name, text,
                   option->count ? "whole number" : "finite number");
    const bool is_low = r.open_low ? value <= r.low : value < r.low;
    if (is_low || (r.open_high ? value >= r.high : value > r.high))
        fail_usage("--%s: %s is out of range; it must be %s %.10g", option->name, text,
                   is_low        ? (r.open_low ? "above" : "at least")
                   : r.open_high ? "below"
                                 : "at most",
                   is_low ? r.low : r.high);
    return value;
}

static void parse_values(Given *entry, const char *text) {
    char *copy = text_copy(text), *rest = copy;
    FREE(entry->values);
    entry->values = NEW(double, strlen(text) / 2 + 2);
    for (entry->count = 0; rest; entry->count++)
        entry->values[entry->count] =
            parse_value(entry->option, strsep(&rest, entry->option->takes_list ? "," : ""));
    set_variable(entry->option, entry->values[0]);
    FREE(copy);
}

// A later value replaces an earlier one, except in a list of texts.
static void record(const Option *option, const char *text) {
    Given *entry = find_given(option->name);
    if (!entry) {
        given = RESIZE(Given, given, given_count + 1);
        entry = &given[given_count++];
        *entry = (Given){.option = option};
    }
    if (option->flag) {
        *option->flag = true;
    } else if (option->choice) {
        parse_choice(option, "--", text);
    } else if (option->text) {
        entry->texts = RESIZE(const char *, entry->texts, entry->count + 1);
        *option->text = entry->texts[entry->count++] = text;
    } else {
        parse_values(entry, text);
    }
}

static const Option *find_option(const Tool *tool, const char *word) {
    char *name = text_copy(word + strspn(word, "-"));
    name[strcspn(name, "=")] = '\0';
    Suggestion suggestion = {.typed = name};
    for (const Option *option = tool->options; option->name; option++) {
        if (strspn(word, "-") == 2 && text_equals(option->name, name)) {
            FREE(name);
            return option;
        }
        suggest(&suggestion, option->name);
    }
    if (!suggestion_is_near(&suggestion))
        fail_usage("unknown option '%.80s'; --help lists this tool's", word);
    fail_usage("unknown option '%.80s'; the nearest is --%s, and --help lists them all", word,
               suggestion.nearest);
}

static void take_operand(const Tool *tool, const char *word, bool has_one) {
    if (has_one || (!tool->operand && !tool->file))
        fail_usage("unexpected argument '%.80s'; %s", word,
                   tool->file ? "give one file" : "a file goes after --input or on stdin");
    if (tool->file)
        record(find_option(tool, "--input"), word);
    else
        parse_choice(tool->operand, "", word);
}

void options_parse(const Tool *tool, int argc, char **argv) {
    bool has_operand = false;
    for (int i = 1; i < argc; i++) {
        const char *word = text_equals(argv[i], "-h") ? "--help" : argv[i];
        if (word[0] != '-' && tool->trailing) {
            trailing = (Trailing){(size_t)(argc - i), argv + i};
            return;
        }
        if (word[0] != '-') {
            take_operand(tool, word, has_operand);
            has_operand = true;
            continue;
        }
        const Option *option = find_option(tool, word);
        const char *attached = strchr(word, '=');
        if (option->flag && attached)
            fail_usage("--%s takes no value", option->name);
        if (!option->flag && !attached && (i + 1 == argc || strncmp(argv[i + 1], "--", 2) == 0))
            fail_usage("--%s needs a value", option->name);
        record(option, option->flag ? "" : attached ? attached + 1 : argv[++i]);
    }
}

void options_free(void) {
    for (size_t k = 0; k < given_count; k++) {
        FREE(given[k].values);
        FREE(given[k].texts);
    }
    FREE(given);
    given = NULL;
    given_count = 0;
}
