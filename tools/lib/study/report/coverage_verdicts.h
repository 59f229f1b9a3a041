// Whether the coverage in each of several parts of the test rows is off its aim by more than
// chance.
#pragma once

#include "study/phases/state.h"

typedef enum { TOO_LOW, TOO_HIGH, NEAR_THE_AIM, WITHIN_CHANCE } CoverageVerdict;

typedef struct {
    const GroupCoverage *source;
    size_t row;
    Estimate coverage;
    double p; // two-sided, of the binomial test against the aim
    CoverageVerdict verdict;
} JudgedPart;

typedef struct {
    size_t count;
    JudgedPart *at; // in the pool
} JudgedParts;

// Every row of these tables, in their order. They share one 5% chance of a false verdict.
JudgedParts judge_coverage(const GroupCoverage *tables, size_t count, double aim);
void sort_by_unevenness(JudgedParts parts); // those that are too low come first
