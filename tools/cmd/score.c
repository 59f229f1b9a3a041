#include "score/score.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "score/projection.h"

static const Option OPTIONS[] = {
    {"--set", "NAME", "the rows to score (default test, or all without a .set)",
     .into = FIELD(ScoreSettings, set), .choices = SET_NAMES},
    {"--of", "NAME", "score the learner that had --as NAME", .into = FIELD(ScoreSettings, learner)},
    {"--cv", NULL, "score the out-of-fold columns, on the train rows",
     .into = FIELD(ScoreSettings, is_out_of_fold)},
    {"--task", "KIND",
     "what .pred is (default as .fit_task says, or else class if the train rows' target is text or "
     "has two values)",
     .into = FIELD(ScoreSettings, task), .choices = TASK_NAMES},
    {"--bins", "N", "for ece, max_gap and the binned curves", .into = FIELD(ScoreSettings, bins),
     .range = BETWEEN(1, 1e5)},
    {"--curve", "KIND", "write this table instead of the metrics",
     .into = FIELD(ScoreSettings, curve), .choices = CURVE_NAMES},
    {"--by", "NAME", "score each value of this column apart", .into = FIELD(ScoreSettings, by)},
    {"--weight", "NAME", "count each row as many times as this column says",
     .into = FIELD(ScoreSettings, weight)},
    {"--cost-ratio", "R",
     "add the mean cost, if a miss costs R and a false alarm 1; for values, a unit short and a "
     "unit over",
     .into = FIELD(ScoreSettings, cost_ratio), .range = POSITIVE},
    {"--power", "P", "above 1, give tweedie_deviance of this power in place of poisson_deviance",
     .into = FIELD(ScoreSettings, power), .range = {1, 2, false, true}},
    {"--against", "FILE",
     "subtract the metrics of another model's table of the same rows; with --ci, "
     "the interval is paired",
     .into = FIELD(ScoreSettings, rival_name)},
    {"--ci", NULL,
     "add the 95% bootstrap interval, as low and high. It resamples whole groups of .by_group, or "
     "stretches of .by_time",
     .into = FIELD(ScoreSettings, wants_ci)},
    {"--resamples", "N", "of the bootstrap", .into = FIELD(ScoreSettings, resamples),
     .range = BETWEEN(10, 1e6)},
    {"--seed", "N", "of the bootstrap", .into = FIELD(ScoreSettings, seed), .range = SEEDS},
    {0}};

static const Tool TOOL = {
    .name = "score",
    .summary = "measure predictions against the target",
    .description = "Writes metric and value rows, starting with n. Values: rmse, mae, r2 and, with "
                   ".sd, coverage95, nlpd. "
                   "Two classes: auc, accuracy, hinge; with .prob, logloss, brier, ece, max_gap, "
                   "mean_prob, base_rate; then precision, recall, f1, average_precision, "
                   "calibration_slope, and the count positive:LABEL. A .class there overrides the "
                   "sign of .pred. Many classes: accuracy, macro_f1, and the counts "
                   "confusion:ACTUAL:PREDICTED; then, with .prob=LABEL, logloss, brier, ece, top2. "
                   "After conformal: coverage, and width or set_size. For counts with "
                   "predictions above 0, or with --task count: poisson_deviance. With .q=LEVEL or "
                   ".sd: pinball, crps. With .mean, or for the task count: total_ratio. With "
                   "--cost-ratio: cost. An undefined value is NaN, with the reason on stderr.",
    .example = "kp synth blobs | kp split | kp linear --loss logistic | kp score --ci",
    .options = {{OPTIONS, 0}}};

int main(int argc, char **argv) {
    ScoreSettings settings = SCORE_DEFAULTS;
    const Options *given = tool_start(&TOOL, &settings, argc, argv);
    options_exclude(given, "--cv", "--set");
    options_exclude(given, "--curve", "--ci");
    options_exclude(given, "--curve", "--against");
    options_exclude(given, "--curve", "--cost-ratio");
    Table *table = pipe_read_needed(&(Needs){score_plan, &settings, .thin = score_thin});
    if (settings.learner)
        unname_learner(table, settings.learner);
    Table *rival = settings.rival_name ? read_table_file(settings.rival_name) : NULL;
    score_table(stdout, table, rival, &settings);
    if (rival)
        table_free(rival);
    table_free(table);
    return tool_finish();
}
