#include "study/leaks.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/dependence.h"
#include "frame/predicted.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "select/partition.h"
#include "study/bands.h"
#include "study/raw.h"
#include "table/cells.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum {
    FEWEST_ROWS = 20,
    SMALLEST_PART = 5,       // a column may give away as few as one row in so many
    FEWEST_SKIPPED = 4,      // rows; fewer share a value by chance
    FEWEST_FOR_VALUES = 150, // rows; in fewer, a symptom may keep to one class by chance
    MOST_ROWS = 4000,
    FOLDS = 5,
    MOST_LEAKS = 3, // more columns that each tell all make an easy target
    MOST_TO_PAIR = 200,
};

// Shares of the target's variation that a column leaves unexplained.
static const double AS_A_COPY = 5e-4, NEARLY_A_COPY = 0.02, AS_A_LABEL = 0.03;
static const double AS_A_FORMULA = 1e-4, IN_STEP = 0.2;
static const double CLEARLY_LESS = 0.8; // of one mean squared error than another
// Shares that the other columns leave: where they tell something, most, and nearly all.
static const double INFORMED = 0.9, WELL_INFORMED = 0.4, EASY = 0.2;
static const double BY_CHANCE = 1e-6;
// How often a class's mark may be on the other rows, against how often it is on its own. A value
// gets less room than a gap, since an honest symptom is rare in the other rows too.
static const double STRAY_GAPS = 0.05, STRAY_VALUES = 0.01;
static const double MOSTLY = 0.75;
static const double MISCOPIED = 0.1; // of the rows outside the commonest class

typedef struct {
    QuickData data;
    const Table *split;
    int kind, scale;
    size_t *rows;
    Levels classes, groups; // either may be empty
    bool is_in_time;
} Search;

// It takes over `rows`.
static Search search_of(const Table *split, size_t *rows, size_t count, int kind, int scale) {
    const Column *group = table_find(split, BY_GROUP);
    return (Search){.data = quick_data_of(split, rows, count, kind, scale),
                    .split = split,
                    .kind = kind,
                    .scale = scale,
                    .rows = rows,
                    .classes = kind == PREDICTS_VALUES
                                   ? (Levels){0}
                                   : column_levels(target_column(split), rows, count),
                    .groups = group ? column_levels(group, rows, count) : (Levels){0},
                    .is_in_time = table_find(split, BY_TIME) != NULL};
}

static void search_free(Search *search) {
    quick_data_free(&search->data);
    levels_free(&search->classes);
    levels_free(&search->groups);
    FREE(search->rows);
}

static bool is_gap(const QuickFeature *feature, size_t row) {
    return feature->levels > 0 ? feature->values[row] == (double)(feature->levels - 1)
                               : !isfinite(feature->values[row]);
}

// Such as the 0 that stands for "none".
static double commonest_value(const QuickFeature *feature, size_t rows) {
    double *sorted = sorted_copy(feature->values, rows), commonest = NAN;
    for (size_t start = 0, end = 0, most = 0; start < rows; start = end) {
        while (end < rows && sorted[end] == sorted[start])
            end++;
        if (end - start > most) {
            most = end - start;
            commonest = sorted[start];
        }
    }
    FREE(sorted);
    return commonest;
}

static void accuse(Leaks *leaks, const QuickFeature *feature, const char *sign) {
    if (words_have(&leaks->columns, feature->name))
        return;
    words_add(&leaks->columns, feature->name);
    words_add(&leaks->signs, sign);
}

// Tied values share the mean of their ranks.
static double *ranks_of(const double *values, size_t count) {
    double *sorted = sorted_copy(values, count), *ranks = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        ranks[k] = (double)(count_below(sorted, count, values[k]) +
                            count_below(sorted, count, nextafter(values[k], INFINITY)));
    FREE(sorted);
    return ranks;
}

// One less the square of Spearman's correlation.
static double unexplained_by_ranks(const double *x, const double *y, size_t count) {
    double *a = ranks_of(x, count), *b = ranks_of(y, count), covariance = 0;
    const Moments ma = moments(a, count, 1), mb = moments(b, count, 1);
    for (size_t k = 0; k < count; k++)
        covariance += (a[k] - ma.mean) * (b[k] - mb.mean) / (double)count;
    FREE(a);
    FREE(b);
    return ma.sd > 0 && mb.sd > 0 ? 1 - square(covariance / ma.sd / mb.sd) : 1;
}

// Any two trends rise together, so in time the changes from row to row must agree too.
static double unexplained_value(const Search *search, const QuickFeature *feature) {
    const size_t n = search->data.rows;
    double *x = NEW(double, n), *y = NEW(double, n), share = 1;
    size_t count = 0;
    for (size_t i = 0; i < n && feature->levels == 0; i++)
        if (isfinite(feature->values[i])) {
            x[count] = feature->values[i];
            y[count++] = search->data.y[i];
        }
    if (count >= max_size(FEWEST_ROWS, n / 2))
        share = unexplained_by_ranks(x, y, count);
    if (search->is_in_time && share < NEARLY_A_COPY) {
        for (size_t k = 0; k + 1 < count; k++) {
            x[k] -= x[k + 1];
            y[k] -= y[k + 1];
        }
        share = unexplained_by_ranks(x, y, count - 1) < IN_STEP ? share : 1;
    }
    FREE(x);
    FREE(y);
    return share;
}

static double error_with(const Search *search, const Leaks *leaks, bool uses_them, bool uses_rest) {
    QuickData data = search->data;
    data.features = NEW(QuickFeature, data.count);
    data.count = 0;
    for (const QuickFeature *f = search->data.features;
         f < search->data.features + search->data.count; f++)
        if (words_have(&leaks->columns, f->name) ? uses_them : uses_rest)
            data.features[data.count++] = *f;
    const RowStructure rows = {.rows = data.rows, .group = search->groups.code};
    const size_t count = min_size(FOLDS, count_units(&rows));
    size_t *fold = partition_rows(&rows, count, 0);
    const QuickFolds folds = {.fold = fold, .count = count, .most_fitted = SIZE_MAX};
    double *losses = losses_and_free(&data, quick_errors(&data, &folds));
    const double error = sum(losses, data.rows) / (double)data.rows;
    FREE(losses);
    FREE(fold);
    FREE(data.features);
    return error;
}

// The share of the target's variance that the other columns leave.
static double unexplained_by_rest(const Search *search, const Leaks *leaks) {
    const QuickData *data = &search->data;
    double variance = 0;
    for (size_t c = 0; c < data->outputs; c++)
        variance += square(moments(data->y + c, data->rows, data->outputs).sd);
    return error_with(search, leaks, false, true) / variance;
}

// A strong cause leaves the other columns something to add. A copy of the target leaves them
// nothing, however well they predict it on their own.
static void find_copies(const Search *search, Leaks *leaks) {
    const QuickData *data = &search->data;
    double least = 1;
    for (const QuickFeature *f = data->features; f < data->features + data->count; f++) {
        const double share = f->is_unused ? 1 : unexplained_value(search, f);
        if (share < NEARLY_A_COPY)
            accuse(leaks, f, "puts the rows in almost exactly the order of the target");
        least = fmin(least, share);
    }
    if (leaks->columns.count == 0)
        return;
    const bool rest_adds = error_with(search, leaks, true, true) <
                           CLEARLY_LESS * error_with(search, leaks, true, false);
    const bool is_exact = least < square(AS_A_COPY);
    if (!is_exact &&
        (rest_adds || (least > AS_A_COPY && unexplained_by_rest(search, leaks) > INFORMED)))
        leaks_free(leaks);
}

// The rows where a feature has a value other than `but`, which may be NaN.
typedef struct {
    size_t *at, count;
    double *x, *y;
} Part;

static Part part_of(const QuickData *data, const QuickFeature *feature, double but) {
    Part part = {.at = NEW(size_t, data->rows)};
    for (size_t i = 0; i < data->rows; i++)
        if (!is_gap(feature, i) && feature->values[i] != but)
            part.at[part.count++] = i;
    part.x = gather(feature->values, 1, part.at, part.count);
    part.y = gather(data->y, 1, part.at, part.count);
    return part;
}

static void part_free(const Part *part) {
    FREE(part->at);
    FREE(part->x);
    FREE(part->y);
}

static bool is_large(const Search *search, const Part *part) {
    return part->count >= max_size(FEWEST_ROWS, search->data.rows / SMALLEST_PART);
}

// The part's rows are searched as a table of their own.
static bool is_copy_in(const Search *search, const QuickFeature *feature, const Part *part) {
    if (feature->levels > 0 || !is_large(search, part) ||
        unexplained_by_ranks(part->x, part->y, part->count) >= NEARLY_A_COPY)
        return false;
    Search within = search_of(search->split, gather_counts(search->rows, part->at, part->count),
                              part->count, search->kind, search->scale);
    for (size_t d = 0; d < within.data.count; d++)
        within.data.features[d].is_unused |= search->data.features[d].is_unused;
    Leaks copies = {0};
    find_copies(&within, &copies);
    const bool is_copy = words_have(&copies.columns, feature->name);
    leaks_free(&copies);
    search_free(&within);
    return is_copy;
}

// Periods cut a steady trend into bands too, but the rows never come back to one.
static bool is_banding_in(const Search *search, const Part *part) {
    if (!is_large(search, part) || !are_bands_of(part->x, part->y, part->count))
        return false;
    double *sorted = sorted_copy(part->x, part->count);
    const size_t bands = drop_repeats(sorted, part->count);
    size_t runs = 1;
    for (size_t k = 1; k < part->count; k++)
        runs += part->x[k] != part->x[k - 1];
    FREE(sorted);
    return !search->is_in_time || runs > 2 * bands;
}

// These leave the other columns something to add: within a band, or in the rows that they skip.
static void find_partial_copies(const Search *search, Leaks *leaks) {
    const QuickData *data = &search->data;
    for (const QuickFeature *f = data->features; f < data->features + data->count; f++) {
        if (f->is_unused || words_have(&leaks->columns, f->name))
            continue;
        const Part known = part_of(data, f, NAN);
        const Part telling = part_of(data, f, commonest_value(f, data->rows));
        const bool skips_rows = telling.count + FEWEST_SKIPPED <= data->rows;
        if (is_banding_in(search, &known) || is_banding_in(search, &telling))
            accuse(leaks, f, "cuts the target into bands with sharp edges, as rounding it would");
        else if (skips_rows && is_copy_in(search, f, &telling))
            accuse(leaks, f,
                   "puts the rows in almost exactly the order of the target, but for those where "
                   "it is empty or has its commonest value");
        part_free(&known);
        part_free(&telling);
    }
}

typedef enum { SUM, DIFFERENCE, PRODUCT, RATIO, FORMULAS } Formula;

static bool make_target(const double *a, const double *b, Formula formula, const double *y,
                        size_t count, double tolerance) {
    double error = 0;
    for (size_t i = 0; i < count && error <= tolerance; i++) {
        const double made[] = {a[i] + b[i], a[i] - b[i], a[i] * b[i], a[i] / b[i]};
        error += square(made[formula] - y[i]);
    }
    return error <= tolerance;
}

// Such as two parts of a total, or an area and a price for each unit of it.
static void find_formula(const Search *search, Leaks *leaks) {
    static const char *const NAMES[] = {"sum", "difference", "product", "ratio"};
    const size_t n = search->data.rows, p = min_size(search->data.count, MOST_TO_PAIR);
    double *y = raw_values(target_column(search->split), search->rows, n, OF_NUMBERS);
    const double tolerance = AS_A_FORMULA * square(moments(y, n, 1).sd) * (double)n;
    for (size_t k = 0; k < p * p && leaks->columns.count == 0 && tolerance > 0; k++) {
        const QuickFeature *a = &search->data.features[k / p], *b = &search->data.features[k % p];
        if (a == b || a->levels > 0 || b->levels > 0 || a->is_unused || b->is_unused)
            continue;
        for (Formula formula = SUM; formula < FORMULAS; formula++)
            if (make_target(a->values, b->values, formula, y, n, tolerance)) {
                char *sign =
                    text_format("is one of two columns whose %s is the target", NAMES[formula]);
                accuse(leaks, a, sign);
                accuse(leaks, b, sign);
                FREE(sign);
            }
    }
    FREE(y);
}

// How often neighbours in the feature's order differ in class, as a share of how often any two rows
// do. The rows come shuffled. Those of one group are no evidence, and nor are two levels.
static double unexplained_class(const Search *search, const QuickFeature *feature) {
    const size_t n = search->data.rows, *class = search->classes.code, *group = search->groups.code;
    size_t *order = sort_order(feature->values, n), pairs = 0;
    double *counts = level_counts(&search->classes, n), changes = 0;
    for (size_t k = 1; k < n; k++) {
        const size_t a = order[k - 1], b = order[k];
        if ((group && group[a] == group[b]) ||
            (feature->levels > 0 && feature->values[a] != feature->values[b]))
            continue;
        pairs++;
        changes += class[a] != class[b];
    }
    const double by_chance =
        (double)pairs * (1 - dot(counts, counts, search->classes.count) / square((double)n));
    const double needed = feature->levels > 0 ? 0 : (double)search->classes.count - 1;
    FREE(counts);
    FREE(order);
    return by_chance >= FEWEST_ROWS / 2.0 + needed ? (changes - needed) / by_chance : 1;
}

// Whether a mark is on most rows of one class, and on hardly any of the others. `marked` counts it
// in each class.
static bool marks_one_class(const Search *search, const double *marked, double most_strays) {
    const double n = (double)search->data.rows;
    double *counts = level_counts(&search->classes, search->data.rows);
    const size_t class = argmax(marked, search->classes.count);
    const double size = counts[class], own = marked[class];
    const double strays = sum(marked, search->classes.count) - own;
    const double units = search->groups.code ? (double)search->groups.count / n : 1;
    FREE(counts);
    // The last is the binomial tail, for counts that need not be whole.
    return 2 * own >= size && own >= MOSTLY * (own + strays) &&
           strays * size <= most_strays * own * (n - size) &&
           gsl_cdf_beta_P(size / n, units * own, units * strays + 1) < BY_CHANCE;
}

typedef enum { FILLED, EMPTY, UNUSUAL, USUAL } Mark;

// Of many classes, an honest trait may well belong to one, so that only gaps count, and no strays.
static bool has_mark(const Search *search, const QuickFeature *feature, Mark mark) {
    const bool by_gaps = mark == FILLED || mark == EMPTY, is_binary = search->classes.count == 2;
    if (!by_gaps && (!is_binary || search->data.rows < FEWEST_FOR_VALUES))
        return false;
    const Column *column = table_find(search->split, feature->name);
    const double usual = by_gaps ? NAN : commonest_value(feature, search->data.rows);
    double *marked = NEW(double, search->classes.count);
    for (size_t i = 0; i < search->data.rows; i++)
        marked[search->classes.code[i]] +=
            by_gaps ? is_missing(cell(column, search->rows[i])) == (mark == EMPTY)
                    : (feature->values[i] == usual) == (mark == USUAL);
    const double most_strays = !is_binary ? 0 : by_gaps ? STRAY_GAPS : STRAY_VALUES;
    const bool marks = marks_one_class(search, marked, most_strays);
    FREE(marked);
    return marks;
}

// Whether it has one value for each class, and nearly every row has the value of its own.
static bool is_miscopied_label(const Search *search, const QuickFeature *feature) {
    const size_t n = search->data.rows, classes = search->classes.count;
    double *values = sorted_copy(feature->values, n), right = 0;
    double *counts = level_counts(&search->classes, n), *row = NEW(double, classes);
    const bool is_like_label = drop_repeats(values, n) == classes;
    for (size_t v = 0; is_like_label && v < classes; v++) {
        memset(row, 0, classes * sizeof(double));
        for (size_t i = 0; i < n; i++)
            row[search->classes.code[i]] += feature->values[i] == values[v];
        right += row[argmax(row, classes)];
    }
    const double others = (double)n - counts[argmax(counts, classes)];
    const double units = search->groups.code ? (double)search->groups.count / (double)n : 1;
    FREE(row);
    FREE(counts);
    FREE(values);
    return units * others >= FEWEST_ROWS && (double)n - right <= MISCOPIED * others;
}

static bool is_constant_in_a_class(const Search *search, const QuickFeature *feature) {
    double *least = filled(search->classes.count, INFINITY);
    double *greatest = filled(search->classes.count, -INFINITY);
    for (size_t i = 0; i < search->data.rows; i++) {
        const size_t class = search->classes.code[i];
        least[class] = fmin(least[class], feature->values[i]);
        greatest[class] = fmax(greatest[class], feature->values[i]);
    }
    bool is_constant = false;
    for (size_t c = 0; c < search->classes.count; c++)
        is_constant = is_constant || least[c] == greatest[c];
    FREE(least);
    FREE(greatest);
    return is_constant;
}

typedef struct {
    const char *words; // NULL for no sign
    double excuse;     // it is none if the other columns leave less than this share
} Sign;

static Sign sign_of_label(const Search *search, const QuickFeature *feature) {
    static const char TELLS[] = "tells the class of nearly every row on its own";
    if (has_mark(search, feature, FILLED))
        return (Sign){"is filled in for one class, and seldom or never otherwise", 0};
    if (has_mark(search, feature, EMPTY))
        return (Sign){"is empty for one class, and seldom or never otherwise", 0};
    const double share = unexplained_class(search, feature);
    if (share <= 0 && (feature->levels > 0 || is_constant_in_a_class(search, feature)))
        return (Sign){TELLS, 0};
    if (share < AS_A_LABEL)
        return (Sign){TELLS, EASY};
    if (is_miscopied_label(search, feature))
        return (Sign){TELLS, WELL_INFORMED};
    if (has_mark(search, feature, UNUSUAL))
        return (Sign){"has the same value in all or nearly all rows of one class, but not in most "
                      "of the other",
                      WELL_INFORMED};
    if (has_mark(search, feature, USUAL))
        return (Sign){"has its commonest value for one class, and seldom or never otherwise",
                      WELL_INFORMED};
    return (Sign){NULL, 1};
}

// A measurement may tell classes that lie far apart, and then the other columns do too.
static void find_labels(const Search *search, Leaks *leaks) {
    const QuickData *data = &search->data;
    double excuse = 1;
    for (const QuickFeature *f = data->features; f < data->features + data->count; f++) {
        if (f->is_unused)
            continue;
        const Sign sign = sign_of_label(search, f);
        if (sign.words)
            accuse(leaks, f, sign.words);
        excuse = fmin(excuse, sign.excuse);
    }
    if (leaks->columns.count > 0 && excuse > 0 && unexplained_by_rest(search, leaks) < excuse)
        leaks_free(leaks);
}

// Shuffled, but for values in time, which come in its order.
static size_t *rows_to_search(const Table *split, int kind, size_t *count) {
    size_t *rows = labeled_rows(split, SET_TRAIN, count);
    Random *random = random_new(0);
    random_shuffle(random, rows, *count);
    random_free(random);
    *count = min_size(*count, MOST_ROWS);
    const Column *time = table_find(split, BY_TIME);
    if (!time || kind != PREDICTS_VALUES)
        return rows;
    double *times = raw_values(time, rows, *count, OF_NUMBERS);
    size_t *order = sort_order(times, *count), *sorted = gather_counts(rows, order, *count);
    FREE(order);
    FREE(times);
    FREE(rows);
    return sorted;
}

static size_t count_used(const QuickData *data) {
    size_t used = 0;
    for (size_t d = 0; d < data->count; d++)
        used += !data->features[d].is_unused;
    return used;
}

Leaks leaks_in(const Table *split, const Suspects *suspects, int kind, int scale) {
    size_t n = 0, *rows = rows_to_search(split, kind, &n);
    Search search = search_of(split, rows, n, kind, scale);
    const size_t features = count_used(&search.data);
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++) {
        QuickFeature *feature = quick_feature(&search.data, s->column->name);
        if (feature && s->is_time && s->is_plain)
            feature->is_unused = true;
    }
    Leaks leaks = {0};
    if (kind != PREDICTS_VALUES) {
        find_labels(&search, &leaks);
    } else if (n >= FEWEST_ROWS) {
        find_copies(&search, &leaks);
        find_formula(&search, &leaks);
        find_partial_copies(&search, &leaks);
    }
    if (leaks.columns.count > min_size(MOST_LEAKS, max_size(features, 1) - 1))
        leaks_free(&leaks);
    search_free(&search);
    return leaks;
}

void leaks_free(Leaks *leaks) {
    words_free(&leaks->columns);
    words_free(&leaks->signs);
    *leaks = (Leaks){0};
}
