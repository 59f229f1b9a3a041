#include "model/auto/errors.h"

#include "gp/auto/repeats.h"
#include "numeric/array.h"

// NaN for a set that was not held out.
static double *stacked_by_set(const TrainRows *train, HeldOutScores scores) {
    double *stacked = filled(train->n, NAN);
    for (size_t i = 0; i < scores.held->count; i++)
        stacked[scores.held->rows[i]] = scores.stacked[i];
    return stacked;
}

// In time the held-out rows were forecast, so their errors are not like those of the rest.
static void add_sets(Errors *e, const Member *leader, const TrainRows *train, HeldOutScores scores,
                     size_t most) {
    double *stacked = stacked_by_set(train, scores);
    for (size_t set = 0; set < train->n; set++)
        if (!train->recurs[set] && (set < most || !isnan(stacked[set])))
            e->set[e->count++] = set;
    Predictive left_out = {0};
    if (e->count > 0)
        left_out = posterior_leave_out(&leader->posterior, e->set, e->count);
    for (size_t i = 0; i < e->count; i++) {
        const size_t set = e->set[i];
        e->mean[i] = left_out.mean[i];
        if (!train->period && !isnan(stacked[set]))
            e->mean[i] = stacked[set];
        else if (!train->period && scores.trees && !isnan(scores.trees[set]))
            e->mean[i] += scores.trees_weight * (scores.trees[set] - e->mean[i]);
        e->is_held_out[i] = train->period || !isnan(stacked[set]);
        e->error[i] = train->y[set] + train->deviation[set] / train->unit - e->mean[i];
        e->weight[i] = train->weight[set] / train->copies[set];
        e->variance[i] = left_out.variance[i] + auto_prior_noise(&leader->prior);
    }
    predictive_free(&left_out);
    FREE(stacked);
}

// A new row that lands on such a set gets the leader's prediction.
static void add_repeats(Errors *e, const Member *leader, const TrainRows *train, size_t most) {
    Predictive left_out = leave_repeats_out(leader, train);
    for (size_t k = 0; k < min_size(train->repeat_count, most); k++) {
        const Repeat *repeat = train->repeats + k;
        const size_t i = e->count++;
        e->set[i] = repeat->set;
        e->mean[i] = left_out.mean[k];
        e->is_held_out[i] = true;
        e->error[i] = repeat_target(train, repeat, 0) - e->mean[i];
        e->weight[i] = repeat->weight;
        e->variance[i] = left_out.variance[k] + auto_prior_noise(&leader->prior);
    }
    predictive_free(&left_out);
}

Errors errors_new(const Member *leader, const TrainRows *train, HeldOutScores scores, size_t most) {
    const size_t room = train->n + train->repeat_count;
    Errors e = {.set = NEW(size_t, room),
                .mean = NEW(double, room),
                .error = NEW(double, room),
                .weight = NEW(double, room),
                .variance = NEW(double, room),
                .is_held_out = NEW(bool, room)};
    add_sets(&e, leader, train, scores, most);
    add_repeats(&e, leader, train, most);
    return e;
}

size_t *errors_of_rows(const Errors *errors, const TrainRows *train) {
    const size_t sets = errors->count - train->repeat_count;
    size_t *of_set = NEW(size_t, train->n);
    for (size_t i = 0; i < sets; i++)
        of_set[errors->set[i]] = i;
    size_t *of_row = gather_counts(of_set, train->set_of, train->user_rows);
    for (size_t k = 0; k < train->repeat_count; k++)
        of_row[train->repeats[k].row] = sets + k;
    FREE(of_set);
    return of_row;
}

void errors_free(Errors *errors) {
    FREE(errors->set);
    FREE(errors->mean);
    FREE(errors->error);
    FREE(errors->weight);
    FREE(errors->variance);
    FREE(errors->is_held_out);
}
