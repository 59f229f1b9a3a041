// Leaks in regression: a copy of the target in all rows or in some, the target in bins, and two
// columns from which it is computed.
#include "base/memory.h"
#include "numeric/array.h"
#include "study/checks/leakage.h"
#include "study/run/pool.h"

#include <gsl/gsl_statistics_double.h>

enum {
    SMALLEST_SUBSET = 5,  // a column may give away as few as one row in so many
    FEWEST_SKIPPED = 4,   // rows outside a subset; fewer share a value by chance
    FEWEST_AT_EDGES = 12, // rows, by which the edges of bins are judged
    MOST_TO_PAIR = 200,   // features
};

// Shares of the target's variation that are left unexplained: by a leak, by its first differences,
// by a formula, and by other columns that tell anything at all.
static const double COPY_LEAVES = 5e-4, NEAR_COPY_LEAVES = 0.02, DIFFERENCES_LEAVE = 0.2;
static const double FORMULA_LEAVES = 1e-4, INFORMATIVE_LEAVE = 0.9;
static const double CLEARLY_LESS = 0.8;       // of one mean squared error than another
static const double MOST_OUTSIDE_BINS = 0.02; // of the rows
// An even density gives a thinning of 1/2, and normal clusters that barely touch give over 2/3.
static const double MOST_THINNING = 0.58;

// The rows in which a feature is not missing, and differs from `skipped`, which may be NaN.
typedef struct {
    size_t *rows, count;
    double *x, *y;
} Subset;

static Subset subset_of(const QuickData *data, const QuickFeature *feature, double skipped) {
    const double missing = feature->levels > 0 ? (double)(feature->levels - 1) : -INFINITY;
    Subset subset = {.rows = NEW(size_t, data->rows)};
    for (size_t i = 0; i < data->rows; i++)
        if (feature->values[i] != missing && feature->values[i] != skipped)
            subset.rows[subset.count++] = i;
    subset.x = gather(feature->values, 1, subset.rows, subset.count);
    subset.y = gather(data->y, 1, subset.rows, subset.count);
    return subset;
}

static void subset_free(const Subset *subset) {
    FREE(subset->rows);
    FREE(subset->x);
    FREE(subset->y);
}

static bool is_used_number(const QuickFeature *feature) {
    return !feature->is_unused && feature->levels == 0;
}

static bool is_large(const LeakSearch *search, const Subset *subset) {
    return subset->count >= max_size(FEWEST_ROWS_FOR_LEAK, search->data.rows / SMALLEST_SUBSET);
}

// One less the square of Spearman's correlation.
static double unexplained_by_ranks(const double *x, const double *y, size_t count) {
    double *work = NEW(double, 2 * count);
    const double rho = gsl_stats_spearman(x, 1, y, 1, count, work);
    FREE(work);
    return isnan(rho) ? 1 : 1 - square(rho);
}

// Any two trends are correlated, so in time the first differences must be too.
static double unexplained_by_feature(const LeakSearch *search, const QuickFeature *feature) {
    if (!is_used_number(feature))
        return 1;
    const Subset known = subset_of(&search->data, feature, NAN);
    double share = 1;
    if (known.count >= max_size(FEWEST_ROWS_FOR_LEAK, search->data.rows / 2))
        share = unexplained_by_ranks(known.x, known.y, known.count);
    if (search->is_by_time && share < NEAR_COPY_LEAVES) {
        for (size_t k = 0; k + 1 < known.count; k++) {
            known.x[k] -= known.x[k + 1];
            known.y[k] -= known.y[k + 1];
        }
        if (unexplained_by_ranks(known.x, known.y, known.count - 1) >= DIFFERENCES_LEAVE)
            share = 1;
    }
    subset_free(&known);
    return share;
}

// A strong cause leaves the other columns something to add. A copy of the target leaves them
// nothing, however well they predict it on their own.
static void find_copies(const LeakSearch *search, Leaks *leaks) {
    const QuickData *data = &search->data;
    double least = 1;
    for (const QuickFeature *f = data->features; f < data->features + data->count; f++) {
        const double share = unexplained_by_feature(search, f);
        if (share < NEAR_COPY_LEAVES)
            leaks_add(leaks, f, "puts the rows in almost exactly the order of the target");
        least = fmin(least, share);
    }
    const bool is_exact = least < square(COPY_LEAVES);
    if (leaks->columns.count == 0 || is_exact)
        return;
    const bool rest_adds = unexplained_by(search, leaks, ALL_FEATURES) <
                           CLEARLY_LESS * unexplained_by(search, leaks, ONLY_THE_LEAKS);
    if (rest_adds ||
        (least > COPY_LEAVES && unexplained_by(search, leaks, ONLY_THE_REST) > INFORMATIVE_LEAVE))
        *leaks = (Leaks){0};
}

// The subset is searched as a table of its own.
static bool is_copy_in(const LeakSearch *search, const QuickFeature *feature,
                       const Subset *subset) {
    if (feature->levels > 0 || !is_large(search, subset) ||
        unexplained_by_ranks(subset->x, subset->y, subset->count) >= NEAR_COPY_LEAVES)
        return false;
    size_t *rows = gather_counts(search->rows, subset->rows, subset->count);
    LeakSearch within = leak_search_new(search->input, rows, subset->count);
    for (size_t d = 0; d < within.data.count; d++)
        within.data.features[d].is_unused |= search->data.features[d].is_unused;
    Leaks copies = {0};
    find_copies(&within, &copies);
    leak_search_free(&within);
    FREE(rows);
    return words_have(&copies.columns, feature->name);
}

// For each row, the median of y among the rows with its x. These put the bins in order.
static double *bin_medians(const double *x, const double *y, size_t count) {
    size_t *order = sort_order(x, count);
    double *medians = NEW(double, count), *values = gather(y, 1, order, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && x[order[end]] == x[order[start]])
            end++;
        const double median = gsl_stats_median(values + start, 1, end - start);
        for (size_t k = start; k < end; k++)
            medians[order[k]] = median;
    }
    FREE(values);
    FREE(order);
    return medians;
}

// The range of `reach` rows on each side of an edge, as a share of the range of twice as many.
static double thinning_at(const double *edge, size_t reach) {
    const double near = edge[reach - 1] - *(edge - reach);
    const double far = edge[2 * reach - 1] - *(edge - 2 * reach);
    return far > 0 ? near / far : 1;
}

// The rows that share a value of x must have a range of y to themselves, and those ranges must meet
// at sharp edges. A strong cause makes ranges that overlap, or that thin out before they meet.
static bool are_bins_of(const double *x, const double *y, size_t count) {
    double *medians = bin_medians(x, y, count), *sorted = sorted_copy(y, count), thinning = 0;
    size_t *order = sort_order(medians, count), outside = 0, at_edges = 0;
    for (size_t before = 0, start = 0, end = 0; start < count; before = start, start = end) {
        while (end < count && medians[order[end]] == medians[order[start]])
            end++;
        for (size_t k = start; k < end; k++)
            outside += y[order[k]] < sorted[start] || y[order[k]] > sorted[end - 1];
        const size_t reach = min_size(start - before, end - start) / 4;
        if (reach > 0)
            thinning += (double)reach * thinning_at(sorted + start, reach);
        at_edges += reach;
    }
    FREE(order);
    FREE(sorted);
    FREE(medians);
    return (double)outside <= MOST_OUTSIDE_BINS * (double)count && at_edges >= FEWEST_AT_EDGES &&
           thinning < MOST_THINNING * (double)at_edges;
}

// Periods of time cut a steady trend into bins too, but the rows never come back to one.
static bool is_binning_in(const LeakSearch *search, const Subset *subset) {
    if (!is_large(search, subset) || !are_bins_of(subset->x, subset->y, subset->count))
        return false;
    const SequenceStats bins = sequence_stats(subset->x, subset->count);
    return !search->is_by_time || 1 + bins.rises + bins.falls > 2 * bins.distinct;
}

// These leave the other columns something to add: within a bin, or in the rows that they skip.
static void find_partial_copies(const LeakSearch *search, Leaks *leaks) {
    const QuickData *data = &search->data;
    for (const QuickFeature *f = data->features; f < data->features + data->count; f++) {
        if (f->is_unused || words_have(&leaks->columns, f->name))
            continue;
        const Subset known = subset_of(data, f, NAN);
        const Subset unusual = subset_of(data, f, mode_of(f, data->rows));
        if (is_binning_in(search, &known) || is_binning_in(search, &unusual))
            leaks_add(leaks, f,
                      "cuts the target into bands with sharp edges, as rounding it would");
        else if (unusual.count + FEWEST_SKIPPED <= data->rows && is_copy_in(search, f, &unusual))
            leaks_add(
                leaks, f,
                "puts the rows in almost exactly the order of the target, but for those where "
                "it is empty or has its commonest value");
        subset_free(&known);
        subset_free(&unusual);
    }
}

static const char *const FORMULAS[] = {"sum", "difference", "product", "ratio"};

static bool gives_target(size_t formula, const double *a, const double *b, const double *y,
                         size_t count, double tolerance) {
    double error = 0;
    for (size_t i = 0; i < count && error <= tolerance; i++) {
        const double results[] = {a[i] + b[i], a[i] - b[i], a[i] * b[i], a[i] / b[i]};
        error += square(results[formula] - y[i]);
    }
    return error <= tolerance;
}

// The columns may be two parts of a total, or an area and a price for each unit of it.
static void find_formula(const LeakSearch *search, Leaks *leaks) {
    const size_t n = search->data.rows, p = min_size(search->data.count, MOST_TO_PAIR);
    double *y = parse_values(target_column(search->input->split), search->rows, n, NULL).values;
    const double tolerance = FORMULA_LEAVES * square(moments(y, n, 1).sd) * (double)n;
    const QuickFeature *first = search->data.features;
    for (const QuickFeature *a = first; a < first + p && tolerance > 0; a++)
        for (const QuickFeature *b = first; b < first + p && leaks->columns.count == 0; b++)
            for (size_t f = 0;
                 f < LENGTH(FORMULAS) && a != b && is_used_number(a) && is_used_number(b); f++)
                if (gives_target(f, a->values, b->values, y, n, tolerance)) {
                    const char *reason =
                        phrase("is one of two columns whose %s is the target", FORMULAS[f]);
                    leaks_add(leaks, a, reason);
                    leaks_add(leaks, b, reason);
                }
    FREE(y);
}

void find_value_leaks(const LeakSearch *search, Leaks *leaks) {
    find_copies(search, leaks);
    find_formula(search, leaks);
    find_partial_copies(search, leaks);
}
