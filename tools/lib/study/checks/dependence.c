#include "study/checks/dependence.h"

#include "base/memory.h"
#include "frame/rows.h"
#include "frame/schema.h"
#include "numeric/array.h"
#include "study/checks/column_names.h"
#include "study/checks/random_walk.h"

enum {
    FEWEST_ROWS = 20,
    MOST_ROWS = 4000,
    MOST_ROWS_IF_DOUBTFUL = 1200, // where only a great difference counts
    FEWEST_ROWS_PER_GROUP = 10,   // that a sample keeps
};

// A key matters if blocked folds have an RMSE that is so many times as great as random folds have,
// and the difference is so many standard errors.
static const double WORSE = 1.1, WORSE_IF_DOUBTFUL = 1.4, STANDARD_ERRORS = 3;
static const double STANDARD_ERRORS_OF_CORRELATION = 2.58; // one table in 200 has that by chance
// A number that lowers the RMSE on new groups by this factor is a measurement, and no id.
static const double INFORMATIVE = 1.2;
static const double WINSORISED_TAIL = 0.02; // of the target, at each end

// Most such columns are ordinary features.
static bool is_doubtful(const SplitKey *key) {
    return !key->is_evident && !key->is_contiguous && !key->is_category;
}

// A long table gives random rows, or a few rows from each of some groups, so that they still
// repeat.
static size_t *sample_rows(const Table *split, const SplitKey *key, size_t *count) {
    size_t all = 0, *rows = labeled_rows(split, SET_TRAIN, &all);
    const size_t most = is_doubtful(key) || key->is_category ? MOST_ROWS_IF_DOUBTFUL : MOST_ROWS;
    *count = all;
    if (all <= most)
        return rows;
    Random *random = random_new(0);
    random_shuffle(random, rows, all);
    size_t *place = random_permutation(random, key->count), *taken = NEW(size_t, key->count);
    const size_t each = max_size(most / key->count, FEWEST_ROWS_PER_GROUP);
    const size_t groups = most / min_size(each, all / key->count + 1);
    *count = 0;
    for (size_t k = 0; k < all && *count < most; k++) {
        const size_t group = key->code[rows[k]];
        if (key->is_time || (place[group] < groups && taken[group]++ < each))
            rows[(*count)++] = rows[k];
    }
    FREE(taken);
    FREE(place);
    random_free(random);
    return rows;
}

typedef struct {
    double first, second; // RMSEs
    bool is_significant;  // that the second is greater
} Comparison;

// A paired test of two sets of losses, on the rows that both have. It uses the absolute errors,
// whose tails are shorter than those of their squares.
static Comparison compare(const double *first, const double *second, size_t rows) {
    double *rise = NEW(double, rows), first_total = 0, second_total = 0;
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(first[i]) || isnan(second[i]))
            continue;
        first_total += first[i];
        second_total += second[i];
        rise[count++] = sqrt(second[i]) - sqrt(first[i]);
    }
    const Moments m = count > 0 ? moments(rise, count, 1) : (Moments){0};
    FREE(rise);
    return (Comparison){.first = sqrt(first_total / (double)count),
                        .second = sqrt(second_total / (double)count),
                        .is_significant = m.mean * sqrt((double)count) > STANDARD_ERRORS * m.sd};
}

// Frees the residuals, which are those of random folds. If neighbours' residuals were correlated,
// that is evidence enough.
static void judge_and_free(SplitKey *key, const QuickData *data, double *residuals,
                           const double *blocked, bool were_correlated) {
    double *random = losses_and_free(data, residuals);
    const Comparison errors = compare(random, blocked, data->rows);
    const double worse = is_doubtful(key) ? WORSE_IF_DOUBTFUL : WORSE;
    key->random_error = errors.first;
    key->blocked_error = errors.second;
    key->matters =
        (errors.is_significant || were_correlated) && errors.second > worse * errors.first;
    FREE(random);
}

// For each row, the sum of the residuals of its two neighbours in time.
static double *residuals_beside(const QuickData *data, const size_t *time,
                                const double *residuals) {
    const size_t n = data->rows, width = data->outputs;
    double *rank = NEW(double, n), *near = NEW(double, n *width);
    for (size_t i = 0; i < n; i++)
        rank[i] = (double)time[i];
    size_t *order = sort_order(rank, n);
    for (size_t k = 1; k < n; k++) {
        add_multiple(near + order[k - 1] * width, 1, residuals + order[k] * width, width);
        add_multiple(near + order[k] * width, 1, residuals + order[k - 1] * width, width);
    }
    FREE(order);
    FREE(rank);
    return near;
}

// For each row, the mean residual of the rest of its group.
static double *residuals_in_group(const QuickData *data, const size_t *group,
                                  const double *residuals) {
    const size_t n = data->rows, width = data->outputs;
    double *totals = NEW(double, n *width), *sizes = NEW(double, n), *near = NEW(double, n *width);
    for (size_t i = 0; i < n; i++) {
        add_multiple(totals + group[i] * width, 1, residuals + i * width, width);
        sizes[group[i]]++;
    }
    for (size_t i = 0; i < n; i++)
        for (size_t c = 0; c < width; c++)
            near[i * width + c] = (totals[group[i] * width + c] - residuals[i * width + c]) /
                                  fmax(sizes[group[i]] - 1, 1);
    FREE(sizes);
    FREE(totals);
    return near;
}

// A GP gains more from a row's neighbours than trees do. So if the residuals are correlated with
// their neighbours', `near`, this regresses those out and returns true. Each pair counts twice,
// which doubles White's variance.
static bool regress_out_and_free(const QuickData *data, double *residuals, double *near) {
    const size_t size = data->rows * data->outputs;
    double variance = 0;
    for (size_t k = 0; k < size; k += data->outputs)
        variance += 2 * square(dot(residuals + k, near + k, data->outputs));
    const double products = dot(residuals, near, size);
    const bool are_correlated = products > STANDARD_ERRORS_OF_CORRELATION * sqrt(variance);
    if (are_correlated)
        add_multiple(residuals, -products / dot(near, near, size), near, size);
    FREE(near);
    return are_correlated;
}

// Trees can mistake noise in the last rows for a shift that lasts. So this takes the better of the
// fits with the time as a feature and without, and leaves that feature unused.
static double *forward_losses(const QuickData *data, const RowStructure *rows, QuickFeature *time) {
    double *with = quick_losses(data, rows);
    if (!time)
        return with;
    time->is_unused = true;
    double *without = quick_losses(data, rows);
    const Comparison errors = compare(with, without, data->rows);
    const bool helps = errors.first < errors.second;
    FREE(helps ? without : with);
    return helps ? with : without;
}

// A doubtful date extrapolates, so that a plain effect of age is not taken for drift. The random
// folds are fitted on as many rows as the forward ones are on average. Short-range autocorrelation
// is looked for last, as it shows best once the trees no longer see the time.
static void measure_time(SplitKey *key, const QuickData *data, const RowStructure *rows) {
    const RowStructure shuffled = {.rows = data->rows};
    const size_t fitted = data->rows * (FIRST_FORWARD_FOLD + QUICK_FOLDS - 1) / 2 / QUICK_FOLDS;
    QuickFeature *feature = quick_feature(data, key->column->name);
    if (feature) {
        feature->is_unused = false;
        feature->extrapolates = !key->is_evident;
    }
    double *residuals = quick_residuals(data, &shuffled, fitted);
    double *forward = forward_losses(data, rows, feature);
    judge_and_free(key, data, residuals, forward, false);
    if (key->is_evident && !key->matters) {
        SplitKey again = *key;
        residuals = quick_residuals(data, &shuffled, fitted);
        const bool were_correlated =
            regress_out_and_free(data, residuals, residuals_beside(data, rows->time, residuals));
        judge_and_free(&again, data, residuals, forward, were_correlated);
        if (were_correlated && again.random_error < key->random_error)
            *key = again;
    }
    FREE(forward);
}

// Seasonal swings can hide a drift. Seasons are tried only second, as they would explain away a
// cycle that the study's models can only interpolate.
static void measure_with_seasons(SplitKey *key, QuickData *data, const RowStructure *rows) {
    const QuickFeature *feature = quick_feature(data, key->column->name);
    if (key->matters || !key->is_evident || key->contents != HOLDS_DATES || !feature ||
        feature->levels > 0 || !add_seasons(data, key->column->name))
        return;
    SplitKey seasonal = *key;
    measure_time(&seasonal, data, rows);
    if (seasonal.matters)
        *key = seasonal;
}

// An id says nothing about a new group. A number that does is a measurement, and marks groups only
// if they are contiguous in a table that is not sorted by it.
static void measure_groups(SplitKey *key, const QuickData *data, const RowStructure *rows) {
    QuickFeature *feature = quick_feature(data, key->column->name);
    double *residuals = quick_residuals(data, &(RowStructure){.rows = data->rows}, SIZE_MAX);
    const bool were_correlated =
        regress_out_and_free(data, residuals, residuals_in_group(data, rows->group, residuals));
    const bool is_label = key->is_evident || key->is_category;
    if (feature && is_label)
        feature->is_unused = true;
    double *blocked = quick_losses(data, rows);
    judge_and_free(key, data, residuals, blocked, were_correlated);
    if (feature && !is_label && key->matters) {
        feature->is_unused = true;
        double *without = quick_losses(data, rows);
        const bool informs =
            sum(without, data->rows) > square(INFORMATIVE) * sum(blocked, data->rows);
        key->matters = !informs || (key->is_contiguous && !key->is_sorted);
        key->stays_a_feature = informs || key->has_fractions;
        FREE(without);
    }
    key->stays_a_feature |= feature && data->count == 1;
    FREE(blocked);
}

// One outlier would spoil every fit that has it, and so whole folds.
static void winsorise(const QuickData *data) {
    double *sorted = sorted_copy(data->y, data->rows);
    const double low = quantile(sorted, data->rows, WINSORISED_TAIL);
    const double high = quantile(sorted, data->rows, 1 - WINSORISED_TAIL);
    for (size_t i = 0; i < data->rows && low < high; i++)
        data->y[i] = fmin(fmax(data->y[i], low), high);
    FREE(sorted);
}

void measure_dependence(SplitKey *key, const CheckInput *input) {
    size_t count = 0, *rows = sample_rows(input->split, key, &count);
    size_t *code = gather_counts(key->code, rows, count);
    if (close_gaps(code, count) >= QUICK_FOLDS && count >= FEWEST_ROWS) {
        QuickData data = quick_data_of(input, rows, count);
        if (input->kind == PREDICTS_VALUES)
            winsorise(&data);
        if (key->is_time) {
            measure_time(key, &data, &(RowStructure){.rows = count, .time = code});
            measure_with_seasons(key, &data, &(RowStructure){.rows = count, .time = code});
        } else {
            measure_groups(key, &data, &(RowStructure){.rows = count, .group = code});
        }
        if (key->matters && key->is_row_order && !key->is_evident) {
            double *times = parse_values(key->column, rows, count, NULL).values;
            key->matters = is_random_walk(&data, times, code);
            FREE(times);
        }
        quick_data_free(&data);
    }
    FREE(code);
    FREE(rows);
}

static double error_ratio(const SplitKey *key) {
    return key->blocked_error / key->random_error;
}

// An evident time or id comes before any that is not.
static const SplitKey *strongest(const SplitKeys *keys, bool is_time) {
    const SplitKey *best = NULL;
    for (const SplitKey *key = keys->at; key < keys->at + keys->count; key++) {
        if (!key->matters || key->is_category || key->is_time != is_time)
            continue;
        if (!best || (key->is_evident != best->is_evident ? key->is_evident
                                                          : error_ratio(key) > error_ratio(best)))
            best = key;
    }
    return best;
}

// Among many short series, a time that is no date and starts again for each is their age.
static bool is_age_of(const SplitKey *time, const SplitKey *groups) {
    return !time->is_calendar && !time->is_sorted && groups->count >= time->count;
}

// New rows will be of new series if the time is their age, whereas a few long series will go on.
const SplitKey *key_to_respect(const SplitKeys *keys) {
    const SplitKey *time = strongest(keys, true), *groups = strongest(keys, false);
    if (!time || (groups && (time->is_row_order || is_age_of(time, groups))))
        return groups;
    for (const SplitKey *key = keys->at; key < keys->at + keys->count; key++)
        if (key->is_contiguous && key->is_evident && is_age_of(time, key) &&
            !names_only_a_time(time->name))
            return key;
    if (!groups || (groups->count < time->count && (time->is_evident || !groups->is_evident)))
        return time;
    return error_ratio(time) >= error_ratio(groups) ? time : groups;
}

bool split_respects(const Table *split, const SplitKey *key) {
    size_t trained = 0, *train = labeled_rows(split, SET_TRAIN, &trained);
    size_t tested = 0, *test = labeled_rows(split, SET_TEST, &tested), latest = 0;
    bool *is_known = NEW(bool, key->count + 1), respects = true;
    for (size_t k = 0; k < trained; k++) {
        is_known[key->code[train[k]]] = true;
        latest = max_size(latest, key->code[train[k]]);
    }
    for (size_t k = 0; k < tested && respects; k++)
        respects = key->is_time ? key->code[test[k]] >= latest : !is_known[key->code[test[k]]];
    FREE(is_known);
    FREE(test);
    FREE(train);
    return respects;
}
