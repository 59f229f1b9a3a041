#include "study/study.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/predicted.h"
#include "study/files.h"
#include "study/folder.h"
#include "study/sections.h"
#include "table/cells.h"

enum { LONGEST_DATASET = 40 };

static const char *const TASK_TITLES[] = {[PREDICTS_VALUES] = "values",
                                          [PREDICTS_TWO_CLASSES] = "two classes",
                                          [PREDICTS_MANY_CLASSES] = "many classes"};

// The file's name without its ending, in letters, digits and dashes.
static char *dataset_name(const char *title) {
    const char *ending = strrchr(title, '.');
    char *name = NEW(char, LONGEST_DATASET + 2);
    size_t length = 0;
    for (const char *c = title; *c && c != ending && length < LONGEST_DATASET; c++)
        if (is_letter(*c) || strchr(DIGITS, *c))
            name[length++] = *c;
        else if (length > 0 && name[length - 1] != '-')
            name[length++] = '-';
    name[length - (length > 0 && name[length - 1] == '-')] = '\0';
    if (*name)
        return name;
    free(name);
    return text_copy("data");
}

static void write_scores(FILE *out, const Findings *findings, const char *dataset,
                         const Candidate *candidate) {
    static const char *const METRICS[] = {"auc", "accuracy", "macro_f1",   "rmse",
                                          "mae", "r2",       "coverage95", "logloss"};
    for (size_t m = 0; candidate->scores && m < LENGTH(METRICS); m++) {
        const Estimate e = estimate_of(candidate->scores, METRICS[m]);
        if (!isnan(e.value))
            fprintf(out, "%s\t%s\t%zu\t%s\t%.6g\t%.6g\t%.6g\n", dataset, candidate->name,
                    min_size(candidate->sample, findings->train_rows), METRICS[m], e.value, e.low,
                    e.high);
    }
}

static void write_all_scores(FILE *out, const Findings *findings) {
    char *dataset = dataset_name(findings->settings->title);
    fputs("dataset\tmodel\ttrain_rows\tmetric\tvalue\tlow\thigh\n", out);
    for (size_t k = 0; k < findings->roster.count; k++)
        write_scores(out, findings, dataset, &findings->roster.at[k]);
    write_scores(out, findings, dataset, &findings->baseline);
    free(dataset);
}

static void write_files(const Findings *findings) {
    FILE *scoreboard = file_create("scoreboard.tsv");
    write_all_scores(scoreboard, findings);
    file_finish(scoreboard, "scoreboard.tsv");
    char *title =
        text_format("Predicting %s from %s", findings->settings->target, findings->settings->title);
    Document document = document_open(title);
    write_recommendation(&document, findings);
    write_data(&document, findings);
    write_scoreboard(&document, findings);
    write_behaviour(&document, findings);
    document_close(&document);
    free(title);
}

// Before the models, so that a user can stop a study that has misread the file.
static void announce(const Findings *findings) {
    char *remark = task_remark(findings);
    if (remark)
        warn("%s", remark);
    free(remark);
    for (size_t k = 0; k < findings->remarks.count; k++)
        warn("%s", findings->remarks.at[k]);
    note("predicting %s%s from %zu features, on %zu train rows", TASK_TITLES[findings->task.kind],
         is_rescaled(findings) ? ", by their logarithm," : "", findings->features,
         findings->train_rows);
}

void study_run(const StudySettings *settings, FILE *out) {
    Folder folder = folder_begin(settings->out);
    Findings findings = {.settings = settings};
    prepare_tables(&findings);
    announce(&findings);
    hold_contest(&findings);
    diagnose_best(&findings);
    if (findings.no_figures)
        warn("figures are missing: %s", findings.no_figures);
    write_files(&findings);
    folder_finish(&folder);
    write_all_scores(out, &findings);
    note("%s is recommended; the report is %s/report.html", findings.best->name, settings->out);
    findings_free(&findings);
}
