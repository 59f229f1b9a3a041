#include "numeric/array.h"

#include "base/hash.h"
#include "base/jobs.h"
#include "base/memory.h"

#include <stdint.h>
#include <string.h>

double sum(const double *values, size_t count) {
    long double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return (double)total;
}

double dot(const double *a, const double *b, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += a[i] * b[i];
    return total;
}

void scale_by(double *values, double factor, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] *= factor;
}

void multiply_each(double *values, const double *factors, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] *= factors[i];
}

void add_multiple(double *values, double factor, const double *other, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] += factor * other[i];
}

double total_weight(const double *weight, size_t count) {
    return weight ? sum(weight, count) : (double)count;
}

double weighted_mean(const double *values, const double *weight, size_t count) {
    if (!weight)
        return sum(values, count) / (double)count;
    const double origin = values[argmax(weight, count)];
    long double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weight[i] * ((long double)values[i] - origin);
    return (double)(origin + total / sum(weight, count));
}

double weighted_sd(const double *values, const double *weight, size_t count) {
    const Moments plain = moments(values, count, 1);
    if (!weight || plain.sd == 0)
        return plain.sd;
    const double mean = weighted_mean(values, weight, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += weight[i] * square((values[i] - mean) / plain.sd);
    return plain.sd * sqrt(squares / sum(weight, count));
}

double weighted_quantile(const double *values, const double *weight, size_t count, double share) {
    const double rounding = 1e-12, wanted = share * total_weight(weight, count) * (1 - rounding);
    size_t *order = sort_order(values, count), k = 0;
    double reached = weight_at(weight, order[0]);
    while (reached < wanted && k + 1 < count)
        reached += weight_at(weight, order[++k]);
    const double value = values[order[k]];
    FREE(order);
    return value;
}

double smallest(const double *values, size_t count) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        least = fmin(least, values[i]);
    return least;
}

size_t argmax(const double *values, size_t count) {
    size_t best = 0;
    double most = count > 0 ? *values : 0;
    for (size_t i = 1; i < count; i++) {
        best = values[i] > most ? i : best;
        most = values[i] > most ? values[i] : most;
    }
    return best;
}

double largest(const double *values, size_t count) {
    return values[argmax(values, count)];
}

// Offsets from the first value keep equal values exact, and long double keeps squares in range.
Moments moments(const double *values, size_t count, size_t stride) {
    long double total = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        total += (long double)values[i * stride] - values[0];
    const long double mean = values[0] + total / (long double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i * stride] - mean) * (values[i * stride] - mean);
    return (Moments){(double)mean, (double)sqrtl(squares / (long double)count)};
}

double band_half_width(const double *errors, const double *weight, size_t n) {
    const size_t rank = (95 * (n + 1) + 99) / 100;
    return weighted_quantile(errors, weight, n, (double)rank / (double)n);
}

size_t *first_numbers(size_t count) {
    size_t *numbers = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = i;
    return numbers;
}

size_t *other_rows(const size_t *rows, size_t count, size_t n) {
    size_t *others = NEW(size_t, n - count);
    for (size_t i = 0, k = 0; i < n; i++)
        if (k < count && rows[k] == i)
            k++;
        else
            others[i - k] = i;
    return others;
}

size_t count_codes(const size_t *codes, size_t count) {
    size_t end = 0;
    for (size_t i = 0; i < count; i++)
        end = max_size(end, codes[i] + 1);
    return end;
}

size_t *code_order(const size_t *codes, size_t count) {
    const RowsByCode sorted = rows_by_code(codes, count, count_codes(codes, count));
    FREE(sorted.start);
    return sorted.rows;
}

size_t close_gaps(size_t *codes, size_t count) {
    const size_t end = count_codes(codes, count);
    size_t *used_below = NEW(size_t, end + 1);
    for (size_t i = 0; i < count; i++)
        used_below[codes[i] + 1] = 1;
    for (size_t code = 1; code <= end; code++)
        used_below[code] += used_below[code - 1];
    for (size_t i = 0; i < count; i++)
        codes[i] = used_below[codes[i]];
    const size_t used = used_below[end];
    FREE(used_below);
    return used;
}

RowsByCode rows_by_code(const size_t *codes, size_t count, size_t code_count) {
    size_t *start = NEW(size_t, code_count + 1), *rows = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        start[codes[i]]++;
    for (size_t c = 1; c <= code_count; c++)
        start[c] += start[c - 1];
    for (size_t i = count; i-- > 0;)
        rows[--start[codes[i]]] = i;
    return (RowsByCode){.rows = rows, .start = start};
}

void rows_by_code_free(RowsByCode *sorted) {
    FREE(sorted->rows);
    FREE(sorted->start);
}

double *gather(const double *values, size_t width, const size_t *rows, size_t count) {
    if (!values)
        return NULL;
    double *chosen = allocate_uncleared(count * width, sizeof(double));
    if (width == 1) {
        for (size_t i = 0; i < count; i++)
            chosen[i] = values[rows[i]];
        return chosen;
    }
#pragma omp parallel for if (deserves_threads(count, width / 4))
    for (size_t i = 0; i < count; i++)
        memcpy(chosen + i * width, values + rows[i] * width, width * sizeof *values);
    return chosen;
}

size_t *gather_counts(const size_t *counts, const size_t *rows, size_t count) {
    if (!counts)
        return NULL;
    size_t *picked = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        picked[i] = counts[rows[i]];
    return picked;
}

double *less_origin(const double *values, size_t rows, size_t width, const double *origin) {
    double *moved = NEW(double, rows *width);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < width; j++)
            moved[i * width + j] = values[i * width + j] - origin[j];
    return moved;
}

double *column_of(const double *values, size_t rows, size_t width, size_t column) {
    double *copy = NEW(double, rows);
    for (size_t i = 0; i < rows; i++)
        copy[i] = values[i * width + column];
    return copy;
}

typedef struct {
    uint64_t key;
    size_t index;
} Keyed;

// An integer that orders as the value does.
static uint64_t sort_key(double value) {
    const uint64_t bits = number_bits(value);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

// A radix sort: a bootstrap sorts thousands of times, and qsort would be most of its work.
size_t *sort_order(const double *values, size_t count) {
    enum { BITS = 11, BUCKETS = 1 << BITS };
    Keyed *from = NEW(Keyed, count), *to = NEW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        from[i] = (Keyed){sort_key(values[i]), i};
    for (unsigned shift = 0; shift < 64; shift += BITS) {
        size_t start[BUCKETS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            start[(from[i].key >> shift) % BUCKETS + 1]++;
        for (size_t b = 1; b < BUCKETS; b++)
            start[b] += start[b - 1];
        for (size_t i = 0; i < count; i++)
            to[start[(from[i].key >> shift) % BUCKETS]++] = from[i];
        Keyed *const sorted = to;
        to = from;
        from = sorted;
    }
    FREE(to);
    size_t *order = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = from[i].index;
    FREE(from);
    return order;
}

size_t *falling_order(const double *values, size_t count) {
    double *negated = COPY(double, values, count);
    scale_by(negated, -1, count);
    size_t *order = sort_order(negated, count);
    FREE(negated);
    return order;
}

double *sorted_copy(const double *values, size_t count) {
    size_t *order = sort_order(values, count);
    double *sorted = gather(values, 1, order, count);
    FREE(order);
    return sorted;
}

size_t drop_repeats(double *sorted, size_t count) {
    size_t distinct = min_size(count, 1);
    for (size_t i = 1; i < count; i++)
        if (sorted[i] != sorted[distinct - 1])
            sorted[distinct++] = sorted[i];
    return distinct;
}

double quantile(const double *sorted, size_t count, double fraction) {
    const double position = fraction * (double)(count - 1);
    const size_t below = (size_t)position, above = min_size(below + 1, count - 1);
    return sorted[below] + (position - (double)below) * (sorted[above] - sorted[below]);
}

size_t count_below(const double *sorted, size_t count, double value) {
    size_t low = 0;
    for (; count > 1; count -= count / 2) // with no branch that could be mispredicted
        low += sorted[low + count / 2] < value ? count / 2 : 0;
    return low + (count > 0 && sorted[low] < value);
}

double log_sum_exp(const double *scores, size_t count) {
    const double top = scores[argmax(scores, count)];
    double total = 0;
    for (size_t k = 0; k < count; k++)
        total += exp(scores[k] - top);
    return top + log(total);
}

void softmax(double *scores, size_t count) {
    const double normalizer = log_sum_exp(scores, count);
    for (size_t k = 0; k < count; k++)
        scores[k] = exp(scores[k] - normalizer);
}
