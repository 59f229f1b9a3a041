#include "model/network.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/packed.h"
#include "model/network_training.h"
#include "numeric/array.h"

enum {
    FEWEST_KNOTS = 8,
    MOST_KNOTS = 48,
    ROWS_A_KNOT = 100,
    MOST_SORTED = 200000, // rows, to place the knots by
    MOST_LEVELS = 4096,   // the rarer ones count as unseen
    FEW_FEATURES = 16,    // get longer embeddings
    MANY_FEATURES = 128,  // more get shorter ones
    WIDEST = 4096,        // of a saved layer or embedding
};

// Parameters are rounded to this, so that they are short when saved.
static const float GRAIN = 0x1p-11F;

// Quantiles, and at least two.
static size_t place_knots(const Data *data, size_t d, size_t wanted, double *knots) {
    const size_t step = data->n / MOST_SORTED + 1, n = data->n / step;
    double *values = column_of(data->x, n, step * data->p, d), *sorted = sorted_copy(values, n);
    for (size_t k = 0; k < wanted; k++)
        knots[k] = sorted[k * (n - 1) / (wanted - 1)];
    size_t count = drop_repeats(knots, wanted);
    if (count == 1)
        knots[count++] = *knots + 1;
    FREE(sorted);
    FREE(values);
    return count;
}

// A category's first entry is for unseen levels.
static void lay_out(Networks *bag, const Data *data, const NetworkSettings *settings) {
    const size_t p = data->p,
                 wanted = min_size(max_size(data->n / ROWS_A_KNOT, FEWEST_KNOTS), MOST_KNOTS);
    Architecture *a = &bag->architecture;
    *a = (Architecture){.p = p,
                        .embedding = p <= FEW_FEATURES    ? 8
                                     : p <= MANY_FEATURES ? 4
                                                          : 2,
                        .width = settings->width,
                        .layers = settings->layers,
                        .outputs = score_count(data->classes),
                        .first_entry = NEW(size_t, p + 1),
                        .is_category = NEW(bool, p)};
    for (size_t d = 0; d < p; d++) {
        const size_t first = a->first_entry[d],
                     levels = min_size(levels_of_feature(data, d), MOST_LEVELS);
        a->is_category[d] = levels > 0;
        bag->knots = RESIZE(double, bag->knots, first + max_size(wanted, levels + 1));
        for (size_t k = 0; k <= levels; k++)
            bag->knots[first + k] = 0;
        a->first_entry[d + 1] =
            first + (levels ? levels + 1 : place_knots(data, d, wanted, bag->knots + first));
    }
}

// Past its last knots a number has no effect.
static Lookup lookup_of(const Networks *bag, size_t d, double value) {
    const Architecture *a = &bag->architecture;
    const size_t first = a->first_entry[d], count = a->first_entry[d + 1] - first;
    if (a->is_category[d])
        return (Lookup){
            .entry = (uint32_t)(first +
                                (value >= 0 && value + 1 < (double)count ? (size_t)value + 1 : 0))};
    const double *knots = bag->knots + first;
    const size_t k = count_below(knots + 1, count - 2, value);
    return (Lookup){.entry = (uint32_t)(first + k),
                    .along =
                        (float)fmin(fmax((value - knots[k]) / (knots[k + 1] - knots[k]), 0), 1)};
}

typedef struct {
    const Networks *bag;
    const double *x;
    Lookup *lookups;
} LookingUp;

static void look_up_rows(void *context, size_t first, size_t end) {
    const LookingUp *l = context;
    const size_t p = l->bag->architecture.p;
    for (size_t i = first; i < end; i++)
        for (size_t d = 0; d < p; d++)
            l->lookups[i * p + d] = lookup_of(l->bag, d, l->x[i * p + d]);
}

static Lookup *lookups_of(const Networks *bag, const double *x, size_t rows) {
    LookingUp l = {.bag = bag, .x = x, .lookups = NEW(Lookup, rows * bag->architecture.p)};
    parallel_ranges(look_up_rows, &l, rows, NETWORK_ROWS_A_JOB);
    return l.lookups;
}

static int32_t in_grains(float parameter) {
    return (int32_t)lrintf(fminf(fmaxf(parameter / GRAIN, -0x1p23F), 0x1p23F));
}

typedef struct {
    Networks *bag;
    const Folds *folds;
    NetworkTraining shared; // all but the rows
} Jobs;

static void fit_network(void *context, size_t k) {
    const Jobs *jobs = context;
    NetworkTraining t = jobs->shared;
    const size_t fold = k % jobs->folds->count;
    t.seed = t.seed * jobs->bag->count + k;
    t.fitted = fold_rows(jobs->folds, t.data->n, fold, false, &t.fitted_count);
    t.held_out = fold_rows(jobs->folds, t.data->n, fold, true, &t.held_out_count);
    float *parameters = jobs->bag->parameters[k] = train_network(&t);
    for (size_t j = 0, size = parameter_count(t.architecture); j < size; j++)
        parameters[j] = GRAIN * (float)in_grains(parameters[j]);
    FREE(t.fitted);
    FREE(t.held_out);
}

// Each row gets the mean of the networks that were kept from it.
static double *held_out_scores(const Networks *bag, const Lookup *lookups, const Folds *folds,
                               size_t n) {
    const size_t outputs = bag->architecture.outputs;
    double *scores = NEW(double, n *outputs), *networks = NEW(double, n);
    for (size_t k = 0; k < bag->count; k++) {
        size_t count = 0, *rows = fold_rows(folds, n, k % folds->count, true, &count);
        double *own = network_outputs(&bag->architecture, bag->parameters[k], lookups, rows, count);
        for (size_t i = 0; i < count; i++) {
            add_multiple(scores + rows[i] * outputs, 1, own + i * outputs, outputs);
            networks[rows[i]]++;
        }
        FREE(own);
        FREE(rows);
    }
    for (size_t i = 0; i < n; i++)
        scale_by(scores + i * outputs, networks[i] > 0 ? 1 / networks[i] : NAN, outputs);
    FREE(networks);
    return scores;
}

double *networks_fit(Networks *bag, const Data *data, const Folds *folds,
                     const NetworkSettings *settings) {
    lay_out(bag, data, settings);
    const Architecture *a = &bag->architecture;
    bag->parameters = NEW(float *, settings->count);
    bag->count = settings->count;
    Lookup *lookups = lookups_of(bag, data->x, data->n);
    double *level_sizes = NEW(double, a->first_entry[a->p]);
    for (size_t k = 0; k < data->n * a->p; k++)
        level_sizes[lookups[k].entry]++;
    Jobs jobs = {.bag = bag,
                 .folds = folds,
                 .shared = {.architecture = a,
                            .data = data,
                            .lookups = lookups,
                            .level_sizes = level_sizes,
                            .epochs = settings->epochs,
                            .seed = settings->seed}};
    run_jobs(fit_network, &jobs, bag->count, true);
    double *scores = held_out_scores(bag, lookups, folds, data->n);
    FREE(level_sizes);
    FREE(lookups);
    return scores;
}

typedef struct {
    const Networks *bag;
    const double *x;
    double *scores;
} Scoring;

static void score_some_rows(void *context, size_t first, size_t end) {
    const Scoring *s = context;
    const Architecture *a = &s->bag->architecture;
    const size_t count = end - first;
    Lookup *lookups = lookups_of(s->bag, s->x + first * a->p, count);
    for (size_t k = 0; k < s->bag->count; k++) {
        double *own = perceptron_outputs(a, s->bag->parameters[k], lookups, count);
        add_multiple(s->scores + first * a->outputs, 1 / (double)s->bag->count, own,
                     count * a->outputs);
        FREE(own);
    }
    FREE(lookups);
}

double *networks_scores(const Networks *bag, const double *x, size_t rows) {
    Scoring scoring = {.bag = bag, .x = x, .scores = NEW(double, rows * bag->architecture.outputs)};
    parallel_ranges(score_some_rows, &scoring, rows, NETWORK_ROWS_A_JOB);
    return scoring.scores;
}

static void store_architecture(Archive *file, Architecture *a) {
    store_within(file, "embedding", &a->embedding, 1, WIDEST);
    store_within(file, "width", &a->width, 1, WIDEST);
    store_within(file, "layers", &a->layers, 1, MOST_LAYERS);
    for (size_t d = 0; d < a->p; d++) {
        size_t entries = file->is_loading ? 0 : a->first_entry[d + 1] - a->first_entry[d];
        store_optional_flag(file, "category", a->is_category + d);
        store_within(file, "entries", &entries, 2, MOST_LEVELS + 1);
        a->first_entry[d + 1] = a->first_entry[d] + entries;
    }
}

static void store_parameters(Archive *file, float **parameters, size_t size) {
    uint32_t *packed = file->is_loading ? NULL : NEW(uint32_t, size);
    size_t count = size;
    for (size_t k = 0; packed && k < size; k++)
        packed[k] = zigzag(in_grains((*parameters)[k]));
    store_packed(file, "network", &packed, &count);
    archive_check(file, count == size, "network");
    if (file->is_loading)
        *parameters = NEW(float, size);
    for (size_t k = 0; file->is_loading && k < size; k++)
        (*parameters)[k] = GRAIN * (float)unzigzag(packed[k]);
    FREE(packed);
}

void networks_store(Archive *file, Networks *bag, size_t p, size_t classes) {
    Architecture *a = &bag->architecture;
    if (file->is_loading)
        *a = (Architecture){.p = p,
                            .outputs = score_count(classes),
                            .first_entry = NEW(size_t, p + 1),
                            .is_category = NEW(bool, p)};
    store_architecture(file, a);
    store_numbers(file, "network-knots", &bag->knots, 1, a->first_entry[p]);
    store_within(file, "count", &bag->count, 1, WIDEST);
    if (file->is_loading)
        bag->parameters = NEW(float *, bag->count);
    for (size_t k = 0; k < bag->count; k++)
        store_parameters(file, bag->parameters + k, parameter_count(a));
}

void networks_free(Networks *bag) {
    for (size_t k = 0; k < bag->count; k++)
        FREE(bag->parameters[k]);
    FREE(bag->parameters);
    FREE(bag->knots);
    FREE(bag->architecture.first_entry);
    FREE(bag->architecture.is_category);
    *bag = (Networks){0};
}
