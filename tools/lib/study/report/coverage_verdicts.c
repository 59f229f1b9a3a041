#include "study/report/coverage_verdicts.h"

#include "base/memory.h"
#include "eval/proportion.h"

#include <math.h>
#include <stdlib.h>

static const double FALSE_VERDICTS = 0.05;
// On many rows a gap can be certain and yet too small to act on. This is a share of the misses that
// the aim allows, so 0.02 at an aim of 0.9.
static const double LEAST_GAP = 0.2;

// The interval tells how many independent rows the part is worth, given weights, groups and time.
static double p_value(Estimate e, double aim) {
    const double n = wilson_trials(e.value, (Band){.low = e.low, .high = e.high});
    return 2 *
           fmin(binomial_lower_tail(e.value, n, aim), binomial_lower_tail(1 - e.value, n, 1 - aim));
}

// Bonferroni's correction holds however the parts overlap.
static CoverageVerdict verdict_on(const JudgedPart *part, size_t parts, double aim) {
    if (!(part->p * (double)parts < FALSE_VERDICTS))
        return WITHIN_CHANCE;
    if (fabs(part->coverage.value - aim) < LEAST_GAP * (1 - aim))
        return NEAR_THE_AIM;
    return part->coverage.value < aim ? TOO_LOW : TOO_HIGH;
}

JudgedParts judge_coverage(const GroupCoverage *tables, size_t count, double aim) {
    JudgedParts parts = {0};
    for (size_t t = 0; t < count; t++)
        parts.count += tables[t].levels->rows;
    JudgedPart *part = parts.at = pooled(NEW(JudgedPart, parts.count));
    for (const GroupCoverage *table = tables; table < tables + count; table++)
        for (size_t i = 0; i < table->levels->rows; i++, part++) {
            const Estimate e = estimate_at(table->levels, "coverage", i);
            *part = (JudgedPart){.source = table, .row = i, .coverage = e, .p = p_value(e, aim)};
            part->verdict = verdict_on(part, parts.count, aim);
        }
    return parts;
}

static int by_unevenness(const void *first, const void *second) {
    const JudgedPart *a = first, *b = second;
    if (a->verdict != b->verdict)
        return a->verdict < b->verdict ? -1 : 1;
    if (a->p != b->p)
        return a->p < b->p ? -1 : 1;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

void sort_by_unevenness(JudgedParts parts) {
    qsort(parts.at, parts.count, sizeof *parts.at, by_unevenness);
}
