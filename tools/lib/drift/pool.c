#include "drift/pool.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/headers.h"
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
static Table *sample_of(const Feature *feature) {
    const char **texts = NEW(const char *, (size_t)SIDES *SAMPLED);
    Table *sample = table_new(0);
    for (Side side = 0; side < SIDES; side++) {
        const Column *column = feature->of[side];
        const size_t n = column->table->rows;
        for (size_t i = 0; i < n; i += n / SAMPLED + 1)
            if (!cell_is_missing(column, i))
                texts[sample->rows++] = column->numbers
                                            ? table_keep_text(sample, CELL_TEXT(column, i))
                                            : cell(column, i);
    }
    column_adopt_texts(table_append(sample, feature->of[OLD]->name), texts);
    return sample;
}

// Returns false for ids and free text, whose every row is new.
static bool infer_kind(Feature *feature, const char *format) {
    Table *sample = sample_of(feature);
    const Column *cells = sample->columns[0];
    const ValueCounts counts = count_values(cells, NULL, sample->rows);
    bool is_comparable = true;
    if (format && column_has_dates(cells, NULL, sample->rows, format)) {
        feature->date_format = format;
    } else if (counts.texts > counts.numbers &&
               column_has_dates(cells, NULL, sample->rows, ISO_8601)) {
        feature->date_format = ISO_8601;
    } else if (counts.texts > counts.numbers) {
        Levels levels = column_levels(cells, NULL, sample->rows);
        feature->is_category = true;
        is_comparable = !levels_hardly_repeat(&levels, sample->rows);
        levels_free(&levels);
    }
    table_free(sample);
    return is_comparable;
}

static bool is_among(const Column *column, Column *const *columns, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (columns[k] == column)
            return true;
    return false;
}

// Pairs the columns by name. Each of the others that has not been set aside gets a warning.
static void pair_columns(Pool *pool, const Table *const *tables, const Column *const *key) {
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
        if (is_common && old->columns[c] != key[OLD])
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
            if (!is_paired && *column->name != '.' && !find_as_named(tables[!side], column->name) &&
                message_is_due(&limit, column->name))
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
    pair_columns(&pool, tables, key);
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
    const Feature *feature = pool->features + d;
    if (feature->is_category)
        return category_cells(pool, feature);
    const Cells cells = {.value = NEW(double, pool_rows(pool)),
                         .level = NEW(size_t, pool_rows(pool)),
                         .levels = QUANTITY_LEVELS};
    for (Side side = 0; side < SIDES; side++)
        for (size_t i = 0, at = first_row_of(pool, side); i < pool->rows[side]; i++, at++)
            cells.level[at] =
                read_quantity(feature->of[side], i, feature->date_format, cells.value + at);
    return cells;
}

void cells_free(Cells *cells) {
    FREE(cells->value);
    FREE(cells->level);
}
