#include "study/checks/split_keys.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "study/checks/column_names.h"
#include "study/run/pool.h"
#include "table/cells.h"

enum { MOST_TIMES_OR_IDS = 6, MOST_CATEGORIES = 3 }; // of each, that are measured
static const double MOSTLY = 0.8, FEW_MISSING = 0.1; // shares of the rows

SplitKey split_key_new(const ParsedColumn *column) {
    return (SplitKey){.column = column->column,
                      .name = column->name,
                      .contents = column->contents,
                      .code = NEW(size_t, column->rows),
                      .random_error = NAN,
                      .blocked_error = NAN};
}

// An unnamed number that comes in sorted runs may mark groups or times, so it is listed as both.
static void add_keys_of(const ParsedColumn *columns, size_t width, size_t place, SplitKeys *all) {
    SplitKey *first = all->at + all->count;
    if (find_time_key(columns, width, place, first)) {
        all->count++;
        return;
    }
    const bool has_groups = find_group_key(&columns[place], first);
    all->count += has_groups;
    if (!has_groups || !(first->is_evident || first->is_category))
        all->count += find_order_key(columns, width, place, all->at + all->count);
}

// A category, such as a town, ranks below an id, but above a number that only stands in for either.
static double plausibility(const SplitKey *key) {
    if (key->is_time)
        return key->is_evident + key->is_sorted;
    if (key->is_category)
        return 1.5 - 1 / (double)key->count;
    return 2 * (key->is_evident + names_an_individual(key->name)) + key->is_contiguous -
           key->has_fractions;
}

static const ParsedColumn *parsed_column_of(const ParsedColumn *columns, const SplitKey *key) {
    while (columns->column != key->column)
        columns++;
    return columns;
}

// Beside the year of a sale, the year of a repair is a feature: the row dates from the later time.
static bool is_earlier_event(const SplitKey *key, const SplitKey *other,
                             const ParsedColumn *columns) {
    if (key->is_evident || !key->is_time || !other->is_calendar || other == key ||
        other->contents != key->contents)
        return false;
    const ParsedColumn *a = parsed_column_of(columns, key), *b = parsed_column_of(columns, other);
    double earlier = 0;
    for (size_t i = 0; i < a->rows; i++)
        earlier += a->values[i] < b->values[i];
    return earlier > MOSTLY * (double)a->rows;
}

// A date tells the time better than a row number does, and a full column better than a patchy one.
static bool is_worse_time(const SplitKey *key, const SplitKey *other, size_t rows) {
    if (!key->is_time || !other->is_time || other->is_row_order || !other->is_evident)
        return false;
    return (key->is_row_order && other->is_sorted) ||
           ((double)key->missing > FEW_MISSING * (double)rows && other->missing < key->missing);
}

static bool have_same_groups(const SplitKey *a, const SplitKey *b, size_t rows) {
    if (a->is_time || b->is_time || a->count != b->count)
        return false;
    size_t *in_b = NEW(size_t, a->count), i = 0;
    for (size_t k = 0; k < rows; k++)
        in_b[a->code[k]] = b->code[k];
    while (i < rows && in_b[a->code[i]] == b->code[i])
        i++;
    FREE(in_b);
    return i == rows;
}

static bool is_redundant(const SplitKey *key, const SplitKeys *all, const SplitKeys *kept,
                         const ParsedColumn *columns) {
    for (const SplitKey *other = all->at; other < all->at + all->count; other++)
        if (is_earlier_event(key, other, columns) || is_worse_time(key, other, columns->rows))
            return true;
    size_t alike = 0;
    for (const SplitKey *other = kept->at; other < kept->at + kept->count; other++) {
        if (have_same_groups(other, key, columns->rows))
            return true;
        alike += other->is_time == key->is_time && other->is_category == key->is_category;
    }
    return alike == (key->is_category ? MOST_CATEGORIES : MOST_TIMES_OR_IDS);
}

static SplitKeys shortlist_and_free(const SplitKeys *all, const ParsedColumn *columns) {
    double *rank = NEW(double, all->count);
    for (size_t k = 0; k < all->count; k++)
        rank[k] = plausibility(&all->at[k]);
    size_t *order = falling_order(rank, all->count);
    SplitKeys kept = {.at = pooled(NEW(SplitKey, all->count))};
    for (size_t k = 0; k < all->count; k++) {
        const SplitKey *key = &all->at[order[k]];
        if (is_redundant(key, all, &kept, columns))
            FREE(key->code);
        else
            kept.at[kept.count++] = *key;
    }
    for (size_t k = 0; k < kept.count; k++)
        pooled(kept.at[k].code);
    FREE(order);
    FREE(rank);
    FREE(all->at);
    return kept;
}

SplitKeys find_split_keys(const Table *source, const StudySettings *settings) {
    const Column *weight = option_column(source, "--weight", settings->weight);
    const Column *exposure = option_column(source, "--exposure", settings->exposure);
    ParsedColumn *columns = NEW(ParsedColumn, source->width);
    for (size_t c = 0; c < source->width; c++)
        columns[c] = parse_column(source->columns[c], NULL, source->rows, settings->date_format);
    SplitKeys all = {.at = NEW(SplitKey, 2 * source->width)};
    for (size_t c = 0; c < source->width; c++)
        if (source->columns[c] != weight && source->columns[c] != exposure &&
            is_input_column(source, source->columns[c]))
            add_keys_of(columns, source->width, c, &all);
    const SplitKeys kept = shortlist_and_free(&all, columns);
    for (size_t c = 0; c < source->width; c++)
        FREE(columns[c].values);
    FREE(columns);
    return kept;
}

SplitKeys given_split_key(const Table *source, const Column *column, bool is_time,
                          const StudySettings *settings) {
    const ParsedColumn parsed = parse_column(column, NULL, source->rows, settings->date_format);
    for (size_t i = 0; is_time && i < source->rows; i++)
        if (isnan(parsed.values[i]) && !is_missing(cell(column, i)))
            fail_at_cell_with(GIVE_THE_DATE_FORMAT, column, i,
                              "is not a date or a number, as a time must be");
    SplitKey key = is_time ? time_key(&parsed, parsed.values) : group_key(&parsed);
    key.is_evident = true;
    pooled(key.code);
    FREE(parsed.values);
    return (SplitKeys){.count = 1, .at = pooled(COPY(SplitKey, &key, 1))};
}
