#include "cli/manual.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

enum { PAGE_WIDTH = 88, HELP_COLUMN = 24 };

static char *usage_of(const Option *option) {
    if (option->flag)
        return text_format("--%s", option->name);
    return text_format("--%s %s%s", option->name, option->argument,
                       option->takes_list ? ",..." : "");
}

static char *default_of(const Option *option) {
    if (option->number && !isnan(*option->number))
        return text_format(" (default %g)", *option->number);
    if (option->count && *option->count != UNSET)
        return text_format(" (default %zu)", *option->count);
    if (option->choice && *option->choice >= 0)
        return text_format(" (default %s)", option->choices[*option->choice]);
    if (option->text && *option->text)
        return text_format(" (default %s)", *option->text);
    return text_copy("");
}

static char *help_of(const Option *option) {
    char *choices = option->choice ? option_choices(option) : NULL, *fallback = default_of(option);
    char *help = text_format("%s%s%s%s", choices ? choices : "", choices ? ": " : "", option->help,
                             fallback);
    FREE(choices);
    FREE(fallback);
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

static void print_entry(const Option *option, bool is_operand, bool as_roff) {
    char *usage = is_operand ? text_copy(option->name) : usage_of(option), *help = help_of(option);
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

static void print_entries(const Tool *tool, bool as_roff) {
    if (tool->operand)
        print_entry(tool->operand, true, as_roff);
    for (const Option *option = tool->options; option->name; option++)
        print_entry(option, false, as_roff);
}

static char *synopsis_of(const Tool *tool) {
    if (tool->trailing)
        return text_format("< TABLE [OPTION]... %s", tool->trailing);
    return text_format("%s [OPTION]...", tool->operand ? tool->operand->name
                                         : tool->file  ? tool->file
                                                       : "< TABLE");
}

static void print_help(const Tool *tool) {
    char *synopsis = synopsis_of(tool);
    printf("%s: %s\n\nUsage: kp %s %s\n\n", tool->name, tool->summary, tool->name, synopsis);
    FREE(synopsis);
    print_wrapped(tool->description, 0);
    fputs("\nOptions:\n", stdout);
    print_entries(tool, false);
    printf("\nExample:\n  %s\n", tool->example);
}

static void print_man(const Tool *tool) {
    printf(".TH KP\\-%s 1 \"\" \"kernelpipe %s\"\n.nh\n.ad l\n.SH NAME\nkp\\-%s \\- %s\n",
           tool->name, KERNELPIPE_VERSION, tool->name, tool->summary);
    char *synopsis = synopsis_of(tool);
    printf(".SH SYNOPSIS\n.B kp %s\n%s\n.SH DESCRIPTION\n", tool->name, synopsis);
    FREE(synopsis);
    print_roff(tool->description);
    fputs(".SH OPTIONS\n", stdout);
    print_entries(tool, true);
    fputs(".SH EXAMPLE\n", stdout);
    print_roff(tool->example);
    fputs(".SH SEE ALSO\n.BR kp (1)\n", stdout);
}

static void print_choices(const Option *option) {
    if (!option)
        return;
    for (size_t k = 0; option->choices[k]; k++)
        printf("%s ", option->choices[k]);
}

// Arms of a shell `case` on "TOOL PREVIOUS-WORD". An empty `words` asks for file names.
static void print_completion(const Tool *tool) {
    for (const Option *option = tool->options; option->name; option++)
        if (!option->flag) {
            printf("    '%s --%s') words='", tool->name, option->name);
            print_choices(option->choice ? option : NULL);
            puts("' ;;");
        }
    printf("    '%s '*) words='", tool->name);
    print_choices(tool->operand);
    fputs(tool->trailing_words ? tool->trailing_words : "", stdout);
    for (const Option *option = tool->options; option->name; option++)
        printf("--%s ", option->name);
    puts("' ;;");
}

void manual_print(const Tool *tool, int form) {
    if (form == MANUAL_SUMMARY)
        puts(tool->summary);
    else if (form == MANUAL_MAN)
        print_man(tool);
    else if (form == MANUAL_COMPLETION)
        print_completion(tool);
    else
        print_help(tool);
}
