// Tables of options. Each option names a field of a settings struct, so one table yields a parser
// that fills any such struct, and the help, the man page and the completions.
#pragma once

#include "frame/roles.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

// A field's C type decides how its option is read. An int is one of the option's `choices`.
typedef enum {
    NO_FIELD,
    FLAG_FIELD,
    COUNT_FIELD,
    NUMBER_FIELD,
    CHOICE_FIELD,
    TEXT_FIELD,
    NAMES_FIELD
} FieldType;

typedef struct {
    FieldType type;
    size_t offset;
} Field;

// clang-format off
#define FIELD(Settings, member) \
    {_Generic(((Settings *)0)->member, bool: FLAG_FIELD, size_t: COUNT_FIELD, double: NUMBER_FIELD, \
              int: CHOICE_FIELD, const char *: TEXT_FIELD, NameList: NAMES_FIELD), \
     offsetof(Settings, member)}

#define POSITIVE {0, INFINITY, true, true}
#define NOT_NEGATIVE {0, INFINITY, false, true}
#define BETWEEN(low, high) {low, high, false, false}
#define SEEDS BETWEEN(0, UINT32_MAX)
// clang-format on

typedef struct {
    double low, high;
    bool open_low, open_high;
} Range;

// A table ends with a nameless option. The field's value before parsing is the default, unless it
// is out of range, as NaN and SIZE_MAX are: the option then has none.
typedef struct {
    const char *name; // with its dashes; an operand, which is a choice, has none
    const char *argument, *help;
    Field into;
    Range range;                        // of a count or a number
    const char *const *choices;         // ends with NULL
    Field otherwise;                    // optional: the text that takes a word outside the choices
    const char *word_for_zero;          // of a count
    void (*validate)(const char *text); // optional: fails for an unusable value
    bool takes_list;                    // between commas; names may also be given several times
    bool is_for_applying;               // it has an effect on a loaded model too
} Option;

// A table for a struct that lies at that offset in a larger one. A list ends with an empty group.
typedef struct {
    const Option *table;
    size_t offset;
} OptionGroup;

// An option of one struct, and what it was given.
typedef struct {
    const Option *option;
    void *settings;
    size_t count;       // of the values or the texts; 0 if it was not given
    double *values;     // of a count or a number. The field has the first
    const char **texts; // as typed. They are borrowed
} Setting;

// All the options of a tool or a stage. Zeroed, there are none.
typedef struct {
    size_t count;
    Setting *at;
} Options;

void options_add(Options *options, const Option *table, void *settings);
void options_add_groups(Options *options, const OptionGroup *groups, void *settings);
void options_free(Options *options); // and so the lists of names in the settings

// Fills the settings from the words, up to the first that is neither an option nor its value.
// Returns how many it has read.
size_t options_parse(Options *options, char *const *words, size_t count);
void options_set(Options *options, const char *name, const char *text); // as if it were parsed

const Setting *option_given(const Options *options, const char *name);     // or NULL
const char *first_given(const Options *options, const char *const *names); // or NULL, as ends those
void options_exclude(const Options *options, const char *a, const char *b); // fails if given both
void options_require(const Options *options, const char *name);

static inline void *field_of(const Setting *setting) {
    return (char *)setting->settings + setting->option->into.offset;
}

bool word_is_option(const char *word, const char *name); // alone, or followed by = and a value
bool is_in_range(Range range, double value);
char *option_choices(const Option *option); // joined by bars
