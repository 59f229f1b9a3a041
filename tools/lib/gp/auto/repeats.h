// The rows of the sets that recur. New rows will be predicted with the help of such a set, so its
// own rows are left out one at a time, and not together.
#pragma once

#include "gp/auto/member.h"

// On the scale of the sample's y.
double repeat_target(const Sample *sample, const Repeat *repeat, size_t output);

// Each of the sample's repeats, from all the other train rows. The member must keep its variance.
Forecast leave_repeats_out(const Member *member, const Sample *sample);

// Some rows as the search takes them. A set that recurs is dealt into two halves, which predict
// each other, and so show how far a set should follow its own rows. The second halves come last.
typedef struct {
    size_t count, *rows;
    double *y, *weight, *shares; // the last for classes
} Halved;

Halved halve_recurring(const Sample *sample, const size_t *rows, size_t count);
void halved_free(Halved *halved);
