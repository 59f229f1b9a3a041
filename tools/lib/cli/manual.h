// A tool's description of itself, from its option table.
#pragma once

#include "base/version.h"
#include "stage/options.h"

enum { MOST_TOOL_GROUPS = 3 };

typedef struct {
    const char *name, *summary, *description, *example;
    OptionGroup options[MOST_TOOL_GROUPS + 1]; // a stage's are in its type instead
    const char *operand;        // the first option's name, if that is a choice without a flag
    const char *file;           // what to call --input, if it may be given without the flag
    const char *trailing;       // what to call the words after the options, if the tool takes any
    const char *trailing_words; // for completion, each followed by a space
} Tool;

enum { MANUAL_HELP, MANUAL_SUMMARY, MANUAL_MAN, MANUAL_COMPLETION };

void manual_print(const Tool *tool, const Options *options, int form);
