#include "stage/options.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

void options_add(Options *options, const Option *table, void *settings) {
    for (const Option *option = table; option->name; option++) {
        const Setting setting = {.option = option, .settings = settings};
        options->at = RESIZE(Setting, options->at, options->count + 1);
        options->at[options->count++] = setting;
        if (option->into.type == NAMES_FIELD)
            *(NameList *)field_of(&setting) = (NameList){.source = option->name};
    }
}

void options_add_groups(Options *options, const OptionGroup *groups, void *settings) {
    for (const OptionGroup *group = groups; group && group->table; group++)
        options_add(options, group->table, (char *)settings + group->offset);
}

void options_free(Options *options) {
    for (size_t k = 0; k < options->count; k++) {
        FREE(options->at[k].values);
        FREE(options->at[k].texts);
    }
    FREE(options->at);
}

static Setting *setting_named(const Options *options, const char *name) {
    for (size_t k = 0; k < options->count; k++)
        if (text_equals(options->at[k].option->name, name))
            return &options->at[k];
    return NULL;
}

const Setting *option_given(const Options *options, const char *name) {
    const Setting *setting = setting_named(options, name);
    return setting && setting->count > 0 ? setting : NULL;
}

const char *first_given(const Options *options, const char *const *names) {
    while (*names && !option_given(options, *names))
        names++;
    return *names;
}

void options_exclude(const Options *options, const char *a, const char *b) {
    if (option_given(options, a) && option_given(options, b))
        fail_usage("%s and %s cannot be used together", a, b);
}

void options_require(const Options *options, const char *name) {
    if (!option_given(options, name))
        fail_usage("%s is required; --help says what it takes", name);
}

char *option_choices(const Option *option) {
    char *joined = text_copy(option->choices[0]);
    for (size_t k = 1; option->choices[k]; k++)
        text_extend(&joined, "|%s", option->choices[k]);
    return joined;
}

static void parse_choice(const Setting *setting, const char *text) {
    const Option *option = setting->option;
    int k = 0;
    while (option->choices[k] && !text_equals(option->choices[k], text))
        k++;
    const bool is_listed = option->choices[k] != NULL;
    if (is_listed)
        *(int *)field_of(setting) = k;
    if (option->otherwise.type == TEXT_FIELD)
        *(const char **)((char *)setting->settings + option->otherwise.offset) =
            is_listed ? NULL : text;
    else if (!is_listed)
        fail_usage("%s: '%.80s' is not one of %s", option->name, text, option_choices(option));
}

bool word_is_option(const char *word, const char *name) {
    const size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && strchr("=", word[length]);
}

bool is_in_range(Range range, double value) {
    return (range.open_low ? value > range.low : value >= range.low) &&
           (range.open_high ? value < range.high : value <= range.high);
}

static double parse_value(const Option *option, const char *text) {
    const Range range = option->range;
    const bool is_count = option->into.type == COUNT_FIELD;
    double value = 0;
    if (option->word_for_zero && text_equals(text, option->word_for_zero))
        return 0;
    if (!number_parse(text, &value) || (is_count && value != floor(value)))
        fail_usage("%s: '%.80s' is not a %s number", option->name, text,
                   is_count ? "whole" : "finite");
    if (is_in_range(range, value))
        return value;
    const bool is_low = value <= range.low;
    const char *above = range.open_low ? "above" : "at least",
               *below = range.open_high ? "below" : "at most";
    fail_usage("%s: %s is out of range; it must be %s %.10g", option->name, text,
               is_low ? above : below, is_low ? range.low : range.high);
}

static void parse_values(Setting *setting, const char *text) {
    const Option *option = setting->option;
    char *copy = text_copy(text), *rest = copy;
    setting->values = RESIZE(double, setting->values, text_count(text, ',') + 1);
    for (setting->count = 0; rest; setting->count++)
        setting->values[setting->count] =
            parse_value(option, strsep(&rest, option->takes_list ? "," : ""));
    if (option->into.type == COUNT_FIELD)
        *(size_t *)field_of(setting) = (size_t)setting->values[0];
    else
        *(double *)field_of(setting) = setting->values[0];
    FREE(copy);
}

// A later value replaces an earlier one, except in a list of names.
static void set(Setting *setting, const char *text) {
    const Option *option = setting->option;
    const FieldType type = option->into.type;
    if (option->validate)
        option->validate(text);
    if (type == COUNT_FIELD || type == NUMBER_FIELD) {
        parse_values(setting, text);
        return;
    }
    setting->count = type == NAMES_FIELD ? setting->count + 1 : 1;
    setting->texts = RESIZE(const char *, setting->texts, setting->count);
    setting->texts[setting->count - 1] = text;
    if (type == FLAG_FIELD)
        *(bool *)field_of(setting) = true;
    else if (type == CHOICE_FIELD)
        parse_choice(setting, text);
    else if (type == TEXT_FIELD)
        *(const char **)field_of(setting) = text;
    else
        *(NameList *)field_of(setting) = (NameList){option->name, setting->count, setting->texts};
}

void options_set(Options *options, const char *name, const char *text) {
    set(setting_named(options, name), text);
}

static _Noreturn void fail_as_unknown(const Options *options, const char *word, const char *name) {
    Suggestion suggestion = {.typed = name + strspn(name, "-")};
    for (size_t k = 0; k < options->count; k++)
        if (options->at[k].option->name[0] == '-')
            suggest(&suggestion, options->at[k].option->name + 2);
    if (!suggestion_is_near(&suggestion))
        fail_usage("unknown option '%.80s'; --help lists this tool's", word);
    fail_usage("unknown option '%.80s'; the nearest is --%s, and --help lists them all", word,
               suggestion.nearest);
}

// The word is --NAME or --NAME=VALUE.
static Setting *setting_for(const Options *options, const char *word) {
    char *name = text_copy(word);
    name[strcspn(name, "=")] = '\0';
    Setting *setting = setting_named(options, name);
    if (!setting)
        fail_as_unknown(options, word, name);
    FREE(name);
    return setting;
}

size_t options_parse(Options *options, char *const *words, size_t count) {
    size_t k = 0;
    for (; k < count && words[k][0] == '-'; k++) {
        Setting *setting = setting_for(options, words[k]);
        const char *name = setting->option->name, *attached = strchr(words[k], '=');
        const bool is_flag = setting->option->into.type == FLAG_FIELD;
        if (is_flag && attached)
            fail_usage("%s takes no value", name);
        if (!is_flag && !attached && (k + 1 == count || strncmp(words[k + 1], "--", 2) == 0))
            fail_usage("%s needs a value", name);
        set(setting, is_flag ? NULL : attached ? attached + 1 : words[++k]);
    }
    return k;
}
