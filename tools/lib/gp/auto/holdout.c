#include "gp/auto/holdout.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { FORWARD_TRIALS = 3 }; // an earlier one would have too few rows behind it

size_t trial_count(const Sample *s) {
    if (s->period)
        return min_size(count_codes(s->period, s->n) - 1, FORWARD_TRIALS);
    return s->group ? min_size(count_codes(s->group, s->n), FOLDS) : FOLDS;
}

static void append(RowList *list, size_t row) {
    list->rows[list->count++] = row;
}

// The rows, and so the groups' numbers, are in a random order already.
static size_t fold_of(const Sample *s, size_t row) {
    if (s->period)
        return s->period[row];
    return (s->group ? s->group[row] : row) % FOLDS;
}

Trial trial_new(const Sample *s, size_t k) {
    Trial trial = {.held_out.rows = NEW(size_t, s->n),
                   .searched.rows = NEW(size_t, s->n),
                   .fitted.rows = NEW(size_t, s->n)};
    k %= trial_count(s);
    const size_t held = s->period ? count_codes(s->period, s->n) - 1 - k : k;
    for (size_t i = 0; i < s->n; i++) {
        const size_t fold = fold_of(s, i);
        append(fold == held && !s->recurs[i] ? &trial.held_out : &trial.searched, i);
        if (s->period ? fold < held : fold != held)
            append(&trial.fitted, i);
    }
    return trial;
}

void trial_free(Trial *trial) {
    FREE(trial->held_out.rows);
    FREE(trial->searched.rows);
    FREE(trial->fitted.rows);
}
