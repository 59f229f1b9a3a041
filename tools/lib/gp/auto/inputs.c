#include "gp/auto/inputs.h"

#include "base/memory.h"

size_t category_count(const Knots *knots) {
    size_t count = 0;
    for (size_t d = 0; d < knots->p; d++)
        count += knots->levels[d] > 0;
    return count;
}

size_t *features_of_inputs(const Knots *knots) {
    size_t *feature = NEW(size_t, knots->p);
    size_t next_number = 0, next_code = knots->p - category_count(knots);
    for (size_t d = 0; d < knots->p; d++)
        feature[knots->levels[d] ? next_code++ : next_number++] = d;
    return feature;
}

static double *reordered(const Knots *knots, const double *values, size_t rows, bool to_inputs) {
    const size_t p = knots->p;
    size_t *feature = features_of_inputs(knots);
    double *moved = NEW(double, rows *p);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < p; j++) {
            const size_t input = i * p + j, own = i * p + feature[j];
            moved[to_inputs ? input : own] = values[to_inputs ? own : input];
        }
    FREE(feature);
    return moved;
}

double *as_inputs(const Knots *knots, const double *features, size_t rows) {
    return reordered(knots, features, rows, true);
}

double *as_features(const Knots *knots, const double *inputs, size_t rows) {
    return reordered(knots, inputs, rows, false);
}
