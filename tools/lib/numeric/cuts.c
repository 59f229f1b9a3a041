#include "numeric/cuts.h"

#include "base/memory.h"
#include "numeric/array.h"

static size_t count_up_to(const double *sorted, size_t count, double value) {
    return count_below(sorted, count, nextafter(value, INFINITY));
}

// Cuts between unequal values as near the middle as can be, and then each part likewise.
// divided[i] becomes the number of rows that the cut before sorted[i] divides.
// NOLINTNEXTLINE(misc-no-recursion): the rows halve every second call, at the slowest.
static void halve(const double *sorted, size_t count, double *divided) {
    if (sorted[0] == sorted[count - 1])
        return;
    const size_t middle = count / 2;
    const size_t before = count_below(sorted, count, sorted[middle]);
    const size_t after = count_up_to(sorted, count, sorted[middle]);
    const size_t cut = before >= count - after ? before : after;
    divided[cut] = (double)count;
    halve(sorted, cut, divided);
    halve(sorted + cut, count - cut, divided + cut);
}

// Keeping the cuts that divide the most rows is the same as always halving the fullest bin. Unlike
// quantiles, that spends no bins inside a value that many rows share.
Cuts cuts_new(const double *values, size_t count, size_t most_bins) {
    double *sorted = sorted_copy(values, count), *divided = NEW(double, count);
    halve(sorted, count, divided);
    size_t *order = sort_order(divided, count), kept = 0;
    while (kept + 1 < most_bins && divided[order[count - 1 - kept]] > 0)
        kept++;
    double *chosen = gather(sorted, 1, order + count - kept, kept);
    const Cuts cuts = {kept, sorted_copy(chosen, kept)};
    FREE(chosen);
    FREE(order);
    FREE(divided);
    FREE(sorted);
    return cuts;
}

size_t cuts_bin(const Cuts *cuts, double value) {
    return count_up_to(cuts->at, cuts->count, value);
}

void cuts_store(Archive *file, Cuts *cuts) {
    store_count(file, "cut-count", &cuts->count);
    store_numbers(file, "cuts", &cuts->at, 1, cuts->count);
    for (size_t k = 1; k < cuts->count; k++)
        archive_check(file, cuts->at[k - 1] < cuts->at[k], "cuts");
}
