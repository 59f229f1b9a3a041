#include "study/findings.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/predicted.h"
#include "study/files.h"

static const Measure LOG_LOSS = {
    "logloss", "log-loss",
    "the mean of minus the logarithm of the true class's probability; lower is better", false};

const Measure *measure_for(const Findings *findings) {
    static const Measure RMSE = {
        "rmse", "RMSE",
        "the root of the mean squared error, in the target's units; lower is better", false};
    static const Measure LOG_RMSE = {"rmse", "log RMSE",
                                     "the root of the mean squared error of the logarithm, so that "
                                     "0.1 means errors of about 10%; lower is better",
                                     false};
    static const Measure AUC = {
        "auc", "AUC",
        "how often a positive row is ranked above a negative one; 0.5 is chance, and 1 is perfect",
        true};
    if (findings->task.kind == PREDICTS_VALUES)
        return is_rescaled(findings) ? &LOG_RMSE : &RMSE;
    return findings->task.kind == PREDICTS_TWO_CLASSES ? &AUC : &LOG_LOSS;
}

const Measure *loss_for(const Findings *findings) {
    return findings->task.kind == PREDICTS_VALUES ? measure_for(findings) : &LOG_LOSS;
}

const char *task_flag(const Findings *findings) {
    return findings->task.kind == PREDICTS_VALUES ? "--task regress" : "--task class";
}

Words score_command(const Findings *findings, const char *flags) {
    Words command = command_of("score %s %s", task_flag(findings), flags);
    words_add_given(&command, "weight");
    return command;
}

Estimate estimate_of(const Table *scores, const char *metric) {
    return (Estimate){number_named(scores, "value", metric), number_named(scores, "low", metric),
                      number_named(scores, "high", metric)};
}

Estimate test_estimate(const Findings *findings, const Candidate *candidate, const char *metric) {
    const bool is_of_median = candidate == &findings->baseline && text_equals(metric, "mae") &&
                              findings->task.kind == PREDICTS_VALUES;
    return is_of_median ? findings->median_error : estimate_of(candidate->scores, metric);
}

const char *positive_label_of(const Findings *findings) {
    const TypedTarget *target = &findings->target;
    return target->positive ? target->positive : target->names.labels[1];
}

size_t rank_candidates(const Findings *findings, const Candidate *ranked[MOST_CANDIDATES]) {
    const Roster *roster = &findings->roster;
    const double sign = measure_for(findings)->is_gain ? -1 : 1;
    size_t count = 0;
    for (const Candidate *candidate = roster->at; candidate < roster->at + roster->count;
         candidate++) {
        if (candidate->error)
            continue;
        size_t place = count++;
        for (; place > 0 && sign * candidate->cv < sign * ranked[place - 1]->cv; place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = candidate;
    }
    return count;
}

void findings_free(Findings *findings) {
    Table *const tables[] = {findings->split,      findings->source,   findings->scores,
                             findings->importance, findings->coverage, findings->confusion};
    for (size_t k = 0; k < LENGTH(tables); k++)
        if (tables[k])
            table_free(tables[k]);
    typed_target_free(&findings->target);
    words_free(&findings->left_out);
    words_free(&findings->dates);
    words_free(&findings->remarks);
    roster_free(&findings->roster);
    candidate_free(&findings->baseline);
    suspects_free(&findings->suspects);
    leaks_free(&findings->leaks);
    FREE(findings->no_verdict);
    FREE(findings->no_refit);
    FREE(findings->without_leaks.error);
    FREE(findings->no_intervals);
    FREE(findings->no_importance);
    FREE(findings->no_figures);
}
