#include "gp/auto/merging.h"

#include "base/memory.h"
#include "data/copies.h"
#include "data/robust.h"
#include "gp/training_set.h"
#include "numeric/random.h"

enum { MOST_COPIES = 10 }; // that count in the search, as a multiple of the median set's

static const double ROUNDING = 0.02; // of the target's sd, by which mere copies may differ
// If the targets differ within more than this share of the large sets, their rows are real trials.
static const double MIXED_SHARE = 0.1;

static size_t label_of(const Data *data, size_t row) {
    return data->classes > 2 ? (size_t)data->y[row] : data->y[row] > 0;
}

typedef struct {
    const Data *data;
    Data sets;        // a row for each; to begin with, its first copy
    size_t *set;      // of each of the data's rows
    double *weight;   // likewise
    double *size;     // of each set
    double most_size; // that counts in the search
    Random *random;
} Merger;

// Gives each set its weight in the search, and returns the total weight of its copies.
static double *add_up_weights(const Merger *m) {
    double *total = NEW(double, m->sets.n);
    for (size_t i = 0; i < m->data->n; i++)
        total[m->set[i]] += m->weight[i];
    for (size_t k = 0; k < m->sets.n; k++)
        m->sets.weight[k] = total[k] / fmax(m->size[k] / m->most_size, 1);
    return total;
}

static double *class_shares(const Merger *m, const double *total) {
    const size_t classes = m->data->classes;
    double *shares = NEW(double, m->sets.n *classes);
    for (size_t i = 0; i < m->data->n; i++)
        shares[m->set[i] * classes + label_of(m->data, i)] += m->weight[i];
    for (size_t j = 0; j < m->sets.n * classes; j++)
        shares[j] /= total[j / classes];
    return shares;
}

// Gives each set its mean, and returns the deviation from it of one copy, drawn at random. The sums
// are of each copy less the first, so that a set that agrees keeps its value exactly.
static double *average_values(const Merger *m, const double *total) {
    const size_t count = m->sets.n;
    double *shift = NEW(double, count), *deviation = NEW(double, count);
    size_t *seen = NEW(size_t, count);
    for (size_t i = 0; i < m->data->n; i++) {
        const size_t k = m->set[i];
        const double difference = m->data->y[i] - m->sets.y[k];
        shift[k] += m->weight[i] / total[k] * difference;
        if (++seen[k] == 1 || random_below(m->random, seen[k]) == 0)
            deviation[k] = difference;
    }
    add_multiple(m->sets.y, 1, shift, count);
    add_multiple(deviation, -1, shift, count);
    FREE(seen);
    FREE(shift);
    return deviation;
}

// Sets recur if they dwarf the rest, or if the table's large sets hold trials whose targets differ.
// One value copied many times says nothing of the noise, and would shrink the band to nothing.
static bool *recurring_sets(const Merger *m) {
    const Data *data = m->data;
    const double slack =
        data->classes ? 0 : ROUNDING * robust_stats_of(data->y, data->n, 1).inliers.sd;
    bool *is_mixed = NEW(bool, m->sets.n), *recurs = NEW(bool, m->sets.n);
    for (size_t i = 0; i < data->n; i++)
        is_mixed[m->set[i]] |= fabs(data->y[i] - m->sets.y[m->set[i]]) > slack;
    double large = 0, mixed = 0;
    for (size_t k = 0; k < m->sets.n; k++)
        if (m->size[k] > COPIES_A_TRIAL) {
            large++;
            mixed += is_mixed[k];
        }
    const double most = mixed > MIXED_SHARE * large ? COPIES_A_TRIAL : m->most_size;
    for (size_t k = 0; k < m->sets.n; k++)
        recurs[k] = m->size[k] > most && (data->classes || is_mixed[k]);
    FREE(is_mixed);
    return recurs;
}

static void list_repeats(const Merger *m, TrainRows *train) {
    size_t *order = first_numbers(m->data->n);
    random_shuffle(m->random, order, m->data->n);
    train->repeats = NEW(Repeat, m->data->n);
    for (size_t j = 0; j < m->data->n; j++) {
        const size_t i = order[j], k = m->set[i];
        if (train->recurs[k])
            train->repeats[train->repeat_count++] =
                (Repeat){.row = i,
                         .set = k,
                         .label = label_of(m->data, i),
                         .weight = m->weight[i],
                         .deviation = m->data->y[i] - m->sets.y[k]};
    }
    train->repeats = RESIZE(Repeat, train->repeats, train->repeat_count + 1);
    FREE(order);
}

static void find_sets(Merger *m) {
    const Data *data = m->data;
    size_t *original =
        data->group || data->time ? first_numbers(data->n) : first_with_same_features(data);
    size_t *firsts = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (original[i] == i)
            firsts[count++] = i;
    random_shuffle(m->random, firsts, count);
    m->sets = data_subset(data, firsts, count);
    m->size = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        m->set[firsts[k]] = k;
    for (size_t i = 0; i < data->n; i++)
        m->size[m->set[i] = m->set[original[i]]]++;
    double *sorted = sorted_copy(m->size, count);
    m->most_size = MOST_COPIES * sorted[count / 2];
    FREE(sorted);
    FREE(firsts);
    FREE(original);
}

Data merge_copies(const Data *data, size_t seed, TrainRows *train) {
    Merger m = {.data = data,
                .set = NEW(size_t, data->n),
                .weight = NEW(double, data->n),
                .random = random_new(seed)};
    const double heaviest = largest(data->weight, data->n);
    for (size_t i = 0; i < data->n; i++)
        m.weight[i] = fmax(data->weight[i] / heaviest, LEAST_WEIGHT);
    find_sets(&m);
    train->user_rows = data->n;
    train->set_of = m.set;
    train->copies = m.size;
    train->recurs = recurring_sets(&m);
    train->weight = add_up_weights(&m);
    if (data->classes)
        train->shares = class_shares(&m, train->weight);
    else
        train->deviation = average_values(&m, train->weight);
    const double scale = (double)m.sets.n / sum(m.sets.weight, m.sets.n);
    scale_by(m.sets.weight, scale, m.sets.n);
    scale_by(train->weight, scale, m.sets.n);
    scale_by(m.weight, scale, data->n);
    list_repeats(&m, train);
    random_free(m.random);
    FREE(m.weight);
    return m.sets;
}
