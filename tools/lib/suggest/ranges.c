// The space that a user writes, as NAME=RANGE.
#include "base/memory.h"
#include "base/text.h"
#include "suggest/space.h"
#include "table/cells.h"
#include "table/levels.h"

static const double LARGEST_WHOLE = 1e15, LARGEST_END = 1e300;

static _Noreturn void fail_as_range(const Factor *factor, const char *text, const char *cause) {
    fail_usage("the range of '%.200s', '%.80s', %s", factor->name, text, cause);
}

static void order_levels(Factor *factor) {
    factor->is_ordered = true;
    for (size_t k = 0; k < factor->level_count; k++)
        factor->is_ordered &= label_number(factor->levels[k], &(double){0});
}

static void parse_levels(Factor *factor, const char *text) {
    char *copy = text_copy(text), *rest = copy;
    const size_t count = text_count(text, '|') + 1;
    const char **names = NEW(const char *, count);
    for (size_t k = 0; k < count; k++)
        if (is_missing(names[k] = trimmed(strsep(&rest, "|"))) || strpbrk(names[k], "\t\r\n"))
            fail_as_range(factor, text, "has a level that is empty, or that no cell could hold");
    const Levels levels = levels_of(names, count);
    if (levels.count < count)
        fail_as_range(factor, text, "has a level twice");
    factor->levels = levels.names;
    factor->level_count = count;
    order_levels(factor);
    FREE(levels.code);
    FREE(names);
    FREE(copy);
}

static void parse_numbers(Factor *factor, const char *text) {
    char *copy = text_copy(text), *rest = copy;
    if (!number_parse(strsep(&rest, ":"), &factor->low) || !rest ||
        !number_parse(strsep(&rest, ":"), &factor->high))
        fail_as_range(factor, text, "is neither LOW:HIGH nor levels, as in A|B");
    while (rest) {
        const char *word = trimmed(strsep(&rest, ":"));
        if (!text_equals(word, "log") && !text_equals(word, "int"))
            fail_as_range(factor, text, "may end only in :log and :int");
        factor->is_log |= text_equals(word, "log");
        factor->is_whole |= text_equals(word, "int");
    }
    FREE(copy);
    if (factor->is_whole) {
        factor->low = ceil(factor->low);
        factor->high = floor(factor->high);
    }
    if (factor->low > factor->high || (factor->low == factor->high && !factor->is_whole))
        fail_as_range(factor, text, "is empty; give the lower end first, and then a higher one");
    if (factor->is_log && factor->low <= 0)
        fail_as_range(factor, text, "must lie above 0 to have a logarithm");
    if (fmax(-factor->low, factor->high) > (factor->is_whole ? LARGEST_WHOLE : LARGEST_END))
        fail_as_range(factor, text, "is too wide");
    factor->is_ordered = true;
}

// Takes NAME=RANGE off the list. A name may have commas, and a range may not.
static Factor parse_factor(char **list) {
    char *name = strsep(list, "=");
    if (!*list || !*trimmed(name) || *trimmed(name) == '.' || strpbrk(name, "\t\r\n"))
        fail_usage("'%.80s' is no range: write NAME=LOW:HIGH or NAME=A|B, with a name that does "
                   "not start with a dot",
                   name);
    Factor factor = {.name = text_copy(trimmed(name))};
    const char *text = strsep(list, ",");
    (strchr(text, '|') ? parse_levels : parse_numbers)(&factor, text);
    return factor;
}

Space space_parse(NameList ranges) {
    Space space = {0};
    for (size_t k = 0; k < ranges.count; k++) {
        char *copy = text_copy(ranges.texts[k]);
        for (char *list = copy; list;)
            space_add(&space, parse_factor(&list));
        FREE(copy);
    }
    return space;
}
