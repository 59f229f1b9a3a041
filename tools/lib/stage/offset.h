// The column that a fit of counts adds to the logarithm of each row's mean: an offset, or an
// exposure, whose logarithm is the offset.
#pragma once

#include "model/model.h"
#include "table/table.h"

double *offset_values(const Column *column, bool is_exposure); // of every row

// The column that a model names, with or without its dot.
Column *saved_offset_column(const Table *table, const Names *names);
double *saved_offset_values(const Table *table, const Names *names); // NULL if it has no offset

// Warns if the train rows' offsets seem to be standardised, or not to be logarithms.
void offset_review(const Table *table, const Column *column, const Data *train);
// Warns if encode seems to have filled gaps among the exposures.
void exposure_review(const Column *column);
