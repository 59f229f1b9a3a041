// What the numbers of a column are like, in the order of the rows.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double least, greatest;
    size_t rises, falls, distinct;
    size_t regular; // of the distinct values, those that the next one follows by the usual step
    bool are_whole;
} Course;

Course course_of(const double *values, size_t count); // passes over NaN

bool is_monotone(const Course *course);
// Whole numbers with few left out, as days and ids have and measurements need not.
bool is_dense(const Course *course);
