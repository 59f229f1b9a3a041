#include "score/cost.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/number.h"
#include "eval/row_losses.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static const double ODDS_TOLERANCE = 0.005; // so that the level 0.667 serves for a ratio of 2

static double odds_gap(double level, double ratio) {
    return fabs(level / (1 - level) / ratio - 1);
}

static void note_missing_level(double ratio, const char *name) {
    char text[NUMBER_TEXT];
    for (int digits = 1; digits <= DBL_DIG; digits++) {
        double level = 0;
        snprintf(text, sizeof text, "%.*g", digits, ratio / (1 + ratio));
        if (number_parse(text, &level) && odds_gap(level, ratio) <= ODDS_TOLERANCE)
            break;
    }
    say(MESSAGE_NOTE, ASK_FOR_THE_QUANTILE, text,
        "%s has no column '.q=%s', the quantile that costs least, so the cost is that of '.pred'",
        name, text);
}

static double *stock_of(const Scored *s, double ratio, const char *name) {
    size_t best = 0;
    for (size_t k = 1; k < s->level_count; k++)
        if (odds_gap(s->levels[k], ratio) < odds_gap(s->levels[best], ratio))
            best = k;
    if (s->quantiles && odds_gap(s->levels[best], ratio) <= ODDS_TOLERANCE)
        return quantiles_at(s, best);
    note_missing_level(ratio, name);
    return COPY(double, s->pred, s->n);
}

double *row_costs(const Scored *s, double ratio, const char *name) {
    if (s->is_labeled)
        fail_with(
            NAME_THE_POSITIVE_EARLIER,
            "a cost ratio needs values, or two classes with scores in '.pred', and %s has neither",
            name);
    if (s->classes == 2)
        return decision_costs(s, ratio);
    double *stock = stock_of(s, ratio, name), *costs = newsvendor_costs(s, stock, ratio);
    FREE(stock);
    return costs;
}
