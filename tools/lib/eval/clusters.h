// Rows whose errors may go together: those of a group, or of a stretch of time. An interval that
// takes them for independent is too narrow.
#pragma once

#include "numeric/array.h"

#include <stdbool.h>
#include <stddef.h>

// Few and long stretches allow for slow drifts, and cost little where there are none (Lazarus,
// Lewis, Stock and Watson 2018).
enum { TIME_STRETCHES = 10 };

typedef struct {
    size_t count;
    size_t *of_row;
    RowsByCode sorted;
} Clusters;

// Either array may be NULL, and may skip numbers. With neither, each row is a cluster.
Clusters clusters_of(const size_t *group, const size_t *time, size_t n);
void clusters_free(Clusters *clusters);

static inline size_t clustered_rows(const Clusters *clusters) {
    return clusters->sorted.start[clusters->count];
}

// Whether there are at least two clusters, and some of them have several rows.
static inline bool are_clustered(const Clusters *clusters) {
    return clusters->count > 1 && clusters->count < clustered_rows(clusters);
}

double student_95(const Clusters *clusters); // how many standard errors a 95% interval reaches

// Half the width of the 95% interval for the weighted mean of the values: by the clusters, or by
// single rows where that is wider. `weight` may be NULL.
double margin_of_error(const double *values, const double *weight, const Clusters *clusters);

// How many independent rows of equal weight would tell that mean as well (Kish 1965). It is at most
// the number of rows, and is that number where nothing is weighed or clustered.
double effective_rows(const double *values, const double *weight, const Clusters *clusters);
