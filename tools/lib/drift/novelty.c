// Split conformal p-values (Bates, Candès, Lei, Romano and Sesia 2023). Some old rows are the
// reference, and a row's score is about minus twice its log density among them. The p-value is the
// share of the other old rows that score as high. No new row has a part in either.
#include "drift/drift.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "data/robust.h"
#include "drift/pool.h"
#include "kernel/nearest.h"
#include "numeric/random.h"

enum { MOST_REFERENCE = 2000, MOST_CALIBRATING = 50000, NEIGHBORS = 5, ROWS_A_JOB = 256 };

static const double FARTHEST = 1e6;    // in sds
static const double UNSEEN_ROWS = 0.1; // that a level is taken to have, beside those that were seen

typedef struct {
    // The pool's rows that are scored: the reference, then those that calibrate, and then the new.
    size_t *rows, reference, calibrating, count;
    size_t dim, codes; // the last columns are codes
    double *x;
    double *score;
    Nearest *index;
} Scoring;

// The old rows in a random order, in which groups stay together; or else in their order in time.
static size_t *old_order(const Pool *pool, Random *random) {
    const size_t n = pool->rows[OLD], *group = pool->group[OLD];
    if (!group)
        return pool->time[OLD] ? code_order(pool->time[OLD], n) : random_permutation(random, n);
    size_t *place = random_permutation(random, count_codes(group, n)),
           *of_row = gather_counts(place, group, n), *order = code_order(of_row, n);
    FREE(of_row);
    FREE(place);
    return order;
}

// Moves a cut to the end of the group or the time that it would divide, or if that is the last, to
// its start.
static size_t cut_between_keys(const size_t *key, const size_t *order, size_t n, size_t cut) {
    size_t start = cut, end = cut;
    while (start > 0 && key[order[start - 1]] == key[order[cut]])
        start--;
    while (end < n && key[order[end]] == key[order[cut]])
        end++;
    return start < cut && end < n ? end : start;
}

static void choose_rows(Scoring *s, const Pool *pool, Random *random) {
    const size_t n = pool->rows[OLD], *group = pool->group[OLD];
    const size_t *key = group ? group : pool->time[OLD];
    size_t *order = old_order(pool, random),
           cut = pool->time[OLD] ? n / 2 : min_size(n / 2, MOST_REFERENCE);
    cut = key ? cut_between_keys(key, order, n, cut) : cut;
    if (cut == 0 || cut == n)
        fail("novelty needs old rows to compare with, and others%s to calibrate on; there are too "
             "few",
             group ? ", in other groups,"
             : key ? ", at later times,"
                   : "");
    s->reference = min_size(cut, MOST_REFERENCE);
    s->calibrating = min_size(n - cut, MOST_CALIBRATING);
    s->rows = NEW(size_t, pool_rows(pool));
    for (size_t k = 0; k < s->reference; k++)
        s->rows[s->count++] = order[k * cut / s->reference];
    for (size_t k = 0; k < s->calibrating; k++)
        s->rows[s->count++] = order[cut + k * (n - cut) / s->calibrating];
    for (size_t i = n; i < pool_rows(pool); i++)
        s->rows[s->count++] = i;
    FREE(order);
}

// A row with no value is put at the mean. Where the reference is constant, any other value is far.
static void put_values(const Scoring *s, Cells cells, size_t axis) {
    double *seen = NEW(double, s->reference);
    size_t count = 0;
    for (size_t k = 0; k < s->reference; k++)
        if (cells.level[s->rows[k]] == HAS_VALUE)
            seen[count++] = cells.value[s->rows[k]];
    const Moments m = robust_stats_of(seen, count, 1).inliers;
    for (size_t k = 0; count > 0 && k < s->count; k++) {
        const double offset = cells.value[s->rows[k]] - m.mean;
        if (cells.level[s->rows[k]] == HAS_VALUE && offset != 0)
            s->x[k * s->dim + axis] = fmin(fmax(offset / m.sd, -FARTHEST), FARTHEST);
    }
    FREE(seen);
}

// A rare level adds to a row's score, whatever its neighbours are.
static void add_rarity(const Scoring *s, Cells cells) {
    double *rarity = filled(cells.levels, UNSEEN_ROWS);
    for (size_t k = 0; k < s->reference; k++)
        rarity[cells.level[s->rows[k]]]++;
    for (size_t level = 0; level < cells.levels; level++)
        rarity[level] = 2 * log((double)s->reference / rarity[level]);
    for (size_t k = 0; k < s->count; k++)
        s->score[k] += rarity[cells.level[s->rows[k]]];
    FREE(rarity);
}

static void take_features(Scoring *s, const Pool *pool) {
    s->dim = pool->count;
    memory_require(bytes_for(s->count, s->dim), "holding the features", USE_FEWER_ROWS);
    s->x = NEW(double, s->count * s->dim);
    s->score = NEW(double, s->count);
    for (size_t d = 0; d < pool->count; d++) {
        Cells cells = cells_of(pool, d);
        if (cells.value)
            put_values(s, cells, d - s->codes);
        s->codes += !cells.value;
        for (size_t k = 0; !cells.value && k < s->count; k++)
            s->x[(k + 1) * s->dim - s->codes] = (double)cells.level[s->rows[k]];
        add_rarity(s, cells);
        cells_free(&cells);
    }
}

// Two levels are as far apart as two random rows are in a number.
static void add_distances(void *context, size_t first, size_t end) {
    const Scoring *s = context;
    for (size_t k = s->reference + first; k < s->reference + end; k++) {
        const double *row = s->x + k * s->dim;
        size_t found[NEIGHBORS];
        const size_t count = nearest_find(s->index, row, s->reference, SIZE_MAX, NEIGHBORS, found);
        for (size_t j = 0; j < count; j++)
            for (size_t d = 0; d < s->dim; d++) {
                const double offset = row[d] - s->x[found[j] * s->dim + d];
                s->score[k] +=
                    (d + s->codes < s->dim ? square(offset) : 2 * (offset != 0)) / (double)count;
            }
    }
}

double *novelty_of(const Table *old, const Table *new, const DriftSettings *settings) {
    Pool pool = pool_new(old, new, settings);
    Random *random = random_new(settings->seed);
    Scoring s = {0};
    choose_rows(&s, &pool, random);
    take_features(&s, &pool);
    warn_of_strays(&pool);
    double *scale = filled(s.dim, M_SQRT2);
    for (size_t d = 0; d + s.codes < s.dim; d++)
        scale[d] = 1;
    s.index = nearest_new(s.x, s.reference, s.dim, scale, s.codes, NULL);
    parallel_ranges(add_distances, &s, s.count - s.reference, ROWS_A_JOB);
    double *usual = sorted_copy(s.score + s.reference, s.calibrating), *p = NEW(double, new->rows);
    for (size_t i = 0; i < new->rows; i++) {
        const double score = s.score[s.reference + s.calibrating + i];
        p[i] = 1 - (double)count_below(usual, s.calibrating, score) / (double)(s.calibrating + 1);
    }
    if (s.calibrating < 19)
        warn("only %zu old rows calibrate the novelty, so none can be as low as 0.05",
             s.calibrating);
    FREE(usual);
    nearest_free(s.index);
    FREE(scale);
    FREE(s.score);
    FREE(s.x);
    FREE(s.rows);
    random_free(random);
    pool_free(&pool);
    return p;
}
