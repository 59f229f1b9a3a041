// From the split table to the tables that the models read: transform, encode and standardize.
#include "base/memory.h"
#include "frame/rows.h"
#include "prep/ids.h"
#include "stage/encode.h"
#include "study/phases/state.h"
#include "table/cells.h"

#include <unistd.h>

#define ENCODED "stages/encoded.tsv"

enum { MOST_INDICATORS = 1000 }; // past which the categories become target means

static const struct {
    const char *name, *models;
} INPUTS[] = {[FROM_Z_SCORES] = {"z", "models/encode.model models/standardize.model"},
              [FROM_RANKS] = {"rank", "models/encode.model models/standardize-rank.model"},
              [FROM_TYPED] = {"typed", ""}};

static const char *typed_table(const Study *study) {
    return is_transformed(study) ? TRANSFORMED : SPLIT;
}

static const char *transform_target(Study *study) {
    const bool is_auto = study->scale == SCALE_AUTO;
    if (is_auto)
        study->scale = choose_scale(study->split, study->task.kind, SCALE_AUTO);
    if (!is_transformed(study))
        return NULL;
    const char *command =
        phrase("transform --method %s --save stages/transform.model", SCALE_NAMES[study->scale]);
    const char *error = step_try(words_of(command), (StudyStep){.in = SPLIT, .out = TRANSFORMED});
    if (!error || !is_auto)
        return error;
    words_add(&study->warnings,
              "the target is skewed, but keeps its own scale, as a test row's is not positive");
    study->scale = SCALE_NONE;
    return NULL;
}

static void settle_loss(Study *study) {
    if (study->loss != FIT_AUTO)
        return;
    const bool has_choice =
        asks_for_log_link(study->settings) ||
        (is_regression(study) && !is_transformed(study) && study->task.distinct > 2);
    study->loss = has_choice ? choose_loss(study->split, study->settings) : FIT_SQUARED;
    if (!has_log_link(study) || !has_negative_target(study->split))
        return;
    words_add(&study->warnings, "the target looks like a count or an amount, but is fitted by the "
                                "squared error, as a test row's is negative");
    study->loss = FIT_SQUARED;
}

static const StageType *encode_type(const char *tool, const char *path) {
    (void)tool, (void)path;
    return &ENCODE;
}

static size_t width_of(const Encoding *encoding) {
    if (encoding->kind != ENCODE_LEVELS)
        return 1;
    return encoding->method == AS_TARGET_MEANS ? encoding->means.width : encoding->count;
}

// The saved encoder tells what became of each column.
static void review_encoding(Study *study) {
    Chain chain = chain_read("models/encode.model", encode_type);
    const Names names = stage_names(chain.stages);
    const Encoding *encodings = stage_encoder(chain.stages)->encodings;
    for (size_t d = 0; d < names.p; d++) {
        if (encodings[d].kind == ENCODE_SET_ASIDE) {
            words_add(&study->left_out, names.features[d]);
            continue;
        }
        study->columns++;
        study->features += width_of(&encodings[d]);
        if (encodings[d].date_format)
            words_add(&study->dates, names.features[d]);
    }
    chain_free(&chain);
}

// By default encode makes categories of a few dates, and later rows would have none of those.
static bool is_by_few_dates(const Study *study) {
    const Column *time = is_by_time(study) ? table_find(study->split, study->key->name) : NULL;
    if (!time)
        return false;
    size_t count = 0, *rows = train_rows(study->split, &count);
    Levels dates = column_levels(time, rows, count);
    const bool are_few = dates.count > 0 && dates.count <= FEW_LEVELS &&
                         contents_of(time, rows, count, NULL) == HOLDS_DATES;
    levels_free(&dates);
    FREE(rows);
    return are_few;
}

// encode takes codes such as 1988F2 for quantities, but runs of them are the names of groups.
static bool is_group_label(const Study *study, const SplitKey *key) {
    return key->is_contiguous && key->contents == HOLDS_TEXT &&
           table_find(study->split, key->name) && 2 * key->count <= study->train_rows;
}

void add_reading_options(const Study *study, Words *command) {
    add_given(command, "--categorical");
    for (size_t k = 0; k < study->keys.count; k++)
        if (is_group_label(study, &study->keys.at[k]))
            add_option(command, "--categorical", study->keys.at[k].name);
    add_option(command, "--date-format", study->settings->date_format);
    if (!study->settings->date_format && is_by_few_dates(study))
        add_option(command, "--date-format", "%Y-%m-%d");
}

// How many indicators encode would make of a column's text.
static size_t count_indicators(const Study *study, const Column *column) {
    size_t count = 0, *rows = train_rows(study->split, &count), indicators = 0;
    count = keep_present(column, rows, count);
    if (contents_of(column, rows, count, study->settings->date_format) == HOLDS_TEXT) {
        Levels levels = column_levels(column, rows, count);
        indicators = levels_are_mostly_unique(&levels, count) ? 0 : levels.count;
        levels_free(&levels);
    }
    FREE(rows);
    return indicators;
}

static bool has_too_many_levels(const Study *study) {
    size_t indicators = 0;
    for (size_t c = 0; c < study->split->width; c++)
        if (study->split->columns[c]->name[0] != '.')
            indicators += count_indicators(study, study->split->columns[c]);
    return indicators > MOST_INDICATORS;
}

static Words encode_command(const Study *study) {
    const char *method =
        is_regression(study) ? "--method target --task regress" : "--method target --task class";
    Words command = words_of(
        phrase("encode %s --save models/encode.model", study->has_target_means ? method : ""));
    add_reading_options(study, &command);
    if (study->has_target_means) {
        add_given(&command, "--seed");
        add_given(&command, "--weight");
    }
    return command;
}

static const char *encode(Study *study) {
    study->has_target_means = has_too_many_levels(study);
    const StudyStep step = {.in = typed_table(study),
                            .out = ENCODED,
                            .warnings = &study->warnings,
                            .keeps_notes = true};
    const char *error = step_try(encode_command(study), step);
    if (error)
        return error;
    review_encoding(study);
    if (study->features == 0)
        return phrase("no column is left to predict from, as these are left out for being ids, "
                      "free text or empty: %s; --categorical uses one as categories",
                      comma_list(&study->left_out));
    return NULL;
}

const char *prepare_inputs(Study *study) {
    const char *error = transform_target(study);
    settle_loss(study);
    if (!error)
        error = encode(study);
    if (!error)
        error = step_try(
            words_of("standardize --save models/standardize.model"),
            (StudyStep){.in = ENCODED, .out = "stages/z.tsv", .warnings = &study->warnings});
    if (!error && has_two_classes(study))
        error = step_try(words_of("standardize --method rank --save models/standardize-rank.model"),
                         (StudyStep){.in = ENCODED, .out = "stages/rank.tsv"});
    return error;
}

const char *input_table(const Study *study, const Candidate *candidate) {
    const char *name = INPUTS[candidate->input].name;
    const char *whole =
        candidate->input == FROM_TYPED ? typed_table(study) : phrase("stages/%s.tsv", name);
    if (!candidate->is_sampled && !candidate->is_screened)
        return whole;
    const char *own = phrase("stages/%s-%s.tsv", name, candidate->is_sampled ? "sample" : "halves");
    if (access(own, F_OK) != 0) {
        Words command = split_command(study);
        if (candidate->is_sampled)
            add_number(&command, "--sample", SAMPLE_ROWS);
        else
            add_number(&command, "--folds", 2);
        step_run(command, (StudyStep){.in = whole, .out = own});
    }
    return own;
}

Words preparation_models(const Study *study, Input input) {
    const char *transform = is_transformed(study) ? "stages/transform.model" : "";
    return words_of(phrase("%s %s", transform, INPUTS[input].models));
}
