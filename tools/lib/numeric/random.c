#include "numeric/random.h"

#include "base/attempt.h"
#include "base/memory.h"
#include "numeric/array.h"

#include <gsl/gsl_randist.h>

static void free_generator(void *random) {
    gsl_rng_free(random);
}

Random *random_new(size_t seed) {
    Random *random = track(gsl_rng_alloc(gsl_rng_mt19937), free_generator);
    // GSL replaces a seed of 0, and then keeps only the low 32 bits.
    gsl_rng_set(random, seed | 1UL << 32);
    return random;
}

void random_free(Random *random) {
    release(random, free_generator);
}

double random_uniform(Random *random) {
    return gsl_rng_uniform_pos(random);
}

double random_normal(Random *random) {
    return gsl_ran_gaussian_ziggurat(random, 1);
}

size_t random_below(Random *random, size_t limit) {
    if (limit <= 1)
        return 0;
    size_t value = limit;
    while (value >= limit)
        value = gsl_rng_get(random) & (~0UL >> __builtin_clzl(limit - 1));
    return value;
}

void random_shuffle(Random *random, size_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        const size_t j = random_below(random, left), last = items[left - 1];
        items[left - 1] = items[j];
        items[j] = last;
    }
}

size_t *random_permutation(Random *random, size_t count) {
    size_t *items = first_numbers(count);
    random_shuffle(random, items, count);
    return items;
}

size_t *random_subset(Random *random, size_t limit, size_t wanted) {
    size_t *chosen = NEW(size_t, wanted);
    for (size_t i = 0, count = 0; count < wanted; i++)
        if (random_below(random, limit - i) < wanted - count)
            chosen[count++] = i;
    return chosen;
}
