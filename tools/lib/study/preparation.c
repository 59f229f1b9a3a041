// From the user's file to the tables that the models read.
#include "base/memory.h"
#include "base/text.h"
#include "cli/csv_options.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/predicted.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "study/files.h"
#include "study/findings.h"
#include "study/raw.h"
#include "table/cells.h"

#include <unistd.h>

static const struct {
    const char *name, *stages[2];
} INPUTS[] = {[FROM_Z_SCORES] = {"z", {"models/encode.model", "models/standardize.model"}},
              [FROM_RANKS] = {"rank", {"models/encode.model", "models/standardize-rank.model"}},
              [FROM_MARKED] = {"marked", {"models/encode-marked.model"}}};

// The others say how cells are written. These count lines of this very file, and would drop rows of
// data from another.
static bool counts_lines(const Option *option) {
    return strncmp(option->name, "--skip", strlen("--skip")) == 0;
}

static Words reading_command(bool is_for_this_file) {
    Words command = command_of("from-csv");
    for (const Option *option = CSV_OPTIONS; option->name; option++)
        if (is_for_this_file || !counts_lines(option))
            words_add_given(&command, option->name + 2);
    return command;
}

Words format_command(void) {
    return reading_command(false);
}

bool drops_lines(void) {
    for (const Option *option = CSV_OPTIONS; option->name; option++)
        if (counts_lines(option) && option_given(tool_options(), option->name))
            return true;
    return false;
}

void read_source(Findings *findings) {
    const StudySettings *settings = findings->settings;
    Words command = reading_command(true);
    words_add(&command, "--number-lines");
    words_add_given(&command, "target");
    words_add_given(&command, "ignore");
    words_add_given(&command, "keep");
    words_add_option(&command, "ignore", settings->group);
    words_add_option(&command, "ignore", settings->weight);
    step_run_and_free(command, (Step){NULL, SOURCE, &findings->remarks, true});
    findings->source = read_table_file(SOURCE);
    findings->task = task_of(findings->source, settings);
    if (settings->cost_ratio != 1 && findings->task.kind != PREDICTS_TWO_CLASSES)
        fail_usage("--cost-ratio is for two classes; --positive picks one against the rest");
    if (findings->task.kind != PREDICTS_VALUES &&
        (settings->scale == SCALE_LOG || settings->scale == SCALE_LOG1P))
        fail_usage("--transform is for values, and the target is taken as classes; see --task");
}

// Settles the scale if it is open, and writes the table that has the target on it.
static char *rescale_target(Findings *findings) {
    const bool is_open = findings->scale == SCALE_AUTO;
    if (findings->task.kind == PREDICTS_VALUES)
        findings->spread = spread_of(findings->split);
    if (is_open)
        findings->scale = scale_of(findings->split, findings->task.kind, SCALE_AUTO);
    if (!is_rescaled(findings))
        return NULL;
    char *error =
        step_try_and_free(command_of("transform --method %s --save stages/transform.model",
                                     SCALE_NAMES[findings->scale]),
                          (Step){SPLIT, TRANSFORMED, NULL, false});
    if (!error || !is_open)
        return error;
    words_add(&findings->remarks,
              "the target is skewed, but keeps its own scale, as a test row's is not positive");
    findings->scale = SCALE_NONE;
    FREE(error);
    return NULL;
}

// Encoding leaves a number as it was typed, and gives categories other names.
static bool was_dates(const Table *source, const Column *encoded) {
    const Column *typed = encoded->name[0] == '.' ? NULL : table_find(source, encoded->name);
    for (size_t i = 0; typed && i < source->rows; i++)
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

static void count_features(Findings *findings) {
    const Table *split = findings->split;
    Table *encoded = read_table_file("stages/encoded.tsv");
    for (size_t c = 0; c < encoded->width; c++) {
        findings->features += encoded->columns[c]->name[0] != '.';
        if (was_dates(split, encoded->columns[c]))
            words_add(&findings->dates, encoded->columns[c]->name);
    }
    for (size_t c = 0; c < split->width; c++)
        if (split->columns[c]->name[0] != '.' && was_set_aside(encoded, split->columns[c]))
            words_add(&findings->left_out, split->columns[c]->name);
    table_free(encoded);
}

// Unasked, encode makes categories of a few dates, and later rows would then have none of them.
static bool has_few_dates(const Findings *findings) {
    if (!is_in_time(findings))
        return false;
    const Column *clock = table_find(findings->split, findings->respected->name);
    size_t count = 0, *rows = train_rows(findings->split, &count);
    Levels dates = clock && contents_of(clock, rows, count) == OF_DATES
                       ? column_levels(clock, rows, count)
                       : (Levels){0};
    const bool are_few = dates.count > 0 && dates.count <= FEW_LEVELS;
    levels_free(&dates);
    FREE(rows);
    return are_few;
}

// Codes such as 1988F2 look like quantities to encode, but not once they are seen to name groups.
static bool names_runs(const Findings *findings, const Suspect *suspect) {
    const Column *column = table_find(findings->split, suspect->name);
    return suspect->is_in_runs && column && 2 * suspect->count <= findings->train_rows &&
           contents_of(column, NULL, findings->split->rows) == OF_TEXT;
}

static Words encoding_command(const Findings *findings, const char *flags) {
    const Suspects *suspects = &findings->suspects;
    Words command = command_of("encode %s", flags);
    words_add_given(&command, "categorical");
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++)
        if (names_runs(findings, s))
            words_add_option(&command, "categorical", s->name);
    words_add_given(&command, "date-format");
    if (!option_given(tool_options(), "--date-format") && has_few_dates(findings))
        words_add_option(&command, "date-format", "%Y-%m-%d");
    return command;
}

static char *lack_of_features(const Findings *findings) {
    char *names = listed(&findings->left_out);
    char *error = text_format("no column is left to predict from, as these are left out for being "
                              "ids, free text or empty: %s; --categorical uses one as categories",
                              names);
    FREE(names);
    return error;
}

static char *encode(Findings *findings) {
    const char *table = is_rescaled(findings) ? TRANSFORMED : SPLIT;
    char *error = step_try_and_free(encoding_command(findings, "--save models/encode.model"),
                                    (Step){table, "stages/encoded.tsv", &findings->remarks, true});
    if (error)
        return error;
    count_features(findings);
    if (findings->features == 0)
        return lack_of_features(findings);
    return step_try_and_free(
        encoding_command(findings, "--mark-missing --save models/encode-marked.model"),
        (Step){table, "stages/marked.tsv", NULL, false});
}

char *prepare_inputs(Findings *findings) {
    char *error = rescale_target(findings);
    if (!error)
        error = encode(findings);
    if (!error)
        error = step_try_and_free(
            command_of("standardize --save models/standardize.model"),
            (Step){"stages/encoded.tsv", "stages/z.tsv", &findings->remarks, false});
    if (!error && findings->task.kind == PREDICTS_TWO_CLASSES)
        error = step_try_and_free(
            command_of("standardize --method rank --save models/standardize-rank.model"),
            (Step){"stages/encoded.tsv", "stages/rank.tsv", NULL, false});
    return error;
}

char *input_table(const Findings *findings, const Candidate *candidate) {
    char *whole = text_format("stages/%s.tsv", INPUTS[candidate->input].name);
    if (candidate->sample == SIZE_MAX)
        return whole;
    char *sample = text_format("stages/%s-sample.tsv", INPUTS[candidate->input].name);
    if (access(sample, F_OK) != 0) {
        Words command = split_command(findings);
        words_add_number(&command, "sample", (double)candidate->sample);
        step_run_and_free(command, (Step){whole, sample, NULL, false});
    }
    FREE(whole);
    return sample;
}

void add_preparing_stages(const Findings *findings, Input input, Words *paths) {
    if (is_rescaled(findings))
        words_add(paths, "stages/transform.model");
    for (size_t k = 0; k < LENGTH(INPUTS->stages) && INPUTS[input].stages[k]; k++)
        words_add(paths, INPUTS[input].stages[k]);
}
