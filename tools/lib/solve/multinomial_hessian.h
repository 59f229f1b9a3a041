// The full multinomial Hessian. Row i adds wᵢ pᵢₐ pᵢᵦ (eₐ − eᵦ)(eₐ − eᵦ)ᵀ ⊗ xᵢxᵢᵀ for each pair
// of classes, so one matrix product gives every entry, and no probability is subtracted from 1.
#pragma once

#include "solve/glm.h"

// A new symmetric matrix, with the penalty, over the coefficients class by class.
Matrix multinomial_hessian(const Glm *glm, Matrix probability);
