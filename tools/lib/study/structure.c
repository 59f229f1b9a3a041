#include "study/structure.h"

#include "base/memory.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "select/partition.h"
#include "study/raw.h"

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
static const double STANDARD_ERRORS_OF_MEMORY = 2.33; // one table in a hundred has that by chance
// A number that lowers the error so much on groups that are new is a measurement.
static const double INFORMATIVE = 1.05;

// Most such columns are ordinary features.
static bool is_doubtful(const Suspect *suspect) {
    return !suspect->is_plain && !suspect->is_in_runs;
}

// Of a long table: random rows, or a few rows from each of some groups, so that they still repeat.
static size_t *sample_rows(const Table *split, const Suspect *suspect, size_t *count) {
    size_t all = 0, *rows = labeled_rows(split, SET_TRAIN, &all);
    const size_t most = is_doubtful(suspect) ? MOST_ROWS_IF_DOUBTFUL : MOST_ROWS;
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
    free(taken);
    free(place);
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
    free(rank);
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
    free(fold);
    return errors;
}

static double *losses_under(const QuickData *data, const RowStructure *rows, size_t most_fitted) {
    return losses_and_free(data, errors_under(data, rows, most_fitted));
}

typedef struct {
    double random, respectful; // root mean squared errors
    bool is_beyond_chance;
} Comparison;

// On the rows that both have predicted. Chance is judged by absolute errors, whose tails are short.
static Comparison compare(const double *random, const double *respectful, size_t rows) {
    double *rise = NEW(double, rows), random_total = 0, respectful_total = 0;
    size_t count = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(random[i]) || isnan(respectful[i]))
            continue;
        random_total += random[i];
        respectful_total += respectful[i];
        rise[count++] = sqrt(respectful[i]) - sqrt(random[i]);
    }
    const Moments m = count > 0 ? moments(rise, count, 1) : (Moments){0};
    free(rise);
    return (Comparison){sqrt(random_total / (double)count), sqrt(respectful_total / (double)count),
                        m.mean * sqrt((double)count) > STANDARD_ERRORS * m.sd};
}

static void judge(Suspect *suspect, Comparison errors) {
    const double worse = is_doubtful(suspect) ? WORSE_IF_DOUBTFUL : WORSE;
    suspect->random_error = errors.random;
    suspect->respectful_error = errors.respectful;
    suspect->matters = errors.is_beyond_chance && errors.respectful > worse * errors.random;
}

// Takes from each row's errors the part that its two neighbours in time give away. Returns whether
// that is beyond chance, by White's standard error.
static bool borrow_from_neighbours(const QuickData *data, const size_t *time, double *errors) {
    const size_t n = data->rows, width = data->outputs;
    double *times = NEW(double, n), *near = NEW(double, n *width);
    for (size_t i = 0; i < n; i++)
        times[i] = (double)time[i];
    size_t *order = sort_order(times, n);
    double products = 0, squared_products = 0;
    for (size_t k = 1; k < n; k++) {
        const size_t a = order[k - 1] * width, b = order[k] * width;
        const double product = dot(errors + a, errors + b, width);
        products += product;
        squared_products += square(product);
        add_multiple(near + a, 1, errors + b, width);
        add_multiple(near + b, 1, errors + a, width);
    }
    const bool is_beyond_chance = products > STANDARD_ERRORS_OF_MEMORY * sqrt(squared_products);
    if (is_beyond_chance)
        add_multiple(errors, -dot(errors, near, n * width) / dot(near, near, n * width), near,
                     n * width);
    free(order);
    free(near);
    free(times);
    return is_beyond_chance;
}

// A date that may be no clock gets its slope, so that a plain effect of age is not taken for drift.
// The random folds are fitted on as few rows as the forward ones are on average. Trees follow a
// short memory less well than a GP does, so a plain clock is also tried through the neighbours.
static void measure_time(Suspect *clock, const QuickData *data, const RowStructure *rows) {
    const RowStructure shuffled = {.rows = data->rows};
    const size_t fitted = data->rows * (FIRST_FORWARD_FOLD + FOLDS - 1) / 2 / FOLDS;
    QuickFeature *feature = quick_feature(data, clock->column->name);
    if (feature)
        feature->extrapolates = !clock->is_plain;
    double *random = losses_under(data, &shuffled, fitted);
    double *forward = losses_under(data, rows, SIZE_MAX);
    judge(clock, compare(random, forward, data->rows));
    free(random);
    if (clock->is_plain && !clock->matters) {
        if (feature)
            feature->is_unused = true;
        double *errors = errors_under(data, &shuffled, fitted);
        const bool has_memory = borrow_from_neighbours(data, rows->time, errors);
        random = losses_and_free(data, errors);
        const Comparison second = compare(random, forward, data->rows);
        if (has_memory)
            judge(clock,
                  (Comparison){fmin(second.random, clock->random_error), second.respectful, true});
        free(random);
    }
    free(forward);
}

// An id says nothing about a new group. A number that does is a measurement, and marks groups only
// if the table shows them as runs that sorting by it would not have made.
static void measure_groups(Suspect *groups, const QuickData *data, const RowStructure *rows) {
    QuickFeature *feature = quick_feature(data, groups->column->name);
    double *random = losses_under(data, &(RowStructure){.rows = data->rows}, SIZE_MAX);
    if (feature && groups->is_plain)
        feature->is_unused = true;
    double *apart = losses_under(data, rows, SIZE_MAX);
    judge(groups, compare(random, apart, data->rows));
    if (feature && !groups->is_plain && groups->matters) {
        feature->is_unused = true;
        double *without = losses_under(data, rows, SIZE_MAX);
        const bool informs =
            sum(without, data->rows) > square(INFORMATIVE) * sum(apart, data->rows);
        groups->matters = !informs || (groups->is_in_runs && !groups->is_sorted);
        groups->stays_a_feature = informs || groups->has_fractions;
        free(without);
    }
    groups->stays_a_feature |= feature && data->count == 1;
    free(apart);
    free(random);
}

void measure_suspect(Suspect *suspect, const Table *split, int kind, int scale) {
    size_t count = 0, *rows = sample_rows(split, suspect, &count);
    size_t *code = codes_of(suspect, rows, count);
    const RowStructure structure = {.rows = count,
                                    .group = suspect->is_time ? NULL : code,
                                    .time = suspect->is_time ? code : NULL};
    if (count >= FEWEST_ROWS && count_units(&structure) >= FOLDS) {
        QuickData data = quick_data_of(split, rows, count, kind, scale);
        (suspect->is_time ? measure_time : measure_groups)(suspect, &data, &structure);
        quick_data_free(&data);
    }
    free(code);
    free(rows);
}

static double harm_of(const Suspect *suspect) {
    return suspect->respectful_error / suspect->random_error;
}

// One that is plainly a clock or an id comes before any that is not.
static const Suspect *worst_of(const Suspects *suspects, bool is_time) {
    const Suspect *worst = NULL;
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++)
        if (s->matters && s->is_time == is_time &&
            (!worst ||
             (s->is_plain != worst->is_plain ? s->is_plain : harm_of(s) > harm_of(worst))))
            worst = s;
    return worst;
}

// A few long series will go on. Among many short ones, a time that is no date and starts again for
// each is their age, and new rows will be of new groups.
const Suspect *suspect_to_respect(const Suspects *suspects) {
    const Suspect *clock = worst_of(suspects, true), *groups = worst_of(suspects, false);
    if (!clock || !groups)
        return clock ? clock : groups;
    if (groups->count < clock->count && (clock->is_plain || !groups->is_plain))
        return clock;
    if (!clock->is_calendar && !clock->is_sorted)
        return groups;
    return harm_of(clock) >= harm_of(groups) ? clock : groups;
}

TimeSpan span_of(const Table *split, const Suspect *clock) {
    size_t count = 0, *rows = labeled_rows(split, SET_TEST, &count);
    TimeSpan span = {rows[0], rows[0]};
    for (const size_t *i = rows; i < rows + count; i++) {
        span.first = clock->code[*i] < clock->code[span.first] ? *i : span.first;
        span.last = clock->code[*i] > clock->code[span.last] ? *i : span.last;
    }
    free(rows);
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
    free(is_known);
    free(test);
    free(train);
    return respects;
}
