#include "select/partition.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "select/units.h"

#include <string.h>

// Both k/count and the parsed fraction are correctly rounded, so they are equal when the decimals
// are.
size_t partition_size(double fraction, size_t count) {
    size_t size = (size_t)(fraction * (double)count);
    while (size < count && (double)size / (double)count < fraction)
        size++;
    return size;
}

// Largest remainders, with ties drawn as scikit-learn's _approximate_mode draws them.
static size_t *apportion(Random *random, const size_t *sizes, size_t strata, size_t total,
                         size_t wanted) {
    size_t *seats = NEW(size_t, strata);
    if (total == 0)
        return seats;
    size_t *tied = NEW(size_t, strata), left = wanted;
    double *remainder = NEW(double, strata);
    for (size_t s = 0; s < strata; s++) {
        const double exact = (double)sizes[s] / (double)total * (double)wanted;
        seats[s] = (size_t)exact;
        remainder[s] = exact - floor(exact);
        left -= seats[s];
    }
    while (left > 0) {
        const double most = largest(remainder, strata);
        size_t count = 0;
        for (size_t s = 0; s < strata; s++)
            if (remainder[s] == most) {
                tied[count++] = s;
                remainder[s] = -1;
            }
        random_shuffle(random, tied, count);
        const size_t granted = min_size(count, left);
        for (size_t k = 0; k < granted; k++)
            seats[tied[k]]++;
        left -= granted;
    }
    FREE(tied);
    FREE(remainder);
    return seats;
}

// The units stratum by stratum, shuffled within each.
static size_t *shuffled_strata(Random *random, const size_t *stratum, size_t strata, size_t count) {
    if (!stratum)
        return random_permutation(random, count);
    const RowsByCode units = rows_by_code(stratum, count, strata);
    for (size_t s = 0; s < strata; s++)
        random_shuffle(random, units.rows + units.start[s], units.start[s + 1] - units.start[s]);
    FREE(units.start);
    return units.rows;
}

bool *partition_choose(Random *random, const size_t *stratum, size_t strata, size_t count,
                       size_t wanted) {
    bool *chosen = NEW(bool, count);
    if (!stratum) {
        size_t *order = random_permutation(random, count);
        for (size_t k = 0; k < wanted; k++)
            chosen[order[k]] = true;
        FREE(order);
        return chosen;
    }
    size_t *sizes = NEW(size_t, strata), *rest = NEW(size_t, strata);
    for (size_t i = 0; i < count; i++)
        sizes[stratum[i]]++;
    size_t *kept = apportion(random, sizes, strata, count, count - wanted);
    for (size_t s = 0; s < strata; s++)
        rest[s] = sizes[s] - kept[s];
    // This can only return `rest`, but scikit-learn spends random numbers on it.
    FREE(apportion(random, rest, strata, wanted, wanted));
    size_t *order = shuffled_strata(random, stratum, strata, count);
    for (size_t s = 0, start = 0; s < strata; start += sizes[s++])
        for (size_t k = kept[s]; k < sizes[s]; k++)
            chosen[order[start + k]] = true;
    FREE(sizes);
    FREE(rest);
    FREE(kept);
    FREE(order);
    return chosen;
}

// The fold with the fewest rows of the stratum, and then the fewest in all.
static size_t emptiest_fold(const size_t *within, const size_t *overall, size_t folds) {
    size_t best = 0;
    for (size_t f = 1; f < folds; f++)
        if (within[f] < within[best] || (within[f] == within[best] && overall[f] < overall[best]))
            best = f;
    return best;
}

size_t *partition_folds(Random *random, const size_t *stratum, size_t strata, const size_t *size,
                        size_t count, size_t folds) {
    size_t *order = shuffled_strata(random, stratum, strata, count), *fold = NEW(size_t, count);
    size_t *within = NEW(size_t, folds), *overall = NEW(size_t, folds);
    for (size_t k = 0; k < count; k++) {
        const size_t unit = order[k];
        if (stratum && k > 0 && stratum[unit] != stratum[order[k - 1]])
            memset(within, 0, folds * sizeof *within);
        // Units of one size can simply be dealt.
        const size_t best = size ? emptiest_fold(within, overall, folds) : k % folds;
        fold[unit] = best;
        within[best] += size ? size[unit] : 1;
        overall[best] += size ? size[unit] : 1;
    }
    FREE(order);
    FREE(within);
    FREE(overall);
    return fold;
}

// A unit starts the next fold if its middle lies beyond the present fold's share, or if there are
// only just enough units left for the remaining folds.
size_t *partition_runs(const size_t *size, size_t count, size_t folds) {
    size_t *fold = NEW(size_t, count), total = 0;
    for (size_t k = 0; k < count; k++)
        total += size[k];
    for (size_t k = 1, before = size[0]; k < count; before += size[k++]) {
        const size_t next = fold[k - 1] + 1;
        const bool is_due = (2 * before + size[k]) * folds > 2 * next * total;
        fold[k] = fold[k - 1] + (is_due || count - k == folds - next);
    }
    return fold;
}

static const size_t *unit_codes(const RowStructure *rows) {
    return rows->time ? rows->time : rows->group;
}

size_t count_units(const RowStructure *rows) {
    return unit_codes(rows) ? count_codes(unit_codes(rows), rows->rows) : rows->rows;
}

size_t *partition_rows(const RowStructure *rows, size_t folds, size_t seed) {
    Units units = units_of(NULL, unit_codes(rows), rows->rows);
    if (rows->class)
        units_stratify(&units, rows->class, rows->classes, rows->rows);
    Random *random = random_new(seed);
    size_t *of_unit = rows->time ? partition_runs(units.size, units.count, folds)
                                 : partition_folds(random, units.stratum, units.strata, units.size,
                                                   units.count, folds);
    size_t *of_row = gather_counts(of_unit, units.of_row, rows->rows);
    FREE(of_unit);
    random_free(random);
    units_free(&units);
    return of_row;
}
