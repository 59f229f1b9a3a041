// What the automatic GP fits: unlike learners, weighed by how they predict rows that they were
// kept from (Wolpert, "Stacked generalization", 1992). The GPs also give the sd and the trends.
#pragma once

#include "model/auto/plan.h"
#include "model/auto/spread.h"

typedef struct {
    TrainRows train;
    Ensemble kernels;
    BaggedTrees trees;
    Networks networks;
    Weights weights;        // a part that has none is not kept, unless it gives an sd
    Spread spread;          // for values
    double trust_in_copies; // see gp/auto/landing.h
    size_t outliers;        // how many rows were winsorised; not saved
} Stack;

typedef struct {
    double *mean;
    double *sd, *median; // NULL unless the sd is wanted; a latent one has no noise
    double *trend_sd;    // of new rows: the part of the sd that comes from past the train rows
} Values;

// What a fit is to give beside the means.
typedef struct {
    bool keeps_sd;
    Values *held_out; // optional, for values: each row as it is predicted from the others
} StackOutputs;

// It starts zeroed, and can be freed however these end.
Status stack_fit(Stack *stack, const Data *data, StackSettings settings, StackOutputs outputs);
void stack_store(Archive *file, Stack *stack, size_t p, size_t classes);
Status stack_restore(Stack *stack, bool keeps_sd); // once it is loaded
void stack_free(Stack *stack);

Values stack_predict_values(const Stack *stack, const double *x, size_t rows, bool wants_sd,
                            bool is_latent);

// For two classes, each row's log odds. For more, its log probabilities up to a constant.
double *stack_predict_scores(const Stack *stack, const double *x, size_t rows);
