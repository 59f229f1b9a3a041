// A pair is worth its columns if, once each feature's own effect has been taken out, rows of one
// combination have like residuals, or rare combinations have other residuals than common ones.
#include "model/categories.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/packed.h"
#include "numeric/array.h"

#include <string.h>

enum {
    MOST_PAIRED_FEATURES = 12,
    MOST_PAIRS = 32,
    FEWEST_PAIR_LEVELS = 64, // with fewer, two splits find a combination as easily
};

static const double LEAST_EVIDENCE = 3; // for a pair, in standard errors
static const double PRIOR_ROWS = 10;    // that shrink a level's effect in the screening

static size_t pair_level(const Category *pair, uint32_t first, uint32_t second) {
    size_t low = 0, high = pair->levels;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (pair->first_codes[middle] == first ? pair->second_codes[middle] < second
                                               : pair->first_codes[middle] < first)
            low = middle + 1;
        else
            high = middle;
    }
    const bool is_seen =
        low < pair->levels && pair->first_codes[low] == first && pair->second_codes[low] == second;
    return is_seen ? low : pair->levels;
}

size_t category_level(const Category *category, const double *row) {
    const double first = row[category->first], second = row[category->second];
    if (!(first >= 0 && first < UINT32_MAX && second >= 0 && second < UINT32_MAX))
        return category->levels;
    return is_pair(category) ? pair_level(category, (uint32_t)first, (uint32_t)second)
                             : min_size((size_t)first, category->levels);
}

size_t *category_levels(const Category *category, const Data *data) {
    size_t *levels = NEW(size_t, data->n);
    for (size_t i = 0; i < data->n; i++)
        levels[i] = category_level(category, data->x + i * data->p);
    return levels;
}

static Category single(const Data *data, size_t feature) {
    return (Category){.first = feature, .second = feature, .levels = data->levels[feature]};
}

// Lists a pair's levels, and returns each row's.
static size_t *combine(const Data *data, Category *pair) {
    const Category a = single(data, pair->first), b = single(data, pair->second);
    size_t *first = category_levels(&a, data), *second = category_levels(&b, data);
    size_t *by_second = code_order(second, data->n);
    size_t *firsts = gather_counts(first, by_second, data->n), *order = code_order(firsts, data->n);
    size_t *level = NEW(size_t, data->n);
    pair->first_codes = NEW(uint32_t, data->n);
    pair->second_codes = NEW(uint32_t, data->n);
    for (size_t k = 0, last = 0; k < data->n; k++) {
        const size_t row = by_second[order[k]];
        if (k == 0 || first[row] != first[last] || second[row] != second[last]) {
            pair->first_codes[pair->levels] = (uint32_t)first[row];
            pair->second_codes[pair->levels++] = (uint32_t)second[row];
        }
        level[row] = pair->levels - 1;
        last = row;
    }
    FREE(order);
    FREE(firsts);
    FREE(by_second);
    FREE(second);
    FREE(first);
    return level;
}

// The weighted residuals of the best constant: a run of n for each output.
static double *residuals_of_mean(const Data *data) {
    const size_t n = data->n, outputs = score_count(data->classes);
    double *residuals = NEW(double, n *outputs);
    for (size_t c = 0; c < outputs; c++) {
        double *own = residuals + c * n;
        for (size_t i = 0; i < n; i++)
            own[i] = outputs > 1 ? data->y[i] == (double)c : data->y[i];
        const double mean =
            data->are_counts ? exp(data_log_rate(data)) : weighted_mean(own, data->weight, n);
        for (size_t i = 0; i < n; i++)
            own[i] = data->weight[i] * (own[i] - mean * exp(offset_of(data, i)));
    }
    return residuals;
}

static void subtract_effect(const Data *data, size_t feature, double *residuals) {
    const Category category = single(data, feature);
    size_t *level = category_levels(&category, data);
    for (size_t c = 0; c < score_count(data->classes); c++) {
        double *own = residuals + c * data->n, *total = NEW(double, category.levels);
        double *weight = filled(category.levels, PRIOR_ROWS);
        for (size_t i = 0; i < data->n; i++) {
            total[level[i]] += own[i];
            weight[level[i]] += data->weight[i];
        }
        for (size_t i = 0; i < data->n; i++)
            own[i] -= data->weight[i] * total[level[i]] / weight[level[i]];
        FREE(weight);
        FREE(total);
    }
    FREE(level);
}

// Of the residuals of one level.
typedef struct {
    double rows, total, squares, fourths;
} ResidualSums;

static double in_standard_errors(double statistic, double variance) {
    return variance > 0 && isfinite(variance) ? statistic / sqrt(variance) : 0;
}

// The products of the residuals of any two rows in one level. A large level counts as its mean
// does.
static double evidence_of_means(const ResidualSums *sums, size_t levels) {
    double products = 0, variance = 0;
    for (const ResidualSums *s = sums; s < sums + levels; s++) {
        products += (square(s->total) - s->squares) / (s->rows + PRIOR_ROWS);
        variance += 2 * (square(s->squares) - s->fourths) / square(s->rows + PRIOR_ROWS);
    }
    return in_standard_errors(products, variance);
}

// The covariance of a row's residual with the rarity of its level, which is one over its count.
static double evidence_of_counts(const ResidualSums *sums, size_t levels, size_t n) {
    const double mean_rarity = (double)levels / (double)n;
    double covariance = 0, variance = 0;
    for (const ResidualSums *s = sums; s < sums + levels; s++) {
        const double rarity = 1 / fmax(s->rows, 1) - mean_rarity;
        covariance += rarity * s->total;
        variance += square(rarity) * s->squares;
    }
    return fabs(in_standard_errors(covariance, variance));
}

// The strongest, of either kind and for any output.
static double evidence(const Data *data, const double *residuals, const size_t *level,
                       size_t levels) {
    double strongest = 0;
    for (size_t c = 0; c < score_count(data->classes); c++) {
        ResidualSums *sums = NEW(ResidualSums, levels);
        for (size_t i = 0; i < data->n; i++) {
            const double residual = residuals[c * data->n + i];
            sums[level[i]].rows++;
            sums[level[i]].total += residual;
            sums[level[i]].squares += square(residual);
            sums[level[i]].fourths += square(square(residual));
        }
        strongest = fmax(strongest, evidence_of_means(sums, levels));
        strongest = fmax(strongest, evidence_of_counts(sums, levels, data->n));
        FREE(sums);
    }
    return strongest;
}

typedef struct {
    const Data *data;
    double *residuals;
    size_t count;
    Category *candidates;
    double *evidence;
} Screening;

static void screen_candidate(void *context, size_t k) {
    const Screening *screening = context;
    const Data *data = screening->data;
    Category *candidate = &screening->candidates[k];
    size_t *level =
        is_pair(candidate) ? combine(data, candidate) : category_levels(candidate, data);
    if (!is_pair(candidate) || candidate->levels >= FEWEST_PAIR_LEVELS)
        screening->evidence[k] = evidence(data, screening->residuals, level, candidate->levels);
    FREE(level);
}

// Keeps at most `most` candidates, the best first, and none with less evidence than `least`.
static void screen(Screening *screening, size_t most, double least) {
    screening->evidence = NEW(double, screening->count);
    parallel_for(screen_candidate, screening, screening->count,
                 deserves_threads(screening->data->n, screening->count));
    size_t *order = falling_order(screening->evidence, screening->count), kept = 0;
    Category *best = NEW(Category, screening->count);
    for (size_t k = 0; k < screening->count; k++)
        if (k < most && screening->evidence[order[k]] >= least)
            best[kept++] = screening->candidates[order[k]];
        else
            category_free(&screening->candidates[order[k]]);
    FREE(order);
    FREE(screening->evidence);
    FREE(screening->candidates);
    screening->candidates = best;
    screening->count = kept;
}

static Category *singles(const Data *data, size_t fewest_levels, size_t *count) {
    Category *categories = NEW(Category, data->p);
    *count = 0;
    for (size_t d = 0; d < data->p; d++)
        if (levels_of_feature(data, d) >= fewest_levels)
            categories[(*count)++] = single(data, d);
    return categories;
}

static Category *best_pairs(const Data *data, size_t *count) {
    Screening features = {.data = data, .residuals = residuals_of_mean(data)};
    features.candidates = singles(data, 2, &features.count);
    screen(&features, MOST_PAIRED_FEATURES, 0);
    Screening pairs = {.data = data,
                       .residuals = features.residuals,
                       .candidates = NEW(Category, features.count * features.count)};
    for (size_t a = 0; a < features.count; a++) {
        const size_t feature = features.candidates[a].first;
        subtract_effect(data, feature, pairs.residuals);
        for (size_t b = 0; b < a; b++)
            pairs.candidates[pairs.count++] =
                (Category){.first = features.candidates[b].first, .second = feature};
    }
    screen(&pairs, MOST_PAIRS, LEAST_EVIDENCE);
    FREE(features.candidates);
    FREE(features.residuals);
    *count = pairs.count;
    return pairs.candidates;
}

Category *categories_choose(const Data *data, size_t fewest_levels, size_t *count) {
    size_t single_count = 0, pair_count = 0;
    Category *categories = singles(data, fewest_levels, &single_count);
    Category *pairs = best_pairs(data, &pair_count);
    *count = single_count + pair_count;
    categories = RESIZE(Category, categories, *count);
    memcpy(categories + single_count, pairs, pair_count * sizeof *pairs);
    FREE(pairs);
    return categories;
}

static void store_codes(Archive *file, const char *name, uint32_t **codes, size_t levels) {
    size_t count = levels;
    store_packed(file, name, codes, &count);
    archive_check(file, count == levels, name);
}

void category_store(Archive *file, Category *category, size_t p) {
    store_count(file, "first-feature", &category->first);
    store_count(file, "second-feature", &category->second);
    archive_check(file, category->first < p && category->second < p, "second-feature");
    store_count(file, "category-levels", &category->levels);
    if (!is_pair(category))
        return;
    store_codes(file, "first-codes", &category->first_codes, category->levels);
    store_codes(file, "second-codes", &category->second_codes, category->levels);
}

void category_free(Category *category) {
    FREE(category->first_codes);
    FREE(category->second_codes);
}
