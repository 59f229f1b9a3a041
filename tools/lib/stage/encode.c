#include "stage/encode.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/rows.h"
#include "prep/encoding.h"
#include "table/cells.h"

static const char *const KINDS[] = {[ENCODE_NUMBER] = "number",
                                    [ENCODE_MARKED_NUMBER] = "marked-number",
                                    [ENCODE_LEVELS] = "levels",
                                    [ENCODE_SET_ASIDE] = "set-aside",
                                    NULL};

typedef struct {
    size_t p;
    char **features;
    Encoding *encodings;
} Encoder;

static void check_names(const Table *table) {
    Dictionary seen = {0};
    for (size_t c = 0; c < table->width; c++)
        if (dictionary_add(&seen, table->columns[c]->name) != c)
            fail("encoding makes two columns called '%.200s'; rename one", table->columns[c]->name);
    dictionary_free(&seen);
}

// For each feature, the cells that have none of its levels.
static void *open_tally(const Stage *stage) {
    return NEW(size_t, ((const Encoder *)stage->state)->p);
}

// Each feature's new columns take its place. A column that was set aside need not be there.
static Status apply(const Stage *stage, Table *table, void *tally) {
    const Encoder *encoder = stage->state;
    size_t *unseen = tally;
    Dictionary known = {0};
    for (size_t d = 0; d < encoder->p; d++)
        dictionary_add(&known, encoder->features[d]);
    bool *is_present = NEW(bool, encoder->p);
    Table out = {0};
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        const size_t d = dictionary_find(&known, column->name);
        if (d == ABSENT) {
            column_adopt_texts(table_append(&out, column->name),
                               column_cells(column, NULL, table->rows));
            continue;
        }
        is_present[d] = true;
        const size_t strays = encoding_apply(&encoder->encodings[d], table, column, &out);
        if (unseen)
            unseen[d] += strays;
    }
    for (size_t d = 0; d < encoder->p; d++)
        if (!is_present[d] && encoder->encodings[d].kind != ENCODE_SET_ASIDE)
            table_require(table, encoder->features[d], "the model");
    check_names(&out);
    for (size_t c = 0; c < table->width; c++)
        column_free(table->columns[c]);
    free(table->columns);
    table->columns = out.columns;
    table->width = out.width;
    free(is_present);
    dictionary_free(&known);
    return SUCCESS;
}

static void close_tally(const Stage *stage, void *counts, const Recoder *recoder) {
    (void)recoder;
    const Encoder *encoder = stage->state;
    size_t *unseen = counts;
    Tally tally = {0};
    for (size_t d = 0; d < encoder->p; d++)
        if (unseen[d] > 0 && tally_column(&tally, encoder->features[d]))
            warn("column '%.200s': %zu %s an unseen level, which the train rows lack; encoded as "
                 "zeros",
                 encoder->features[d], unseen[d], unseen[d] == 1 ? "row has" : "rows have");
    tally_report(&tally, warn, "unseen levels are encoded as zeros");
    free(unseen);
}

static void warn_of_idle_format(const Encoder *encoder, const char *format) {
    for (size_t d = 0; d < encoder->p; d++)
        if (encoder->encodings[d].date_format)
            return;
    if (format)
        warn("no feature holds dates in the format %.80s", format);
}

static Status fit(Stage *stage, const void *given, Table *table, Report *report) {
    (void)report;
    const EncodeSettings *settings = given;
    Encoder *encoder = stage->state;
    size_t count = 0, *rows = train_rows(table, &count), forced_count = 0;
    encoder->features = feature_names(table, &encoder->p);
    Column **columns = table_require_all(table, encoder->features, encoder->p, "the model");
    Column **forced = listed_columns(table, settings->categorical, &forced_count);
    encoder->encodings = NEW(Encoding, encoder->p);
    Doubts doubts = {0};
    for (size_t d = 0; d < encoder->p; d++) {
        Wishes wishes = {false, settings->marks_missing, settings->date_format};
        for (size_t k = 0; k < forced_count; k++)
            wishes.is_categorical |= forced[k] == columns[d];
        encoder->encodings[d] = encoding_fit(table, columns[d], rows, count, wishes, &doubts);
    }
    doubts_report(&doubts);
    warn_of_idle_format(encoder, settings->date_format);
    free(forced);
    free(columns);
    free(rows);
    void *tally = open_tally(stage);
    const Status status = apply(stage, table, tally);
    close_tally(stage, tally, NULL);
    return status;
}

static Names names_of(const Stage *stage) {
    const Encoder *encoder = stage->state;
    return (Names){.p = encoder->p, .features = encoder->features};
}

static void store(Archive *file, Stage *stage) {
    Encoder *encoder = stage->state;
    store_features(file, &encoder->features, &encoder->p);
    if (file->is_loading)
        encoder->encodings = NEW(Encoding, encoder->p);
    for (size_t d = 0; d < encoder->p; d++) {
        Encoding *encoding = &encoder->encodings[d];
        store_choice(file, "kind", &encoding->kind, KINDS);
        if (encoding->kind == ENCODE_NUMBER || encoding->kind == ENCODE_MARKED_NUMBER) {
            store_text(file, "fill", &encoding->fill);
            archive_check(file, is_number(encoding->fill), "fill");
            store_optional_text(file, "date-format", &encoding->date_format);
        } else if (encoding->kind == ENCODE_LEVELS) {
            store_texts(file, "levels", &encoding->levels, &encoding->count);
            archive_check(file, encoding->count > 0, "levels");
        }
    }
}

static void release(Stage *stage) {
    Encoder *encoder = stage->state;
    for (size_t d = 0; d < encoder->p; d++)
        encoding_free(&encoder->encodings[d]);
    free(encoder->encodings);
    texts_free(encoder->features, encoder->p);
}

static const StageMethods METHODS = {.part = PREPARES,
                                     .size = sizeof(Encoder),
                                     .fit = fit,
                                     .open_tally = open_tally,
                                     .apply = apply,
                                     .close_tally = close_tally,
                                     .names = names_of,
                                     .store = store,
                                     .release = release};

const StageType ENCODE = {"encode", &METHODS, NULL};

const char *encoded_date_format(const Stage *stage, const char *name) {
    const Encoder *encoder = stage->state;
    for (size_t d = 0; stage->type.methods == &METHODS && d < encoder->p; d++)
        if (text_equals(encoder->features[d], name))
            return encoder->encodings[d].date_format;
    return NULL;
}
