// Scores and explains tested.model on the test rows, and draws the figures.
#include "cli/pipe.h"
#include "plot/columns.h"
#include "study/phases/fitting.h"

#define RANKING "stages/ranking.tsv"
#define IMPORTANCE "stages/importance.tsv"

// explain predicts each row many times over, so it gets only so many.
enum { ROWS_FOR_IMPORTANCE = 1000, ROWS_FOR_EFFECT = 200, MOST_EFFECTS = 4 };

typedef struct {
    const char *title, *x, *y; // each may be NULL
} Labels;

// A study is still worth having without its figures, so an error is only noted.
static void draw(Study *study, const char *kind, const char *in, const char *name, Labels labels) {
    Words command = words_of(phrase("plot %s --output plots/%s.png", kind, name));
    add_option(&command, "--title", labels.title);
    add_option(&command, "--xlabel", labels.x);
    add_option(&command, "--ylabel", labels.y);
    const StudyStep step = {.in = in, .out = phrase("stages/plot-%s", name)};
    const char *error = step_try(command, step);
    remove(step.out);
    if (!study->no_figures)
        study->no_figures = error;
}

static void draw_scoreboard(Study *study) {
    FILE *file = file_create(RANKING);
    fputs("model\tvalue\tlow\thigh\n", file);
    for (size_t k = 0; k < study->ranked_count; k++) {
        const Estimate e = study->ranked[k]->test;
        fprintf(file, "%s\t%.6g\t%.6g\t%.6g\n", study->ranked[k]->name, e.value, e.low, e.high);
    }
    file_finish(file, RANKING);
    draw(study, "scoreboard", RANKING, "scoreboard",
         (Labels){.title = "The test rows, with 95% intervals",
                  .x = selection_metric(study)->title});
}

static Words explain_command(int rows) {
    Words command = words_of(phrase("explain --load " TESTED_MODEL " --rows %d", rows));
    add_given(&command, "--weight");
    return command;
}

// Categories are listed down the figure, so their effect runs across it.
static void draw_effect(Study *study, const char *column) {
    const char *name = phrase("effect-%zu", ++study->effects),
               *path = phrase("stages/%s.tsv", name);
    Words command = explain_command(ROWS_FOR_EFFECT);
    add_option(&command, "--effect", column);
    const Table *effect = step_read(command, (StudyStep){.in = HELD_OUT, .out = path});
    const bool is_categorical = !is_continuous(effect->columns[0]);
    const char *label = is_regression(study) ? phrase("mean predicted %s", study->settings->target)
                        : has_two_classes(study)
                            ? phrase("mean probability of %s", positive_class(study))
                            : "mean probability";
    draw(study, "effect", path, name,
         (Labels){.title = phrase("The effect of %s", column),
                  .x = is_categorical ? label : column,
                  .y = is_categorical ? NULL : label});
}

static void explain_best(Study *study) {
    Words command = explain_command(ROWS_FOR_IMPORTANCE);
    add_number(&command, "--repeats", study->test_rows < ROWS_FOR_IMPORTANCE / 2 ? 3 : 1);
    study->no_importance = step_try(command, (StudyStep){.in = HELD_OUT, .out = IMPORTANCE});
    if (study->no_importance)
        return;
    const Table *importance = study->importance = pooled_table(read_table_file(IMPORTANCE));
    draw(study, "importance", IMPORTANCE, "importance",
         (Labels){.x = phrase("rise in %s when shuffled", importance_metric(study)->title)});
    for (size_t i = 0; i < importance->rows && study->effects < MOST_EFFECTS; i++)
        if (number_at(importance, "low", i) > 0)
            draw_effect(study, cell(importance->columns[0], i));
}

static void draw_errors(Study *study) {
    if (is_regression(study)) {
        const char *predicted = phrase("predicted %s", study->settings->target);
        const char *actual = phrase("actual %s", study->settings->target);
        draw(study, "predicted", PREDICTED, "predicted", (Labels){.x = predicted, .y = actual});
        draw(study, "residuals", PREDICTED, "residuals", (Labels){.x = predicted});
    } else if (has_two_classes(study)) {
        draw(study, "reliability", PREDICTED, "reliability",
             (Labels){.x = phrase("predicted probability of %s", positive_class(study))});
        draw(study, "roc", PREDICTED, "roc", (Labels){0});
    } else {
        draw(study, "reliability", PREDICTED, "reliability", (Labels){0});
    }
}

static const Table *score_predictions(const Study *study, const char *flags, const char *out) {
    return step_read(score_command(study, flags), (StudyStep){.in = PREDICTED, .out = out});
}

// score adds up .mean if there is one, but .pred only if it is told that the target is a count.
static Estimate total_ratio_of(const char *flags, StudyStep step) {
    Words command = words_of(phrase("score --task count %s", flags));
    add_given(&command, "--weight");
    return estimate_of(step_read(command, step), "total_ratio");
}

static void measure_totals(Study *study) {
    study->total_ratio = estimate_of(study->scores, "total_ratio");
    if (!is_regression(study) || has_negative_target(study->split)) {
        study->total_ratio.value = NAN;
        return;
    }
    if (isnan(study->total_ratio.value))
        study->total_ratio =
            total_ratio_of("--ci", (StudyStep){.in = PREDICTED, .out = "stages/total.tsv"});
    const StudyStep step = {.in = final_table(study, &study->baseline),
                            .out = file_of(&study->baseline, "total.tsv")};
    study->baseline_total_ratio = total_ratio_of("", step).value;
}

void diagnose_best(Study *study) {
    note("explaining %s", study->best->name);
    step_run(words_of("predict --load " TESTED_MODEL),
             (StudyStep){.in = HELD_OUT, .out = PREDICTED});
    study->scores = score_predictions(study, "--ci", "stages/score.tsv");
    measure_totals(study);
    if (!study->no_intervals)
        measure_coverage(study);
    if (!is_regression(study))
        study->confusion = score_predictions(study, "--curve confusion", "stages/confusion.tsv");
    draw_scoreboard(study);
    explain_best(study);
    draw_errors(study);
    if (study->no_figures)
        warn("figures are missing: %s", study->no_figures);
}
