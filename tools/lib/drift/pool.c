#include "drift/pool.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/headers.h"
#include "numeric/array.h"
#include "prep/ids.h"
#include "table/cells.h"
#include "table/dates.h"
#include "table/message_limit.h"

enum { SAMPLED = 5000 }; // rows of each table, which tell a column's kind

static const char *const SIDE_NAMES[] = {"old", "new"};

// The column that the user named, or else the one that split marks rows with, if both tables have
// it.
static bool find_key(const Table *const *tables, NameList named, const char *mark,
                     const Column *key[SIDES]) {
    for (Side side = 0; side < SIDES; side++) {
        const char *name = last_name(named);
        key[side] = name ? find_as_named(tables[side], name) : table_find(tables[side], mark);
        if (name && !key[side])
            fail("the %s rows have no column '%.200s' for %s", SIDE_NAMES[side], name,
                 named.source);
    }
    if (!key[OLD] != !key[NEW_ROWS])
        warn("only the %s rows have column '%s', so it is not used", SIDE_NAMES[!key[OLD]], mark);
    return key[OLD] && key[NEW_ROWS];
}

static size_t *time_codes(const Column *column, const char *format) {
    const size_t n = column->table->rows;
    require_present(column, NULL, n, "every row needs a time");
    if (!format || !column_has_dates(column, NULL, n, format))
        format =
            !cell_number(column, 0, &(double){0}) && column_has_dates(column, NULL, n, ISO_8601)
                ? ISO_8601
                : NULL;
    Table *times = table_new(n);
    table_adopt_numbers(times, "time",
                        format ? column_moments(column, NULL, n, format)
                               : column_numbers_with(GIVE_THE_DATE_FORMAT, column, NULL, n));
    size_t *codes = column_codes(times->columns[0], NULL, n);
    table_free(times);
    return codes;
}

// Where the table marks both, time decides. `key` gets the columns, if there are any.
static void take_dependence(Pool *pool, const Table *const *tables, const DriftSettings *settings,
                            const Column *key[SIDES]) {
    const bool is_in_time =
        settings->group.count == 0 && find_key(tables, settings->time, BY_TIME, key);
    if (!is_in_time && !find_key(tables, settings->group, BY_GROUP, key))
        return;
    for (Side side = 0; side < SIDES; side++)
        if (is_in_time) {
            pool->time[side] = time_codes(key[side], settings->date_format);
        } else {
            require_present(key[side], NULL, pool->rows[side], "every row needs a group");
            pool->group[side] = column_codes(key[side], NULL, pool->rows[side]);
        }
}

// Evenly spaced cells from both tables that are not missing, as a table of one column.
// `old_cells` gets how many of them are the old table's.
static Table *sample_of(const Feature *feature, size_t *old_cells) {
    const char **texts = NEW(const char *, (size_t)SIDES *SAMPLED);
    Table *sample = table_new(0);
    for (Side side = 0; side < SIDES; side++) {
        const Column *column = feature->of[side];
        const size_t n = column->table->rows;
        *old_cells = sample->rows;
        for (size_t i = 0; i < n; i += n / SAMPLED + 1)
            if (!cell_is_missing(column, i))
                texts[sample->rows++] = column->numbers
                                            ? table_keep_text(sample, CELL_TEXT(column, i))
                                            : cell(column, i);
    }
    column_adopt_texts(table_append(sample, feature->of[OLD]->name), texts);
    return sample;
}

// Whether some of a sample's cells are mostly dates, which sets the format, or mostly numbers that
// have so many values.
static bool are_quantities(Feature *feature, const Column *cells, const size_t *rows, size_t count,
                           const char *format, size_t fewest_values) {
    const ValueCounts counts = count_values(cells, rows, count);
    if (format && column_has_dates(cells, rows, count, format))
        feature->date_format = format;
    else if (counts.texts > counts.numbers && column_has_dates(cells, rows, count, ISO_8601))
        feature->date_format = ISO_8601;
    Levels levels = column_levels(cells, rows, count);
    const bool are_numbers = counts.numbers >= counts.texts && levels.count >= fewest_values;
    levels_free(&levels);
    return feature->date_format || are_numbers;
}

// A column that one table has as numbers, and the other as text, is the greatest of changes.
// Returns false for ids and free text, whose every row is new.
static bool infer_kind(Feature *feature, const char *format) {
    size_t old = 0;
    Table *sample = sample_of(feature, &old);
    const Column *cells = sample->columns[0];
    const size_t n = sample->rows;
    size_t *rows = first_numbers(n);
    feature->is_category = !are_quantities(feature, cells, rows, n, format, 0) &&
                           !are_quantities(feature, cells, rows, old, format, FEW_LEVELS) &&
                           !are_quantities(feature, cells, rows + old, n - old, format, FEW_LEVELS);
    Levels levels = column_levels(cells, NULL, feature->is_category ? n : 0);
    const bool is_comparable = !feature->is_category || !levels_hardly_repeat(&levels, n);
    const size_t example = is_comparable ? quantity_among_levels(cells, &levels) : ABSENT;
    if (example != ABSENT)
        fail_with(MAKE_PLAIN_OR_CATEGORIZE,
                  "column '%.200s': cells such as '%.40s' look like quantities or dates, not "
                  "categories",
                  cells->name, cell(cells, example));
    const char *first = NULL, *second = NULL;
    if (is_comparable && levels_look_alike(&levels, &first, &second))
        warn("column '%.200s' has both '%.80s' and '%.80s', which are compared as two levels",
             cells->name, first, second);
    levels_free(&levels);
    FREE(rows);
    table_free(sample);
    return is_comparable;
}

static bool is_among(const Column *column, Column *const *columns, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (columns[k] == column)
            return true;
    return false;
}

// A table with no rows, of the columns that the roles name. Each may be in either table.
static Table *columns_set_aside(const Table *const *tables, const RoleNames *roles) {
    Table *all = table_new(0), *aside = table_new(0);
    for (Side side = 0; side < SIDES; side++)
        for (size_t c = 0; c < tables[side]->width; c++)
            if (!table_find(all, tables[side]->columns[c]->name))
                table_append(all, tables[side]->columns[c]->name);
    size_t count = 0;
    Column **named = listed_columns(all, roles->ignored, &count);
    named = RESIZE(Column *, named, count + 1);
    named[count] = sole_column(all, roles->target);
    for (size_t k = 0; k <= count; k++)
        if (named[k] && !table_find(aside, named[k]->name))
            table_append(aside, named[k]->name);
    FREE(named);
    table_free(all);
    return aside;
}

static bool is_feature(const Column *column, const Table *aside) {
    return *column->name != '.' && !table_find(aside, column->name);
}

// Pairs the columns by name. Each of the others that has not been set aside gets a warning.
static void pair_columns(Pool *pool, const Table *const *tables, const Column *const *key,
                         const Table *aside) {
    const Table *old = tables[OLD], *new = tables[NEW_ROWS];
    char **names = NEW(char *, old->width);
    for (size_t c = 0; c < old->width; c++)
        names[c] = old->columns[c]->name;
    Column **found = find_headers(new, names, old->width);
    pool->features = NEW(Feature, old->width);
    size_t common = 0;
    for (size_t c = 0; c < old->width; c++) {
        const bool is_common = found[c] && *names[c] != '.' && *found[c]->name != '.';
        common += is_common;
        if (is_common && old->columns[c] != key[OLD] && is_feature(old->columns[c], aside) &&
            is_feature(found[c], aside))
            pool->features[pool->count++] = (Feature){.of = {old->columns[c], found[c]}};
    }
    if (common == 0)
        fail("the old rows and the new have no column in common, but for those that start with a "
             "dot");
    MessageLimit limit = {0};
    for (Side side = 0; side < SIDES; side++)
        for (size_t c = 0; c < tables[side]->width; c++) {
            const Column *column = tables[side]->columns[c];
            const bool is_paired =
                side == OLD ? found[c] != NULL : is_among(column, found, old->width);
            if (!is_paired && is_feature(column, aside) &&
                !find_as_named(tables[!side], column->name) && message_is_due(&limit, column->name))
                warn("only the %s rows have column '%.200s', so it is not compared",
                     SIDE_NAMES[side], column->name);
        }
    summarize_withheld(&limit, MESSAGE_WARNING, "only one table has cells");
    FREE(found);
    FREE(names);
}

static void infer_kinds(Pool *pool, const Table *new, const DriftSettings *settings) {
    size_t forced_count = 0, kept = 0;
    Column **forced = listed_columns(new, settings->categorical, &forced_count);
    MessageLimit limit = {0};
    for (size_t d = 0; d < pool->count; d++) {
        Feature feature = pool->features[d];
        feature.is_category = is_among(feature.of[NEW_ROWS], forced, forced_count);
        if (feature.is_category || infer_kind(&feature, settings->date_format))
            pool->features[kept++] = feature;
        else if (message_is_due(&limit, feature.of[OLD]->name))
            warn_with(COMPARE_ALL_THE_SAME,
                      "column '%.200s' is text that hardly repeats, so it is not compared",
                      feature.of[OLD]->name);
    }
    summarize_withheld(&limit, MESSAGE_WARNING, "text hardly repeats");
    pool->count = kept;
    FREE(forced);
}

Pool pool_new(const Table *old, const Table *new, const DriftSettings *settings) {
    const Table *tables[] = {old, new};
    Pool pool = {.rows = {old->rows, new->rows}};
    const Column *key[SIDES] = {0};
    take_dependence(&pool, tables, settings, key);
    Table *aside = columns_set_aside(tables, &settings->roles);
    pair_columns(&pool, tables, key, aside);
    table_free(aside);
    infer_kinds(&pool, new, settings);
    if (pool.count == 0)
        fail("no column is left to compare");
    return pool;
}

void pool_free(Pool *pool) {
    FREE(pool->features);
    for (Side side = 0; side < SIDES; side++) {
        FREE(pool->group[side]);
        FREE(pool->time[side]);
    }
}

static Cells category_cells(const Pool *pool, const Feature *feature) {
    LevelFinder finder = level_finder_new(pool_rows(pool));
    for (Side side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pool->rows[side]; i++)
            level_finder_add(&finder, CELL_TEXT(feature->of[side], i));
    const Levels levels = level_finder_close(&finder);
    for (size_t i = 0; i < pool_rows(pool); i++)
        levels.code[i] = min_size(levels.code[i], levels.count);
    texts_free(levels.names, levels.count);
    return (Cells){.level = levels.code, .levels = levels.count + 1};
}

// A date may also be in ISO 8601, whatever the format.
static size_t read_quantity(const Column *column, size_t row, const char *format, double *value) {
    if (!format && cell_number(column, row, value))
        return HAS_VALUE;
    if (cell_is_missing(column, row))
        return IS_GAP;
    return format && (date_parse(CELL_TEXT(column, row), format, value) == REAL_DATE ||
                      date_parse(CELL_TEXT(column, row), ISO_8601, value) == REAL_DATE)
               ? HAS_VALUE
               : IS_STRAY_TEXT;
}

Cells cells_of(const Pool *pool, size_t d) {
    Feature *feature = pool->features + d;
    if (feature->is_category)
        return category_cells(pool, feature);
    const Cells cells = {.value = NEW(double, pool_rows(pool)),
                         .level = NEW(size_t, pool_rows(pool)),
                         .levels = QUANTITY_LEVELS};
    for (Side side = 0; side < SIDES; side++)
        for (size_t i = 0, at = first_row_of(pool, side); i < pool->rows[side]; i++, at++) {
            cells.level[at] =
                read_quantity(feature->of[side], i, feature->date_format, cells.value + at);
            if (cells.level[at] == IS_STRAY_TEXT && !feature->stray[side])
                feature->stray[side] = i + 1;
        }
    return cells;
}

void cells_free(Cells *cells) {
    FREE(cells->value);
    FREE(cells->level);
}

void warn_of_strays(const Pool *pool) {
    MessageLimit limit = {0};
    for (const Feature *f = pool->features; f < pool->features + pool->count; f++) {
        const Side side = f->stray[NEW_ROWS] ? NEW_ROWS : OLD;
        const Column *column = f->of[side];
        if (!f->stray[side] || !message_is_due(&limit, column->name))
            continue;
        const size_t row = f->stray[side] - 1;
        warn("the %s rows, line %zu, column '%.200s': '%.80s' is not a %s; such cells are compared "
             "as one more category",
             SIDE_NAMES[side], column->table->lines[row], column->name, CELL_TEXT(column, row),
             f->date_format ? "date" : "number");
    }
    summarize_withheld(&limit, MESSAGE_WARNING, "there is text among numbers or dates");
}
