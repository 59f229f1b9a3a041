#include "model/ratios.h"

#include "base/memory.h"
#include "numeric/array.h"

enum {
    MOST_RATIOS = 64,
    RATIOS_PER_FEATURE = 2,
    FEWEST_VALUES = 16, // of a feature; with fewer, a few splits follow the diagonal
    // These two bound the cost of the correlations.
    MOST_CANDIDATES = 256,
    MOST_RANKED_ROWS = 2000,
};

static const double LEAST_CORRELATION = 0.5;

// A feature's mid-ranks in evenly spaced rows, centred and of length 1; or NULL if it has few
// values.
static double *unit_ranks(const Data *data, size_t feature, size_t rows) {
    double *ranks = NEW(double, rows);
    for (size_t k = 0; k < rows; k++)
        ranks[k] = data->x[k * data->n / rows * data->p + feature];
    double *sorted = sorted_copy(ranks, rows);
    for (size_t k = 0; k < rows; k++)
        ranks[k] = (double)(count_below(sorted, rows, ranks[k]) +
                            count_below(sorted, rows, nextafter(ranks[k], INFINITY))) -
                   (double)rows;
    const size_t values = drop_repeats(sorted, rows);
    FREE(sorted);
    if (values < FEWEST_VALUES) {
        FREE(ranks);
        return NULL;
    }
    scale_by(ranks, 1 / sqrt(dot(ranks, ranks, rows)), rows);
    return ranks;
}

// Lists the candidates, and returns a square of Spearman's correlations, filled above the diagonal.
static double *rank_correlations(const Data *data, size_t *features, size_t *count) {
    const size_t rows = min_size(data->n, MOST_RANKED_ROWS);
    double *ranks[MOST_CANDIDATES];
    size_t found = 0;
    for (size_t d = 0; d < data->p && found < MOST_CANDIDATES; d++) {
        ranks[found] = levels_of_feature(data, d) ? NULL : unit_ranks(data, d, rows);
        features[found] = d;
        found += ranks[found] != NULL;
    }
    double *correlations = NEW(double, found *found);
    for (size_t a = 0; a < found; a++) {
        for (size_t b = a + 1; b < found; b++)
            correlations[a * found + b] = dot(ranks[a], ranks[b], rows);
        FREE(ranks[a]);
    }
    *count = found;
    return correlations;
}

Ratio *ratios_choose(const Data *data, size_t *count) {
    size_t features[MOST_CANDIDATES], uses[MOST_CANDIDATES] = {0}, candidates = 0;
    double *correlations = rank_correlations(data, features, &candidates);
    size_t *order = falling_order(correlations, candidates * candidates);
    Ratio *ratios = NEW(Ratio, MOST_RATIOS);
    *count = 0;
    for (size_t k = 0; k < candidates * candidates && *count < MOST_RATIOS; k++) {
        const size_t a = order[k] / candidates, b = order[k] % candidates;
        if (correlations[order[k]] < LEAST_CORRELATION ||
            max_size(uses[a], uses[b]) == RATIOS_PER_FEATURE)
            continue;
        uses[a]++;
        uses[b]++;
        ratios[(*count)++] = (Ratio){.first = features[a], .second = features[b]};
    }
    FREE(order);
    FREE(correlations);
    return ratios;
}

void ratio_store(Archive *file, Ratio *ratio, size_t p) {
    store_count(file, "numerator", &ratio->first);
    store_count(file, "denominator", &ratio->second);
    archive_check(file, ratio->first < p && ratio->second < p, "denominator");
}
