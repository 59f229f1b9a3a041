#include "study/structure.h"

#include "base/memory.h"
#include "frame/predicted.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "select/partition.h"
#include "study/naming.h"
#include "study/raw.h"
#include "study/wander.h"
#include "table/cells.h"

#include <math.h>

enum {
    FOLDS = 5,
    FIRST_FORWARD_FOLD = 2, // the earlier ones have too little before them
    FEWEST_ROWS = 20,
    MOST_ROWS = 4000,
    MOST_ROWS_IF_DOUBTFUL = 1200, // where only a great harm counts
    ROWS_OF_A_GROUP = 10,         // that a sample keeps, at least
};

// "Clearly worse" is a root mean squared error that is so many times as great, and beyond chance by
// so many standard errors.
static const double WORSE = 1.1, WORSE_IF_DOUBTFUL = 1.4, STANDARD_ERRORS = 3;
static const double STANDARD_ERRORS_OF_MEMORY = 2.58; // one table in 200 has that by chance
// A number that lowers the error so much on groups that are new is a measurement.
static const double INFORMATIVE = 1.2;
static const double TAIL = 0.02; // of the target, at each end, that is winsorised

// Most such columns are ordinary features.
static bool is_doubtful(const Suspect *suspect) {
    return !suspect->is_plain && !suspect->is_in_runs && !suspect->is_category;
}

// Of a long table: random rows, or a few rows from each of some groups, so that they still repeat.
static size_t *sample_rows(const Table *split, const Suspect *suspect, size_t *count) {
    size_t all = 0, *rows = labeled_rows(split, SET_TRAIN, &all);
    const size_t most =
        is_doubtful(suspect) || suspect->is_category ? MOST_ROWS_IF_DOUBTFUL : MOST_ROWS;
    *count = all;
    if (all <= most)
        return rows;
    Random *random = random_new(0);
    random_shuffle(random, rows, all);
    size_t *place = random_permutation(random, suspect->count),
           *taken = NEW(size_t, suspect->count);
    const size_t each = max_size(most / suspect->count, ROWS_OF_A_GROUP);
    const size_t groups = most / min_size(each, all / suspect->count + 1);
    *count = 0;
    for (size_t k = 0; k < all && *count < most; k++) {
        const size_t group = suspect->code[rows[k]];
        if (suspect->is_time || (place[group] < groups && taken[group]++ < each))
            rows[(*count)++] = rows[k];
    }
    FREE(taken);
    FREE(place);
    random_free(random);
    return rows;
}

// The listed rows' times or groups, numbered with no gaps.
static size_t *codes_of(const Suspect *suspect, const size_t *rows, size_t count) {
    size_t *code = gather_counts(suspect->code, rows, count),
           *rank = NEW(size_t, suspect->count + 1);
    for (size_t k = 0; k < count; k++)
        rank[code[k] + 1] = 1;
    for (size_t c = 0; c < suspect->count; c++)
        rank[c + 1] += rank[c];
    for (size_t k = 0; k < count; k++)
        code[k] = rank[code[k]];
    FREE(rank);
    return code;
}

static double *errors_under(const QuickData *data, const RowStructure *rows, size_t most_fitted) {
    size_t *fold = partition_rows(rows, FOLDS, 0);
    const QuickFolds folds = {.fold = fold,
                              .count = FOLDS,
                              .first = rows->time ? FIRST_FORWARD_FOLD : 0,
                              .looks_forward = rows->time != NULL,
                              .most_fitted = most_fitted};
    double *errors = quick_errors(data, &folds);
    FREE(fold);
    return errors;
}

static double *losses_under(const QuickData *data, const RowStructure *rows, size_t most_fitted) {
    return losses_and_free(data, errors_under(data, rows, most_fitted));
}

typedef struct {
    double first, second;  // root mean squared errors
    bool is_beyond_chance; // that the second is greater
} Comparison;

// On the rows that both have predicted. Chance is judged by absolute errors, whose tails are short.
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
    return (Comparison){sqrt(first_total / (double)count), sqrt(second_total / (double)count),
                        m.mean * sqrt((double)count) > STANDARD_ERRORS * m.sd};
}

static void judge(Suspect *suspect, Comparison errors) {
    const double worse = is_doubtful(suspect) ? WORSE_IF_DOUBTFUL : WORSE;
    suspect->random_error = errors.first;
    suspect->respectful_error = errors.second;
    suspect->matters = errors.is_beyond_chance && errors.second > worse * errors.first;
}

// For each row, the sum of the errors of its two neighbours in time.
static double *errors_beside(const QuickData *data, const size_t *time, const double *errors) {
    const size_t n = data->rows, width = data->outputs;
    double *key = NEW(double, n), *near = NEW(double, n *width);
    for (size_t i = 0; i < n; i++)
        key[i] = (double)time[i];
    size_t *order = sort_order(key, n);
    for (size_t k = 1; k < n; k++) {
        add_multiple(near + order[k - 1] * width, 1, errors + order[k] * width, width);
        add_multiple(near + order[k] * width, 1, errors + order[k - 1] * width, width);
    }
    FREE(order);
    FREE(key);
    return near;
}

// For each row, the mean of the errors of the rest of its group.
static double *errors_of_mates(const QuickData *data, const size_t *group, const double *errors) {
    const size_t n = data->rows, width = data->outputs;
    double *totals = NEW(double, n *width), *sizes = NEW(double, n), *near = NEW(double, n *width);
    for (size_t i = 0; i < n; i++) {
        add_multiple(totals + group[i] * width, 1, errors + i * width, width);
        sizes[group[i]]++;
    }
    for (size_t i = 0; i < n; i++)
        for (size_t c = 0; c < width; c++)
            near[i * width + c] = (totals[group[i] * width + c] - errors[i * width + c]) /
                                  fmax(sizes[group[i]] - 1, 1);
    FREE(sizes);
    FREE(totals);
    return near;
}

typedef double *ErrorsNearby(const QuickData *data, const size_t *code, const double *errors);

// Trees make less of a row's neighbours than a GP can. So this takes from the errors what those
// give away, if that is beyond chance. Each pair counts twice, which doubles White's variance.
static bool borrow_from_neighbours(const QuickData *data, ErrorsNearby *nearby, const size_t *code,
                                   double *errors) {
    const size_t size = data->rows * data->outputs;
    double *near = nearby(data, code, errors), variance = 0;
    for (size_t k = 0; k < size; k += data->outputs)
        variance += 2 * square(dot(errors + k, near + k, data->outputs));
    const double products = dot(errors, near, size);
    const bool is_beyond_chance = products > STANDARD_ERRORS_OF_MEMORY * sqrt(variance);
    if (is_beyond_chance)
        add_multiple(errors, -products / dot(near, near, size), near, size);
    FREE(near);
    return is_beyond_chance;
}

// Frees the errors, which are those of random folds. A memory in them is evidence too.
static Comparison compare_and_free(const QuickData *data, double *errors, const double *respectful,
                                   bool has_memory) {
    double *random = losses_and_free(data, errors);
    Comparison comparison = compare(random, respectful, data->rows);
    comparison.is_beyond_chance |= has_memory;
    FREE(random);
    return comparison;
}

// The last rows of an idle clock can mislead the trees about all that follow, so it is tried both
// with the clock and without. It is then left unused.
static double *forward_losses(const QuickData *data, const RowStructure *rows,
                              QuickFeature *clock) {
    double *with = losses_under(data, rows, SIZE_MAX);
    if (!clock)
        return with;
    clock->is_unused = true;
    double *without = losses_under(data, rows, SIZE_MAX);
    const Comparison errors = compare(with, without, data->rows);
    const bool helps = errors.first < errors.second;
    FREE(helps ? without : with);
    return helps ? with : without;
}

// A date that may be no clock gets its slope, so that a plain effect of age is not taken for drift.
// The random folds are fitted on as few rows as the forward ones are on average. A short memory
// shows best where the trees have not seen the clock.
static void measure_time(Suspect *clock, const QuickData *data, const RowStructure *rows) {
    const RowStructure shuffled = {.rows = data->rows};
    const size_t fitted = data->rows * (FIRST_FORWARD_FOLD + FOLDS - 1) / 2 / FOLDS;
    QuickFeature *feature = quick_feature(data, clock->column->name);
    if (feature) {
        feature->is_unused = false;
        feature->extrapolates = !clock->is_plain;
    }
    double *errors = errors_under(data, &shuffled, fitted);
    double *forward = forward_losses(data, rows, feature);
    judge(clock, compare_and_free(data, errors, forward, false));
    if (clock->is_plain && !clock->matters) {
        errors = errors_under(data, &shuffled, fitted);
        const bool has_memory = borrow_from_neighbours(data, errors_beside, rows->time, errors);
        const Comparison borrowing = compare_and_free(data, errors, forward, has_memory);
        if (has_memory && borrowing.first < clock->random_error)
            judge(clock, borrowing);
    }
    FREE(forward);
}

// Seasons can hide a drift in their swing. They come second, as they would explain away a cycle
// that the study's models can only interpolate.
static void measure_seasons(Suspect *clock, QuickData *data, const RowStructure *rows,
                            const Table *split) {
    const char *name = clock->column->name;
    const QuickFeature *feature = quick_feature(data, name);
    if (clock->matters || !clock->is_plain || !feature || feature->levels > 0 ||
        contents_of(clock->column, NULL, split->rows) != OF_DATES || !add_seasons(data, name))
        return;
    Suspect seasonal = *clock;
    measure_time(&seasonal, data, rows);
    if (seasonal.matters)
        *clock = seasonal;
}

static bool wanders(const Suspect *clock, const QuickData *data, const size_t *rows,
                    const size_t *time) {
    double *times = raw_values(clock->column, rows, data->rows, OF_NUMBERS);
    const bool does = target_wanders(data, times, time);
    FREE(times);
    return does;
}

// An id says nothing about a new group. A number that does is a measurement, and marks groups only
// if the table shows them as runs that sorting by it would not have made.
static void measure_groups(Suspect *groups, const QuickData *data, const RowStructure *rows) {
    QuickFeature *feature = quick_feature(data, groups->column->name);
    double *errors = errors_under(data, &(RowStructure){.rows = data->rows}, SIZE_MAX);
    const bool has_memory = borrow_from_neighbours(data, errors_of_mates, rows->group, errors);
    const bool is_label = groups->is_plain || groups->is_category;
    if (feature && is_label)
        feature->is_unused = true;
    double *apart = losses_under(data, rows, SIZE_MAX);
    judge(groups, compare_and_free(data, errors, apart, has_memory));
    if (feature && !is_label && groups->matters) {
        feature->is_unused = true;
        double *without = losses_under(data, rows, SIZE_MAX);
        const bool informs =
            sum(without, data->rows) > square(INFORMATIVE) * sum(apart, data->rows);
        groups->matters = !informs || (groups->is_in_runs && !groups->is_sorted);
        groups->stays_a_feature = informs || groups->has_fractions;
        FREE(without);
    }
    groups->stays_a_feature |= feature && data->count == 1;
    FREE(apart);
}

// One wild value would spoil every fit that has it, and so whole folds.
static void winsorise(const QuickData *data) {
    double *sorted = sorted_copy(data->y, data->rows);
    const double least = quantile(sorted, data->rows, TAIL);
    const double greatest = quantile(sorted, data->rows, 1 - TAIL);
    for (size_t i = 0; i < data->rows && least < greatest; i++)
        data->y[i] = fmin(fmax(data->y[i], least), greatest);
    FREE(sorted);
}

void measure_suspect(Suspect *suspect, const Table *split, int kind, int scale) {
    size_t count = 0, *rows = sample_rows(split, suspect, &count);
    size_t *code = codes_of(suspect, rows, count);
    const RowStructure structure = {.rows = count,
                                    .group = suspect->is_time ? NULL : code,
                                    .time = suspect->is_time ? code : NULL};
    if (count >= FEWEST_ROWS && count_units(&structure) >= FOLDS) {
        QuickData data = quick_data_of(split, rows, count, kind, scale);
        if (kind == PREDICTS_VALUES)
            winsorise(&data);
        (suspect->is_time ? measure_time : measure_groups)(suspect, &data, &structure);
        if (suspect->is_time)
            measure_seasons(suspect, &data, &structure, split);
        if (suspect->matters && suspect->is_mere_order && !suspect->is_plain)
            suspect->matters = wanders(suspect, &data, rows, code);
        quick_data_free(&data);
    }
    FREE(code);
    FREE(rows);
}

static double harm_of(const Suspect *suspect) {
    return suspect->respectful_error / suspect->random_error;
}

// One that is plainly a clock or an id comes before any that is not.
static const Suspect *worst_of(const Suspects *suspects, bool is_time) {
    const Suspect *worst = NULL;
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++)
        if (s->matters && !s->is_category && s->is_time == is_time &&
            (!worst ||
             (s->is_plain != worst->is_plain ? s->is_plain : harm_of(s) > harm_of(worst))))
            worst = s;
    return worst;
}

// Among many short series, a time that is no date and starts again for each is their age.
static bool is_age_in(const Suspect *clock, const Suspect *groups) {
    return !clock->is_calendar && !clock->is_sorted && groups->count >= clock->count;
}

// New rows will be of new series if the time is their age, and a few long series will go on.
const Suspect *suspect_to_respect(const Suspects *suspects) {
    const Suspect *clock = worst_of(suspects, true), *groups = worst_of(suspects, false);
    if (!clock)
        return groups;
    if (groups && (clock->is_mere_order || is_age_in(clock, groups)))
        return groups;
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++)
        if (s->is_in_runs && s->is_plain && is_age_in(clock, s) && !names_only_a_clock(clock->name))
            return s;
    if (!groups || (groups->count < clock->count && (clock->is_plain || !groups->is_plain)))
        return clock;
    return harm_of(clock) >= harm_of(groups) ? clock : groups;
}

TimeSpan span_of(const Table *split, const Suspect *clock) {
    size_t count = 0, *rows = labeled_rows(split, SET_TEST, &count);
    TimeSpan span = {rows[0], rows[0]};
    for (const size_t *i = rows; i < rows + count; i++) {
        if (is_missing(cell(clock->column, *i)))
            continue;
        if (is_missing(cell(clock->column, span.first)))
            span = (TimeSpan){*i, *i};
        span.first = clock->code[*i] < clock->code[span.first] ? *i : span.first;
        span.last = clock->code[*i] > clock->code[span.last] ? *i : span.last;
    }
    FREE(rows);
    return span;
}

bool split_respects(const Table *split, const Suspect *suspect) {
    size_t trained = 0, *train = labeled_rows(split, SET_TRAIN, &trained);
    size_t tested = 0, *test = labeled_rows(split, SET_TEST, &tested), latest = 0;
    bool *is_known = NEW(bool, suspect->count + 1), respects = true;
    for (size_t k = 0; k < trained; k++) {
        is_known[suspect->code[train[k]]] = true;
        latest = max_size(latest, suspect->code[train[k]]);
    }
    for (size_t k = 0; k < tested && respects; k++) {
        const size_t code = suspect->code[test[k]];
        respects = suspect->is_time ? code >= latest : !is_known[code];
    }
    FREE(is_known);
    FREE(test);
    FREE(train);
    return respects;
}
