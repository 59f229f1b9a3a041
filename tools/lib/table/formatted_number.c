#include "table/formatted_number.h"

#include <string.h>

static const char *const UNITS[] = {"$", "€", "£", "¥", "₹", "%", NULL};
static const char *const SPACES[] = {" ", "\u202f", "\u2009", NULL};
static const char *const SIGNS[] = {"-", "\u2212", "+", NULL};
static const char *const GROUPERS[] = {",", ".", " ", "'", "\u2019", "\u202f", "\u2009", NULL};

// Steps over whichever of the options stands at the cursor, and returns it.
static const char *take(const char **cursor, const char *const *options) {
    if (**cursor == '\0' || (**cursor >= '0' && **cursor <= '9'))
        return NULL;
    for (; *options; options++)
        if (**cursor == **options && strncmp(*cursor, *options, strlen(*options)) == 0) {
            *cursor += strlen(*options);
            return *options;
        }
    return NULL;
}

static size_t digits_at(const char *text) {
    size_t count = 0;
    while (text[count] >= '0' && text[count] <= '9')
        count++;
    return count;
}

static size_t copy_digits(const char **cursor, char **out) {
    const size_t count = digits_at(*cursor);
    *out = mempcpy(*out, *cursor, count);
    *cursor += count;
    return count;
}

// Plain digits, or groups of three behind one separator that is not the decimal mark.
static size_t copy_whole_part(const char **cursor, char mark, char **out) {
    const bool starts_with_zero = **cursor == '0';
    const size_t count = copy_digits(cursor, out);
    if (count == 0 || count > 3 || starts_with_zero)
        return count;
    for (const char *used = NULL;;) {
        const char *next = *cursor, *grouper = take(&next, GROUPERS);
        if (!grouper || *grouper == mark || (used && grouper != used) || digits_at(next) != 3)
            return count;
        used = grouper;
        *cursor = next;
        copy_digits(cursor, out);
    }
}

bool formatted_number_read(const char *text, char mark, PlainNumber *number) {
    if (strlen(text) >= LONGEST_NUMBER)
        return false;
    const char *c = text;
    char *out = number->text;
    const char *sign = take(&c, SIGNS);
    if ((number->unit = take(&c, UNITS)))
        take(&c, SPACES);
    sign = sign ? sign : take(&c, SIGNS);
    if (sign && *sign != '+')
        *out++ = '-';
    size_t digits = copy_whole_part(&c, mark, &out);
    if (*c == mark) {
        c++;
        *out++ = '.';
        digits += copy_digits(&c, &out);
    }
    if (*c == 'e' || *c == 'E') {
        *out++ = *c++;
        if (*c == '-' || *c == '+')
            *out++ = *c++;
        digits = copy_digits(&c, &out) > 0 ? digits : 0;
    }
    *out = '\0';
    if (!number->unit) {
        take(&c, SPACES);
        number->unit = take(&c, UNITS);
    }
    return digits > 0 && *c == '\0';
}

bool is_formatted_number(const char *text) {
    PlainNumber number;
    return formatted_number_read(text, '.', &number) || formatted_number_read(text, ',', &number);
}
