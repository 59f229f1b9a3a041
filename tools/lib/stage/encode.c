#include "stage/encode.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/rows.h"
#include "prep/encoded.h"
#include "stage/common_options.h"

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
static Status apply(const Stage *stage, Table *table, void *cautions) {
    const Encoder *encoder = stage->state;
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
        if (encoder->encodings[d].kind == ENCODE_SET_ASIDE)
            set_aside(table, column, out);
        else
            encoding_apply(&encoder->encodings[d], column, column->name, out);
    }
    for (size_t d = 0; d < encoder->p; d++)
        if (!is_present[d] && encoder->encodings[d].kind != ENCODE_SET_ASIDE)
            table_require(table, encoder->features[d], "the model");
    require_distinct_names(out);
    if (cautions)
        encoder_inspect(encoder, table, cautions);
    table_replace_columns(table, out);
    FREE(is_present);
    dictionary_free(&known);
    return SUCCESS;
}

static void close_tally(const Stage *stage, void *cautions) {
    const Encoder *encoder = stage->state;
    encoder_warn(encoder, cautions, NO_REMEDY);
    cautions_free(cautions, encoder->p);
}

static Status fit(Stage *stage, const void *given, Table *table, Report *report) {
    (void)report;
    const EncodeSettings *settings = given;
    Encoder *encoder = stage->state;
    size_t count = 0, *rows = train_rows(table, &count);
    encoder->features = feature_names(table, NULL, NULL, &encoder->p);
    encoder_fit(encoder, &settings->encoder, table, rows, count);
    FREE(rows);
    Table *held_out = encoder->method == AS_TARGET_MEANS
                          ? fit_target_means(encoder, &settings->target, table)
                          : table_new(table->rows);
    Cautions *cautions = unseen_levels(encoder, table);
    const Status status = apply(stage, table, NULL);
    for (size_t c = 0; c < held_out->width; c++)
        table_put_copy(table, held_out->columns[c]->name, held_out->columns[c]);
    table_free(held_out);
    close_tally(stage, cautions);
    return status;
}

static Names names_of(const Stage *stage) {
    const Encoder *encoder = stage->state;
    return (Names){.p = encoder->p, .features = encoder->features};
}

static const Encoder *encoder_of(const Stage *stage) {
    return stage->state;
}

static void store(Archive *file, Stage *stage) {
    Encoder *encoder = stage->state;
    bool has_means = encoder->method == AS_TARGET_MEANS;
    store_optional_flag(file, "by-target", &has_means);
    if (file->is_loading)
        encoder->method = has_means ? AS_TARGET_MEANS : AS_INDICATORS;
    encoder_store(file, encoder);
}

static Status restore(Stage *stage, const void *given) {
    const EncodeSettings *settings = given;
    if (settings)
        encoder_read_dates_as(stage->state, settings->encoder.common.date_format);
    return SUCCESS;
}

static void release(Stage *stage) {
    encoder_free(stage->state);
}

static const StageMethods METHODS = {.part = PREPARES,
                                     .size = sizeof(Encoder),
                                     .fit = fit,
                                     .open_tally = open_tally,
                                     .apply = apply,
                                     .close_tally = close_tally,
                                     .names = names_of,
                                     .encoder = encoder_of,
                                     .store = store,
                                     .restore = restore,
                                     .release = release};

static const char *const METHOD_NAMES[] = {
    [AS_INDICATORS] = "indicators", [AS_TARGET_MEANS] = "target", NULL};

static const Option OPTIONS[] = {
    {"--mark-missing", NULL,
     "add NAME=missing, 0 or 1, after each numeric column that has gaps in the train rows",
     .into = FIELD(EncodeSettings, encoder.common.marks_missing)},
    {"--calendar", NULL,
     "add a date's hour, weekday and time of year, where the train rows repeat that cycle",
     .into = FIELD(EncodeSettings, encoder.common.adds_calendar)},
    {"--method", "NAME",
     "what a category becomes: a 0/1 column for each level, or its level's mean target and count",
     .into = FIELD(EncodeSettings, encoder.common.method), .choices = METHOD_NAMES},
    {"--task", "KIND",
     "with --method target: what the target holds (default class if it is text or has two values)",
     .into = FIELD(EncodeSettings, target.task), .choices = TASK_NAMES},
    {"--weight", "NAME", "with --method target: weigh the means by this column",
     .into = FIELD(EncodeSettings, target.weight)},
    {"--seed", "N", "with --method target: for the folds",
     .into = FIELD(EncodeSettings, target.seed), .range = SEEDS},
    {0}};

static void check(const Options *given, void *settings) {
    const char *name =
        first_given(given, (const char *const[]){"--task", "--weight", "--seed", NULL});
    if (name && ((EncodeSettings *)settings)->encoder.common.method != AS_TARGET_MEANS)
        fail_usage("%s is for --method target", name);
}

const StageType ENCODE = {
    .tool = "encode",
    .methods = &METHODS,
    .settings_size = sizeof(EncodeSettings),
    .defaults = &(const EncodeSettings){.target.task = TASK_BY_TARGET},
    .check = check,
    .options = {{CATEGORY_OPTIONS, offsetof(EncodeSettings, encoder.categorical)},
                {OPTIONS, 0},
                {DATE_OPTIONS, offsetof(EncodeSettings, encoder.common.date_format)}}};
