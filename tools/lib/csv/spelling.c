#include "csv/spelling.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/tally.h"

enum { FITS_POINT = 1, FITS_COMMA = 2, FITS_BOTH = 3, LONGEST_NUMBER = 400 };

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
    for (const char *used = NULL; count >= 1 && count <= 3 && !starts_with_zero;) {
        const char *next = *cursor, *grouper = take(&next, GROUPERS);
        if (!grouper || *grouper == mark || (used && grouper != used) || digits_at(next) != 3)
            break;
        used = grouper;
        *cursor = next;
        copy_digits(cursor, out);
    }
    return count;
}

// Writes the plain form, which is no longer than the text, if the text is a number with that
// decimal mark. Sets `unit` if it has one.
static bool read_number(const char *c, char mark, char *out, const char **unit) {
    const char *sign = take(&c, SIGNS);
    if ((*unit = take(&c, UNITS)))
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
    if (!*unit) {
        take(&c, SPACES);
        *unit = take(&c, UNITS);
    }
    return digits > 0 && *c == '\0';
}

bool is_spelled_number(const char *text) {
    char plain[LONGEST_NUMBER];
    const char *unit = NULL;
    return strlen(text) < LONGEST_NUMBER &&
           (read_number(text, '.', plain, &unit) || read_number(text, ',', plain, &unit));
}

typedef struct {
    unsigned fits;
    size_t marked; // the first row with a point or a comma in it, or the number of rows
    bool has_comma;
} Survey;

static Survey survey(const Table *table, const Column *column) {
    const bool is_carried = column->name[0] == '.' && !text_equals(column->name, ".y");
    Survey found = {.fits = is_carried ? 0 : FITS_BOTH, .marked = table->rows};
    const char *common_unit = NULL;
    for (size_t i = 0; i < table->rows && found.fits; i++) {
        const char *text = cell(column, i), *unit = NULL;
        char plain[LONGEST_NUMBER];
        if (is_missing(text))
            continue;
        if (strlen(text) >= LONGEST_NUMBER)
            found.fits = 0;
        if ((found.fits & FITS_POINT) && !read_number(text, '.', plain, &unit))
            found.fits -= FITS_POINT;
        if ((found.fits & FITS_COMMA) && !read_number(text, ',', plain, &unit))
            found.fits -= FITS_COMMA;
        if (unit && common_unit && unit != common_unit)
            found.fits = 0;
        common_unit = unit ? unit : common_unit;
        if (found.fits == FITS_BOTH && strpbrk(text, ".,")) {
            found.marked = min_size(found.marked, i);
            found.has_comma |= strchr(text, ',') != NULL;
        }
    }
    return found;
}

// `evidence` is the marks that some column fits alone.
static char settle_mark(const Table *table, const Column *column, Survey found, unsigned evidence,
                        bool doubt_points) {
    if (found.fits != FITS_BOTH || found.marked == table->rows)
        return found.fits & FITS_POINT ? '.' : ',';
    if (evidence == FITS_POINT || (evidence == 0 && !found.has_comma && !doubt_points))
        return '.';
    if (evidence == FITS_COMMA && found.has_comma)
        return ',';
    fail_at_cell_with(NAME_THE_DECIMAL_MARK, table, column, found.marked,
                      "could have a decimal mark or a thousands separator");
}

// Notes the first cell that loses something, or whose comma is not expected to be a decimal mark.
static void respell(const Table *table, const Column *column, char mark, bool expects_commas,
                    Tally *told) {
    bool is_told = false;
    for (size_t i = 0; i < table->rows; i++) {
        char plain[LONGEST_NUMBER], *text = (char *)cell(column, i);
        const char *unit = NULL;
        if (is_missing(text) || (mark == '.' && is_number(text)) ||
            !read_number(text, mark, plain, &unit))
            continue;
        if (!is_told && (strlen(plain) < strlen(text) || (!expects_commas && strchr(text, ',')))) {
            if (tally_column(told, column->name))
                note("column '%.200s': reading '%s' as %s, and the rest likewise", column->name,
                     text, plain);
            is_told = true;
        }
        memcpy(text, plain, strlen(plain) + 1);
    }
}

// Beside decimal points, 1,2 may as well be a list of codes as a number.
static void settle_mixed_marks(const Table *table, Survey *surveys, bool suggests_commas) {
    size_t pointed = 0;
    while (surveys[pointed].fits != FITS_POINT)
        pointed++;
    Tally told = {0};
    for (size_t c = 0; c < table->width; c++) {
        if (surveys[c].fits != FITS_COMMA)
            continue;
        if (!suggests_commas)
            surveys[c].fits = 0;
        if (tally_column(&told, table->columns[c]->name))
            warn_with(suggests_commas ? KEEP_COMMAS_AS_TEXT : READ_DECIMAL_COMMAS,
                      "column '%.200s' has commas, but '%.200s' has decimal points; it %s",
                      table->columns[c]->name, table->columns[pointed]->name,
                      suggests_commas ? "is read as numbers" : "stays text");
    }
    tally_report(&told, warn, "there are such commas");
}

void respell_numbers(Table *table, int decimal, bool suggests_commas) {
    Survey *surveys = NEW(Survey, table->width);
    unsigned evidence = 0;
    for (size_t c = 0; c < table->width; c++) {
        surveys[c] = survey(table, table->columns[c]);
        if (decimal != DECIMAL_AUTO)
            surveys[c].fits &= decimal == DECIMAL_POINT ? FITS_POINT : FITS_COMMA;
        evidence |= surveys[c].fits == FITS_BOTH ? 0 : surveys[c].fits;
    }
    if (evidence == FITS_BOTH)
        settle_mixed_marks(table, surveys, suggests_commas);
    Tally told = {0};
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        if (surveys[c].fits)
            respell(table, column,
                    settle_mark(table, column, surveys[c], evidence, suggests_commas),
                    suggests_commas || decimal == DECIMAL_COMMA, &told);
    }
    tally_report(&told, note, "numbers are made plain");
    free(surveys);
}
