#include "gp/auto/screen.h"

#include "base/memory.h"
#include "numeric/array.h"

// Screening assigns at most this share of the relevance, and half that at so many rows a column.
static const double MOST_TRUST = 0.8, ROWS_A_COLUMN = 3;

// Writes one column of the listed rows, centred and with a norm of 1, or zeros if it is constant.
static void direction_of(const double *values, size_t width, const size_t *rows, size_t count,
                         double *out) {
    for (size_t i = 0; i < count; i++)
        out[i] = values[rows[i] * width];
    const Moments m = moments(out, count, 1);
    for (size_t i = 0; i < count; i++)
        out[i] = m.sd > 0 ? (out[i] - m.mean) / (m.sd * sqrt((double)count)) : 0;
}

// The share of such a direction that a category's level means explain, less what its further
// degrees of freedom would explain by chance.
static double explained_by_levels(const TrainRows *train, size_t d, const size_t *rows,
                                  size_t count, const double *y) {
    const size_t levels = train->knots.levels[d];
    double *total = NEW(double, levels), *size = NEW(double, levels), between = 0, seen = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t level = (size_t)train->places[rows[i] * train->knots.p + d];
        total[level] += y[i];
        seen += size[level]++ == 0;
    }
    for (size_t level = 0; level < levels; level++)
        between += square(total[level]) / fmax(size[level], 1);
    FREE(total);
    FREE(size);
    return between - fmax(seen - 2, 0) / (double)count;
}

// Each column's greatest squared correlation, between a feature of its own and an output.
static double *associations(const TrainRows *train, const size_t *pool, size_t count) {
    const size_t *source = train->source;
    double *greatest = NEW(double, train->knots.p), *x = NEW(double, count),
           *y = NEW(double, count * train->outputs);
    for (size_t c = 0; c < train->outputs; c++)
        direction_of(train->y + c, train->outputs, pool, count, y + c * count);
    for (size_t d = 0; d < train->knots.p; d++) {
        direction_of(train->places + d, train->knots.p, pool, count, x);
        for (size_t c = 0; c < train->outputs; c++) {
            const double explained = train->knots.levels[d]
                                         ? explained_by_levels(train, d, pool, count, y + c * count)
                                         : square(dot(x, y + c * count, count));
            greatest[source[d]] = fmax(greatest[source[d]], explained);
        }
    }
    FREE(x);
    FREE(y);
    return greatest;
}

double *screen_columns(const TrainRows *train, size_t varying_columns, RowList pool) {
    const size_t columns = train->knots.p; // at most
    const double g = (double)max_size(varying_columns, 1), n = (double)pool.count;
    const double by_chance = 1.5 * log(g + 1) / n; // about the greatest of g useless columns
    const double trust = MOST_TRUST * g / (g + n / ROWS_A_COLUMN);
    double *factor = associations(train, pool.rows, pool.count);
    for (size_t column = 0; column < columns; column++)
        factor[column] = fmax(factor[column] - by_chance, 0);
    const double found = sum(factor, columns), whole = found + by_chance;
    for (size_t column = 0; column < columns; column++)
        factor[column] = 1 + trust * (g * factor[column] - found) / whole;
    return factor;
}
