#include "study/study.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/output.h"
#include "frame/predicted.h"
#include "study/files.h"
#include "study/folder.h"
#include "study/sections.h"
#include "table/cells.h"

#include <math.h>
#include <sys/stat.h>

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
    FREE(name);
    return text_copy("data");
}

static void write_scores(FILE *out, const Findings *findings, const char *dataset,
                         const Candidate *candidate) {
    static const char *const METRICS[] = {"auc", "accuracy", "macro_f1",   "rmse",
                                          "mae", "r2",       "coverage95", "logloss"};
    for (size_t m = 0; candidate->scores && m < LENGTH(METRICS); m++) {
        const Estimate e = test_estimate(findings, candidate, METRICS[m]);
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
    FREE(dataset);
}

static void write_files(const Findings *findings) {
    FILE *scoreboard = file_create("scoreboard.tsv");
    write_all_scores(scoreboard, findings);
    file_finish(scoreboard, "scoreboard.tsv");
    char *title =
        text_format("Predicting %s from %s", findings->settings->target, findings->settings->title);
    Document document = document_open(title);
    write_leaks(&document, findings);
    write_recommendation(&document, findings);
    write_data(&document, findings);
    write_scoreboard(&document, findings);
    write_behaviour(&document, findings);
    document_close(&document);
    FREE(title);
}

static void warn_and_free(char *remark) {
    if (remark)
        warn("%s", remark);
    FREE(remark);
}

// Before the models, so that a user can stop a study that has misread the file.
static void announce(const Findings *findings) {
    const Suspect *respected = findings->respected;
    warn_and_free(task_remark(findings));
    for (size_t k = 0; k < findings->remarks.count; k++)
        warn("%s", findings->remarks.at[k]);
    warn_and_free(unheeded_remark(findings));
    for (size_t k = 0; k < findings->leaks.columns.count; k++)
        warn("column '%.200s' is a likely leak: it %s", findings->leaks.columns.at[k],
             findings->leaks.signs.at[k]);
    char *rows = rows_in_words(findings);
    if (respected && !findings->was_told)
        note("testing on %s, where a quick model's error is %s, and %s on random rows", rows,
             shown(respected->respectful_error).text, shown(respected->random_error).text);
    else
        note("testing on %s", rows);
    FREE(rows);
}

static void write_checks(FILE *out, const Findings *findings) {
    const Suspects *suspects = &findings->suspects;
    fputs("column\tsuspected\trandom_error\theld_out_error\tfinding\n", out);
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++)
        fprintf(out, "%s\t%s\t%.6g\t%.6g\t%s\n", s->name,
                s->is_time       ? "time"
                : s->is_category ? "category"
                                 : "group",
                s->random_error, s->respectful_error,
                s == findings->respected ? "respected"
                : s->matters             ? "matters"
                                         : "harmless");
    for (size_t k = 0; k < findings->leaks.columns.count; k++)
        fprintf(out, "%s\tleak\tNA\tNA\tmatters\n", findings->leaks.columns.at[k]);
}

static Findings examine_table(const StudySettings *settings) {
    const double seconds = isnan(settings->minutes) ? INFINITY : 60 * settings->minutes;
    Findings findings = {
        .settings = settings, .deadline = seconds_now() + seconds, .scale = settings->scale};
    read_source(&findings);
    hold_rows_out(&findings);
    return findings;
}

void study_check(const StudySettings *settings, FILE *out) {
    folder_begin_unseen();
    Findings findings = examine_table(settings);
    announce(&findings);
    write_checks(out, &findings);
    findings_free(&findings);
    scratch_remove();
}

// What reads a pipe may look for the folder at once. Any other output is written first, so that its
// failure leaves the last study as it was.
static void hand_over(Folder *folder, FILE *out, const Findings *findings) {
    struct stat status = {0};
    const bool is_piped = fstat(fileno(out), &status) == 0 && S_ISFIFO(status.st_mode);
    if (is_piped)
        folder_finish(folder);
    write_all_scores(out, findings);
    flush_or_fail(out, "the output");
    if (!is_piped)
        folder_finish(folder);
}

void study_run(const StudySettings *settings, FILE *out) {
    Folder folder = folder_begin(settings->out);
    Findings findings = examine_table(settings);
    const char *error = prepare_inputs(&findings);
    if (error)
        fail("%s", error);
    announce(&findings);
    note("predicting %s%s from %zu features, on %zu train rows", TASK_TITLES[findings.task.kind],
         is_rescaled(&findings) ? ", by their logarithm," : "", findings.features,
         findings.train_rows);
    hold_contest(&findings);
    try_without_leaks(&findings);
    refit_best(&findings);
    diagnose_best(&findings);
    if (findings.no_figures)
        warn("figures are missing: %s", findings.no_figures);
    write_files(&findings);
    hand_over(&folder, out, &findings);
    note("%s is recommended; the report is %s/report.html", findings.best->name, settings->out);
    findings_free(&findings);
}
