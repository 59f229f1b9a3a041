#include "gp/trials.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { FORWARD_TRIALS = 3 }; // an earlier one would have too few rows behind it

size_t trial_count(const Sample *s) {
    if (s->period)
        return min_size(count_codes(s->period, s->n) - 1, FORWARD_TRIALS);
    return s->group ? min_size(count_codes(s->group, s->n), FOLDS) : FOLDS;
}

// The rows, and so the groups' numbers, are in a random order already.
static bool is_in_fold(const Sample *s, size_t row, size_t fold) {
    return (s->group ? s->group[row] : row) % FOLDS == fold;
}

static void append(RowList *list, size_t row) {
    list->rows[list->count++] = row;
}

static void split_at_random(const Sample *s, size_t fold, Trial *trial) {
    for (size_t i = 0; i < s->n; i++)
        if (is_in_fold(s, i, fold)) {
            append(&trial->held_out, i);
        } else {
            append(&trial->searched, i);
            append(&trial->fitted, i);
        }
}

// With groups too, the period's rows count only where their group is new. A fold of the groups is
// kept out of the fit, so that some are.
static void split_in_time(const Sample *s, size_t k, Trial *trial) {
    const size_t period = count_codes(s->period, s->n) - 1 - k;
    bool *is_known = NEW(bool, s->n);
    for (size_t i = 0; i < s->n; i++)
        if (s->period[i] < period && !(s->group && is_in_fold(s, i, k))) {
            append(&trial->fitted, i);
            is_known[s->group ? s->group[i] : i] = true;
        }
    for (size_t i = 0; i < s->n; i++) {
        const bool is_held = s->period[i] == period && !is_known[s->group ? s->group[i] : i];
        append(is_held ? &trial->held_out : &trial->searched, i);
    }
    free(is_known);
}

Trial trial_new(const Sample *s, size_t k) {
    Trial trial = {.held_out.rows = NEW(size_t, s->n),
                   .searched.rows = NEW(size_t, s->n),
                   .fitted.rows = NEW(size_t, s->n)};
    k %= trial_count(s);
    if (s->period)
        split_in_time(s, k, &trial);
    if (trial.held_out.count == 0 || trial.fitted.count == 0) {
        trial.held_out.count = trial.searched.count = trial.fitted.count = 0;
        split_at_random(s, s->group ? k % count_codes(s->group, s->n) : k, &trial);
    }
    return trial;
}

void trial_free(Trial *trial) {
    free(trial->held_out.rows);
    free(trial->searched.rows);
    free(trial->fitted.rows);
}
