#include "model/auto/weighing.h"

#include "gp/auto/calibration.h"
#include "numeric/array.h"
#include "solve/stacking.h"

enum { FEWEST_OF_RARER_CLASSES = 8 };

static const double LEAST_SHARE = 0.03; // of the weight, for a part to be worth its time

const char *part_name(size_t part) {
    return part == PART_TREES      ? "trees"
           : part == PART_NETWORKS ? "networks"
                                   : style_traits((Style)part)->name;
}

Data rows_of_sets(const TrainRows *train, RowList sets, const double *trials, size_t **set_of) {
    const size_t classes = train->classes, width = max_size(classes, 1);
    Data data = {.p = train->knots.p,
                 .y = NEW(double, sets.count *width),
                 .weight = NEW(double, sets.count *width),
                 .classes = classes,
                 .source = train->source,
                 .levels = train->knots.levels};
    *set_of = NEW(size_t, sets.count * width);
    for (size_t k = 0; k < sets.count * width; k++) {
        const size_t set = sets.rows[k / width], label = k % width;
        if (classes && trials[k] == 0)
            continue;
        data.y[data.n] = !classes       ? train->y[set]
                         : classes == 2 ? 2 * (double)label - 1
                                        : (double)label;
        data.weight[data.n] = classes ? trials[k] : train->search_weight[set];
        (*set_of)[data.n++] = k / width;
    }
    size_t *rows = gather_counts(sets.rows, *set_of, data.n);
    data.x = gather(train->places, data.p, rows, data.n);
    FREE(rows);
    return data;
}

// Rows of uneven weight count as fewer (Kish).
bool can_weigh_parts(const TrainRows *train, const Validation *held) {
    const size_t classes = train->classes;
    double *weight = gather(train->weight, 1, held->rows, held->count),
           *of_class = NEW(double, classes);
    for (size_t i = 0; classes && i < held->count; i++)
        add_multiple(of_class, 1, train->shares + held->rows[i] * classes, classes);
    const bool is_enough =
        square(sum(weight, held->count)) > (FEWEST_ROWS - 0.5) * dot(weight, weight, held->count) &&
        (!classes || (double)held->count - largest(of_class, classes) >= FEWEST_OF_RARER_CLASSES);
    FREE(of_class);
    FREE(weight);
    return is_enough;
}

// Weighs those that have a weight so far.
static void solve_for_weights(Weights *weights, const Data *rows, double *const scores[PARTS]) {
    const double *own[PARTS];
    double weight[PARTS] = {1};
    size_t count = 0;
    for (size_t part = 0; part < PARTS; part++)
        if (weights->of[part] > 0)
            own[count++] = scores[part];
    if (count > 0 && rows->classes)
        weights->bias = stack_scores(rows, own, count, weight);
    else if (count > 0)
        stack_values(rows, own, count, weight);
    for (size_t part = 0, k = 0; part < PARTS; part++)
        if (weights->of[part] > 0)
            weights->of[part] = weight[k++];
}

static bool drop_slight_parts(Weights *weights) {
    const double least = LEAST_SHARE * sum(weights->of, PARTS);
    bool has_dropped = false;
    for (size_t part = 0; part < PARTS; part++)
        if (weights->of[part] > 0 && weights->of[part] < least) {
            weights->of[part] = 0;
            has_dropped = true;
        }
    return has_dropped;
}

// The trend's rise is added to the stack whole, so the parts are held against the target without
// it.
Weights weigh_parts(const TrainRows *train, const Validation *held, double *const scores[PARTS]) {
    Weights weights = {0};
    for (size_t part = 0; part < PARTS; part++)
        weights.of[part] = scores[part] != NULL;
    if (sum(weights.of, PARTS) == 1)
        return weights;
    double *trials = train->classes ? held_out_trials(train, held) : NULL, *of_rows[PARTS];
    size_t *set_of = NULL;
    Data rows = rows_of_sets(train, (RowList){held->count, held->rows}, trials, &set_of);
    if (held->rise)
        add_multiple(rows.y, -1, held->rise, rows.n);
    for (size_t part = 0; part < PARTS; part++)
        of_rows[part] = scores[part] ? gather(scores[part], train->outputs, set_of, rows.n) : NULL;
    solve_for_weights(&weights, &rows, of_rows);
    if (drop_slight_parts(&weights))
        solve_for_weights(&weights, &rows, of_rows);
    for (size_t part = 0; part < PARTS; part++)
        FREE(of_rows[part]);
    data_free(&rows);
    FREE(set_of);
    FREE(trials);
    // If no part beats a constant, the GPs are kept: their link has a prior that the weights lack.
    return sum(weights.of, PARTS) > 0 ? weights : (Weights){.of[STYLE_ROUGH] = 1};
}
