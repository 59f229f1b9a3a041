// What tested.model does on the test rows, and the figures.
#include "base/memory.h"
#include "base/text.h"
#include "cli/pipe.h"
#include "frame/predicted.h"
#include "plot/columns.h"
#include "study/files.h"
#include "study/findings.h"

// Explaining predicts every row many times over.
enum { ROWS_TO_SHUFFLE = 1000, ROWS_TO_AVERAGE = 200 };

static Table *table_from(Words command, const char *in, const char *out) {
    step_run_and_free(command, (Step){in, out, NULL, false});
    return read_table_file(out);
}

typedef struct {
    const char *title, *x, *y; // each may be NULL
} Labels;

// A study is still worth having without its figures.
static void draw(Findings *findings, const char *kind, const char *in, const char *name,
                 Labels labels) {
    Words command = command_of("plot %s --output plots/%s.png", kind, name);
    words_add_option(&command, "title", labels.title);
    words_add_option(&command, "xlabel", labels.x);
    words_add_option(&command, "ylabel", labels.y);
    char *log = text_format("stages/plot-%s", name);
    char *error = step_try_and_free(command, (Step){in, log, NULL, false});
    remove(log);
    FREE(log);
    if (findings->no_figures)
        FREE(error);
    else
        findings->no_figures = error;
}

static void draw_scoreboard(Findings *findings) {
    const Measure *measure = measure_for(findings);
    FILE *file = file_create("stages/ranking.tsv");
    fputs("model\tvalue\tlow\thigh\n", file);
    const Candidate *ranked[MOST_CANDIDATES];
    for (size_t k = 0, count = rank_candidates(findings, ranked); k < count; k++) {
        const Estimate e = ranked[k]->test;
        fprintf(file, "%s\t%.6g\t%.6g\t%.6g\n", ranked[k]->name, e.value, e.low, e.high);
    }
    file_finish(file, "stages/ranking.tsv");
    draw(findings, "scoreboard", "stages/ranking.tsv", "scoreboard",
         (Labels){"The test rows, with 95% intervals", measure->title, NULL});
}

static char *effect_label(const Findings *findings) {
    if (findings->task.kind == PREDICTS_VALUES)
        return text_format("mean predicted %s", findings->settings->target);
    if (findings->task.kind == PREDICTS_MANY_CLASSES)
        return text_copy("mean probability");
    return text_format("mean probability of %s", positive_label_of(findings));
}

static Words explain_command(int rows) {
    Words command = command_of("explain --load " TESTED_MODEL " --rows %d", rows);
    words_add_given(&command, "weight");
    return command;
}

static void draw_effect(Findings *findings, const char *column) {
    char *name = text_format("effect-%zu", ++findings->effects),
         *path = text_format("stages/%s.tsv", name);
    Words command = explain_command(ROWS_TO_AVERAGE);
    words_add_option(&command, "effect", column);
    Table *effect = table_from(command, HELD_OUT, path);
    const bool is_sideways = !has_axis(effect, effect->columns[0]);
    table_free(effect);
    char *title = text_format("The effect of %s", column), *label = effect_label(findings);
    draw(findings, "effect", path, name,
         is_sideways ? (Labels){title, label, NULL} : (Labels){title, column, label});
    FREE(title);
    FREE(label);
    FREE(path);
    FREE(name);
}

static void explain_best(Findings *findings) {
    Words command = explain_command(ROWS_TO_SHUFFLE);
    words_add_number(&command, "repeats", findings->test_rows < ROWS_TO_SHUFFLE / 2 ? 3 : 1);
    findings->no_importance =
        step_try_and_free(command, (Step){HELD_OUT, "stages/importance.tsv", NULL, false});
    if (findings->no_importance)
        return;
    const Table *importance = findings->importance = read_table_file("stages/importance.tsv");
    char *label = text_format("rise in %s when shuffled", loss_for(findings)->title);
    draw(findings, "importance", "stages/importance.tsv", "importance", (Labels){.x = label});
    FREE(label);
    for (size_t i = 0; i < importance->rows && findings->effects < MOST_EFFECTS; i++)
        if (number_at(importance, "low", i) > 0)
            draw_effect(findings, cell(importance->columns[0], i));
}

static void draw_errors(Findings *findings) {
    const int kind = findings->task.kind;
    if (kind != PREDICTS_VALUES) {
        char *label = kind == PREDICTS_TWO_CLASSES
                          ? text_format("predicted probability of %s", positive_label_of(findings))
                          : NULL;
        draw(findings, "reliability", PREDICTED, "reliability", (Labels){.x = label});
        if (kind == PREDICTS_TWO_CLASSES)
            draw(findings, "roc", PREDICTED, "roc", (Labels){0});
        FREE(label);
        return;
    }
    char *predicted = text_format("predicted %s", findings->settings->target);
    char *actual = text_format("actual %s", findings->settings->target);
    draw(findings, "predicted", PREDICTED, "predicted", (Labels){NULL, predicted, actual});
    draw(findings, "residuals", PREDICTED, "residuals", (Labels){.x = predicted});
    FREE(predicted);
    FREE(actual);
}

void diagnose_best(Findings *findings) {
    note("explaining %s", findings->best->name);
    step_run_and_free(command_of("predict --load " TESTED_MODEL),
                      (Step){HELD_OUT, PREDICTED, NULL, false});
    findings->scores = table_from(score_command(findings, "--ci"), PREDICTED, "stages/score.tsv");
    if (!findings->no_intervals)
        findings->coverage = table_from(score_command(findings, "--curve coverage --bins 5"),
                                        PREDICTED, "stages/coverage.tsv");
    if (findings->task.kind != PREDICTS_VALUES)
        findings->confusion = table_from(score_command(findings, "--curve confusion"), PREDICTED,
                                         "stages/confusion.tsv");
    draw_scoreboard(findings);
    explain_best(findings);
    draw_errors(findings);
}
