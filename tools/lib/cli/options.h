// A tool's table of options. It yields the parser, the help, the man page and the completions.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNSET SIZE_MAX // a count that has no default; NaN does the same for a number

typedef struct {
    double low, high;
    bool open_low, open_high;
} Range;

#define POSITIVE                                                                                   \
    { 0, INFINITY, true, true }
#define NOT_NEGATIVE                                                                               \
    { 0, INFINITY, false, true }
#define BETWEEN(low, high)                                                                         \
    { low, high, false, false }
#define SEEDS BETWEEN(0, UINT32_MAX)

// The `text` of an option that needs no variable, since the tool looks it up by its name.
#define LOOKED_UP (&(const char *){NULL})

// One of the five pointers is set, and what it points to is the default until parsing. A choice may
// also have `text`, which then gets any word that is not among the choices.
typedef struct {
    const char *name, *argument, *help;
    bool *flag;
    size_t *count;
    double *number;
    const char **text;
    int *choice;
    const char *const *choices; // ends with NULL
    Range range;                // of a count or a number
    const char *word_for_zero;  // of a count
    bool takes_list;            // of counts or numbers; text may instead be given several times
    bool is_for_applying;       // it has an effect on a loaded model too
} Option;

typedef struct {
    const char *name, *summary, *description, *example;
    const Option *operand;      // a choice that is given without a flag, if there is one
    const char *trailing;       // what to call the words after the options, if the tool takes any
    const char *trailing_words; // for completion, each followed by a space
    const char *file;           // what to call --input, if it may be given without the flag
    const Option *options;      // ends with a nameless one
    Option *joined;             // the same, once it has been added to
} Tool;

size_t count_options(const Option *options);           // which may be NULL
void tool_add_options(Tool *tool, const Option *more); // copies them, after those it has

// An option as it was given.
typedef struct {
    const Option *option;
    size_t count;
    double *values;     // of counts and numbers
    const char **texts; // of text
} Given;

// Sets the options' variables, each to the first value of its list. Bad usage ends the tool.
void options_parse(const Tool *tool, int argc, char **argv);
void options_free(void);

const Given *option_given(const char *name);        // or NULL
void options_exclude(const char *a, const char *b); // fails if both were given
void options_require(const char *name);

typedef struct {
    size_t count;
    char *const *words;
} Trailing;

Trailing options_trailing(void);

char *option_choices(const Option *option); // joined by bars
