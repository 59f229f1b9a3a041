#include "study/study.h"
#include "base/text.h"
#include "cli/csv_options.h"
#include "cli/date_option.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "frame/predicted.h"

static StudySettings settings = {
    .task = TASK_BY_TARGET, .test = 0.3, .level = 0.9, .cost_ratio = 1};
static size_t seed;

static const Option OPTIONS[] = {
    {"out", "DIR", "the folder to write; another study there is replaced", .text = &settings.out},
    {"task", "KIND", "what the target holds (default by its values)", .choice = &settings.task,
     .choices = TASK_NAMES},
    {"transform", "NAME",
     "the scale to model values on; auto is log if they are positive and skewed",
     .choice = &settings.scale, .choices = SCALE_NAMES},
    {"categorical", "NAME", "treat these columns as categories", .text = LOOKED_UP,
     .takes_list = true},
    {"group", "NAME", "keep rows that share this column's value together; it is not a feature",
     .text = &settings.group},
    {"test", "F", "the share of the rows to test on", .number = &settings.test,
     .range = {0, 1, true, true}},
    {"level", "P", "of the intervals or sets", .number = &settings.level,
     .range = {0, 1, true, true}},
    {"cost-ratio", "R", "for two classes, the cost of a miss over that of a false alarm",
     .number = &settings.cost_ratio, .range = POSITIVE},
    {"seed", "N", "of the split and the models", .count = &seed, .range = SEEDS},
    {0}};

static Tool tool = {
    .name = "study",
    .summary = "try the likely models on a CSV file, and write a report and the best model",
    .description =
        "Reads the file as from-csv does, holds some rows out, and picks a model by "
        "cross-validation on the rest. The folder gets README.md, a self-contained report.html, "
        "best.model for predict, scoreboard.tsv, and every stage with its command. The scoreboard "
        "also goes to stdout. --target and --out are required.",
    .example = "kp synth sine --rows 60 > sine.tsv && kp study sine.tsv --target .y --out sine",
    .file = "FILE",
    .options = OPTIONS};

int main(int argc, char **argv) {
    tool_add_options(&tool, DATE_OPTIONS);
    tool_add_options(&tool, CSV_OPTIONS);
    tool_start(&tool, argc, argv);
    options_require("target");
    options_require("out");
    given_date_format();
    tool_input();
    settings.target = last_name(option_names("--target"));
    settings.positive = given_recoder()->positive;
    if (settings.positive && settings.task == TASK_REGRESS)
        fail_usage("--positive makes two classes, so it cannot go with --task regress");
    settings.title = basename(tool_input_name());
    study_run(&settings, stdout);
    return tool_finish();
}
