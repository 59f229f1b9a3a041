#include "csv/decimal_marks.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/formatted_number.h"
#include "table/message_limit.h"

// A set of decimal marks, as bits.
enum { FITS_POINT = 1, FITS_COMMA = 2, FITS_BOTH = FITS_POINT | FITS_COMMA };

typedef struct {
    unsigned fits;
    size_t marked; // the first row with a point or a comma in it, or the number of rows
    bool has_comma;
} MarkEvidence;

// Returns those of the `marks` with which the text is a number, and if there are any sets `unit`.
static unsigned marks_that_fit(const char *text, unsigned marks, const char **unit) {
    unsigned fits = 0;
    PlainNumber plain;
    for (unsigned mark = FITS_POINT; mark <= FITS_COMMA; mark++)
        if ((marks & mark) && formatted_number_read(text, mark == FITS_POINT ? '.' : ',', &plain)) {
            fits |= mark;
            *unit = plain.unit;
        }
    return fits;
}

static MarkEvidence marks_of(const Table *table, const Column *column) {
    if (column->name[0] == '.' && !text_equals(column->name, ".y"))
        return (MarkEvidence){0};
    MarkEvidence found = {.fits = FITS_BOTH, .marked = table->rows};
    const char *common_unit = NULL;
    for (size_t i = 0; i < table->rows; i++) {
        const char *text = cell(column, i);
        if (is_missing(text))
            continue;
        const char *unit = NULL;
        found.fits = marks_that_fit(text, found.fits, &unit);
        if (!found.fits || (unit && common_unit && unit != common_unit))
            return (MarkEvidence){0};
        common_unit = unit ? unit : common_unit;
        if (found.fits == FITS_BOTH && strpbrk(text, ".,")) {
            found.marked = min_size(found.marked, i);
            found.has_comma |= strchr(text, ',') != NULL;
        }
    }
    return found;
}

// `evidence` has each mark that is the only one to fit some column.
static char settle_mark(const Table *table, const Column *column, MarkEvidence found,
                        unsigned evidence, bool doubt_points) {
    if (found.fits != FITS_BOTH || found.marked == table->rows)
        return found.fits & FITS_POINT ? '.' : ',';
    if (evidence == FITS_POINT || (evidence == 0 && !found.has_comma && !doubt_points))
        return '.';
    if (evidence == FITS_COMMA && found.has_comma)
        return ',';
    fail_at_cell_with(NAME_THE_DECIMAL_MARK, column, found.marked,
                      "could have a decimal mark or a thousands separator");
}

// A note shows the first cell that gets shorter, or that has an unexpected decimal comma.
static void normalize_column(const Table *table, const Column *column, char mark,
                             bool expects_commas, MessageLimit *told) {
    bool is_noted = false;
    for (size_t i = 0; i < table->rows; i++) {
        char *text = (char *)cell(column, i);
        PlainNumber plain;
        if (is_missing(text) || (mark == '.' && is_number(text)) ||
            !formatted_number_read(text, mark, &plain))
            continue;
        if (!is_noted &&
            (strlen(plain.text) < strlen(text) || (!expects_commas && strchr(text, ',')))) {
            if (message_is_due(told, column->name))
                note("column '%.200s': reading '%s' as %s, and the rest likewise", column->name,
                     text, plain.text);
            is_noted = true;
        }
        memcpy(text, plain.text, strlen(plain.text) + 1);
    }
}

// Beside decimal points, 1,2 may as well be a list of codes as a number.
static void settle_mixed_marks(const Table *table, MarkEvidence *marks, bool suggests_commas) {
    size_t pointed = 0;
    while (marks[pointed].fits != FITS_POINT)
        pointed++;
    MessageLimit told = {0};
    for (size_t c = 0; c < table->width; c++) {
        if (marks[c].fits != FITS_COMMA)
            continue;
        if (!suggests_commas)
            marks[c].fits = 0;
        if (message_is_due(&told, table->columns[c]->name))
            warn_with(suggests_commas ? KEEP_COMMAS_AS_TEXT : READ_DECIMAL_COMMAS,
                      "column '%.200s' has commas, but '%.200s' has decimal points; it %s",
                      table->columns[c]->name, table->columns[pointed]->name,
                      suggests_commas ? "is read as numbers" : "stays text");
    }
    summarize_withheld(&told, MESSAGE_WARNING, "there are such commas");
}

void normalize_numbers(Table *table, int decimal, bool suggests_commas) {
    MarkEvidence *marks = NEW(MarkEvidence, table->width);
    unsigned evidence = 0;
    for (size_t c = 0; c < table->width; c++) {
        marks[c] = marks_of(table, table->columns[c]);
        if (decimal != DECIMAL_AUTO)
            marks[c].fits &= decimal == DECIMAL_POINT ? FITS_POINT : FITS_COMMA;
        evidence |= marks[c].fits == FITS_BOTH ? 0 : marks[c].fits;
    }
    if (evidence == FITS_BOTH)
        settle_mixed_marks(table, marks, suggests_commas);
    MessageLimit told = {0};
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        if (marks[c].fits)
            normalize_column(table, column,
                             settle_mark(table, column, marks[c], evidence, suggests_commas),
                             suggests_commas || decimal == DECIMAL_COMMA, &told);
    }
    summarize_withheld(&told, MESSAGE_NOTE, "numbers are made plain");
    FREE(marks);
}
