#include "kernel/nearest.h"

#include "base/memory.h"
#include "data/robust.h"
#include "kernel/distances_simd.h"
#include "kernel/neighborhoods.h"

static const double FAR_FROM_ZERO = 100; // in sd; such a column would lose two of a float's digits

enum { ROWS_FOR_ORIGIN = 1000 };

static const float MOST_SPENT = 3; // times its patience, after which a search ends

// A node covers a run of buckets. Its lower half is the next node, and its upper half comes after
// all of the lower's nodes.
typedef struct {
    size_t node, first, last;
} Subtree;

struct Nearest {
    size_t count, dim, buckets;
    double *origin, *scale;
    float *most;       // that a column adds to a squared distance
    size_t patience;   // in buckets
    size_t *order;     // of the rows; bucket b has those from b·count/buckets on
    float *values;     // the buckets, scaled
    float *low, *high; // each node's box
    size_t *least_row; // in each node
    size_t *group;     // of each row, or NULL
};

static Subtree half_of(Subtree tree, bool upper) {
    const size_t middle = (tree.first + tree.last) / 2;
    return upper ? (Subtree){tree.node + 2 * (middle - tree.first), middle, tree.last}
                 : (Subtree){tree.node + 1, tree.first, middle};
}

static size_t start_of(const Nearest *index, size_t bucket) {
    return bucket * index->count / index->buckets;
}

static double *origin_of(const double *rows, size_t count, size_t dim) {
    const size_t step = count / ROWS_FOR_ORIGIN + 1;
    double *origin = NEW(double, dim);
    for (size_t d = 0; d < dim; d++) {
        const Moments m = robust_stats_of(rows + d, count / step, step * dim).inliers;
        origin[d] = m.sd > 0 && fabs(m.mean) > FAR_FROM_ZERO * m.sd ? m.mean : 0;
    }
    return origin;
}

static float coordinate(const Nearest *index, const double *row, size_t d) {
    return (float)((row[d] - index->origin[d]) * index->scale[d]);
}

static void fill_bucket(Nearest *index, const double *rows, size_t bucket) {
    const size_t start = start_of(index, bucket), dim = index->dim;
    for (size_t i = start; i < start_of(index, bucket + 1); i++)
        for (size_t d = 0; d < dim; d++)
            index->values[(bucket * dim + d) * BUCKET + i - start] =
                coordinate(index, rows + index->order[i] * dim, d);
}

static void widen_box(Nearest *index, size_t node, const float *low, const float *high,
                      size_t stride, size_t least_row) {
    float *own_low = index->low + node * index->dim, *own_high = index->high + node * index->dim;
    for (size_t d = 0; d < index->dim; d++, low += stride, high += stride) {
        own_low[d] = *low < own_low[d] ? *low : own_low[d];
        own_high[d] = *high > own_high[d] ? *high : own_high[d];
    }
    index->least_row[node] = min_size(index->least_row[node], least_row);
}

static void measure(Nearest *index, Subtree tree) { // NOLINT(misc-no-recursion)
    const size_t dim = index->dim;
    for (size_t k = tree.node * dim; k < (tree.node + 1) * dim; k++)
        index->high[k] = -(index->low[k] = INFINITY);
    index->least_row[tree.node] = SIZE_MAX;
    if (tree.last - tree.first == 1) {
        const float *row = index->values + tree.first * dim * BUCKET;
        for (size_t i = start_of(index, tree.first); i < start_of(index, tree.last); i++, row++)
            widen_box(index, tree.node, row, row, BUCKET, index->order[i]);
        return;
    }
    for (size_t side = 0; side < 2; side++) {
        const Subtree half = half_of(tree, side);
        measure(index, half);
        widen_box(index, tree.node, index->low + half.node * dim, index->high + half.node * dim, 1,
                  index->least_row[half.node]);
    }
}

Nearest *nearest_new(const double *rows, size_t count, size_t dim, const double *scale,
                     size_t codes, const size_t *order) {
    const size_t buckets = (count + BUCKET - 1) / BUCKET;
    size_t *levels = NEW(size_t, dim);
    float *most = NEW(float, dim);
    for (size_t d = 0; d < dim; d++) {
        levels[d] = d + codes < dim ? 0 : count;
        most[d] = levels[d] ? (float)(scale[d] * scale[d]) : INFINITY;
    }
    const Data data = {.n = count, .p = dim, .x = (double *)rows, .levels = levels};
    Nearest *index = NEW(Nearest, 1);
    *index = (Nearest){.count = count,
                       .dim = dim,
                       .buckets = buckets,
                       .origin = origin_of(rows, count, dim),
                       .scale = COPY(double, scale, dim),
                       .most = most,
                       .patience = SIZE_MAX,
                       .order = order ? COPY(size_t, order, count)
                                      : neighborhood_order(&data, scale, buckets),
                       .values = allocate_aligned(buckets * BUCKET * dim, sizeof(float)),
                       .low = NEW(float, 2 * buckets * dim),
                       .high = NEW(float, 2 * buckets * dim),
                       .least_row = NEW(size_t, 2 * buckets)};
    for (size_t b = 0; b < buckets; b++)
        fill_bucket(index, rows, b);
    measure(index, (Subtree){0, 0, buckets});
    FREE(levels);
    return index;
}

const size_t *nearest_order(const Nearest *index) {
    return index->order;
}

void nearest_free(Nearest *index) {
    if (!index)
        return;
    FREE(index->origin);
    FREE(index->scale);
    FREE(index->most);
    FREE(index->order);
    FREE(index->values);
    FREE(index->low);
    FREE(index->high);
    FREE(index->least_row);
    FREE(index->group);
    FREE(index);
}

void nearest_set_groups(Nearest *index, const size_t *group) {
    FREE(index->group);
    index->group = COPY(size_t, group, index->count);
}

void nearest_set_patience(Nearest *index, size_t rows) {
    index->patience = rows / BUCKET + 1;
}

// The best rows so far, nearest first.
typedef struct {
    const Nearest *index;
    float *point;
    size_t limit, except, wanted, count;
    size_t buckets_read;
    size_t *rows;
    float *distances;
} Query;

static bool would_take(const Query *query, float distance) {
    return query->count < query->wanted || distance < query->distances[query->wanted - 1];
}

static bool is_allowed(const Query *query, size_t row) {
    const size_t *group = query->index->group, except = query->except;
    return row < query->limit &&
           (group && except != SIZE_MAX ? group[row] != group[except] : row != except);
}

static void take(Query *query, size_t row, float distance) {
    size_t k = query->count < query->wanted ? query->count++ : query->wanted - 1;
    for (; k > 0 && query->distances[k - 1] > distance; k--) {
        query->distances[k] = query->distances[k - 1];
        query->rows[k] = query->rows[k - 1];
    }
    query->distances[k] = distance;
    query->rows[k] = row;
}

static void search_bucket(Query *query, size_t bucket) {
    const Nearest *index = query->index;
    const size_t start = start_of(index, bucket), count = start_of(index, bucket + 1) - start;
    float distance[BUCKET];
    SIMD_PICK(squared_distances)
    (index->values + bucket * index->dim * BUCKET, query->point, index->most, index->dim, distance);
    query->buckets_read++;
    for (size_t i = 0; i < count; i++)
        if (would_take(query, distance[i]) && is_allowed(query, index->order[start + i]))
            take(query, index->order[start + i], distance[i]);
}

static float distance_to_box(const Query *query, size_t node) {
    const size_t dim = query->index->dim;
    const float *low = query->index->low + node * dim, *high = query->index->high + node * dim;
    const float *most = query->index->most;
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t d = 0; d < dim; d++) {
        const float below = low[d] - query->point[d], above = query->point[d] - high[d];
        const float gap = (below + fabsf(below) + above + fabsf(above)) / 2;
        total += gap * gap < most[d] ? gap * gap : most[d];
    }
    return total;
}

static bool would_enter(const Query *query, float distance) {
    const float spent = (float)query->buckets_read / (float)query->index->patience;
    if (spent <= 1)
        return would_take(query, distance);
    return would_take(query, spent < MOST_SPENT ? distance * spent * spent : INFINITY);
}

static void search(Query *query, Subtree tree, float distance) { // NOLINT(misc-no-recursion)
    if (query->index->least_row[tree.node] >= query->limit || !would_enter(query, distance))
        return;
    if (tree.last - tree.first == 1) {
        search_bucket(query, tree.first);
        return;
    }
    const Subtree halves[] = {half_of(tree, false), half_of(tree, true)};
    const float distances[] = {distance_to_box(query, halves[0].node),
                               distance_to_box(query, halves[1].node)};
    const size_t nearer = distances[1] < distances[0];
    search(query, halves[nearer], distances[nearer]);
    search(query, halves[1 - nearer], distances[1 - nearer]);
}

size_t nearest_find(const Nearest *index, const double *point, size_t limit, size_t except,
                    size_t wanted, size_t *found) {
    Query query = {.index = index,
                   .point = NEW(float, index->dim),
                   .limit = limit,
                   .except = except,
                   .wanted = wanted,
                   .distances = NEW(float, wanted)};
    query.rows = found;
    for (size_t d = 0; d < index->dim; d++)
        query.point[d] = coordinate(index, point, d);
    search(&query, (Subtree){0, 0, index->buckets}, 0);
    FREE(query.point);
    FREE(query.distances);
    return query.count;
}
