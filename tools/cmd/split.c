#include "source/split.h"
#include "cli/pipe.h"
#include "cli/tool.h"

static const Option OPTIONS[] = {
    {"--test", "F", "the share of the rows to test on", .into = FIELD(SplitSettings, test),
     .range = {0, 1, false, true}},
    {"--calib", "F", "the share of all rows to take from train, for platt or conformal",
     .into = FIELD(SplitSettings, calib), .range = {0, 1, false, true}},
    {"--stratify", NULL, "keep the classes' shares in every part",
     .into = FIELD(SplitSettings, stratify)},
    {"--group", "NAME",
     "keep rows that share this column's value together, in sets and in folds; "
     "shares are then of groups. Writes .by_group, which later tools obey",
     .into = FIELD(SplitSettings, group)},
    {"--by-time", "NAME",
     "test on the latest rows by this column of numbers or dates; calib rows come just before "
     "them, and each fold is a stretch of time that is predicted from the earlier ones. Writes "
     ".by_time, which later tools obey",
     .into = FIELD(SplitSettings, time)},
    {"--folds", "K",
     "number the train rows' folds in .fold (default none, or 5 with groups or time)",
     .into = FIELD(SplitSettings, folds), .range = BETWEEN(2, 1e6)},
    {"--sample", "N", "keep at most this many train rows, and mark the others spare",
     .into = FIELD(SplitSettings, sample), .range = BETWEEN(1, 1e15)},
    {"--sample-rows", "FILE",
     "keep the train rows in this table's column row, counted from 1, with "
     "the folds in its column fold",
     .into = FIELD(SplitSettings, list_name)},
    {"--keep-predictions", NULL,
     "keep .pred and its kin, which must come from a model that was fitted on other rows",
     .into = FIELD(SplitSettings, keeps_predictions)},
    {"--seed", "N", "of the draw", .into = FIELD(SplitSettings, seed), .range = SEEDS},
    {0}};

static const Tool TOOL = {
    .name = "split",
    .summary = "mark rows as train, test, calib or spare",
    .description =
        "Writes .set, and .fold if asked. The test rows are those of scikit-learn's "
        "train_test_split for the same seed and share, except where its rounding adds a row, as at "
        "0.07 of 100. On a table that has .set already, --calib, "
        "--folds, --sample and --sample-rows divide only its train rows, unless --test is given "
        "too. A table's own .by_time or .by_group holds unless --by-time or --group is given.",
    .example = "kp synth moons | kp split --test 0.2 --stratify --folds 5",
    .options = {{OPTIONS, 0}, {DATE_OPTIONS, offsetof(SplitSettings, date_format)}}};

int main(int argc, char **argv) {
    SplitSettings settings = SPLIT_DEFAULTS;
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    if (settings.date_format && !option_given(given, "--by-time"))
        fail_usage("--date-format is for --by-time");
    options_exclude(given, "--by-time", "--group");
    options_exclude(given, "--by-time", "--stratify");
    options_exclude(given, "--sample", "--sample-rows");
    settings.starts_afresh = option_given(given, "--test") != NULL;
    Table *table = pipe_read_needed(&(Needs){split_plan, &settings, .is_written = true});
    Table *list = settings.list_name ? read_table_file(settings.list_name) : NULL;
    split_table(table, list, &settings);
    if (list)
        table_free(list);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
