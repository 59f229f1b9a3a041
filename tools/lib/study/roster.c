#include "study/roster.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/child.h"
#include "frame/predicted.h"

#include <unistd.h>

// Past these sizes a model is cut down.
enum {
    FEWER_COSTS = 5000,
    NO_SD = 8000,
    SAMPLE = 20000,
    AUTO_SAMPLE = 200000,
    WIDE = 100,
    TOO_WIDE = 1000,
};

typedef struct {
    Roster *roster;
    int kind;
    size_t rows, features;
    bool has_weights;
} Size;

static void add(const Size *size, const char *name, const char *about, Input input, size_t sample,
                Words command) {
    size->roster->at[size->roster->count++] =
        (Candidate){name, about, command, input, .sample = sample < size->rows ? sample : SIZE_MAX};
}

static void economize(const Size *size, bool is_needed, const char *remark) {
    if (is_needed)
        words_add(&size->roster->economies, remark);
}

static const char *loss_of(const Size *size) {
    return size->kind == PREDICTS_VALUES ? "squared" : "logistic";
}

static void add_linear_and_tuned_kernel(const Size *size) {
    if (size->kind != PREDICTS_VALUES) {
        add(size, "logistic", "logistic regression", FROM_Z_SCORES, SIZE_MAX,
            command_of("linear --loss logistic --cost 1"));
        add(size, "rbf-svm", "a tuned support vector machine", FROM_Z_SCORES, SAMPLE,
            command_of("svm --gamma-scale 0.3,1 --cost %s",
                       size->rows > FEWER_COSTS ? "0.3,3" : "0.3,3,30"));
        return;
    }
    add(size, "linear", "linear regression", FROM_Z_SCORES, SIZE_MAX,
        command_of("linear --loss squared"));
    add(size, "krr-tuned", "tuned kernel ridge regression", FROM_Z_SCORES, SIZE_MAX,
        command_of("krr --gamma-scale 0.03,0.1,0.3,1,3 --lambda 0.01,0.1,1,10 %s",
                   size->rows > SAMPLE ? "--centers 2000" : ""));
    economize(size, size->rows > SAMPLE,
              "To save time, krr-tuned is an approximation on 2,000 centres.");
}

static void add_gp_and_gam(const Size *size) {
    const bool is_wide = size->features > WIDE, has_values = size->kind == PREDICTS_VALUES;
    economize(size, size->has_weights, "Of the Gaussian processes, only gp-auto takes weights.");
    if (!size->has_weights)
        add(size, is_wide ? "gp-isotropic" : "gp-full",
            is_wide ? "a Gaussian process with one length scale"
                    : "a Gaussian process with a length scale for each feature",
            has_values ? FROM_Z_SCORES : FROM_RANKS, SAMPLE,
            command_of("gp --kernel matern32 %s %s %s", is_wide ? "" : "--ard",
                       has_values ? "" : "--signed",
                       has_values && size->rows <= NO_SD ? "" : "--mean-only"));
    if (!is_wide)
        add(size, "gam", "a sum of smooth curves, one for each feature", FROM_Z_SCORES, SAMPLE,
            command_of("gam --loss %s", loss_of(size)));
    economize(size, is_wide,
              "The additive model, gam, was left out, as it is slow on over 100 features.");
}

static void add_trees(const Size *size) {
    char *path = tool_path("trees");
    const bool is_built = access(path, X_OK) == 0, has_values = size->kind == PREDICTS_VALUES;
    FREE(path);
    economize(size, !is_built,
              "There are no tree models, as the tools were built without XGBoost.");
    if (!is_built)
        return;
    add(size, "random-forest", "a random forest", FROM_Z_SCORES, SAMPLE,
        command_of("trees --method forest --loss %s --trees %d --min-leaf %d", loss_of(size),
                   has_values ? 300 : 400, has_values ? 3 : 5));
    add(size, "xgboost-tuned", "tuned gradient-boosted trees", FROM_Z_SCORES, SIZE_MAX,
        command_of("trees --loss %s --rate 0.05 --row-share 0.8 --depth 3,6 --trees 50,150,450",
                   loss_of(size)));
}

Roster roster_for(int kind, size_t train_rows, size_t features, bool has_weights) {
    Roster roster = {0};
    const Size size = {&roster, kind, train_rows, features, has_weights};
    add_linear_and_tuned_kernel(&size);
    if (kind != PREDICTS_MANY_CLASSES)
        add_gp_and_gam(&size);
    add_trees(&size);
    if (features <= TOO_WIDE)
        add(&size, "gp-auto", "a Gaussian process that learns each column's shape and relevance",
            FROM_MARKED, train_rows > AUTO_SAMPLE ? SAMPLE : SIZE_MAX,
            command_of("gp --kernel auto %s", kind == PREDICTS_VALUES ? "" : "--classify"));
    economize(&size, features > TOO_WIDE,
              "The model gp-auto was left out, as it is slow on over 1,000 features.");
    return roster;
}

static size_t place_of(const Roster *roster, const char *name) {
    size_t k = 0;
    while (k < roster->count && !text_equals(roster->at[k].name, name))
        k++;
    return k;
}

_Noreturn static void fail_as_unknown(const Roster *roster, const char *source, const char *name) {
    Words names = {0};
    for (size_t k = 0; k < roster->count; k++)
        words_add(&names, roster->at[k].name);
    fail_usage("%s: '%.80s' is not among the models for this table: %s", source, name,
               listed(&names));
}

void roster_keep(Roster *roster, NameList wanted) {
    bool is_wanted[MOST_CANDIDATES] = {0};
    for (size_t k = 0; k < wanted.count; k++) {
        char *list = text_copy(wanted.texts[k]);
        for (char *rest = list, *name = NULL; (name = strsep(&rest, ","));) {
            if (place_of(roster, name) == roster->count)
                fail_as_unknown(roster, wanted.source, name);
            is_wanted[place_of(roster, name)] = true;
        }
        FREE(list);
    }
    size_t kept = 0;
    for (size_t k = 0; k < roster->count; k++)
        if (is_wanted[k])
            roster->at[kept++] = roster->at[k];
        else
            candidate_free(&roster->at[k]);
    roster->count = kept;
}

void roster_hurry(Roster *roster) {
    static const char *const FIRST[] = {"linear", "logistic", "gp-auto", "xgboost-tuned"};
    for (size_t k = 0, next = 0; k < LENGTH(FIRST); k++) {
        const size_t place = place_of(roster, FIRST[k]);
        if (place == roster->count)
            continue;
        const Candidate moved = roster->at[place];
        memmove(roster->at + next + 1, roster->at + next, (place - next) * sizeof moved);
        roster->at[next++] = moved;
    }
}

void candidate_free(Candidate *candidate) {
    words_free(&candidate->command);
    words_free(&candidate->remarks);
    FREE(candidate->error);
    if (candidate->scores)
        table_free(candidate->scores);
}

void roster_free(Roster *roster) {
    for (size_t k = 0; k < roster->count; k++)
        candidate_free(&roster->at[k]);
    words_free(&roster->economies);
}
