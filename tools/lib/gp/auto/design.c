#include "gp/auto/design.h"

#include "base/memory.h"
#include "numeric/array.h"

enum { FEWEST_A_LEVEL = 3 }; // rows

// A factor's rising levels, as places. It returns NULL for any other feature.
static double *levels_of_factor(const TrainRows *train, size_t d, size_t *count) {
    if (ramps_of(&train->knots, d) == 0)
        return NULL;
    double *places = column_of(train->places, train->n, train->knots.p, d);
    double *levels = sorted_copy(places, train->n);
    *count = drop_repeats(levels, train->n);
    FREE(places);
    if (*count * FEWEST_A_LEVEL <= train->n)
        return levels;
    FREE(levels);
    return NULL;
}

bool has_factors(const TrainRows *train) {
    bool has_any = false;
    for (size_t d = 0, count = 0; d < train->knots.p && !has_any; d++) {
        double *levels = levels_of_factor(train, d, &count);
        has_any = levels != NULL;
        FREE(levels);
    }
    return has_any;
}

bool *lies_between_levels(const TrainRows *train, const double *places, size_t rows) {
    static const double ROUNDING = 1e-9;
    const size_t p = train->knots.p;
    bool *is_between = NEW(bool, rows);
    for (size_t d = 0, count = 0; d < p; d++) {
        double *levels = levels_of_factor(train, d, &count);
        for (size_t i = 0; levels && i < rows; i++) {
            const double place = places[i * p + d];
            is_between[i] |= count_below(levels, count, place - ROUNDING) ==
                             count_below(levels, count, place + ROUNDING);
        }
        FREE(levels);
    }
    return is_between;
}
