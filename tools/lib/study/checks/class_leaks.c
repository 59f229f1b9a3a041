// Leaks in classification: a column that separates the classes on its own, or that is filled in,
// empty or constant for just one of them.
#include "base/memory.h"
#include "numeric/array.h"
#include "study/checks/leakage.h"
#include "table/cells.h"

#include <gsl/gsl_cdf.h>

enum { FEWEST_ROWS_FOR_VALUES = 150 }; // in fewer, a symptom may keep to one class by chance

// Shares of the target's variation that are left unexplained: by a leak, by other columns that tell
// most of it, and by ones that tell nearly all.
static const double LABEL_LEAVES = 0.03, STRONG_LEAVE = 0.4, VERY_STRONG_LEAVE = 0.2;
// How often a class's marker may be on the other rows, against how often it is on its own. A value
// gets less room than a gap, since an honest symptom is rare in the other rows too.
static const double STRAY_GAPS = 0.05, STRAY_VALUES = 0.01;
static const double LEAST_PRECISION = 0.75, SIGNIFICANCE = 1e-6; // of a marker
static const double MOST_MISCOPIED = 0.1; // of the rows outside the commonest class

// The rows of a group count as one.
static double independent_share(const LeakSearch *search) {
    return search->groups.code ? (double)search->groups.count / (double)search->data.rows : 1;
}

// A runs test: how often neighbours in the feature's order differ in class, as a share of how often
// any two rows do. The rows come shuffled. Pairs within a group or across two levels do not count.
static double unexplained_by_feature(const LeakSearch *search, const double *sizes,
                                     const QuickFeature *feature) {
    const size_t n = search->data.rows, *class = search->classes.code, *group = search->groups.code;
    size_t *order = sort_order(feature->values, n);
    double pairs = 0, changes = 0;
    for (size_t k = 1; k < n; k++) {
        const size_t a = order[k - 1], b = order[k];
        if ((group && group[a] == group[b]) ||
            (feature->levels > 0 && feature->values[a] != feature->values[b]))
            continue;
        pairs++;
        changes += class[a] != class[b];
    }
    FREE(order);
    const double expected =
        pairs * (1 - dot(sizes, sizes, search->classes.count) / square((double)n));
    const double fewest = feature->levels > 0 ? 0 : (double)search->classes.count - 1;
    return expected >= FEWEST_ROWS_FOR_LEAK / 2.0 + fewest ? (changes - fewest) / expected : 1;
}

// Whether a marker is on most rows of one class, and on hardly any others. `marked` counts it in
// each class. The beta distribution gives the binomial tail, for counts that need not be whole.
static bool marks_one_class(const LeakSearch *search, const double *sizes, const double *marked,
                            double most_strays) {
    const size_t class = argmax(marked, search->classes.count);
    const double n = (double)search->data.rows, size = sizes[class], own = marked[class];
    const double strays = sum(marked, search->classes.count) - own,
                 share = independent_share(search);
    return 2 * own >= size && own >= LEAST_PRECISION * (own + strays) &&
           strays * size <= most_strays * own * (n - size) &&
           gsl_cdf_beta_P(size / n, share * own, share * strays + 1) < SIGNIFICANCE;
}

typedef enum { IS_FILLED, IS_EMPTY, IS_OFF_MODE, IS_AT_MODE } Marker;

// Among many classes an honest trait may well belong to one, so only gaps count, and no strays.
static bool has_marker(const LeakSearch *search, const double *sizes, const QuickFeature *feature,
                       Marker marker) {
    const bool by_gaps = marker == IS_FILLED || marker == IS_EMPTY;
    const bool is_binary = search->classes.count == 2;
    if (!by_gaps && (!is_binary || search->data.rows < FEWEST_ROWS_FOR_VALUES))
        return false;
    const Column *column = table_find(search->input->split, feature->name);
    const double mode = by_gaps ? NAN : mode_of(feature, search->data.rows);
    double *marked = NEW(double, search->classes.count);
    for (size_t i = 0; i < search->data.rows; i++)
        marked[search->classes.code[i]] +=
            by_gaps ? is_missing(cell(column, search->rows[i])) == (marker == IS_EMPTY)
                    : (feature->values[i] == mode) == (marker == IS_AT_MODE);
    const double most_strays = !is_binary ? 0 : by_gaps ? STRAY_GAPS : STRAY_VALUES;
    const bool marks = marks_one_class(search, sizes, marked, most_strays);
    FREE(marked);
    return marks;
}

// Whether the feature has one value for each class, and nearly every row has that of its own.
static bool is_noisy_label(const LeakSearch *search, const double *sizes,
                           const QuickFeature *feature) {
    const size_t n = search->data.rows, classes = search->classes.count;
    size_t distinct = 0;
    double *values = distinct_values(feature->values, n, &distinct), right = 0;
    for (size_t v = 0; distinct == classes && v < classes; v++) {
        double *in_class = NEW(double, classes);
        for (size_t i = 0; i < n; i++)
            in_class[search->classes.code[i]] += feature->values[i] == values[v];
        right += largest(in_class, classes);
        FREE(in_class);
    }
    FREE(values);
    const double minority = (double)n - largest(sizes, classes);
    return independent_share(search) * minority >= FEWEST_ROWS_FOR_LEAK &&
           (double)n - right <= MOST_MISCOPIED * minority;
}

static bool is_constant_in_a_class(const LeakSearch *search, const QuickFeature *feature) {
    for (size_t c = 0; c < search->classes.count; c++) {
        double least = INFINITY, greatest = -INFINITY;
        for (size_t i = 0; i < search->data.rows; i++)
            if (search->classes.code[i] == c) {
                least = fmin(least, feature->values[i]);
                greatest = fmax(greatest, feature->values[i]);
            }
        if (least == greatest)
            return true;
    }
    return false;
}

// A measurement may separate classes that lie far apart, but then the other columns do too. So
// evidence is dismissed if they leave less than `dismissed_below` unexplained.
typedef struct {
    const char *reason; // NULL if there is no evidence
    double dismissed_below;
} Evidence;

static Evidence evidence_against(const LeakSearch *search, const double *sizes,
                                 const QuickFeature *feature) {
    static const char SEPARATES[] = "tells the class of nearly every row on its own";
    if (has_marker(search, sizes, feature, IS_FILLED))
        return (Evidence){.reason = "is filled in for one class, and seldom or never otherwise"};
    if (has_marker(search, sizes, feature, IS_EMPTY))
        return (Evidence){.reason = "is empty for one class, and seldom or never otherwise"};
    const double share = unexplained_by_feature(search, sizes, feature);
    if (share <= 0 && (feature->levels > 0 || is_constant_in_a_class(search, feature)))
        return (Evidence){.reason = SEPARATES};
    if (share < LABEL_LEAVES)
        return (Evidence){.reason = SEPARATES, .dismissed_below = VERY_STRONG_LEAVE};
    Evidence weak = {.dismissed_below = STRONG_LEAVE};
    if (is_noisy_label(search, sizes, feature))
        weak.reason = SEPARATES;
    else if (has_marker(search, sizes, feature, IS_OFF_MODE))
        weak.reason = "has the same value in all or nearly all rows of one class, but not in most "
                      "of the other";
    else if (has_marker(search, sizes, feature, IS_AT_MODE))
        weak.reason = "has its commonest value for one class, and seldom or never otherwise";
    return weak;
}

void find_class_leaks(const LeakSearch *search, Leaks *leaks) {
    const QuickData *data = &search->data;
    double *sizes = level_counts(&search->classes, data->rows), dismissed_below = 1;
    for (const QuickFeature *f = data->features; f < data->features + data->count; f++) {
        const Evidence evidence = f->is_unused ? (Evidence){0} : evidence_against(search, sizes, f);
        if (!evidence.reason)
            continue;
        leaks_add(leaks, f, evidence.reason);
        dismissed_below = fmin(dismissed_below, evidence.dismissed_below);
    }
    if (leaks->columns.count > 0 && dismissed_below > 0 &&
        unexplained_by(search, leaks, ONLY_THE_REST) < dismissed_below)
        *leaks = (Leaks){0};
    FREE(sizes);
}
