// What one column's train values were like: enough to tell a new value that is unlike them, and to
// stand in for one that is missing.
#pragma once

#include "base/archive.h"

enum { DONORS = 64 };

typedef struct {
    bool is_known;         // files of formats 1 and 2 have none, or only the range
    double low, high;      // the range
    double floor, ceiling; // a value beyond these is out of range
    double least; // and so is a positive value below this, such as a share among percentages
    // Optional: donors for imputation, which are evenly spaced quantiles. They are in the order of
    // the ranks of some train rows, the same for every column, so that the k-th donors of several
    // columns go together as real values do (Iman and Conover 1982).
    double *donors;
} Profile;

// Which of `count` rows are enough for a profile, in rising order.
size_t *profile_rows(size_t count, size_t *chosen);

Profile profile_of(const double *values, size_t count);
// The same, with the rows that profile_rows has chosen already.
Profile profile_at(const double *values, size_t count, const size_t *rows, size_t chosen);
// From the values in the rows of profile_rows, and the range of all.
Profile profile_of_sample(const double *sample, size_t count, double low, double high);
Profile profile_of_range(double low, double high);                 // which has no donors
Profile profile_of_logarithms(const double *values, size_t count); // such as an offset

bool profile_holds(const Profile *profile, double value); // true if it is not known

void profile_store(Archive *file, Profile *profile);
void profile_free(Profile *profile);
