// From the user's file to the tables that the models read.
#include "base/memory.h"
#include "base/text.h"
#include "cli/csv_options.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "frame/predicted.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "study/files.h"
#include "study/findings.h"
#include "table/cells.h"

#include <unistd.h>

enum { MANY_ROWS = 4000, FOLDS = 5, FOLDS_OF_MANY_ROWS = 3 };

static const struct {
    const char *name, *stages[2];
} INPUTS[] = {[FROM_Z_SCORES] = {"z", {"models/encode.model", "models/standardize.model"}},
              [FROM_RANKS] = {"rank", {"models/encode.model", "models/standardize-rank.model"}},
              [FROM_MARKED] = {"marked", {"models/encode-marked.model"}}};

Words reading_command(void) {
    Words command = command_of("from-csv");
    for (const Option *option = CSV_OPTIONS; option->name; option++)
        words_add_given(&command, option->name);
    return command;
}

static void read_source(Findings *findings) {
    Words command = reading_command();
    words_add_given(&command, "target");
    words_add_given(&command, "ignore");
    words_add_given(&command, "keep");
    words_add_option(&command, "ignore", findings->settings->group);
    step_run_and_free(command, (Step){NULL, SOURCE, &findings->remarks, true});
    findings->source = read_table_file(SOURCE);
    findings->task = task_of(findings->source, findings->settings);
    if (findings->settings->cost_ratio != 1 && findings->task.kind != PREDICTS_TWO_CLASSES)
        fail_usage("--cost-ratio is for two classes; --positive picks one against the rest");
}

static Words split_command(const Findings *findings) {
    Words command =
        command_of("split %s", findings->task.kind == PREDICTS_VALUES ? "" : "--stratify");
    words_add_given(&command, "seed");
    return command;
}

// The test rows keep their labels as typed, so that they reach best.model as new rows would.
static void save_held_out(Findings *findings) {
    Table *typed = table_view(findings->source, NULL, findings->source->rows);
    table_adopt_texts(typed, ".set",
                      column_cells(table_find(findings->split, ".set"), NULL, typed->rows));
    const char *name = findings->settings->target;
    findings->target = typed_target_of(typed, name, findings->settings->positive);
    size_t count = 0, *rows = labeled_rows(typed, SET_TEST, &count);
    Table *held_out = table_view(typed, rows, count);
    table_save(held_out, HELD_OUT);
    const Column *group = sole_column(held_out, option_names("--group"));
    findings->test_groups = group ? count_levels(held_out, group) : held_out->rows;
    table_free(held_out);
    table_free(typed);
    free(rows);
}

// With groups, split draws the folds unasked, and fewer if it must.
static void split_source(Findings *findings) {
    const double test = findings->settings->test;
    const bool is_large = (1 - test) * (double)findings->source->rows > MANY_ROWS;
    Words command = split_command(findings);
    words_add_number(&command, "test", test);
    if (!findings->settings->group)
        words_add_number(&command, "folds", is_large ? FOLDS_OF_MANY_ROWS : FOLDS);
    words_add_given(&command, "positive");
    words_add_given(&command, "group");
    step_run_and_free(command, (Step){SOURCE, SPLIT, &findings->remarks, false});
    const Table *split = findings->split = read_table_file(SPLIT);
    findings->train_rows = count_rows(split, SET_TRAIN);
    findings->test_rows = count_rows(split, SET_TEST);
    const Column *fold = table_find(split, ".fold");
    if (!fold || findings->train_rows < FOLDS || findings->test_rows < 2)
        fail("there are too few %s with a target: %zu rows to train on, and %zu to test on",
             fold ? "rows" : "groups", findings->train_rows, findings->test_rows);
    findings->folds = count_levels(split, fold);
    save_held_out(findings);
}

// Returns the table that has the target on the models' scale.
static const char *rescale_target(Findings *findings) {
    const int wanted = findings->settings->scale;
    findings->scale = SCALE_NONE;
    if (findings->task.kind != PREDICTS_VALUES) {
        if (wanted == SCALE_LOG || wanted == SCALE_LOG1P)
            fail_usage("--transform is for values, and the target is taken as classes; see --task");
        return SPLIT;
    }
    findings->spread = spread_of(findings->split);
    findings->scale = scale_for(&findings->spread, wanted);
    if (!is_rescaled(findings))
        return SPLIT;
    char *error =
        step_try_and_free(command_of("transform --method %s --save stages/transform.model",
                                     SCALE_NAMES[findings->scale]),
                          (Step){SPLIT, TRANSFORMED, NULL, false});
    if (!error)
        return TRANSFORMED;
    if (wanted != SCALE_AUTO)
        fail("%s", error);
    words_add(&findings->remarks,
              "the target is skewed, but keeps its own scale, as a test row's is not positive");
    findings->scale = SCALE_NONE;
    free(error);
    return SPLIT;
}

// Encoding leaves a number as it was typed, and gives categories other names.
static bool was_dates(const Table *source, const Column *encoded) {
    const Column *typed = encoded->name[0] == '.' ? NULL : table_find(source, encoded->name);
    for (size_t i = 0; typed && i < source->rows; i++)
        if (!is_missing(cell(typed, i)) && !text_equals(cell(typed, i), cell(encoded, i)))
            return true;
    return false;
}

static void count_features(Findings *findings) {
    Table *encoded = read_table_file("stages/encoded.tsv");
    for (size_t c = 0; c < encoded->width; c++) {
        const char *name = encoded->columns[c]->name;
        findings->features += name[0] != '.';
        if (name[0] == '.' && table_find(findings->source, name + 1) &&
            !table_find(findings->split, name))
            words_add(&findings->left_out, name + 1);
        if (was_dates(findings->source, encoded->columns[c]))
            words_add(&findings->dates, name);
    }
    table_free(encoded);
}

static void encode_and_scale(Findings *findings, const char *table) {
    Words plain = command_of("encode --save models/encode.model");
    Words marked = command_of("encode --mark-missing --save models/encode-marked.model");
    words_add_given(&plain, "categorical");
    words_add_given(&marked, "categorical");
    words_add_given(&plain, "date-format");
    words_add_given(&marked, "date-format");
    step_run_and_free(plain, (Step){table, "stages/encoded.tsv", &findings->remarks, true});
    step_run_and_free(marked, (Step){table, "stages/marked.tsv", NULL, false});
    count_features(findings);
    step_run_and_free(command_of("standardize --save models/standardize.model"),
                      (Step){"stages/encoded.tsv", "stages/z.tsv", &findings->remarks, false});
    if (findings->task.kind == PREDICTS_TWO_CLASSES)
        step_run_and_free(
            command_of("standardize --method rank --save models/standardize-rank.model"),
            (Step){"stages/encoded.tsv", "stages/rank.tsv", NULL, false});
}

void prepare_tables(Findings *findings) {
    read_source(findings);
    split_source(findings);
    encode_and_scale(findings, rescale_target(findings));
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
    free(whole);
    return sample;
}

void add_preparing_stages(const Findings *findings, Input input, Words *paths) {
    if (is_rescaled(findings))
        words_add(paths, "stages/transform.model");
    for (size_t k = 0; k < LENGTH(INPUTS->stages) && INPUTS[input].stages[k]; k++)
        words_add(paths, INPUTS[input].stages[k]);
}
