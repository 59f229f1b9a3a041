// One multilayer perceptron on embedded features, in single precision (Gorishniy, Rubachev and
// Babenko, "On embeddings for numerical features in tabular deep learning", 2022).
//
// Each feature has a table of short vectors. A level looks its vector up, and a number interpolates
// between those of two knots. A number's table is learned as its rises, so it stays smooth.
#pragma once

#include "numeric/quick_random.h"

#include <stdbool.h>

enum { MOST_LAYERS = 4 }; // hidden ones

typedef struct {
    size_t p, embedding, width, layers, outputs;
    size_t *first_entry; // of each feature's table, and last their total
    bool *is_category;
} Architecture;

// A value is `along` the way from this entry of its feature's table to the next.
typedef struct {
    uint32_t entry;
    float along;
} Lookup;

size_t parameter_count(const Architecture *a);
float *parameters_at_random(const Architecture *a, QuickRandom *random);

// Returns a row of outputs for each row of p lookups. It works in double precision, so that a saved
// model gives the same digits on any processor, and whatever the other rows are.
double *perceptron_outputs(const Architecture *a, const float *parameters, const Lookup *lookups,
                           size_t rows);

// The activations of a batch of rows, and the work space for their derivatives.
typedef struct Pass Pass;

Pass *pass_new(const Architecture *a, size_t rows);
void pass_free(Pass *pass);

// Both take the batch's rows of p lookups. `kept` is optional: for dropout, a factor for each
// hidden unit of each row. It returns a row of outputs for each row, which the pass owns.
float *pass_forward(Pass *pass, const float *parameters, const Lookup *lookups, const float *kept);
// Writes the gradient, once the outputs have been replaced by a loss's derivatives by them.
void pass_backward(Pass *pass, const float *parameters, const Lookup *lookups, float *gradient);

// The parameters are the features' gains, their tables, and then each layer's weights and biases.
static inline size_t first_weight(const Architecture *a) {
    return a->p + a->first_entry[a->p] * a->embedding;
}
