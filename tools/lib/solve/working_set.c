#include "solve/working_set.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <gsl/gsl_statistics_double.h>

enum { NEWCOMERS = 1024, FIRST_CAPACITY = 2560 };
static const double ACTIVITY_DECAY = 0.5, ACTIVITY_WEIGHT = 0.5;
static const double WIDEST_SLACK = 0.5;    // of the gap; a variable with more is unlikely to move
static const double TIGHT_COUPLING = 1.25; // steps in a round, for each variable

WorkingSet working_set_new(size_t n) {
    return (WorkingSet){.rows = NEW(size_t, n),
                        .capacity = FIRST_CAPACITY,
                        .activity = NEW(double, n),
                        .random = random_new(0)};
}

// The free variables come first, then KKT violators at random, then those nearest to violating. The
// worst violators are a poor choice: they lie together, and moving a few settles them all. In a
// crowded set all are drawn at random, weighted by their violation and their activity.
static double priority_of(const WorkingSet *set, const Dual *dual, double bias, size_t i) {
    const double gain = dual->residual[i] + gain_offset(dual, i);
    const double cost = dual->residual[i] + cost_offset(dual, i);
    const double violation = gain - bias > bias - cost ? gain - bias : bias - cost;
    if (gain != cost && violation <= 0)
        return violation;
    if (set->is_crowded)
        return (violation + ACTIVITY_WEIGHT * set->activity[i]) * random_uniform(set->random);
    return gain == cost ? INFINITY : random_uniform(set->random);
}

void working_set_choose(WorkingSet *set, const Dual *dual, const Optimality *s) {
    const size_t n = dual->n, wanted = s->free_count + max_size(NEWCOMERS, s->free_count / 4);
    const size_t size = min_size(wanted, set->capacity);
    set->is_crowded = size < min_size(n, s->free_count + NEWCOMERS);
    double *priority = NEW(double, n);
    for (size_t i = 0; i < n; i++)
        priority[i] = priority_of(set, dual, s->bias, i);
    priority[s->best_to_raise] = priority[s->best_to_lower] = INFINITY;
    double *copy = COPY(double, priority, n);
    const double threshold = fmax(size < n ? gsl_stats_select(copy, 1, n, n - size) : -INFINITY,
                                  -WIDEST_SLACK * gap_of(*s));
    set->count = 0;
    for (size_t i = 0; i < n; i++)
        if (priority[i] >= threshold)
            set->rows[set->count++] = i;
    FREE(copy);
    FREE(priority);
}

// Many steps for each variable mean that they are tightly coupled, and had better be together.
void working_set_review(WorkingSet *set, const Dual *dual, const Dual *part, const double *diagonal,
                        size_t iterations) {
    scale_by(set->activity, ACTIVITY_DECAY, dual->n);
    for (size_t k = 0; k < set->count; k++) {
        const size_t i = set->rows[k];
        set->activity[i] += fabs(part->beta[k] - dual->beta[i]) * diagonal[i];
    }
    if (set->count >= set->capacity && (double)iterations > TIGHT_COUPLING * (double)set->count)
        set->capacity += set->capacity / 2;
}

void working_set_free(WorkingSet *set) {
    FREE(set->rows);
    FREE(set->activity);
    random_free(set->random);
}
