// Target means against hand calculations, and bags of trees against what the data were made from.
#include "data/target_means.h"
#include "expect.h"
#include "model/bagged_trees.h"
#include "numeric/array.h"

enum { FOLDS = 5 };

static Data blank(size_t n, size_t p, size_t classes, const size_t *levels) {
    return (Data){.n = n,
                  .p = p,
                  .x = NEW(double, n *p),
                  .y = NEW(double, n),
                  .weight = filled(n, 1),
                  .classes = classes,
                  .levels = levels};
}

static Folds dealt_folds(size_t n) {
    const Folds folds = {.count = FOLDS, .of_row = NEW(size_t, n)};
    for (size_t i = 0; i < n; i++)
        folds.of_row[i] = i % FOLDS;
    return folds;
}

static double rmse(const double *a, const double *b, size_t n) {
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += square(a[i] - b[i]);
    return sqrt(total / (double)n);
}

// The mean squares are 2 within the levels and 8 between them. So the levels' variance is
// (8 − 2) / 2, and each keeps 3 / (3 + 2 / 2) of its distance from 3.
static void check_shrinkage(void) {
    const size_t codes[] = {0, 0, 1, 1, 2, 2};
    const Data data = {
        .n = 6, .y = (double[]){0, 2, 2, 4, 4, 6}, .weight = (double[]){7, 7, 7, 7, 7, 7}};
    const double expected[][2] = {{3, 0}, {1.5, 2}, {3, 2}, {4.5, 2}, {3, 0}, {3, 0}};
    TargetMeans means = target_means_fit(&data, codes, 4);
    for (int code = UNSEEN_LEVEL; code <= 4; code++)
        EXPECT(rmse(target_means_of(&means, code), expected[code + 1], 2) < 1e-12,
               "level %d has the mean %g", code, *target_means_of(&means, code));
    target_means_free(&means);
}

// A change to fold 2's targets reaches the other folds, or only the later ones.
static void check_out_of_fold(Random *random, bool look_forward) {
    enum { N = 60, LEVELS = 7, CHANGED = 2 };
    Data data = blank(N, 0, 0, NULL);
    Folds folds = dealt_folds(N);
    folds.look_forward = look_forward;
    size_t codes[N];
    for (size_t i = 0; i < N; i++)
        data.y[i] = (double)(codes[i] = i % LEVELS) + random_normal(random);
    double *before = target_means_out_of_fold(&data, codes, LEVELS, &folds);
    for (size_t i = CHANGED; i < N; i += FOLDS)
        data.y[i] += 5;
    double *after = target_means_out_of_fold(&data, codes, LEVELS, &folds);
    for (size_t i = 0; i < N; i++) {
        const size_t fold = folds.of_row[i];
        if (fold >= first_held_out_fold(&folds))
            EXPECT((before[2 * i] != after[2 * i]) ==
                       (look_forward ? fold > CHANGED : fold != CHANGED),
                   "row %zu went from %g to %g", i, before[2 * i], after[2 * i]);
    }
    FREE(before);
    FREE(after);
    FREE(folds.of_row);
    data_free(&data);
}

enum { PAIR_LEVELS = 30, ROWS = 4000, FEATURES = 3 };

// Two categories whose combinations each have an effect of that size, and one of rare levels that
// mean nothing. The noise has an sd of 1.
static Data paired_rows(Random *random, const double *effects, double size) {
    static const size_t LEVELS[FEATURES] = {PAIR_LEVELS, PAIR_LEVELS, ROWS / 2};
    const Data data = blank(ROWS, FEATURES, 0, LEVELS);
    for (size_t i = 0; i < ROWS; i++) {
        double *row = data.x + i * FEATURES;
        for (size_t d = 0; d < FEATURES; d++)
            row[d] = (double)random_below(random, LEVELS[d]);
        data.y[i] = size * effects[(size_t)(row[0] * PAIR_LEVELS + row[1])] + random_normal(random);
    }
    return data;
}

// The held-out error must be that of new rows, and no leak can take it below the noise.
static void check_pairs(Random *random, double size, double most_error) {
    double *effects = normals(random, (size_t)PAIR_LEVELS * PAIR_LEVELS);
    Data train = paired_rows(random, effects, size), new = paired_rows(random, effects, size);
    const Folds folds = dealt_folds(ROWS);
    TreeSettings settings = bagged_trees_settings(&train, 1);
    settings.rate = 0.2;
    BaggedTrees bag = {0};
    double *held_out = bagged_trees_fit(&bag, &train, &folds, &settings);
    double *scores = bagged_trees_scores(&bag, new.x, ROWS);
    const double claimed = rmse(held_out, train.y, ROWS), found = rmse(scores, new.y, ROWS);
    EXPECT(claimed > 0.97 && claimed > 0.97 * found && claimed < most_error && found < most_error,
           "effects of %g: %g held out, and %g on new rows", size, claimed, found);
    bagged_trees_free(&bag);
    FREE(scores);
    FREE(held_out);
    FREE(folds.of_row);
    data_free(&train);
    data_free(&new);
    FREE(effects);
}

// Rows past the last fold are in every model: here they alone have x = 1.
static void check_rows_never_held_out(void) {
    enum { N = 80, FIRST_KEPT = 60 };
    Data data = blank(N, 1, 0, NULL);
    const Folds folds = dealt_folds(N);
    for (size_t i = 0; i < N; i++) {
        data.x[i] = data.y[i] = i >= FIRST_KEPT;
        folds.of_row[i] += i >= FIRST_KEPT ? FOLDS : 0;
    }
    const TreeSettings settings = bagged_trees_settings(&data, 1);
    BaggedTrees bag = {0};
    double *held_out = bagged_trees_fit(&bag, &data, &folds, &settings);
    double *scores = bagged_trees_scores(&bag, data.x, N);
    for (size_t i = 0; i < N; i++)
        EXPECT(!isnan(held_out[i]) == (i < FIRST_KEPT), "row %zu has %g", i, held_out[i]);
    EXPECT(rmse(scores, data.y, N) < 0.01, "the error is %g", rmse(scores, data.y, N));
    bagged_trees_free(&bag);
    FREE(scores);
    FREE(held_out);
    FREE(folds.of_row);
    data_free(&data);
}

// Each fold is one row, so some lack a class. Values are all 3.
static void check_five_rows(size_t classes) {
    Data data = blank(FOLDS, 2, classes, (const size_t[]){0, FOLDS});
    const Folds folds = dealt_folds(FOLDS);
    for (size_t i = 0; i < FOLDS; i++) {
        data.x[2 * i] = data.x[2 * i + 1] = (double)i;
        data.y[i] = classes > 2 ? (double)(i % classes) : classes == 0 ? 3 : i == 0 ? 1 : -1;
    }
    const TreeSettings settings = bagged_trees_settings(&data, 1);
    BaggedTrees bag = {0};
    double *held_out = bagged_trees_fit(&bag, &data, &folds, &settings);
    data.x[1] = UNSEEN_LEVEL;
    double *scores = bagged_trees_scores(&bag, data.x, FOLDS);
    for (size_t k = 0; k < FOLDS * score_count(classes); k++)
        EXPECT(classes ? isfinite(held_out[k] + scores[k]) : held_out[k] == 3 && scores[k] == 3,
               "%zu classes: %g and %g", classes, held_out[k], scores[k]);
    bagged_trees_free(&bag);
    FREE(scores);
    FREE(held_out);
    FREE(folds.of_row);
    data_free(&data);
}

int main(void) {
    Random *random = random_new(1);
    check_shrinkage();
    check_out_of_fold(random, false);
    check_out_of_fold(random, true);
    check_rows_never_held_out();
    check_pairs(random, 0, 1.03);
    check_pairs(random, 2, 1.35); // without the pair, √5
    for (size_t classes = 0; classes <= FOLDS; classes += classes ? 1 : 2)
        check_five_rows(classes);
    random_free(random);
    return failures > 0;
}
