#include "gp/auto/merging.h"

#include "base/memory.h"
#include "data/copies.h"
#include "data/robust.h"
#include "numeric/random.h"

enum { MOST_COPIES = 10 }; // in times the median row's

static const double LIGHTEST = 1e-100; // weight, against the heaviest
static const double ROUNDING = 0.02;   // of the target's sd, by which mere copies may differ
static const double MIXED_SHARE =
    0.1; // of the large sets, past which their rows are no mere copies

static size_t label_of(const Data *data, size_t row) {
    return data->classes > 2 ? (size_t)data->y[row] : data->y[row] > 0;
}

// The sets, with `place` mapping each row to its own.
typedef struct {
    size_t count, *place;
    double *size;
} Sets;

static double most_copies(Sets sets) {
    double *sorted = sorted_copy(sets.size, sets.count);
    const double most = MOST_COPIES * sorted[sets.count / 2];
    FREE(sorted);
    return most;
}

static void add_up_weights(const Data *data, const double *weight, Sets sets, Merged *m) {
    for (size_t i = 0; i < data->n; i++)
        m->full_weight[sets.place[i]] += weight[i];
    const double most = most_copies(sets);
    for (size_t k = 0; k < sets.count; k++)
        m->rows.weight[k] = m->full_weight[k] / fmax(sets.size[k] / most, 1);
}

static void average_labels(const Data *data, const double *weight, Sets sets, Merged *m) {
    m->shares = NEW(double, sets.count * data->classes);
    for (size_t i = 0; i < data->n; i++)
        m->shares[sets.place[i] * data->classes + label_of(data, i)] += weight[i];
    for (size_t j = 0; j < sets.count * data->classes; j++)
        m->shares[j] /= m->full_weight[j / data->classes];
}

// The sums are of each copy less the first, so that a set that agrees keeps its value exactly.
static void average_values(const Data *data, const double *weight, Sets sets, Random *random,
                           Merged *m) {
    double *shift = NEW(double, sets.count);
    size_t *seen = NEW(size_t, sets.count);
    m->deviation = NEW(double, sets.count);
    for (size_t i = 0; i < data->n; i++) {
        const size_t k = sets.place[i];
        const double difference = data->y[i] - m->rows.y[k];
        shift[k] += weight[i] / m->full_weight[k] * difference;
        if (++seen[k] == 1 || random_below(random, seen[k]) == 0)
            m->deviation[k] = difference;
    }
    add_multiple(m->rows.y, 1, shift, sets.count);
    add_multiple(m->deviation, -1, shift, sets.count);
    FREE(seen);
    FREE(shift);
}

// Sets recur if they dwarf the rest, or if the table's large sets hold trials whose targets differ.
// One value copied many times says nothing of the noise, and would shrink the band to nothing.
static bool *recurring_sets(const Data *data, const size_t *firsts, Sets sets) {
    const double slack =
        data->classes ? 0 : ROUNDING * robust_stats_of(data->y, data->n, 1).inliers.sd;
    bool *is_mixed = NEW(bool, sets.count), *recurs = NEW(bool, sets.count);
    for (size_t i = 0; i < data->n; i++)
        is_mixed[sets.place[i]] |= fabs(data->y[i] - data->y[firsts[sets.place[i]]]) > slack;
    double large = 0, mixed = 0;
    for (size_t k = 0; k < sets.count; k++)
        if (sets.size[k] > COPIES_A_TRIAL) {
            large++;
            mixed += is_mixed[k];
        }
    const double most = mixed > MIXED_SHARE * large ? COPIES_A_TRIAL : most_copies(sets);
    for (size_t k = 0; k < sets.count; k++)
        recurs[k] = sets.size[k] > most && (data->classes || is_mixed[k]);
    FREE(is_mixed);
    return recurs;
}

static void list_repeats(const Data *data, const double *weight, Sets sets, Random *random,
                         Merged *m) {
    size_t *order = first_numbers(data->n);
    random_shuffle(random, order, data->n);
    m->repeats = NEW(Repeat, data->n);
    for (size_t j = 0; j < data->n; j++) {
        const size_t i = order[j], k = sets.place[i];
        if (m->recurs[k])
            m->repeats[m->repeat_count++] =
                (Repeat){k, label_of(data, i), weight[i], data->y[i] - m->rows.y[k]};
    }
    FREE(order);
}

// `firsts` lists the rows that are their own originals, in the order wanted.
static Merged merge(const Data *data, const size_t *original, const size_t *firsts, size_t count,
                    Random *random) {
    const Sets sets = {count, NEW(size_t, data->n), NEW(double, count)};
    const double heaviest = data->weight[argmax(data->weight, data->n)];
    double *weight = NEW(double, data->n);
    for (size_t k = 0; k < count; k++)
        sets.place[firsts[k]] = k;
    for (size_t i = 0; i < data->n; i++) {
        sets.place[i] = sets.place[original[i]];
        sets.size[sets.place[i]]++;
        weight[i] = fmax(data->weight[i] / heaviest, LIGHTEST);
    }
    Merged m = {data_subset(data, firsts, count), .full_weight = NEW(double, count)};
    add_up_weights(data, weight, sets, &m);
    if (data->classes)
        average_labels(data, weight, sets, &m);
    else
        average_values(data, weight, sets, random, &m);
    const double scale = (double)count / sum(m.rows.weight, count);
    scale_by(m.rows.weight, scale, count);
    scale_by(m.full_weight, scale, count);
    scale_by(weight, scale, data->n);
    m.recurs = recurring_sets(data, firsts, sets);
    list_repeats(data, weight, sets, random, &m);
    FREE(weight);
    FREE(sets.place);
    FREE(sets.size);
    return m;
}

Merged merge_copies(const Data *data, size_t seed) {
    size_t *original =
        data->group || data->time ? first_numbers(data->n) : first_with_same_features(data);
    size_t *firsts = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (original[i] == i)
            firsts[count++] = i;
    Random *random = random_new(seed);
    random_shuffle(random, firsts, count);
    const Merged merged = merge(data, original, firsts, count, random);
    random_free(random);
    FREE(firsts);
    FREE(original);
    return merged;
}

void merged_free(Merged *merged) {
    data_free(&merged->rows);
    FREE(merged->full_weight);
    FREE(merged->shares);
    FREE(merged->deviation);
    FREE(merged->recurs);
    FREE(merged->repeats);
}
