#include "gp/auto/holdout.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { MOST_HELD_OUT = 10000 }; // rows, which are enough to calibrate on
enum { FORWARD_HOLDOUTS = 3 };  // an earlier one would have too few rows behind it

size_t holdout_count(const TrainRows *train) {
    if (train->period)
        return min_size(count_codes(train->period, train->n) - 1, FORWARD_HOLDOUTS);
    return train->group ? min_size(count_codes(train->group, train->n), FOLDS) : FOLDS;
}

static void append(RowList *list, size_t row) {
    list->rows[list->count++] = row;
}

// The rows, and so the groups' numbers, are in a random order already. Single rows are dealt out
// one class after another, so that each fold has its share of a rare one.
static size_t *folds_of_rows(const TrainRows *train) {
    if (train->period)
        return COPY(size_t, train->period, train->n);
    size_t *fold = NEW(size_t, train->n), *label = NEW(size_t, train->n);
    for (size_t i = 0; train->classes && i < train->n; i++)
        label[i] = argmax(train->shares + i * train->classes, train->classes);
    size_t *order = code_order(label, train->n);
    for (size_t k = 0; k < train->n; k++)
        fold[order[k]] = (train->group ? train->group[order[k]] : k) % FOLDS;
    FREE(order);
    FREE(label);
    return fold;
}

Holdout holdout_new(const TrainRows *train, size_t k) {
    Holdout holdout = {.held_out.rows = NEW(size_t, train->n),
                       .searched.rows = NEW(size_t, train->n),
                       .fitted.rows = NEW(size_t, train->n)};
    k %= holdout_count(train);
    const size_t held = train->period ? count_codes(train->period, train->n) - 1 - k : k;
    size_t *fold_of = folds_of_rows(train);
    for (size_t i = 0; i < train->n; i++) {
        const size_t fold = fold_of[i];
        append(fold == held && !train->recurs[i] ? &holdout.held_out : &holdout.searched, i);
        if (train->period ? fold < held : fold != held)
            append(&holdout.fitted, i);
    }
    FREE(fold_of);
    holdout.held_out.count = min_size(holdout.held_out.count, MOST_HELD_OUT);
    return holdout;
}

Folds holdout_folds(const TrainRows *train) {
    const Folds folds = {.count = train->period ? count_codes(train->period, train->n)
                                                : holdout_count(train),
                         .of_row = folds_of_rows(train),
                         .look_forward = train->period != NULL};
    for (size_t i = 0; i < train->n; i++)
        if (train->recurs[i])
            folds.of_row[i] = folds.count;
    return folds;
}

void holdout_free(Holdout *holdout) {
    FREE(holdout->held_out.rows);
    FREE(holdout->searched.rows);
    FREE(holdout->fitted.rows);
}
