#include "source/synth.h"

#include "base/memory.h"
#include "base/text.h"
#include "eval/synthetic.h"
#include "frame/prediction_names.h"
#include "frame/roles.h"
#include "numeric/array.h"
#include "table/cells.h"

const SynthSettings SYNTH_DEFAULTS = {
    .kind = -1, .rows = SIZE_MAX, .features = SIZE_MAX, .noise = NAN, .from = -1, .to = 1};

typedef struct {
    Generator *generate;
    size_t rows, features;
    double noise;
    size_t fewest_features, most_features;
    bool has_classes;
} Problem;

static const Problem PROBLEMS[] = {
    [SYNTH_BLOBS] = {synthetic_blobs, 240, 2, 0.85, 1, SIZE_MAX, .has_classes = true},
    [SYNTH_MOONS] = {synthetic_moons, 400, 2, 0.25, 2, 2, .has_classes = true},
    [SYNTH_FRIEDMAN] = {synthetic_friedman, 1000, 10, 1, 5, SIZE_MAX, .has_classes = false},
    [SYNTH_SINE] = {synthetic_sine, 30, 1, 0.2, 1, 1, .has_classes = false},
    [SYNTH_GRID] = {NULL, 10000, 2, 0, 1, SIZE_MAX, .has_classes = false}};

SynthSettings synth_completed(SynthSettings settings) {
    const Problem *problem = &PROBLEMS[settings.kind];
    if (settings.rows == SIZE_MAX)
        settings.rows = problem->rows;
    if (settings.features == SIZE_MAX)
        settings.features = problem->features;
    if (isnan(settings.noise))
        settings.noise = problem->noise;
    return settings;
}

bool synth_allows_features(const SynthSettings *settings) {
    const Problem *problem = &PROBLEMS[settings->kind];
    return settings->features >= problem->fewest_features &&
           settings->features <= problem->most_features;
}

// As many points as the rows allow.
static size_t grid_side(const SynthSettings *settings) {
    return (size_t)(pow((double)settings->rows, 1 / (double)settings->features) + 1e-9);
}

bool synth_has_enough_rows(const SynthSettings *settings) {
    return settings->kind != SYNTH_GRID || grid_side(settings) >= 2;
}

static Table *feature_table(const double *x, size_t n, size_t p) {
    Table *table = table_new(n);
    for (size_t d = 0; d < p; d++) {
        char *name = text_format("x%zu", d + 1);
        column_adopt_numbers(table_append(table, name), column_of(x, n, p, d));
        FREE(name);
    }
    return table;
}

static Table *grid_table(const SynthSettings *settings) {
    const size_t side = grid_side(settings), p = settings->features;
    const size_t n = (size_t)llround(pow((double)side, (double)p));
    const double span = settings->to - settings->from;
    double *x = NEW(double, n *p);
    for (size_t i = 0; i < n; i++)
        for (size_t d = 0, rest = i; d < p; d++, rest /= side)
            x[i * p + d] = settings->from + span * (double)(rest % side) / (double)(side - 1);
    Table *table = feature_table(x, n, p);
    FREE(x);
    return table;
}

static Table *sample_table(const SynthSettings *settings) {
    const Problem *problem = &PROBLEMS[settings->kind];
    const size_t n = settings->rows, p = settings->features;
    Sample sample = {n, p, NEW(double, n *p), NEW(double, n),
                     problem->has_classes ? NEW(double, n) : NULL};
    Random *random = random_new(settings->seed);
    problem->generate(random, settings->noise, &sample);
    random_free(random);
    Table *table = feature_table(sample.x, n, p);
    FREE(sample.x);
    table_adopt_numbers(table, ".y", sample.y);
    if (sample.eta)
        table_adopt_numbers(table, ".eta", sample.eta);
    return table;
}

Table *synth_table(const SynthSettings *settings) {
    memory_require(2 * bytes_for(settings->rows, settings->features + 1), "the table",
                   MAKE_FEWER_ROWS);
    return settings->kind == SYNTH_GRID ? grid_table(settings) : sample_table(settings);
}

void synth_redraw(Table *table, size_t seed) {
    const Column *prob = needed_column(table, ".prob", RUN_A_CLASSIFIER_FIRST);
    double *eta = column_probabilities(prob, NULL, table->rows, "every row needs a probability");
    double *y = NEW(double, table->rows);
    Random *random = random_new(seed);
    for (size_t i = 0; i < table->rows; i++)
        y[i] = random_uniform(random) < eta[i];
    random_free(random);
    table_adopt_numbers(table, ".y", y);
    table_adopt_numbers(table, ".eta", eta);
    drop_predictions(table);
}
