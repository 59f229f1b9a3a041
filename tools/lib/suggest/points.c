// From a table's cells to points, and back.
#include "base/memory.h"
#include "base/text.h"
#include "frame/headers.h"
#include "numeric/array.h"
#include "suggest/space.h"
#include "table/cells.h"
#include "table/levels.h"

static void put_settings(Table *table, const Factor *factor, const double *coordinates,
                         size_t stride) {
    if (factor->levels) {
        const char **texts = NEW(const char *, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            texts[i] = table_keep_text(
                table, factor->levels[factor_level(factor, coordinates[i * stride])]);
        table_adopt_texts(table, factor->name, texts);
    } else {
        double *values = NEW(double, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            values[i] = factor_value(factor, coordinates[i * stride]) + 0.0; // never −0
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

// An unlisted number lies halfway between its neighbours, or else one step past the end.
static double between_levels(const Factor *factor, double value) {
    size_t above = 0;
    while (above < factor->level_count && strtod(factor->levels[above], NULL) < value)
        above++;
    const double step = 1 / factor_size(factor);
    if (above == 0)
        return -step / 2;
    return above == factor->level_count ? 1 + step / 2 : (double)above * step;
}

static double unlisted_coordinate(const Factor *factor, const char *text) {
    if (factor->is_ordered)
        return between_levels(factor, strtod(text, NULL));
    size_t level = factor->is_name ? factor->level_count : 0;
    while (level < factor->level_count && !labels_nearly_match(text, factor->levels[level]))
        level++;
    return middle_of_level(factor, level);
}

// Each cell's level, or ABSENT.
static size_t *listed_levels(const Factor *factor, const Column *column) {
    const size_t listed = factor->level_count, n = column->table->rows;
    LevelFinder finder = level_finder_new(listed + n);
    for (size_t k = 0; k < listed + n; k++)
        level_finder_add(&finder, k < listed ? factor->levels[k] : CELL_TEXT(column, k - listed));
    Levels all = level_finder_close(&finder);
    size_t *one_past = NEW(size_t, all.count), *level = NEW(size_t, n);
    for (size_t k = 0; k < listed; k++)
        one_past[all.code[k]] = k + 1;
    for (size_t i = 0; i < n; i++) {
        const size_t code = all.code[listed + i];
        level[i] = code != ABSENT && one_past[code] > 0 ? one_past[code] - 1 : ABSENT;
    }
    FREE(one_past);
    levels_free(&all);
    return level;
}

static void read_coordinates(const Factor *factor, const Column *column, const char *what,
                             double *coordinates, size_t stride) {
    size_t *level = factor->levels ? listed_levels(factor, column) : NULL;
    for (size_t i = 0; i < column->table->rows; i++) {
        double value = 0;
        if (!factor->is_name && cell_is_missing(column, i))
            fail_at_setting(column, i, what,
                            "is a missing value, and every row needs its settings");
        if (factor->is_ordered && !cell_number(column, i, &value))
            fail_at_setting(column, i, what, "is not a finite number");
        if (factor->is_log && value <= 0)
            fail_at_setting(column, i, what, "has no logarithm");
        coordinates[i * stride] = !level ? factor_coordinate(factor, value)
                                  : level[i] != ABSENT
                                      ? middle_of_level(factor, level[i])
                                      : unlisted_coordinate(factor, CELL_TEXT(column, i));
    }
    FREE(level);
}

const Column *factor_column(const Factor *factor, const Table *table) {
    Column **found = find_headers(table, &factor->name, 1);
    const Column *column = *found;
    FREE(found);
    return column;
}

double *space_points(const Space *space, const Table *table, const char *what) {
    double *points = NEW(double, table->rows * space->count);
    char *wanted_by = text_format("a setting of the %s", what);
    for (size_t d = 0; d < space->count && table->width > 0; d++) {
        const Factor *factor = space->factors + d;
        const Column *column = factor_column(factor, table);
        read_coordinates(factor, column ? column : table_require(table, factor->name, wanted_by),
                         what, points + d, space->count);
    }
    FREE(wanted_by);
    return points;
}
