// The trees are grown here and not by XGBoost, which has no symmetric trees or random thresholds.
//
// The folds are boosted in step, and all stop at the round where their held-out losses have the
// least sum. A round for each fold would fit that fold's noise, and flatter its held-out scores.
#include "model/bagged_trees.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "model/boosting.h"
#include "numeric/array.h"

#include <omp.h>
#include <string.h>

enum {
    ROUNDS_PER_TURN = 16,
    ROWS_PER_BLOCK = 2000, // of a prediction: their bins stay in the cache for all the trees
};

// Boosting stops when this much rate has been spent, and this share of the rounds, without the loss
// falling by a share of itself and a share of where it began.
static const double PATIENCE_IN_RATE = 1.5, PATIENCE_IN_ROUNDS = 0.15;
static const double LEAST_GAIN = 2e-4, NEGLIGIBLE_LOSS = 1e-5;

// A fit in progress.
typedef struct {
    Data data;      // with weights of mean 1, and standardised values
    Moments target; // which undo that
    const Folds *folds;
    const TreeSettings *settings;
    TrainColumns columns;
    size_t count, *fold_of_run; // the folds that have rows both to fit and to hold out
    Boosting *runs;
    size_t next_run, rounds; // the first run of the next turn, and the rounds that are kept
    double *held_out;
} Bagging;

// Amounts have no unit of their own. So they are put in units of their mean, which shifts the
// scores, and weigh about 1 for each row that is above 0, as rare counts do.
static void standardize_amounts(Bagging *bagging) {
    Data *own = &bagging->data;
    const double unit = weighted_mean(own->y, own->weight, own->n);
    scale_by(own->y, 1 / unit, own->n);
    scale_by(own->weight, data_positive_share(own), own->n);
    bagging->target.mean = log(unit);
}

static void standardize(Bagging *bagging, const Data *data) {
    Data *own = &bagging->data;
    *own = *data;
    own->y = COPY(double, data->y, data->n);
    own->weight = COPY(double, data->weight, data->n);
    const bool has_values = !data->classes && !data->are_counts;
    const Moments target = bagging->target =
        has_values ? moments(data->y, data->n, 1) : (Moments){.mean = 0, .sd = 1};
    const double mean_weight = moments(data->weight, data->n, 1).mean;
    for (size_t i = 0; i < data->n; i++) {
        own->y[i] = target.sd > 0 ? (data->y[i] - target.mean) / target.sd : 0;
        own->weight[i] /= mean_weight;
    }
    if (data_power(data) > 1)
        standardize_amounts(bagging);
    // Large counts weigh as counts of 1 do, which also keeps their gradients within a float.
    else if (data->are_counts)
        scale_by(own->weight, 1 / fmax(weighted_mean(own->y, own->weight, own->n), 1), own->n);
}

static Data targets_of(const Data *data, const size_t *rows, size_t count) {
    Data featureless = *data;
    featureless.p = 0;
    return data_subset(&featureless, rows, count);
}

// The first `fitted` of the rows are fitted, and the rest held out.
static void start_run(const Bagging *bagging, size_t number, const size_t *rows, size_t fitted,
                      size_t count, Boosting *run) {
    QuickRandom seeds = {.state = bagging->settings->seed};
    *run = (Boosting){.data = targets_of(&bagging->data, rows, count),
                      .fitted = fitted,
                      .shapes = bagging->columns.shapes,
                      .settings = bagging->settings,
                      .random = {.state = quick_bits(&seeds) + number}};
    Data fitted_data = targets_of(&bagging->data, rows, fitted);
    run->binned = train_columns_of(&bagging->columns, rows, count, &fitted_data, &run->random);
    data_free(&fitted_data);
    boosting_start(run);
}

static void start_fold(void *context, size_t k) {
    const Bagging *bagging = context;
    const size_t fold = bagging->fold_of_run[k], n = bagging->data.n;
    size_t fitted = 0, *rows = fold_rows(bagging->folds, n, fold, false, &fitted);
    size_t held_out = 0, *inside = fold_rows(bagging->folds, n, fold, true, &held_out);
    memcpy(rows + fitted, inside, held_out * sizeof *rows);
    start_run(bagging, k, rows, fitted, fitted + held_out, &bagging->runs[k]);
    FREE(inside);
    FREE(rows);
}

static void list_folds(Bagging *bagging) {
    const Folds *folds = bagging->folds;
    size_t *size = NEW(size_t, folds->count + 1);
    for (size_t i = 0; i < bagging->data.n; i++)
        size[min_size(folds->of_row[i], folds->count)]++;
    bagging->fold_of_run = NEW(size_t, folds->count);
    for (size_t fold = 0, earlier = 0; fold < folds->count; earlier += size[fold++])
        if (size[fold] > 0 && (folds->look_forward ? earlier > 0 : size[fold] < bagging->data.n))
            bagging->fold_of_run[bagging->count++] = fold;
    FREE(size);
}

static void take_turn(void *context, size_t k) {
    const Bagging *bagging = context;
    Boosting *run = &bagging->runs[(bagging->next_run + k) % bagging->count];
    boosting_advance(run, min_size(ROUNDS_PER_TURN, bagging->settings->trees - run->rounds));
}

// The runs take turns in a ring, a multiple of the threads at a time, so that five folds keep two
// threads busy. Returns the rounds that all have done.
static size_t advance_runs(Bagging *bagging) {
    const size_t threads = (size_t)omp_get_max_threads(), count = bagging->count;
    const size_t at_once = count > threads ? count - count % threads : count;
    parallel_for(take_turn, bagging, at_once, true);
    bagging->next_run = (bagging->next_run + at_once) % count;
    return bagging->runs[bagging->next_run].rounds;
}

static double pooled_loss(const Bagging *bagging, size_t round) {
    double total = 0;
    for (size_t k = 0; k < bagging->count; k++)
        total += bagging->runs[k].held_out_loss[round];
    return total;
}

// The rounds are judged one by one, so the result does not depend on the threads.
static size_t best_round(Bagging *bagging) {
    const TreeSettings *settings = bagging->settings;
    double least = pooled_loss(bagging, 0), to_beat = least;
    const double negligible = NEGLIGIBLE_LOSS * least;
    size_t best = 0, last_gain = 0, done = 0;
    for (size_t round = 1; round <= settings->trees; round++) {
        const double patience = PATIENCE_IN_RATE / boosting_rate(settings, round) +
                                PATIENCE_IN_ROUNDS * (double)last_gain;
        if ((double)(round - last_gain) > patience)
            break;
        while (done < round) {
            progress("growing trees", sqrt((double)round / (double)settings->trees));
            done = advance_runs(bagging);
        }
        const double loss = pooled_loss(bagging, round);
        if (loss < least) {
            least = loss;
            best = round;
        }
        if (loss < to_beat) {
            to_beat = loss * (1 - LEAST_GAIN) - negligible;
            last_gain = round;
        }
    }
    return best;
}

static void predict_fold(void *context, size_t k) {
    const Bagging *bagging = context;
    const size_t outputs = score_count(bagging->data.classes);
    double *scores = boosting_held_out(&bagging->runs[k], bagging->rounds);
    const double *next = scores;
    for (size_t i = 0; i < bagging->data.n; i++)
        for (size_t c = 0; bagging->folds->of_row[i] == bagging->fold_of_run[k] && c < outputs; c++)
            bagging->held_out[i * outputs + c] =
                bagging->target.mean + bagging->target.sd * *next++;
    FREE(scores);
}

static void free_runs(Bagging *bagging) {
    for (size_t k = 0; k < bagging->count; k++)
        boosting_free(&bagging->runs[k]);
    FREE(bagging->runs);
}

static void refit_on_all_rows(Bagging *bagging) {
    const size_t n = bagging->data.n;
    size_t *rows = first_numbers(n);
    free_runs(bagging);
    bagging->runs = NEW(Boosting, 1);
    bagging->count = 1;
    start_run(bagging, bagging->folds->count, rows, n, n, bagging->runs);
    boosting_advance(bagging->runs, bagging->rounds);
    FREE(rows);
}

// The bag takes the runs' first trees from them.
static void gather_trees(BaggedTrees *bag, const Bagging *bagging) {
    const size_t outputs = score_count(bagging->data.classes), rounds = bagging->rounds;
    bag->trees = NEW(DecisionTree, bagging->count * rounds);
    bag->base = filled(outputs, bagging->target.mean);
    bag->scale = bagging->target.sd / (double)bagging->count;
    bag->models = bagging->count;
    bag->rounds = rounds;
    for (size_t k = 0; k < bagging->count; k++) {
        const Boosting *run = &bagging->runs[k];
        add_multiple(bag->base, bag->scale, run->base, outputs);
        for (size_t round = 0; round < rounds; round++) {
            bag->trees[k * rounds + round] = run->trees[round];
            run->trees[round] = (DecisionTree){0};
        }
    }
}

// For each fold: its rows' bins and working arrays, and its trees if it never stops.
static void require_memory(const Data *data, const Folds *folds, const TreeSettings *settings) {
    enum { BYTES_PER_ROW = 60, NUMBERS_PER_SCORE = 3 };
    const size_t outputs = score_count(data->classes);
    const double nodes = fmin(fmin(ldexp(2, (int)settings->depth), (double)data->n), MOST_NODES);
    const double tree = nodes * (double)(sizeof(TreeNode) + outputs * sizeof(int16_t));
    const double rows = (double)data->n * (double)(2 * data->p + BYTES_PER_ROW) +
                        bytes_for(data->n, NUMBERS_PER_SCORE * outputs);
    memory_require((double)folds->count * (rows + tree * (double)settings->trees),
                   "growing the trees", GROW_SMALLER_TREES);
}

double *bagged_trees_fit(BaggedTrees *bag, const Data *data, const Folds *folds,
                         const TreeSettings *settings) {
    require_memory(data, folds, settings);
    progress("growing trees", 0);
    Bagging bagging = {.folds = folds,
                       .settings = settings,
                       .held_out = filled(data->n * score_count(data->classes), NAN)};
    standardize(&bagging, data);
    bagging.columns = train_columns_new(&bag->columns, &bagging.data, folds, settings);
    list_folds(&bagging);
    bagging.runs = NEW(Boosting, bagging.count);
    parallel_for(start_fold, &bagging, bagging.count, true);
    bagging.rounds = bagging.count > 0 ? best_round(&bagging) : 0;
    parallel_for(predict_fold, &bagging, bagging.count, true);
    if (folds->look_forward || bagging.count == 0)
        refit_on_all_rows(&bagging);
    gather_trees(bag, &bagging);
    free_runs(&bagging);
    train_columns_free(&bagging.columns);
    FREE(bagging.fold_of_run);
    FREE(bagging.data.y);
    FREE(bagging.data.weight);
    return bagging.held_out;
}

typedef struct {
    const BaggedTrees *bag;
    const double *x;
    size_t rows;
    double *scores;
} Scoring;

static void score_block(void *context, size_t block) {
    const Scoring *scoring = context;
    const BaggedTrees *bag = scoring->bag;
    const size_t first = block * ROWS_PER_BLOCK, outputs = score_count(bag->columns.classes);
    const size_t rows = min_size(ROWS_PER_BLOCK, scoring->rows - first);
    const size_t columns = tree_columns_count(&bag->columns);
    const BinnedRows binned = {
        .rows = rows, .columns = columns, .bin = NEW(uint8_t, rows * columns)};
    progress("predicting", (double)first / (double)scoring->rows);
    tree_columns_bin(&bag->columns, scoring->x + first * bag->columns.p, &binned);
    double *scores = scoring->scores + first * outputs;
    uint16_t leaves[ROWS_PER_BLOCK];
    for (size_t t = 0; t < bag->models * bag->rounds; t++) {
        tree_find_leaves(&bag->trees[t], &binned, leaves);
        tree_add_values(&bag->trees[t], leaves, rows, outputs, scores);
    }
    for (size_t k = 0; k < rows * outputs; k++)
        scores[k] = bag->base[k % outputs] + bag->scale * scores[k];
    FREE(binned.bin);
}

double *bagged_trees_scores(const BaggedTrees *bag, const double *x, size_t rows) {
    Scoring scoring = {.bag = bag,
                       .x = x,
                       .rows = rows,
                       .scores = NEW(double, rows *score_count(bag->columns.classes))};
    parallel_for(score_block, &scoring, (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK, true);
    return scoring.scores;
}

void bagged_trees_store(Archive *file, BaggedTrees *bag, size_t p, size_t classes) {
    tree_columns_store(file, &bag->columns, p, classes);
    store_numbers(file, "base-scores", &bag->base, 1, score_count(classes));
    store_number(file, "tree-scale", &bag->scale);
    size_t count = bag->models * bag->rounds;
    store_count(file, "models", &bag->models);
    store_length(file, "trees", &count);
    archive_check(file, bag->models > 0 && count % bag->models == 0, "trees");
    if (file->is_loading) {
        bag->trees = NEW(DecisionTree, count);
        bag->rounds = count / max_size(bag->models, 1);
    }
    for (size_t t = 0; t < count; t++)
        tree_store(file, &bag->trees[t], tree_columns_count(&bag->columns), score_count(classes));
}

void bagged_trees_free(BaggedTrees *bag) {
    for (size_t t = 0; t < bag->models * bag->rounds; t++)
        tree_free(&bag->trees[t]);
    tree_columns_free(&bag->columns);
    FREE(bag->trees);
    FREE(bag->base);
    *bag = (BaggedTrees){0};
}
