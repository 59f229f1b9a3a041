#include "stage/encode.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "prep/encoded.h"
#include "stage/common_options.h"
#include "table/cells.h"

#include <math.h>

static const char *const KINDS[] = {[ENCODE_NUMBER] = "number",
                                    [ENCODE_MARKED_NUMBER] = "marked-number",
                                    [ENCODE_LEVELS] = "levels",
                                    [ENCODE_SET_ASIDE] = "set-aside",
                                    NULL};

static const double FARTHEST_MOMENT = 1e12; // in seconds; no year of four digits is so far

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

static void *open_tally(const Stage *stage) {
    return NEW(Cautions, ((const Encoder *)stage->state)->p);
}

static void set_aside(const Table *table, const Column *column, Table *out) {
    char *name = aside_name(column->name);
    const Column *copy = table_find(table, name);
    if (!copy || !columns_agree(copy, column))
        column_copy(table_append(out, name), column, NULL);
    FREE(name);
}

// Each feature's new columns take its place. A column that was set aside need not be there.
static Status apply(const Stage *stage, Table *table, void *tally) {
    const Encoder *encoder = stage->state;
    Cautions *cautions = tally;
    Dictionary known = {0};
    for (size_t d = 0; d < encoder->p; d++)
        dictionary_add(&known, encoder->features[d]);
    bool *is_present = NEW(bool, encoder->p);
    Table *out = table_new(table->rows);
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        const size_t d = dictionary_find(&known, column->name);
        if (d == ABSENT) {
            column_copy(table_append(out, column->name), column, NULL);
            continue;
        }
        is_present[d] = true;
        const Encoding *encoding = &encoder->encodings[d];
        if (encoding->kind == ENCODE_SET_ASIDE) {
            set_aside(table, column, out);
            continue;
        }
        encoding_apply(encoding, column, out);
        if (cautions)
            FREE(encoding_inspect(encoding, column, &cautions[d]));
    }
    for (size_t d = 0; d < encoder->p; d++)
        if (!is_present[d] && encoder->encodings[d].kind != ENCODE_SET_ASIDE)
            table_require(table, encoder->features[d], "the model");
    check_names(out);
    table_replace_columns(table, out);
    FREE(is_present);
    dictionary_free(&known);
    return SUCCESS;
}

static const char *outcome_of(const Encoding *encoding, const Cautions *cautions) {
    if (encoding->kind == ENCODE_LEVELS)
        return "; encoded as zeros";
    return cautions->rows[CELL_MISSING] ? "; a gap becomes the median" : "";
}

static void close_tally(const Stage *stage, void *counts) {
    const Encoder *encoder = stage->state;
    Cautions *cautions = counts;
    MessageLimit limit = {0};
    for (size_t d = 0; d < encoder->p; d++) {
        if (has_cautions(&cautions[d]) && message_is_due(&limit, encoder->features[d]))
            warn_of_cautions(encoder->features[d], &encoder->encodings[d], &cautions[d],
                             outcome_of(&encoder->encodings[d], &cautions[d]), NO_REMEDY);
        FREE(cautions[d].level);
    }
    summarize_withheld(&limit, MESSAGE_WARNING, "there are unseen levels or other unusual cells");
    FREE(cautions);
}

// A fit warns only of unseen levels. The effect of other unusual test cells shows in the scores.
static Status apply_to_own_table(const Stage *stage, Table *table) {
    const Encoder *encoder = stage->state;
    Cautions *cautions = open_tally(stage);
    for (size_t d = 0; d < encoder->p; d++)
        if (encoder->encodings[d].kind == ENCODE_LEVELS)
            FREE(encoding_inspect(&encoder->encodings[d], table_find(table, encoder->features[d]),
                                  &cautions[d]));
    const Status status = apply(stage, table, NULL);
    close_tally(stage, cautions);
    return status;
}

static void warn_of_unused_format(const Encoder *encoder, const char *format) {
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
    encoder->features = feature_names(table, NULL, NULL, &encoder->p);
    Column **columns = table_require_all(table, encoder->features, encoder->p);
    infer_columns(columns, encoder->p);
    Column **forced = listed_columns(table, settings->categorical, &forced_count);
    encoder->encodings = NEW(Encoding, encoder->p);
    EncodingWarnings warnings = {0};
    for (size_t d = 0; d < encoder->p; d++) {
        EncodingOptions options = {.marks_missing = settings->marks_missing,
                                   .date_format = settings->date_format};
        for (size_t k = 0; k < forced_count; k++)
            options.is_categorical |= forced[k] == columns[d];
        encoder->encodings[d] = encoding_fit(columns[d], rows, count, options, &warnings);
    }
    summarize_encoding_warnings(&warnings);
    warn_of_unused_format(encoder, settings->date_format);
    FREE(forced);
    FREE(columns);
    FREE(rows);
    return apply_to_own_table(stage, table);
}

static Names names_of(const Stage *stage) {
    const Encoder *encoder = stage->state;
    return (Names){.p = encoder->p, .features = encoder->features};
}

static bool is_profile_value(const Encoding *encoding, double value) {
    if (encoding->kind == ENCODE_LEVELS)
        return value >= 0 && value < (double)encoding->count;
    return !encoding->date_format || fabs(value) < FARTHEST_MOMENT;
}

static void store_profile(Archive *file, Encoding *encoding) {
    Profile *profile = &encoding->profile;
    profile_store(file, profile);
    archive_check(
        file, is_profile_value(encoding, profile->low) && is_profile_value(encoding, profile->high),
        "limits");
    for (size_t k = 0; profile->donors && k < DONORS; k++)
        archive_check(file, is_profile_value(encoding, profile->donors[k]), "donors");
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
        if (encoding->kind != ENCODE_SET_ASIDE)
            store_profile(file, encoding);
    }
}

static Status restore(Stage *stage, const void *settings) {
    if (settings)
        read_new_dates_as(stage, ((const EncodeSettings *)settings)->date_format);
    return SUCCESS;
}

static void release(Stage *stage) {
    Encoder *encoder = stage->state;
    for (size_t d = 0; d < encoder->p; d++)
        encoding_free(&encoder->encodings[d]);
    FREE(encoder->encodings);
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
                                     .restore = restore,
                                     .release = release};

static const Option OPTIONS[] = {
    {"--categorical", "NAME", "treat these columns as categories, whatever they look like",
     .into = FIELD(EncodeSettings, categorical), .takes_list = true},
    {"--mark-missing", NULL,
     "add NAME=missing, 0 or 1, after each numeric column that has gaps in the train rows",
     .into = FIELD(EncodeSettings, marks_missing)},
    {0}};

const StageType ENCODE = {
    .tool = "encode",
    .methods = &METHODS,
    .settings_size = sizeof(EncodeSettings),
    .options = {{OPTIONS, 0}, {DATE_OPTIONS, offsetof(EncodeSettings, date_format)}}};

const Encoding *stage_encodings(const Stage *stage) {
    return stage->type->methods == &METHODS ? ((const Encoder *)stage->state)->encodings : NULL;
}

void read_new_dates_as(Stage *stage, const char *format) {
    const Encoder *encoder = stage->state;
    for (size_t d = 0; stage->type->methods == &METHODS && d < encoder->p; d++)
        encoder->encodings[d].new_format = format;
}
