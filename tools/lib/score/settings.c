#include "score/settings.h"

#include "frame/rows.h"

#include <math.h>

const char *const CURVE_NAMES[] = {[CURVE_RELIABILITY] = "reliability",
                                   [CURVE_ROC] = "roc",
                                   [CURVE_DECILES] = "deciles",
                                   [CURVE_HISTOGRAM] = "histogram",
                                   [CURVE_CONFUSION] = "confusion",
                                   [CURVE_PR] = "pr",
                                   [CURVE_COVERAGE] = "coverage",
                                   [CURVE_QUANTILES] = "quantiles",
                                   NULL};

const ScoreSettings SCORE_DEFAULTS = {.set = SET_NOT_CHOSEN,
                                      .task = TASK_BY_TARGET,
                                      .curve = NO_CURVE,
                                      .bins = 10,
                                      .cost_ratio = NAN,
                                      .power = 1,
                                      .resamples = 1000};

int asked_set(const ScoreSettings *settings) {
    return settings->is_out_of_fold ? SET_TRAIN : settings->set;
}

bool has_intervals(const ScoreSettings *settings) {
    return settings->wants_ci || settings->curve == CURVE_COVERAGE ||
           settings->curve == CURVE_QUANTILES;
}
