#include "study/study.h"
#include "base/text.h"
#include "cli/csv_options.h"
#include "cli/date_option.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "frame/predicted.h"

#include <math.h>

static StudySettings settings = {
    .task = TASK_BY_TARGET, .test = 0.3, .level = 0.9, .cost_ratio = 1, .minutes = NAN};
static size_t seed;
static bool only_checks;

static const Option OPTIONS[] = {
    {"out", "DIR", "the folder to write; another study there is replaced", .text = &settings.out},
    {"task", "KIND", "what the target holds (default by its values)", .choice = &settings.task,
     .choices = TASK_NAMES},
    {"transform", "NAME",
     "the scale to model values on; auto is log if they are positive and skewed",
     .choice = &settings.scale, .choices = SCALE_NAMES},
    {"categorical", "NAME", "treat these columns as categories", .text = LOOKED_UP,
     .takes_list = true},
    {"by-time", "NAME", "test on the latest rows by this column of numbers or dates",
     .text = &settings.time},
    {"group", "NAME", "keep rows that share this column's value together; it is not a feature",
     .text = &settings.group},
    {"random", NULL, "test on random rows, whatever time or groups are found",
     .flag = &settings.is_random},
    {"check", NULL,
     "only look for time, groups and leaks, and write what is found; it needs no --out",
     .flag = &only_checks},
    {"weight", "NAME",
     "count each row by this column, in the fits and the scores; it is not a feature",
     .text = &settings.weight},
    {"models", "NAME", "try only these, as the scoreboard names them", .text = LOOKED_UP,
     .takes_list = true},
    {"minutes", "N", "leave out the models that would make the study take longer than about this",
     .number = &settings.minutes, .range = POSITIVE},
    {"test", "F", "the share of the rows to test on, in place of a table's own .set",
     .number = &settings.test, .range = {0, 1, true, true}},
    {"level", "P", "of the intervals or sets", .number = &settings.level,
     .range = {0, 1, true, true}},
    {"cost-ratio", "R", "for two classes, the cost of a miss over that of a false alarm",
     .number = &settings.cost_ratio, .range = POSITIVE},
    {"seed", "N", "of the split and the models", .count = &seed, .range = SEEDS},
    {0}};

static Tool tool = {
    .name = "study",
    .summary = "try the likely models on a CSV file, and write a report and the best model",
    .description = "Reads the file as from-csv does, holds some rows out, and picks a model by "
                   "cross-validation on the rest. It holds out the latest rows, or whole groups, "
                   "where it measures that random rows would flatter the model. The folder gets "
                   "README.md, a self-contained report.html, "
                   "best.model for predict, which is refitted on all rows, scoreboard.tsv, and "
                   "every stage with its command. The scoreboard "
                   "also goes to stdout. --target and --out are required.",
    .example = "kp synth sine --rows 60 > sine.tsv && kp study sine.tsv --target .y --out sine",
    .file = "FILE",
    .options = OPTIONS};

int main(int argc, char **argv) {
    tool_add_options(&tool, DATE_OPTIONS);
    tool_add_options(&tool, CSV_OPTIONS);
    tool_start(&tool, argc, argv);
    options_require("target");
    if (!only_checks)
        options_require("out");
    options_exclude("by-time", "group");
    options_exclude("by-time", "random");
    options_exclude("group", "random");
    given_date_format();
    tool_input();
    settings.target = last_name(option_names("--target"));
    settings.positive = given_recoder()->positive;
    if (settings.positive && settings.task == TASK_REGRESS)
        fail_usage("--positive makes two classes, so it cannot go with --task regress");
    settings.title = basename(tool_input_name());
    (only_checks ? study_check : study_run)(&settings, stdout);
    return tool_finish();
}
