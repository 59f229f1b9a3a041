#include "explain/background.h"

#include "base/memory.h"
#include "base/text.h"
#include "explain/probe.h"
#include "numeric/array.h"
#include "prep/encoded.h"
#include "table/cells.h"

static bool is_explained(const Predictor *predictor, size_t input) {
    return !is_offset_name(&predictor->chain, predictor->inputs.names[input]);
}

static const double *donors_of(const Encoding *encoding) {
    return encoding->donors_with_gaps ? encoding->donors_with_gaps : encoding->profile.donors;
}

static void append_donors(Table *table, const char *name, const Encoding *encoding) {
    const double *donors = donors_of(encoding);
    if (encoding->kind == ENCODE_NUMBER && !encoding->date_format && !encoding->donors_with_gaps) {
        column_adopt_numbers(table_append(table, name), COPY(double, donors, DONORS));
        return;
    }
    const char **cells = NEW(const char *, DONORS);
    for (size_t k = 0; k < DONORS; k++) {
        char *text = donors[k] < encoding->profile.low ? text_copy("NA")
                                                       : encoding_cell_text(encoding, donors[k]);
        cells[k] = table_keep_text(table, text);
        FREE(text);
    }
    column_adopt_texts(table_append(table, name), cells);
}

// How many of the donors have the greater of two values, or ABSENT if there are more values.
static size_t count_set(const double *donors) {
    const double low = smallest(donors, DONORS), high = largest(donors, DONORS);
    size_t count = 0;
    for (size_t k = 0; k < DONORS; k++) {
        if (donors[k] != low && donors[k] != high)
            return ABSENT;
        count += donors[k] > low;
    }
    return count;
}

// Rounding can add one row to each level's share.
static bool may_exclude_each_other(double *const *members, size_t count) {
    size_t total = 0;
    for (size_t m = 0; m < count; m++) {
        const size_t set = count_set(members[m]);
        if (set == ABSENT)
            return false;
        total += set;
    }
    return total <= DONORS + count;
}

// A row that has several levels gives all but the first to rows that have none.
static void keep_one_level(double *const *members, size_t count) {
    size_t levels[DONORS] = {0}, vacant = 0;
    for (size_t m = 0; m < count; m++) {
        const double low = smallest(members[m], DONORS);
        for (size_t k = 0; k < DONORS; k++)
            levels[k] += members[m][k] > low;
    }
    for (size_t m = count; m-- > 0;) {
        double *donors = members[m];
        const double low = smallest(donors, DONORS);
        for (size_t k = 0; k < DONORS; k++) {
            if (donors[k] == low || levels[k] < 2)
                continue;
            while (vacant < DONORS && levels[vacant] > 0)
                vacant++;
            if (vacant < DONORS) {
                donors[vacant] = donors[k];
                levels[vacant]++;
            }
            donors[k] = low;
            levels[k]--;
        }
    }
}

// Each feature's donors are chosen apart, so those of a column that came encoded can overlap. In a
// single row, only their names tell which features may be such indicators.
static void untangle_indicators(Table *table) {
    Table *first = table_view(table, NULL, 1);
    Sources sources = infer_sources(first->columns, first->width, NULL);
    double **members = NEW(double *, table->width);
    for (size_t s = 0; s < sources.count; s++) {
        size_t count = 0;
        for (size_t c = 0; c < table->width; c++)
            if (sources.of_feature[c] == s && first->columns[c]->schema.kind == COLUMN_INDICATOR &&
                table->columns[c]->numbers)
                members[count++] = table->columns[c]->numbers;
        if (may_exclude_each_other(members, count))
            keep_one_level(members, count);
    }
    FREE(members);
    sources_free(&sources);
    table_free(first);
}

Table *model_background(const Predictor *predictor) {
    const Inputs *inputs = &predictor->inputs;
    for (size_t d = 0; d < feature_count(inputs); d++)
        if (is_explained(predictor, d) && !donors_of(&inputs->encodings[d]))
            return NULL;
    Table *table = table_new(DONORS);
    table->lines = first_numbers(DONORS);
    for (size_t d = 0; d < feature_count(inputs); d++)
        if (is_explained(predictor, d))
            append_donors(table, inputs->names[d], &inputs->encodings[d]);
    untangle_indicators(table);
    return table;
}

// A bad cell must fail here, while it still has its own line.
static void check_cells(const Encoding *encoding, const Column *column) {
    if (encoding->kind == ENCODE_LEVELS || encoding->was_blank)
        return;
    Cautions cautions = {0};
    FREE(encoding_inspect(encoding, column, &cautions));
    for (size_t i = 0; !encoding->date_format && i < column->table->rows; i++)
        if (!cell_is_missing(column, i) && !cell_number(column, i, &(double){0}))
            fail_at_cell(column, i, "is not a finite number, so it cannot be in the background");
}

Table *sampled_background(const Predictor *predictor, const Table *table, size_t most_rows,
                          size_t seed) {
    if (table->rows == 0)
        fail("the background has no rows");
    const Inputs *inputs = &predictor->inputs;
    const size_t count = min_size(table->rows, most_rows);
    if (count < table->rows)
        note_with(USE_MORE_BACKGROUND, "the background is %zu of the %zu rows, drawn at random",
                  count, table->rows);
    Random *random = random_new(seed);
    size_t *rows = random_subset(random, table->rows, count);
    Table *sample = table_view(table, rows, count), *background = table_new(count);
    background->lines = lines_of_rows(table, rows, count);
    predictor_match_headers(predictor, sample);
    for (size_t d = 0; d < feature_count(inputs); d++) {
        if (!is_explained(predictor, d))
            continue;
        const Column *column = table_require(sample, inputs->names[d], "the background");
        check_cells(&inputs->encodings[d], column);
        column_copy(table_append(background, column->name), column, NULL);
    }
    table_free(sample);
    FREE(rows);
    random_free(random);
    return background;
}
