// A penalised linear problem: minimise Σᵢ wᵢ loss(yᵢ, Θᵀxᵢ) + ½ Σₖ θₖᵀPθₖ. Θ has one column, or
// one per class for the multinomial logistic loss.
#pragma once

#include "data/data.h"
#include "solve/hessian.h"

enum { LOSS_SQUARED, LOSS_LOGISTIC, LOSS_POISSON, LOSS_TWEEDIE, LOSS_HINGE, LOSS_SQUARED_HINGE };

// Half a deviance of the data's power, with the score as the logarithm of the mean.
static inline bool has_log_link(int loss) {
    return loss == LOSS_POISSON || loss == LOSS_TWEEDIE;
}

typedef struct {
    Data data; // its features are the design, the first of them all ones
    int loss;
    Penalty penalty;
    Matrix theta;
} Glm;

// Beside the intercept, the design has a zeroed run of features for each block of the penalty.
Glm glm_new(const Data *data, const size_t *block_sizes, size_t blocks, int loss);
void glm_free(Glm *glm);

// Shifts the problem so that Θ = 0 gives every row the score `level`. The caller adds that back to
// the fitted intercept.
void glm_start_at(Glm *glm, double level);

Matrix glm_design(const Glm *glm); // a view, with a column for each row
Matrix glm_scores(const Glm *glm); // Θᵀx plus any offset, in a new matrix of that layout

// With many classes the scores, and all that has their shape, are thin matrices (thin.h).
void glm_class_scores(const Glm *glm, Matrix theta, Matrix f);  // f = ΘᵀX
void glm_class_sums(const Glm *glm, Matrix slopes, Matrix out); // out = X slopesᵀ

double glm_typical_size(const Glm *glm,
                        size_t feature); // the upper quartile of its absolute values

typedef struct {
    double value, slope, curvature;
} Loss;

Loss loss_at(const Glm *glm, size_t row, double f); // without the row's weight

double glm_loss(const Glm *glm);    // the first sum alone
double glm_pearson(const Glm *glm); // of counts: Σᵢ wᵢ (yᵢ − μᵢ)² / μᵢᵖ
double glm_objective(const Glm *glm);

// A new matrix, from the derivatives of the weighted losses, which are laid out as the scores are.
Matrix glm_gradient(const Glm *glm, Matrix slopes);

// Whether the terms of the gradient cancel in every coefficient. Neither the units nor an outlier
// can fool this, as they can a test on the size of the last step.
bool glm_is_stationary(const Glm *glm, Matrix slopes);
