#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/fitter.h"
#include "cli/role_options.h"
#include "prep/encoding.h"
#include "table/cells.h"

static const char *const KINDS[] = {"number", "levels", "set-aside", NULL};
static const char *categorical;

static const Option OPTIONS[] = {{"categorical", "NAME",
                                  "treat these columns as categories, whatever they look like",
                                  .text = &categorical, .takes_list = true},
                                 {0}};

static Tool tool = {
    .name = "encode",
    .summary = "turn text features into 0/1 columns, and fill missing numbers",
    .description =
        "A text feature becomes a column NAME=LEVEL for each level in the train rows, with NA as "
        "the level of a missing cell. A level that the train rows lack gives all zeros, and is "
        "counted on stderr. A missing number becomes the train median. Text that looks like "
        "quantities or dates is refused, and text that is mostly unique is left out with a "
        "warning.",
    .example = "printf 'town\\tarea\\nLeeds\\t50\\nYork\\tNA\\n' | kp encode",
    .groups = {OPTIONS}};

static size_t p;
static char **features;
static Encoding *encodings;

static void fit(const Table *table) {
    size_t count = 0, *rows = rows_in_set(table, SET_TRAIN, &count), forced_count = 0;
    if (count == 0)
        fail("the table has no train rows");
    features = feature_names(table, NULL, &p);
    Column **columns = table_require_all(table, features, p, "the model");
    Column **forced = listed_columns(table, option_names("--categorical"), &forced_count);
    encodings = NEW(Encoding, p);
    Doubts doubts = {0};
    for (size_t d = 0; d < p; d++) {
        bool is_categorical = false;
        for (size_t k = 0; k < forced_count; k++)
            is_categorical |= forced[k] == columns[d];
        encodings[d] = encoding_fit(table, columns[d], rows, count, is_categorical, &doubts);
    }
    doubts_report(&doubts);
    free(forced);
    free(columns);
    free(rows);
}

static void check_names(const Table *table) {
    Dictionary seen = {0};
    for (size_t c = 0; c < table->width; c++)
        if (dictionary_add(&seen, table->columns[c]->name) != c)
            fail("encoding makes two columns called '%.200s'; rename one", table->columns[c]->name);
    dictionary_free(&seen);
}

// Each feature's new columns take its place. A column that was set aside need not be there.
static void apply(Table *table) {
    Dictionary known = {0};
    for (size_t d = 0; d < p; d++)
        dictionary_add(&known, features[d]);
    bool *is_present = NEW(bool, p);
    Table out = {0};
    for (size_t c = 0; c < table->width; c++) {
        Column *column = table->columns[c];
        const size_t d = dictionary_find(&known, column->name);
        if (d == ABSENT) {
            column_set_texts(table_append(&out, column->name),
                             column_cells(column, NULL, table->rows));
            continue;
        }
        is_present[d] = true;
        encoding_apply(&encodings[d], table, column, &out);
    }
    for (size_t d = 0; d < p; d++)
        if (!is_present[d] && encodings[d].kind != ENCODE_SET_ASIDE)
            table_require(table, features[d], "the model");
    check_names(&out);
    for (size_t c = 0; c < table->width; c++)
        column_free(table->columns[c]);
    free(table->columns);
    table->columns = out.columns;
    table->width = out.width;
    free(is_present);
    dictionary_free(&known);
}

static void store(Archive *file) {
    store_features(file, &features, &p);
    if (file->is_loading)
        encodings = NEW(Encoding, p);
    for (Encoding *encoding = encodings; encoding < encodings + p; encoding++) {
        store_choice(file, "kind", &encoding->kind, KINDS);
        if (encoding->kind == ENCODE_NUMBER) {
            store_text(file, "fill", &encoding->fill);
            archive_check(file, is_number(encoding->fill), "fill");
        } else if (encoding->kind == ENCODE_LEVELS) {
            store_texts(file, "levels", &encoding->levels, &encoding->count);
            archive_check(file, encoding->count > 0, "levels");
        }
    }
}

static void warn_of_unseen_levels(void) {
    Tally tally = {0};
    for (size_t d = 0; d < p; d++)
        if (encodings[d].unseen > 0 && tally_column(&tally, features[d]))
            warn("column '%.200s': %zu %s an unseen level, which the train rows lack; encoded as "
                 "zeros",
                 features[d], encodings[d].unseen,
                 encodings[d].unseen == 1 ? "row has" : "rows have");
    tally_report(&tally, warn, "unseen levels are encoded as zeros");
}

static void release(void) {
    warn_of_unseen_levels();
    for (size_t d = 0; d < p; d++)
        encoding_free(&encodings[d]);
    free(encodings);
    texts_free(features, p);
}

int main(int argc, char **argv) {
    fitter_start(&tool, argc, argv);
    return fitter_run(&tool, &(Fitter){fit, apply, store, release, NULL});
}
