#include "score/score.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "score/projection.h"

static ScoreSettings settings;

static const Option OPTIONS[] = {
    {"set", "NAME", "the rows to score (default test, or all without a .set)",
     .choice = &settings.set, .choices = SET_NAMES},
    {"of", "NAME", "score the learner that had --as NAME", .text = &settings.learner},
    {"cv", NULL, "score the out-of-fold columns, on the train rows",
     .flag = &settings.is_out_of_fold},
    {"task", "KIND",
     "what .pred is (default as .fit_task says, or else class if the train rows' target is text or "
     "has two values)",
     .choice = &settings.task, .choices = TASK_NAMES},
    {"bins", "N", "for ece, max_gap and the binned curves", .count = &settings.bins,
     .range = BETWEEN(1, 1e5)},
    {"curve", "KIND", "write this table instead of the metrics", .choice = &settings.curve,
     .choices = CURVE_NAMES},
    {"by", "NAME", "score each value of this column apart", .text = LOOKED_UP},
    {"weight", "NAME", "count each row as many times as this column says", .text = LOOKED_UP},
    {"against", "FILE",
     "subtract the metrics of another model's table of the same rows; with --ci, "
     "the interval is paired",
     .text = &settings.rival_name},
    {"ci", NULL,
     "add the 95% bootstrap interval, as low and high. It resamples whole groups of .by_group, or "
     "stretches of .by_time",
     .flag = &settings.wants_ci},
    {"resamples", "N", "of the bootstrap", .count = &settings.resamples, .range = BETWEEN(10, 1e6)},
    {"seed", "N", "of the bootstrap", .count = &settings.seed, .range = SEEDS},
    {0}};

static Tool tool = {
    .name = "score",
    .summary = "measure predictions against the target",
    .description = "Writes metric and value rows, starting with n. Values: rmse, mae, r2 and, with "
                   ".sd, coverage95, nlpd. "
                   "Two classes: auc, accuracy, hinge; with .prob, logloss, brier, ece, max_gap, "
                   "mean_prob, base_rate; then precision, recall, f1, average_precision, "
                   "calibration_slope, and the count positive:LABEL. A .class there overrides the "
                   "sign of .pred. Many classes: accuracy, macro_f1, and the counts "
                   "confusion:ACTUAL:PREDICTED; then, with .prob=LABEL, logloss, brier, ece, top2. "
                   "After conformal: coverage, and width or set_size. Last, for counts with "
                   "predictions above 0, or with --task count: poisson_deviance. An "
                   "undefined value is NaN, with the reason on stderr.",
    .example = "kp synth blobs | kp split | kp linear --loss logistic | kp score --ci",
    .options = OPTIONS};

int main(int argc, char **argv) {
    settings = SCORE_DEFAULTS;
    tool_start(&tool, argc, argv);
    settings.weight = option_names("--weight");
    settings.by = option_names("--by");
    options_exclude("cv", "set");
    options_exclude("curve", "ci");
    options_exclude("curve", "against");
    Table *table = pipe_read_needed(&(Needs){score_plan, &settings, .thin = score_thin});
    if (settings.learner)
        unname_learner(table, settings.learner);
    Table *rival = settings.rival_name ? read_table_file(settings.rival_name) : NULL;
    score_table(stdout, table, rival, given_recoder(), &settings);
    if (rival)
        table_free(rival);
    table_free(table);
    return tool_finish();
}
