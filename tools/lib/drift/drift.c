// A permutation test. Every kernel's discrepancies are put on one scale, and each permutation keeps
// its greatest over all kernels and columns (Westfall and Young 1993). That corrects for both at
// once, and exactly, since the split that was found is treated as the others are.
#include "drift/drift.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "drift/discrepancy.h"

#include <gsl/gsl_sf_gamma.h>

static const double ROUNDING = 1e-9, USUAL_LEVEL = 0.05;

// What one feature, or whole rows, showed.
typedef struct {
    double *z; // for each contrast, the greatest over the kernels
    double effect;
} Evidence;

// A cube root makes such a sum of squares about normal. It frees the matrix.
static Evidence evidence_of(Matrix discrepancies, double scale) {
    const size_t count = discrepancies.rows;
    const double by_chance = moments(discrepancies.at + 1, count - 1, 1).mean;
    const double excess = *discrepancies.at - by_chance;
    const Evidence evidence = {.z = filled(count, -INFINITY),
                               .effect = excess > ROUNDING ? sqrt(excess) / scale : 0};
    for (size_t k = 0; k < discrepancies.columns; k++) {
        double *roots = entry(discrepancies, 0, k);
        for (size_t b = 0; b < count; b++)
            roots[b] = roots[b] > ROUNDING ? cbrt(roots[b]) : 0;
        const Moments m = moments(roots, count, 1);
        for (size_t b = 0; m.sd > ROUNDING && b < count; b++)
            evidence.z[b] = fmax(evidence.z[b], (roots[b] - m.mean) / m.sd);
    }
    matrix_free(discrepancies);
    return evidence;
}

typedef struct {
    Pool pool;
    Blocks blocks;
    Contrasts contrasts;
    Bins *bins;
    Evidence *evidence; // of whole rows, and then of each feature
} Test;

static void test_feature(void *context, size_t d) {
    const Test *t = context;
    const size_t n = pool_rows(&t->pool);
    progress("comparing columns", 0);
    Cells cells = cells_of(&t->pool, d);
    t->bins[d] = bins_of(cells, n);
    cells_free(&cells);
    t->evidence[1 + d] = evidence_of(
        column_discrepancies(t->bins + d, &t->blocks, t->contrasts.weights), t->contrasts.scale);
}

// Sides of one size can swap, which gives the same discrepancy.
static void warn_if_too_few(const Test *t) {
    const size_t *of_side = t->blocks.of_side;
    const double splits = exp(gsl_sf_lnchoose((unsigned)t->blocks.count, (unsigned)of_side[OLD]));
    if ((1 + (of_side[OLD] == of_side[NEW_ROWS])) / splits > USUAL_LEVEL)
        warn("%zu old and %zu new %s are too few to show any change", of_side[OLD],
             of_side[NEW_ROWS],
             t->pool.group[OLD]  ? "groups"
             : t->pool.time[OLD] ? "times"
                                 : "rows");
}

static Table *table_of(const Test *t) {
    const size_t rows = 1 + t->pool.count, count = t->contrasts.weights.columns;
    double *greatest = filled(count, -INFINITY), *effect = NEW(double, rows),
           *p = NEW(double, rows);
    for (size_t r = 0; r < rows; r++)
        for (size_t b = 0; b < count; b++)
            greatest[b] = fmax(greatest[b], t->evidence[r].z[b]);
    Table *table = table_new(rows);
    const char **names = NEW(const char *, rows);
    for (size_t r = 0; r < rows; r++) {
        names[r] =
            r == 0 ? "all" : table_keep_text(table, t->pool.features[r - 1].of[NEW_ROWS]->name);
        effect[r] = t->evidence[r].effect;
        const double found = r == 0 ? *greatest : *t->evidence[r].z;
        for (size_t b = 0; b < count; b++)
            p[r] += greatest[b] >= found - ROUNDING;
        p[r] /= (double)count;
    }
    *effect = largest(effect, rows);
    table_adopt_texts(table, "feature", names);
    table_adopt_numbers(table, "statistic", effect);
    table_adopt_numbers(table, "p", p);
    FREE(greatest);
    return table;
}

Table *drift_table(const Table *old, const Table *new, const DriftSettings *settings) {
    Random *random = random_new(settings->seed);
    Test t = {.pool = pool_new(old, new, settings)};
    const size_t count = t.pool.count;
    t.blocks = blocks_new(&t.pool, random);
    t.contrasts = contrasts_new(&t.blocks, settings->permutations, random);
    t.bins = NEW(Bins, count);
    t.evidence = NEW(Evidence, 1 + count);
    const Stretch whole = progress_stretch();
    progress_part(whole, 0, 2);
    run_jobs(test_feature, &t, count, true);
    progress_part(whole, 1, 2);
    *t.evidence =
        evidence_of(joint_discrepancies(t.bins, count, &t.blocks, t.contrasts.weights, random),
                    t.contrasts.scale);
    warn_of_strays(&t.pool);
    warn_if_too_few(&t);
    Table *table = table_of(&t);
    for (size_t d = 0; d < count; d++)
        FREE(t.bins[d].of_row);
    for (size_t r = 0; r <= count; r++)
        FREE(t.evidence[r].z);
    FREE(t.evidence);
    FREE(t.bins);
    matrix_free(t.contrasts.weights);
    blocks_free(&t.blocks);
    pool_free(&t.pool);
    random_free(random);
    return table;
}
