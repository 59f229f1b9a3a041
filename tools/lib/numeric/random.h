// Seeded random numbers. Bounded integers and permutations match numpy's RandomState(seed).
#pragma once

#include <gsl/gsl_rng.h>
#include <stddef.h>

typedef gsl_rng Random;

Random *random_new(size_t seed);
void random_free(Random *random);

double random_uniform(Random *random); // in (0, 1)
double random_normal(Random *random);
size_t random_below(Random *random, size_t limit);
void random_shuffle(Random *random, size_t *items, size_t count);
size_t *random_permutation(Random *random, size_t count);

// `wanted` distinct numbers below `limit`, in rising order.
size_t *random_subset(Random *random, size_t limit, size_t wanted);
