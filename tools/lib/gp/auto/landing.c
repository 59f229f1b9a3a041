#include "gp/auto/landing.h"

#include "base/hash.h"
#include "base/memory.h"
#include "numeric/array.h"

#include <float.h>

// So many sets are imagined whose copies agree no more than any rows do.
static const double DOUBTFUL_SETS = 3;

// A number that equal rows share, and others all but never.
static double fingerprint(const double *row, size_t p) {
    uint64_t hash = 0;
    for (size_t d = 0; d < p; d++)
        hash = hash_one_more(hash, row[d]);
    return hash_key(hash);
}

size_t *landing_sets(const TrainRows *train, const double *places, size_t rows, bool on_any) {
    const size_t p = train->knots.p;
    double *keys = NEW(double, train->n);
    size_t count = 0, *sets = NEW(size_t, train->n), *landing = NEW(size_t, rows);
    for (size_t i = 0; i < train->n; i++)
        if (on_any || train->recurs[i]) {
            keys[count] = fingerprint(train->places + i * p, p);
            sets[count++] = i;
        }
    size_t *order = sort_order(keys, count);
    double *sorted = gather(keys, 1, order, count);
    for (size_t i = 0; i < rows; i++) {
        const double key = count > 0 ? fingerprint(places + i * p, p) : 0;
        const size_t at = count_below(sorted, count, key);
        landing[i] = at < count && sorted[at] == key ? sets[order[at]] : NO_SET;
    }
    FREE(sorted);
    FREE(order);
    FREE(sets);
    FREE(keys);
    return landing;
}

// Turns scores into the units of the targets plus their base: a value, or probabilities.
static void expect(const TrainRows *train, double *scores) {
    if (train->classes == 2)
        *scores = sigmoid(*scores);
    else if (train->classes)
        softmax(scores, train->classes);
}

static double target_of(const TrainRows *train, size_t set, size_t output) {
    return train->y[set * train->outputs + output] + (train->classes ? train->base[output] : 0);
}

// The mean square by which a set's copies differ from its target.
static double scatter_of(const TrainRows *train, size_t set) {
    double scatter = train->classes ? 0 : square(train->deviation[set] / train->unit);
    for (size_t c = 0; train->classes && c < train->outputs; c++)
        scatter += target_of(train, set, c) * (1 - target_of(train, set, c));
    return scatter;
}

// If no set is single, the file may have been pasted twice, and then its copies prove nothing.
double trust_in_copies(const TrainRows *train, RowList held_out, const double *scores) {
    const size_t outputs = train->outputs;
    double *expected = COPY(double, scores, held_out.count *outputs);
    double within = 0, of_copied = 0, of_all = 0;
    for (size_t i = 0; i < held_out.count; i++) {
        const size_t set = held_out.rows[i];
        const double copies = train->copies[set], scatter = scatter_of(train, set);
        double error = scatter;
        expect(train, expected + i * outputs);
        for (size_t c = 0; c < outputs; c++)
            error += square(target_of(train, set, c) - expected[i * outputs + c]);
        of_all += error;
        if (copies > 1) {
            of_copied += error;
            within += scatter * copies / (copies - 1);
        }
    }
    FREE(expected);
    if (of_copied <= within || smallest(train->copies, train->n) > 1)
        return 0;
    const double doubt = DOUBTFUL_SETS * of_all / (double)held_out.count;
    const double copy_weight = sum(train->weight, train->n) / (double)train->user_rows;
    return (of_copied - within) / (within + doubt) / copy_weight;
}

// The share of a random intercept is squared, since the scores have seen the set once already.
void draw_towards_set(const TrainRows *train, size_t set, double trust, double *scores) {
    const double share = square(1 - 1 / (1 + trust * train->weight[set]));
    expect(train, scores);
    for (size_t c = 0; c < train->outputs; c++) {
        const double mean = scores[c] + share * (target_of(train, set, c) - scores[c]);
        const double probability = fmin(fmax(mean, DBL_EPSILON), 1 - DBL_EPSILON);
        scores[c] = !train->classes      ? mean
                    : train->classes > 2 ? log(probability)
                                         : log(probability / (1 - probability));
    }
}
