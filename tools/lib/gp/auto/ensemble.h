// GPs that need no scaling and no tuning: a family of each style, which predicts its members' mean.
// Each member learns its own AutoPrior without some of the rows, and is then validated on those.
#pragma once

#include "gp/auto/validation.h"

typedef struct {
    size_t members; // of each family
    size_t steps, batch_rows;
    double
        looseness; // of the priors of every other rough member, since no one width suits all tables
    PosteriorSizes sizes;
    size_t seed;
} EnsemblePlan;

typedef struct {
    PosteriorSizes sizes;
    Family families[STYLES];
    Style leader; // whose first member gives the sd and the trends, and knows the sets that recur
    double amplitude; // for values: turns that member's sd into the prediction's
    // Whether the smooth family alone predicts between a design's levels, and its amplitude there.
    bool interpolates;
    double smooth_amplitude;
} Ensemble;

// A fit takes three steps, of which the second can go beside other work. The ensemble starts
// zeroed, and can be freed however they end. So can the validation, which the first step returns.
Validation ensemble_start(Ensemble *e, const TrainRows *train, const EnsemblePlan *plan);
void ensemble_search(Ensemble *e, const TrainRows *train, const EnsemblePlan *plan);
Status ensemble_condition(Ensemble *e, const TrainRows *train, Validation *held);

void ensemble_store(Archive *file, Ensemble *e, TrainRows *train, size_t p, size_t classes);
Status ensemble_restore(Ensemble *e, const TrainRows *train); // once it is loaded
Status ensemble_keep_sd(Ensemble *e, bool keeps_sd);          // and after either, before predicting
size_t ensemble_members(const Ensemble *e);
void family_free(Family *family);

// A score is a standardised value, or a class's log odds. A row has score_count(classes).
double *family_scores_of(const Family *family, const TrainRows *train, const double *means,
                         size_t rows);

// The scores at some places. `variance` is optional, and gets the first member's.
double *family_scores(const Family *family, const TrainRows *train, const double *places,
                      size_t rows, double **variance);

static inline bool gives_sd(const Ensemble *e, size_t style) {
    return style == e->leader || (style == STYLE_SMOOTH && e->interpolates);
}

static inline Member *ensemble_leader(const Ensemble *e) {
    return e->families[e->leader].members;
}
