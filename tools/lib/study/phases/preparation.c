// From the split table to the tables that the models read: transform, encode and standardize.
#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "frame/rows.h"
#include "study/phases/state.h"
#include "table/cells.h"

#include <unistd.h>

#define ENCODED "stages/encoded.tsv"

static const struct {
    const char *name, *models;
} INPUTS[] = {[FROM_Z_SCORES] = {"z", "models/encode.model models/standardize.model"},
              [FROM_RANKS] = {"rank", "models/encode.model models/standardize-rank.model"},
              [FROM_MARKED] = {"marked", "models/encode-marked.model"}};

static const char *transform_target(Study *study) {
    const bool is_auto = study->scale == SCALE_AUTO;
    if (is_auto)
        study->scale = choose_scale(study->split, study->task.kind, SCALE_AUTO);
    if (!is_transformed(study))
        return NULL;
    const char *command =
        phrase("transform --method %s --save stages/transform.model", SCALE_NAMES[study->scale]);
    const char *error = step_try(words_of(command), (Step){.in = SPLIT, .out = TRANSFORMED});
    if (!error || !is_auto)
        return error;
    words_add(&study->warnings,
              "the target is skewed, but keeps its own scale, as a test row's is not positive");
    study->scale = SCALE_NONE;
    return NULL;
}

// encode leaves a number as typed and renames a category, so only dates change under their name.
static bool was_dates(const Table *split, const Column *encoded) {
    const Column *typed = encoded->name[0] == '.' ? NULL : table_find(split, encoded->name);
    for (size_t i = 0; typed && i < split->rows; i++)
        if (!is_missing(cell(typed, i)) && !text_equals(cell(typed, i), cell(encoded, i)))
            return true;
    return false;
}

static bool was_set_aside(const Table *encoded, const Column *feature) {
    const size_t length = strlen(feature->name);
    for (size_t c = 0; c < encoded->width; c++) {
        const char *name = encoded->columns[c]->name;
        if (strncmp(name, feature->name, length) == 0 && strchr("=", name[length]))
            return false;
    }
    return true;
}

static void review_encoding(Study *study) {
    const Table *split = study->split;
    Table *encoded = read_table_file(ENCODED);
    for (size_t c = 0; c < encoded->width; c++) {
        study->features += encoded->columns[c]->name[0] != '.';
        if (was_dates(split, encoded->columns[c]))
            words_add(&study->dates, encoded->columns[c]->name);
    }
    for (size_t c = 0; c < split->width; c++)
        if (split->columns[c]->name[0] != '.' && was_set_aside(encoded, split->columns[c]))
            words_add(&study->left_out, split->columns[c]->name);
    table_free(encoded);
}

// By default encode makes categories of a few dates, and later rows would have none of those.
static bool is_by_few_dates(const Study *study) {
    const Column *time = is_by_time(study) ? table_find(study->split, study->key->name) : NULL;
    if (!time || study->key->contents != HOLDS_DATES)
        return false;
    size_t count = 0, *rows = train_rows(study->split, &count);
    Levels dates = column_levels(time, rows, count);
    const bool are_few = dates.count > 0 && dates.count <= FEW_LEVELS;
    levels_free(&dates);
    FREE(rows);
    return are_few;
}

// encode takes codes such as 1988F2 for quantities, but runs of them are the names of groups.
static bool is_group_label(const Study *study, const SplitKey *key) {
    return key->is_contiguous && key->contents == HOLDS_TEXT &&
           table_find(study->split, key->name) && 2 * key->count <= study->train_rows;
}

static Words encode_command(const Study *study, const char *flags) {
    Words command = words_of(phrase("encode %s", flags));
    add_given(&command, "--categorical");
    for (size_t k = 0; k < study->keys.count; k++)
        if (is_group_label(study, &study->keys.at[k]))
            add_option(&command, "--categorical", study->keys.at[k].name);
    add_option(&command, "--date-format", study->settings->date_format);
    if (!study->settings->date_format && is_by_few_dates(study))
        add_option(&command, "--date-format", "%Y-%m-%d");
    return command;
}

static const char *encode(Study *study) {
    const char *table = is_transformed(study) ? TRANSFORMED : SPLIT;
    const char *error = step_try(
        encode_command(study, "--save models/encode.model"),
        (Step){.in = table, .out = ENCODED, .warnings = &study->warnings, .keeps_notes = true});
    if (error)
        return error;
    review_encoding(study);
    if (study->features == 0)
        return phrase("no column is left to predict from, as these are left out for being ids, "
                      "free text or empty: %s; --categorical uses one as categories",
                      comma_list(&study->left_out));
    return step_try(encode_command(study, "--mark-missing --save models/encode-marked.model"),
                    (Step){.in = table, .out = "stages/marked.tsv"});
}

const char *prepare_inputs(Study *study) {
    const char *error = transform_target(study);
    if (!error)
        error = encode(study);
    if (!error)
        error =
            step_try(words_of("standardize --save models/standardize.model"),
                     (Step){.in = ENCODED, .out = "stages/z.tsv", .warnings = &study->warnings});
    if (!error && has_two_classes(study))
        error = step_try(words_of("standardize --method rank --save models/standardize-rank.model"),
                         (Step){.in = ENCODED, .out = "stages/rank.tsv"});
    return error;
}

const char *input_table(const Study *study, const Candidate *candidate) {
    const char *name = INPUTS[candidate->input].name;
    const char *whole = phrase("stages/%s.tsv", name),
               *sample = phrase("stages/%s-sample.tsv", name);
    if (candidate->is_sampled && access(sample, F_OK) != 0) {
        Words command = split_command(study);
        add_number(&command, "--sample", SAMPLE_ROWS);
        step_run(command, (Step){.in = whole, .out = sample});
    }
    return candidate->is_sampled ? sample : whole;
}

Words preparation_models(const Study *study, Input input) {
    const char *transform = is_transformed(study) ? "stages/transform.model" : "";
    return words_of(phrase("%s %s", transform, INPUTS[input].models));
}
