// The tables that a study writes for other programs.
#include "base/memory.h"
#include "base/text.h"
#include "study/report/report.h"
#include "table/cells.h"

#include <math.h>

enum { LONGEST_DATASET = 40 };

// The file's name without its ending, in letters, digits and dashes.
static const char *dataset_name(const char *title) {
    const char *ending = strrchr(title, '.');
    char name[LONGEST_DATASET];
    int length = 0;
    for (const char *c = title; *c && c != ending && length < LONGEST_DATASET; c++)
        if (is_letter(*c) || strchr(DIGITS, *c))
            name[length++] = *c;
        else if (length > 0 && name[length - 1] != '-')
            name[length++] = '-';
    return length > 0 ? phrase("%.*s", length - (name[length - 1] == '-'), name) : "data";
}

static void write_scores(FILE *out, const Study *study, const Candidate *candidate) {
    Words metrics = words_of("auc accuracy macro_f1 rmse mae r2 coverage95 logloss");
    if (has_log_link(study))
        words_add(&metrics, selection_metric(study)->name);
    words_add(&metrics, "total_ratio");
    const char *dataset = dataset_name(study->settings->title);
    for (size_t m = 0; candidate->scores && m < metrics.count; m++) {
        const bool is_of_median = candidate == &study->baseline && is_regression(study) &&
                                  text_equals(metrics.at[m], "mae");
        const Estimate e =
            is_of_median ? study->median_mae : estimate_of(candidate->scores, metrics.at[m]);
        if (!isnan(e.value))
            fprintf(out, "%s\t%s\t%zu\t%s\t%.6g\t%.6g\t%.6g\n", dataset, candidate->name,
                    candidate->is_sampled ? SAMPLE_ROWS : study->train_rows, metrics.at[m], e.value,
                    e.low, e.high);
    }
}

void write_scoreboard_tsv(FILE *out, const Study *study) {
    fputs("dataset\tmodel\ttrain_rows\tmetric\tvalue\tlow\thigh\n", out);
    for (size_t k = 0; k < study->candidates.count; k++)
        write_scores(out, study, &study->candidates.at[k]);
    write_scores(out, study, &study->baseline);
}

void write_checks_tsv(FILE *out, const Study *study) {
    fputs("column\tsuspected\trandom_error\theld_out_error\tfinding\n", out);
    for (size_t k = 0; k < study->keys.count; k++) {
        const SplitKey *key = &study->keys.at[k];
        const char *kind = key->is_time ? "time" : key->is_category ? "category" : "group";
        const char *finding = key == study->key ? "respected"
                              : key->matters    ? "matters"
                                                : "harmless";
        fprintf(out, "%s\t%s\t%.6g\t%.6g\t%s\n", key->name, kind, key->random_error,
                key->blocked_error, finding);
    }
    for (size_t k = 0; k < study->leaks.columns.count; k++)
        fprintf(out, "%s\tleak\tNA\tNA\tmatters\n", study->leaks.columns.at[k]);
}
