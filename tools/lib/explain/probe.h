// Some rows of a table, on which a model is tried with one of the user's columns changed.
#pragma once

#include "explain/explain.h"
#include "frame/indicators.h"
#include "numeric/random.h"

typedef struct {
    const Predictor *predictor;
    Table *table;             // the rows that were chosen
    double *weight;           // of each
    Sources sources;          // the user's columns; one that came encoded is all its indicators
    size_t *source_of_column; // for each of the table's, or ABSENT
    Random *random;
} Probe;

const Stage *learner_to_explain(const Predictor *predictor); // fails if there is none
bool is_offset_name(const Chain *chain, const char *name);   // or an exposure's

Probe probe_new(const Predictor *predictor, const Table *table, bool needs_target,
                const ExplainSettings *settings);
void probe_free(Probe *probe);

// Whether two rows have the same cells in a source.
bool probe_rows_agree(const Probe *probe, size_t source, size_t a, size_t b);

// The listed rows, each with the source's cells of its donor, if there are donors.
typedef struct {
    size_t count;
    const size_t *rows, *donors;
    size_t source;
} Swap;

// Each row's output is a value, a probability or a score, or else a probability for each class.
typedef struct {
    double *values;
    size_t width;
    bool are_probabilities; // if not, then among many classes the predicted one has 1
} Outputs;

Outputs probe_predict(const Probe *probe, Swap swap);
