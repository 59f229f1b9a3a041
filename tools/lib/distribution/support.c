#include "distribution/support.h"

#include "base/memory.h"
#include "numeric/array.h"

// An extreme value is a bound if this many rows have it, and this share of them.
static const double FEWEST_TIES = 10, LEAST_TIED_SHARE = 0.02;

static bool is_common(const Residuals *rows, double value) {
    double ties = 0;
    for (size_t i = 0; i < rows->n; i++)
        ties += rows->y[i] == value;
    return ties >= fmax(FEWEST_TIES, LEAST_TIED_SHARE * (double)rows->n);
}

// Whether many targets would have been negative, had their errors gone the other way.
static bool presses_on_zero(const Residuals *rows) {
    double pressing = 0;
    for (size_t i = 0; i < rows->n; i++)
        pressing += 2 * rows->pred[i] < rows->y[i];
    return pressing >= FEWEST_TIES;
}

static double height_above_floor(const Support *support, const Residuals *rows, size_t row) {
    return asinh((rows->pred[row] - support->floor) / rows->scale[row]);
}

static bool fit_hurdle(Support *support, const Residuals *rows) {
    Data data = {.n = rows->n,
                 .x = NEW(double, rows->n),
                 .y = NEW(double, rows->n),
                 .weight = COPY(double, rows->weight, rows->n)};
    for (size_t i = 0; i < rows->n; i++) {
        data.x[i] = height_above_floor(support, rows, i);
        data.y[i] = rows->y[i] == support->floor ? 1 : -1;
    }
    const bool has_succeeded = !platt_fit(&data, &support->hurdle).failed;
    data_free(&data);
    return has_succeeded;
}

// Later rows may pass any value that earlier ones kept to, unless it is 0.
Support support_fit(const Residuals *rows, bool are_counts) {
    const double least = smallest(rows->y, rows->n), greatest = largest(rows->y, rows->n);
    const bool shows_range = !are_counts && !rows->time;
    const bool is_on_floor = (least == 0 || shows_range) && is_common(rows, least);
    Support support = {.has_floor =
                           is_on_floor || are_counts || (least >= 0 && presses_on_zero(rows)),
                       .floor = is_on_floor ? least : 0,
                       .has_ceiling = shows_range && is_common(rows, greatest),
                       .ceiling = greatest,
                       .is_whole = are_counts};
    for (size_t i = 0; i < rows->n; i++)
        support.is_whole &= rows->y[i] == floor(rows->y[i]);
    support.has_hurdle = is_on_floor && fit_hurdle(&support, rows);
    return support;
}

static double chance_of_floor(const Support *support, const Residuals *rows, size_t row) {
    return support->has_hurdle
               ? platt_probability(&support->hurdle, height_above_floor(support, rows, row))
               : 0;
}

double supported_quantile(const Support *support, const Residuals *rows, size_t row, double level,
                          double quantile) {
    if (support->has_floor &&
        (quantile < support->floor || level <= chance_of_floor(support, rows, row)))
        return support->floor;
    if (support->has_ceiling && quantile > support->ceiling)
        return support->ceiling;
    return support->is_whole ? round(quantile) : quantile;
}

double continuous_limit(const Support *support, double limit) {
    return support->is_whole ? floor(limit) + 0.5 : limit;
}

double supported_share(const Support *support, const Residuals *rows, size_t row, double limit,
                       double share) {
    if (support->has_floor && limit < support->floor)
        return 0;
    if (support->has_ceiling && limit >= support->ceiling)
        return 1;
    const double on_floor = chance_of_floor(support, rows, row);
    return support->has_hurdle && limit == support->floor ? on_floor : fmax(share, on_floor);
}

void support_store(Archive *file, Support *support) {
    store_optional_flag(file, "has-floor", &support->has_floor);
    if (support->has_floor)
        store_number(file, "floor", &support->floor);
    store_optional_flag(file, "has-ceiling", &support->has_ceiling);
    if (support->has_ceiling)
        store_number(file, "ceiling", &support->ceiling);
    store_optional_flag(file, "rounds", &support->is_whole);
    store_optional_flag(file, "hurdle", &support->has_hurdle);
    if (support->has_hurdle)
        platt_store(file, &support->hurdle);
}
