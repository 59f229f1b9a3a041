#include "cli/manual.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

enum { PAGE_WIDTH = 88, HELP_COLUMN = 24 };

static bool is_operand(const Option *option) {
    return option->name[0] != '-';
}

static char *usage_of(const Option *option) {
    if (!option->argument)
        return text_copy(option->name);
    return text_format("%s %s%s", option->name, option->argument, option->takes_list ? ",..." : "");
}

static char *help_of(const Setting *setting) {
    const Option *option = setting->option;
    const FieldType type = option->into.type;
    const void *value = field_of(setting);
    char *help = type == CHOICE_FIELD ? option_choices(option) : text_copy("");
    text_extend(&help, "%s%s", *help ? ": " : "", option->help);
    if (type == NUMBER_FIELD && is_in_range(option->range, *(const double *)value))
        text_extend(&help, " (default %g)", *(const double *)value);
    if (type == COUNT_FIELD && is_in_range(option->range, (double)*(const size_t *)value))
        text_extend(&help, " (default %zu)", *(const size_t *)value);
    if (type == CHOICE_FIELD && *(const int *)value >= 0)
        text_extend(&help, " (default %s)", option->choices[*(const int *)value]);
    if (type == TEXT_FIELD && *(const char *const *)value)
        text_extend(&help, " (default %s)", *(const char *const *)value);
    return help;
}

// Continues a line that has reached `indent`.
static void print_wrapped(const char *text, int indent) {
    for (int column = indent; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++)
        if (*text == '\\' || *text == '-' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\'' ? "\\(aq" : "\\e", stdout);
        else if (*text == '|') // a long list of choices may break after any
            fputs("|\\:", stdout);
        else
            putchar(*text);
    putchar('\n');
}

static void print_entry(const Setting *setting, bool as_roff) {
    char *usage = usage_of(setting->option), *help = help_of(setting);
    if (as_roff) {
        fputs(".TP\n.B\n", stdout);
        print_roff(usage);
        print_roff(help);
    } else {
        printf("  %-*s ", HELP_COLUMN - 3, usage);
        print_wrapped(help, HELP_COLUMN);
    }
    FREE(usage);
    FREE(help);
}

static char *synopsis_of(const Tool *tool) {
    if (tool->trailing)
        return text_format("< TABLE [OPTION]... %s", tool->trailing);
    return text_format("%s [OPTION]...", tool->operand ? tool->operand
                                         : tool->file  ? tool->file
                                                       : "< TABLE");
}

static void print_help(const Tool *tool, const Options *options) {
    char *synopsis = synopsis_of(tool);
    printf("%s: %s\n\nUsage: kp %s %s\n\n", tool->name, tool->summary, tool->name, synopsis);
    FREE(synopsis);
    print_wrapped(tool->description, 0);
    fputs("\nOptions:\n", stdout);
    for (size_t k = 0; k < options->count; k++)
        print_entry(&options->at[k], false);
    printf("\nExample:\n  %s\n", tool->example);
}

static void print_man(const Tool *tool, const Options *options) {
    printf(".TH KP\\-%s 1 \"\" \"kernelpipe %s\"\n.nh\n.ad l\n.SH NAME\nkp\\-%s \\- %s\n",
           tool->name, KERNELPIPE_VERSION, tool->name, tool->summary);
    char *synopsis = synopsis_of(tool);
    printf(".SH SYNOPSIS\n.B kp %s\n%s\n.SH DESCRIPTION\n", tool->name, synopsis);
    FREE(synopsis);
    print_roff(tool->description);
    fputs(".SH OPTIONS\n", stdout);
    for (size_t k = 0; k < options->count; k++)
        print_entry(&options->at[k], true);
    fputs(".SH EXAMPLE\n", stdout);
    print_roff(tool->example);
    fputs(".SH SEE ALSO\n.BR kp (1)\n", stdout);
}

static void print_choices(const Option *option) {
    for (size_t k = 0; option->choices && option->choices[k]; k++)
        printf("%s ", option->choices[k]);
}

// Arms of a shell `case` on "TOOL PREVIOUS-WORD". An empty `words` asks for file names.
static void print_completion(const Tool *tool, const Options *options) {
    for (size_t k = 0; k < options->count; k++)
        if (options->at[k].option->argument) {
            printf("    '%s %s') words='", tool->name, options->at[k].option->name);
            print_choices(options->at[k].option);
            puts("' ;;");
        }
    printf("    '%s '*) words='%s", tool->name, tool->trailing_words ? tool->trailing_words : "");
    for (size_t k = 0; k < options->count; k++)
        if (is_operand(options->at[k].option))
            print_choices(options->at[k].option);
        else
            printf("%s ", options->at[k].option->name);
    puts("' ;;");
}

void manual_print(const Tool *tool, const Options *options, int form) {
    if (form == MANUAL_SUMMARY)
        puts(tool->summary);
    else if (form == MANUAL_MAN)
        print_man(tool, options);
    else if (form == MANUAL_COMPLETION)
        print_completion(tool, options);
    else
        print_help(tool, options);
}
