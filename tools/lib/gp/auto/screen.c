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

// Each column's greatest squared correlation, between a feature of its own and an output.
static double *associations(const TrainRows *train, const size_t *source, const size_t *pool,
                            size_t count) {
    double *greatest = NEW(double, train->knots.p), *x = NEW(double, count),
           *y = NEW(double, count * train->outputs);
    for (size_t c = 0; c < train->outputs; c++)
        direction_of(train->y + c, train->outputs, pool, count, y + c * count);
    for (size_t d = 0; d < train->knots.p; d++) {
        direction_of(train->places + d, train->knots.p, pool, count, x);
        for (size_t c = 0; c < train->outputs; c++)
            greatest[source[d]] = fmax(greatest[source[d]], square(dot(x, y + c * count, count)));
    }
    FREE(x);
    FREE(y);
    return greatest;
}

double *screen_columns(const TrainRows *train, const size_t *source, size_t varying_columns,
                       RowList pool) {
    const size_t columns = train->knots.p; // at most
    const double g = (double)max_size(varying_columns, 1), n = (double)pool.count;
    const double by_chance = 1.5 * log(g + 1) / n; // about the greatest of g useless columns
    const double trust = MOST_TRUST * g / (g + n / ROWS_A_COLUMN);
    double *factor = associations(train, source, pool.rows, pool.count);
    for (size_t column = 0; column < columns; column++)
        factor[column] = fmax(factor[column] - by_chance, 0);
    const double found = sum(factor, columns), whole = found + by_chance;
    for (size_t column = 0; column < columns; column++)
        factor[column] = 1 + trust * (g * factor[column] - found) / whole;
    return factor;
}
