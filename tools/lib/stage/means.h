// The columns .mean and .cv_mean, which are made from predictions of a logarithm.
// That is the logarithm of the target plus `shift`.
#pragma once

#include "model/retransformation.h"
#include "table/table.h"

typedef struct {
    char *learner; // or NULL, for the one without a name
    Retransformation fit;
} LearnerMean;

typedef struct {
    size_t count;
    LearnerMean *at;
} Means;

// Both take a table that is still on the scale of the logarithm.
Means means_fit(const Table *table, double shift);
void means_put(const Means *means, double shift, Table *table);

void means_store(Archive *file, Means *means); // none has no line
void means_free(Means *means);
