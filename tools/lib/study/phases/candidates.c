#include "study/phases/candidates.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/child.h"
#include "frame/schema.h"
#include "study/run/words.h"

#include <math.h>
#include <unistd.h>

// Past these numbers of train rows or features, a model is cut down or left out.
enum {
    MOST_ROWS_FOR_POISSON_GP = 1000,
    MOST_ROWS_UNSCREENED = 1000,
    MOST_ROWS_SCREENED = 4000, // past which there are few folds, and the search is quick
    MOST_ROWS_FOR_ALL_COSTS = 5000,
    MOST_ROWS_FOR_SD = 8000,
    MOST_ROWS_FOR_AUTO = 200000,
    MOST_FEATURES_FOR_ARD = 100,
    MOST_COLUMNS_FOR_AUTO = 1000,
};

typedef struct {
    size_t rows, columns, features;
    bool is_regression, is_long, has_weights, names_models;
    int fit;
    const char *loss; // as the learners take it
} Problem;

static void add(Candidates *all, Candidate candidate) {
    all->at[all->count++] = candidate;
}

static void add_linear_and_krr(Candidates *all, const Problem *problem) {
    add(all, (Candidate){.name = "linear",
                         .about = "linear regression",
                         .command = "linear --loss squared"});
    add(all, (Candidate){.name = "krr-tuned",
                         .about = "tuned kernel ridge regression",
                         .command =
                             phrase("krr --gamma-scale 0.03,0.1,0.3,1,3 --lambda 0.01,0.1,1,10 %s",
                                    problem->is_long ? "--centers 2000" : "")});
    if (problem->is_long)
        words_add(&all->notes, "To save time, krr-tuned is an approximation on 2,000 centres.");
}

// Without a penalty, a level whose train rows are all 0 would be given a mean of 0.
static void add_log_linear(Candidates *all, const Problem *problem) {
    add(all, (Candidate){.name = "linear",
                         .about = problem->fit == FIT_POISSON
                                      ? "Poisson regression, with a tuned penalty"
                                      : "Tweedie regression, with a tuned penalty",
                         .command = phrase("linear --loss %s --lambda 0.0001,0.001,0.01,0.1,1,10",
                                           problem->loss)});
    words_add(&all->notes,
              phrase("The models %s were left out, as they do not have this loss.",
                     problem->fit == FIT_POISSON ? "krr-tuned and random-forest"
                                                 : "krr-tuned, gp-full and random-forest"));
}

static void add_logistic_and_svm(Candidates *all, const Problem *problem) {
    const char *costs = problem->rows > MOST_ROWS_FOR_ALL_COSTS ? "0.3,3" : "0.3,3,30";
    add(all, (Candidate){.name = "logistic",
                         .about = "logistic regression",
                         .command = "linear --loss logistic --cost 1"});
    add(all, (Candidate){.name = "rbf-svm",
                         .about = "a tuned support vector machine",
                         .command = phrase("svm --gamma-scale 0.3,1 --cost %s", costs),
                         .is_sampled = problem->is_long});
}

static const char *likelihood_flag(const Problem *problem) {
    return problem->fit == FIT_SQUARED ? "" : "--likelihood poisson";
}

static void add_gp(Candidates *all, const Problem *problem) {
    const bool is_wide = problem->features > MOST_FEATURES_FOR_ARD;
    const char *flags = !problem->is_regression            ? "--signed --mean-only"
                        : problem->rows > MOST_ROWS_FOR_SD ? "--mean-only"
                                                           : "";
    const Candidate gp = {
        .name = is_wide ? "gp-isotropic" : "gp-full",
        .about = is_wide ? "a Gaussian process with one length scale"
                         : "a Gaussian process with a length scale for each feature",
        .command = phrase("gp --kernel matern32 %s %s %s", is_wide ? "" : "--ard", flags,
                          likelihood_flag(problem)),
        .input = problem->is_regression ? FROM_Z_SCORES : FROM_RANKS,
        .is_sampled = problem->is_long,
        .is_screened = !problem->names_models && problem->rows > MOST_ROWS_UNSCREENED &&
                       problem->rows <= MOST_ROWS_SCREENED};
    if (problem->has_weights)
        words_add(&all->notes, "Of the Gaussian processes, only gp-auto takes weights.");
    else if (problem->fit == FIT_POISSON && problem->rows > MOST_ROWS_FOR_POISSON_GP)
        words_add(
            &all->notes,
            phrase("The model %s was left out, as it is slow on counts in over 1,000 train rows.",
                   gp.name));
    else
        add(all, gp);
}

static void add_gam(Candidates *all, const Problem *problem) {
    if (problem->features > MOST_FEATURES_FOR_ARD)
        words_add(&all->notes,
                  "The additive model, gam, was left out, as it is slow on over 100 features.");
    else
        add(all, (Candidate){.name = "gam",
                             .about = "a sum of smooth curves, one for each feature",
                             .command = phrase("gam --loss %s", problem->loss),
                             .is_sampled = problem->is_long});
}

static void add_trees(Candidates *all, const Problem *problem) {
    if (access(pooled(tool_path("trees")), X_OK) != 0) {
        words_add(&all->notes,
                  "There are no tree models, as the tools were built without XGBoost.");
        return;
    }
    // Even the smallest booster of the grid overfits a few large amounts among many zeros.
    if (problem->fit == FIT_TWEEDIE) {
        add(all, (Candidate){.name = "trees-stopped",
                             .about = "gradient-boosted trees that stop early",
                             .command = phrase("trees --early-stop --loss %s", problem->loss),
                             .input = FROM_TYPED});
        return;
    }
    const char *forest =
        problem->is_regression ? "--trees 300 --min-leaf 3" : "--trees 400 --min-leaf 5";
    const char *grid = "--rate 0.05 --row-share 0.8 --depth 3,6 --trees 50,150,450";
    if (problem->fit == FIT_SQUARED)
        add(all, (Candidate){.name = "random-forest",
                             .about = "a random forest",
                             .command = phrase("trees --method forest --bins 64 --loss %s %s",
                                               problem->loss, forest),
                             .is_sampled = problem->is_long});
    add(all, (Candidate){.name = "xgboost-tuned",
                         .about = "tuned gradient-boosted trees",
                         .command = phrase("trees --loss %s %s", problem->loss, grid)});
}

static void add_auto_gp(Candidates *all, const Problem *problem) {
    const Candidate gp = {
        .name = "gp-auto",
        .about = phrase(
            "a Gaussian process that learns each column's shape and relevance%s",
            problem->fit == FIT_TWEEDIE ? ", with its mean fitted by the Poisson likelihood" : ""),
        .command = problem->is_regression ? phrase("gp --kernel auto %s", likelihood_flag(problem))
                                          : "gp --kernel auto --classify",
        .input = FROM_TYPED,
        .is_sampled = problem->rows > MOST_ROWS_FOR_AUTO};
    if (problem->columns <= MOST_COLUMNS_FOR_AUTO)
        add(all, gp);
    else
        words_add(&all->notes,
                  "The model gp-auto was left out, as it is slow on over 1,000 columns.");
}

static void keep_named(Candidates *all, NameList lists) {
    Words known = {0}, wanted = {0};
    for (size_t k = 0; k < all->count; k++)
        words_add(&known, all->at[k].name);
    for (size_t k = 0; k < lists.count; k++) {
        char *list = pooled(text_copy(lists.texts[k]));
        for (char *rest = list, *name = NULL; (name = strsep(&rest, ","));) {
            if (!words_have(&known, name))
                fail_usage("%s: '%.80s' is not among the models for this table: %s", lists.source,
                           name, comma_list(&known));
            words_add(&wanted, name);
        }
    }
    all->count = 0;
    for (size_t k = 0; k < known.count; k++)
        if (words_have(&wanted, known.at[k]))
            add(all, all->at[k]);
}

// Under a time limit the linear model goes first, and then the likeliest winners.
static void put_priorities_first(Candidates *all) {
    static const char *const PRIORITIES[] = {"linear", "logistic", "gp-auto", "xgboost-tuned",
                                             "trees-stopped"};
    for (size_t p = 0, next = 0; p < LENGTH(PRIORITIES); p++)
        for (size_t k = next; k < all->count; k++) {
            const Candidate moved = all->at[k];
            if (!text_equals(moved.name, PRIORITIES[p]))
                continue;
            memmove(all->at + next + 1, all->at + next, (k - next) * sizeof moved);
            all->at[next++] = moved;
        }
}

Candidates candidates_for(const StudySettings *settings, int kind, int loss, size_t rows,
                          size_t columns, size_t features) {
    static const char *const LOSSES[] = {[FIT_SQUARED] = "squared",
                                         [FIT_POISSON] = "poisson",
                                         [FIT_TWEEDIE] = "tweedie --power " TWEEDIE_POWER};
    const Problem problem = {.rows = rows,
                             .columns = columns,
                             .features = features,
                             .is_regression = kind == PREDICTS_VALUES,
                             .is_long = rows > SAMPLE_ROWS,
                             .has_weights = settings->weight != NULL,
                             .names_models = settings->models.count > 0,
                             .fit = loss,
                             .loss = kind == PREDICTS_VALUES ? LOSSES[loss] : "logistic"};
    Candidates all = {0};
    if (loss == FIT_SQUARED)
        (problem.is_regression ? add_linear_and_krr : add_logistic_and_svm)(&all, &problem);
    else
        add_log_linear(&all, &problem);
    if (kind != PREDICTS_MANY_CLASSES && loss != FIT_TWEEDIE)
        add_gp(&all, &problem);
    if (kind != PREDICTS_MANY_CLASSES)
        add_gam(&all, &problem);
    add_trees(&all, &problem);
    add_auto_gp(&all, &problem);
    if (settings->models.count > 0)
        keep_named(&all, settings->models);
    if (!isnan(settings->minutes))
        put_priorities_first(&all);
    return all;
}
