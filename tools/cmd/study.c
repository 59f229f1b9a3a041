#include "study/study.h"
#include "base/text.h"
#include "cli/csv_options.h"
#include "cli/tool.h"
#include "frame/labels.h"
#include "frame/schema.h"

#include <math.h>

typedef struct {
    StudySettings study;
    CsvOptions csv;
    size_t seed;
    bool only_checks;
} Settings;

static const Option OPTIONS[] = {
    {"--out", "DIR", "the folder to write; another study there is replaced",
     .into = FIELD(Settings, study.out)},
    {"--task", "KIND", "what the target holds (default by its values)",
     .into = FIELD(Settings, study.task), .choices = TASK_NAMES},
    {"--transform", "NAME",
     "the scale to model values on; auto is log if they are positive and skewed",
     .into = FIELD(Settings, study.scale), .choices = SCALE_NAMES},
    {"--loss", "NAME",
     "what to fit values by; auto is poisson for counts, and tweedie for amounts that are often 0",
     .into = FIELD(Settings, study.loss), .choices = FIT_LOSS_NAMES},
    {"--exposure", "NAME",
     "multiply the expected count or amount by this column, such as the years at risk; it is not a "
     "feature, and new rows need it",
     .into = FIELD(Settings, study.exposure)},
    {"--categorical", "NAME", "treat these columns as categories",
     .into = FIELD(Settings, study.categorical), .takes_list = true},
    {"--by-time", "NAME", "test on the latest rows by this column of numbers or dates",
     .into = FIELD(Settings, study.time)},
    {"--group", "NAME", "keep rows that share this column's value together; it is not a feature",
     .into = FIELD(Settings, study.group)},
    {"--random", NULL, "test on random rows, whatever time or groups are found",
     .into = FIELD(Settings, study.is_random)},
    {"--check", NULL,
     "only look for time, groups and leaks, and write what is found; it needs no --out",
     .into = FIELD(Settings, only_checks)},
    {"--weight", "NAME",
     "count each row by this column, in the fits and the scores; it is not a feature",
     .into = FIELD(Settings, study.weight)},
    {"--models", "NAME", "try only these, as the scoreboard names them",
     .into = FIELD(Settings, study.models), .takes_list = true},
    {"--minutes", "N", "leave out the models that would make the study take longer than about this",
     .into = FIELD(Settings, study.minutes), .range = POSITIVE},
    {"--test", "F", "the share of the rows to test on, in place of a table's own .set",
     .into = FIELD(Settings, study.test), .range = {0, 1, true, true}},
    {"--level", "P", "of the intervals or sets", .into = FIELD(Settings, study.level),
     .range = {0, 1, true, true}},
    {"--cost-ratio", "R", "for two classes, the cost of a miss over that of a false alarm",
     .into = FIELD(Settings, study.cost_ratio), .range = POSITIVE},
    {"--seed", "N", "of the split and the models", .into = FIELD(Settings, seed), .range = SEEDS},
    {0}};

static const Tool TOOL = {
    .name = "study",
    .summary = "try the likely models on a CSV file, and write a report and the best model",
    .description = "Reads the file as from-csv does, holds some rows out, and picks a model by "
                   "cross-validation on the rest. It holds out the latest rows, or whole groups, "
                   "where it measures that random rows would flatter the model. Counts and amounts "
                   "get a loss that suits them. The report says whether the intervals hold in each "
                   "group, and whether the total is right. The folder gets "
                   "README.md, a self-contained report.html, "
                   "best.model for predict, which is refitted on all rows, scoreboard.tsv, and "
                   "every stage with its command. The scoreboard "
                   "also goes to stdout. --target and --out are required.",
    .example = "kp synth sine --rows 60 > sine.tsv && kp study sine.tsv --target .y --out sine",
    .file = "FILE",
    .options = {{OPTIONS, 0},
                {DATE_OPTIONS, offsetof(Settings, study.date_format)},
                {CSV_OPTIONS, offsetof(Settings, csv)}}};

// A count or an amount is fitted on its own scale, and is never a class.
static void settle_log_link(StudySettings *study) {
    if (!asks_for_log_link(study))
        return;
    const char *asked = study->exposure             ? "--exposure"
                        : study->task == TASK_COUNT ? "--task count"
                                                    : "this --loss";
    const char *clash = study->positive              ? "--positive"
                        : study->task == TASK_CLASS  ? "--task class"
                        : study->loss == FIT_SQUARED ? "--loss squared"
                        : study->scale == SCALE_LOG || study->scale == SCALE_LOG1P ? "--transform"
                                                                                   : NULL;
    if (clash)
        fail_usage("%s is for counts or amounts as they stand, so it cannot go with %s", asked,
                   clash);
    if (study->exposure && text_equals(study->exposure, study->target))
        fail_usage("the target cannot be its own --exposure");
    study->scale = SCALE_NONE;
}

int main(int argc, char **argv) {
    Settings settings = {.study = {.task = TASK_BY_TARGET,
                                   .test = 0.3,
                                   .level = 0.9,
                                   .cost_ratio = 1,
                                   .minutes = NAN},
                         .csv = {.csv = CSV_DEFAULTS}};
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    options_require(given, "--target");
    if (!settings.only_checks)
        options_require(given, "--out");
    options_exclude(given, "--by-time", "--group");
    options_exclude(given, "--by-time", "--random");
    options_exclude(given, "--group", "--random");
    tool_input();
    settings.study.target = last_name(tool_common()->roles.target);
    settings.study.is_test_given = option_given(given, "--test") != NULL;
    settings.study.positive = tool_recoder()->positive;
    if (settings.study.positive && settings.study.task == TASK_REGRESS)
        fail_usage("--positive makes two classes, so it cannot go with --task regress");
    settle_log_link(&settings.study);
    if (settings.study.loss == FIT_SQUARED &&
        (settings.study.positive || settings.study.task == TASK_CLASS))
        fail_usage("--loss is for values, so it cannot go with --positive or --task class");
    settings.study.title = basename(tool_input_name());
    (settings.only_checks ? study_check : study_run)(&settings.study, stdout);
    return tool_finish();
}
