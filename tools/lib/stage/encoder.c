#include "stage/encoder.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/headers.h"
#include "frame/schema.h"
#include "prep/encoded.h"
#include "stage/stage.h"

static void warn_of_unused_format(const Encoder *encoder, const char *format) {
    for (size_t d = 0; d < encoder->p; d++)
        if (encoder->encodings[d].date_format)
            return;
    if (format)
        warn("no feature holds dates in the format %.80s", format);
}

void encoder_fit(Encoder *encoder, const EncoderSettings *settings, const Table *table,
                 const size_t *rows, size_t count) {
    Column **columns = table_require_all(table, encoder->features, encoder->p);
    infer_columns(columns, encoder->p);
    size_t forced_count = 0;
    Column **forced = listed_columns(table, settings->categorical, &forced_count);
    encoder->encodings = NEW(Encoding, encoder->p);
    encoder->method = settings->common.method;
    EncodingWarnings warnings = {0};
    for (size_t d = 0; d < encoder->p; d++) {
        EncodingOptions options = settings->common;
        for (size_t k = 0; k < forced_count; k++)
            options.is_categorical |= forced[k] == columns[d];
        encoder->encodings[d] = encoding_fit(columns[d], rows, count, options, &warnings);
    }
    summarize_encoding_warnings(&warnings);
    warn_of_unused_format(encoder, settings->common.date_format);
    FREE(forced);
    FREE(columns);
}

void encoder_store(Archive *file, Encoder *encoder) {
    store_features(file, &encoder->features, &encoder->p);
    if (file->is_loading)
        encoder->encodings = NEW(Encoding, encoder->p);
    for (size_t d = 0; d < encoder->p; d++) {
        if (file->is_loading)
            encoder->encodings[d].method = encoder->method;
        encoding_store(file, &encoder->encodings[d]);
    }
}

void encoder_free(Encoder *encoder) {
    for (size_t d = 0; d < encoder->p; d++)
        encoding_free(&encoder->encodings[d]);
    FREE(encoder->encodings);
    texts_free(encoder->features, encoder->p);
}

void encoder_read_dates_as(const Encoder *encoder, const char *format) {
    for (size_t d = 0; d < encoder->p; d++)
        encoder->encodings[d].new_format = format;
}

// The column of each feature, or NULL for one that is set aside, which need not be there.
static Column **columns_to_read(const Encoder *encoder, const Table *table) {
    Column **columns = find_headers(table, encoder->features, encoder->p);
    for (size_t d = 0; d < encoder->p; d++)
        if (encoder->encodings[d].kind == ENCODE_SET_ASIDE)
            columns[d] = NULL;
        else if (!columns[d])
            table_require(table, encoder->features[d], "the model");
    return columns;
}

void require_distinct_names(const Table *encoded) {
    Dictionary seen = {0};
    for (size_t c = 0; c < encoded->width; c++)
        if (dictionary_add(&seen, encoded->columns[c]->name) != c)
            fail("encoding makes two columns called '%.200s'; rename one",
                 encoded->columns[c]->name);
    dictionary_free(&seen);
}

Table *encoded_features(const Encoder *encoder, const Table *table) {
    Column **columns = columns_to_read(encoder, table);
    Table *encoded = table_new(table->rows);
    encoded->lines = lines_of_rows(table, NULL, table->rows);
    for (size_t d = 0; d < encoder->p; d++)
        if (columns[d])
            encoding_apply(&encoder->encodings[d], columns[d], encoder->features[d], encoded);
    require_distinct_names(encoded);
    FREE(columns);
    return encoded;
}

size_t *encoded_levels(const Encoder *encoder, char *const *names, size_t count) {
    Dictionary known = {0};
    for (size_t d = 0; d < encoder->p; d++)
        dictionary_add(&known, encoder->features[d]);
    size_t *levels = NEW(size_t, count);
    for (size_t k = 0; k < count; k++) {
        const size_t d = dictionary_find(&known, names[k]);
        levels[k] = d == ABSENT ? 0 : encoder->encodings[d].count;
    }
    dictionary_free(&known);
    return levels;
}

void encoder_inspect(const Encoder *encoder, const Table *table, Cautions *cautions) {
    Column **columns = columns_to_read(encoder, table);
    for (size_t d = 0; d < encoder->p; d++)
        if (columns[d])
            FREE(encoding_inspect(&encoder->encodings[d], columns[d], &cautions[d]));
    FREE(columns);
}

static const char *outcome_of(const Encoding *encoding, const Cautions *cautions) {
    if (encoding->kind == ENCODE_LEVELS)
        return UNSEEN_OUTCOMES[encoding->method];
    return cautions->rows[CELL_MISSING] ? "; a gap becomes the median" : "";
}

bool encoder_warn(const Encoder *encoder, const Cautions *cautions, Remedy remedy) {
    MessageLimit limit = {0};
    for (size_t d = 0; d < encoder->p; d++) {
        const Encoding *encoding = &encoder->encodings[d];
        if (has_cautions(&cautions[d]) && message_is_due(&limit, encoder->features[d]))
            warn_of_cautions(encoder->features[d], encoding, &cautions[d],
                             outcome_of(encoding, &cautions[d]),
                             cautions[d].rows[CELL_OUT_OF_RANGE] ? remedy : NO_REMEDY);
    }
    summarize_withheld(&limit, MESSAGE_WARNING, "there are unseen levels or other unusual cells");
    return limit.count > 0;
}

Cautions *unseen_levels(const Encoder *encoder, const Table *table) {
    Column **columns = columns_to_read(encoder, table);
    Cautions *cautions = NEW(Cautions, encoder->p);
    for (size_t d = 0; d < encoder->p; d++)
        if (encoder->encodings[d].kind == ENCODE_LEVELS)
            FREE(encoding_inspect(&encoder->encodings[d], columns[d], &cautions[d]));
    FREE(columns);
    return cautions;
}
