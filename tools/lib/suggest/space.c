#include "suggest/space.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/headers.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/levels.h"

static const double RESOLUTION = 1e-4; // of a range, to within which its values are written
static const double LARGEST_WHOLE = 1e15, LARGEST_END = 1e300, SLACK = 1e-12;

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
        *(*word == 'l' ? &factor->is_log : &factor->is_whole) = true;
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

static void append(Space *space, Factor factor) {
    for (size_t d = 0; d < space->count; d++)
        if (text_equals(space->factors[d].name, factor.name))
            fail_usage("'%.200s' has two ranges", factor.name);
    space->factors = RESIZE(Factor, space->factors, space->count + 1);
    space->factors[space->count++] = factor;
}

Space space_parse(NameList ranges) {
    Space space = {0};
    for (size_t k = 0; k < ranges.count; k++) {
        char *copy = text_copy(ranges.texts[k]);
        for (char *list = copy; list;)
            append(&space, parse_factor(&list));
        FREE(copy);
    }
    return space;
}

static Factor factor_of_column(const Column *column) {
    const size_t n = column->table->rows;
    Factor factor = {.name = text_copy(column->name), .is_ordered = true};
    const ValueCounts counts = count_values(column, NULL, n);
    if (counts.numbers > counts.texts && counts.distinct > 1) {
        double *values = column_numbers(column, NULL, n, "every candidate needs one");
        factor.low = smallest(values, n);
        factor.high = largest(values, n);
        FREE(values);
        return factor;
    }
    require_present(column, NULL, n, "every candidate needs one");
    const Levels levels = column_levels(column, NULL, n);
    factor.levels = levels.names;
    factor.level_count = levels.count;
    factor.is_ordered = false;
    FREE(levels.code);
    return factor;
}

static void factor_free(Factor *factor) {
    FREE(factor->name);
    texts_free(factor->levels, factor->level_count);
}

// A name for each candidate tells nothing of any other.
static void drop_names(Space *space, size_t candidates) {
    size_t kept = 0, names = 0;
    for (size_t d = 0; d < space->count; d++)
        names += space->factors[d].level_count == candidates;
    for (size_t d = 0; d < space->count; d++)
        if (names < space->count && candidates > FEW_LEVELS &&
            space->factors[d].level_count == candidates)
            factor_free(space->factors + d);
        else
            space->factors[kept++] = space->factors[d];
    space->count = kept;
}

Space space_of_candidates(const Table *candidates, const Table *runs) {
    Space space = {0};
    for (size_t c = 0; c < candidates->width; c++) {
        Column *column = candidates->columns[c], **found = find_headers(runs, &column->name, 1);
        if (*column->name != '.' && (runs->width == 0 || *found))
            append(&space, factor_of_column(column));
        FREE(found);
    }
    if (space.count == 0)
        fail("the candidates and the runs have no column in common, but for those that start with "
             "a dot");
    drop_names(&space, candidates->rows);
    return space;
}

void space_free(Space *space) {
    for (size_t d = 0; d < space->count; d++)
        factor_free(space->factors + d);
    FREE(space->factors);
}

double factor_size(const Factor *factor) {
    return factor->levels     ? (double)factor->level_count
           : factor->is_whole ? factor->high - factor->low + 1
                              : INFINITY;
}

static double on_scale(const Factor *factor, double value) {
    return factor->is_log ? log(value) : value;
}

// The whole numbers at the ends get as much room as the others.
static double end_of(const Factor *factor, bool is_high) {
    const double margin = factor->is_whole ? 0.5 : 0;
    return on_scale(factor, is_high ? factor->high + margin : factor->low - margin);
}

static double coordinate_of(const Factor *factor, double value) {
    return (on_scale(factor, value) - end_of(factor, false)) /
           (end_of(factor, true) - end_of(factor, false));
}

static double value_at(const Factor *factor, double coordinate) {
    if (coordinate <= 0 || coordinate >= 1)
        return coordinate <= 0 ? factor->low : factor->high;
    const double width = end_of(factor, true) - end_of(factor, false),
                 scaled = end_of(factor, false) + coordinate * width;
    const double value = factor->is_log ? exp(scaled) : scaled;
    const double digits =
        factor->is_whole ? 0 : -floor(log10(RESOLUTION * width * (factor->is_log ? value : 1)));
    const double unit = pow(10, fmin(fabs(digits), 300));
    return fmin(
        fmax(digits > 0 ? round(value * unit) / unit : round(value / unit) * unit, factor->low),
        factor->high);
}

static size_t level_at(const Factor *factor, double coordinate) {
    return (size_t)fmin(fmax(coordinate * factor_size(factor), 0), factor_size(factor) - 1);
}

static double middle_of_level(const Factor *factor, size_t level) {
    return ((double)level + 0.5) / factor_size(factor);
}

double factor_snap(const Factor *factor, double coordinate) {
    return factor->levels ? middle_of_level(factor, level_at(factor, coordinate))
                          : coordinate_of(factor, value_at(factor, coordinate));
}

static void put_settings(Table *table, const Factor *factor, const double *coordinates,
                         size_t stride) {
    if (factor->levels) {
        const char **texts = NEW(const char *, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            texts[i] =
                table_keep_text(table, factor->levels[level_at(factor, coordinates[i * stride])]);
        table_adopt_texts(table, factor->name, texts);
    } else {
        double *values = NEW(double, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            values[i] = value_at(factor, coordinates[i * stride]) + 0.0; // never −0
        table_adopt_numbers(table, factor->name, values);
    }
}

Table *space_table(const Space *space, const double *points, size_t count) {
    Table *table = table_new(count);
    for (size_t d = 0; d < space->count; d++)
        put_settings(table, space->factors + d, points + d, space->count);
    return table;
}

static _Noreturn void fail_at_setting(const Column *column, size_t row, const char *what,
                                      const char *cause) {
    fail("the %s, line %zu, column '%.200s': '%.80s' %s", what, column->table->lines[row],
         column->name, CELL_TEXT(column, row), cause);
}

// A number that lies between ordered levels gets a place between theirs.
static double between_levels(const Factor *factor, double value) {
    size_t above = 0;
    while (above < factor->level_count && strtod(factor->levels[above], NULL) < value)
        above++;
    const bool is_past = above == 0 || above == factor->level_count;
    return ((double)above + (!is_past ? 0 : above == 0 ? -0.5 : 0.5)) / factor_size(factor);
}

static double read_coordinate(const Factor *factor, const Column *column, size_t row,
                              const char *what) {
    double value = 0;
    if (cell_is_missing(column, row))
        fail_at_setting(column, row, what, "is a missing value, and every row needs its settings");
    if (factor->is_ordered && !cell_number(column, row, &value))
        fail_at_setting(column, row, what, "is not a finite number");
    if (factor->is_log && value <= 0)
        fail_at_setting(column, row, what, "has no logarithm");
    if (!factor->levels)
        return coordinate_of(factor, value);
    const char *text = CELL_TEXT(column, row);
    const size_t level = find_label(text, factor->levels, factor->level_count);
    if (level != ABSENT)
        return middle_of_level(factor, level);
    for (size_t k = 0; !factor->is_ordered && k < factor->level_count; k++)
        if (labels_nearly_match(text, factor->levels[k]))
            return middle_of_level(factor, k);
    return factor->is_ordered ? between_levels(factor, value)
                              : middle_of_level(factor, factor->level_count);
}

double *space_points(const Space *space, const Table *table, const char *what) {
    const size_t dim = space->count;
    double *points = NEW(double, table->rows *dim);
    for (size_t d = 0; d < dim && table->width > 0; d++) {
        const Factor *factor = space->factors + d;
        Column **found = find_headers(table, &factor->name, 1);
        char *wanted_by = text_format("a setting of the %s", what);
        const Column *column = *found ? *found : table_require(table, factor->name, wanted_by);
        for (size_t i = 0; i < table->rows; i++)
            points[i * dim + d] = read_coordinate(factor, column, i, what);
        FREE(wanted_by);
        FREE(found);
    }
    return points;
}

bool space_holds(const Space *space, const double *point) {
    for (size_t d = 0; d < space->count; d++)
        if (point[d] < -SLACK || point[d] > 1 + SLACK)
            return false;
    return true;
}
