// A run of Pegasos's steps, against the same steps taken one by one in double precision.
#include "base/memory.h"
#include "expect.h"
#include "solve/subgradient_simd.h"

enum { OCTETS = 2, P = OCTETS * OCTET, BIAS_RATE = 500 };

typedef struct {
    double v[P], b, t;
} Plain;

static double feature(const Run *run, size_t r, size_t d) {
    return run->x[d / OCTET][r][d % OCTET];
}

static bool takes_step(Plain *s, const Run *run, size_t r) {
    const double rate = 1 / ++s->t;
    double margin = run->sign.at[r] * s->b;
    for (size_t d = 0; d < P; d++)
        margin += rate * s->v[d] * feature(run, r, d);
    if (margin >= 1)
        return false;
    for (size_t d = 0; d < P; d++)
        s->v[d] += run->weight.at[r] * feature(run, r, d);
    s->b += BIAS_RATE * rate * run->weight.at[r] * run->sign.at[r];
    return true;
}

static Run *random_run(Random *random, size_t rows) {
    Run *run = allocate_aligned(1, run_size(OCTETS));
    for (size_t r = 0; r < rows; r++) {
        run->sign.at[r] = random_below(random, 2) ? 1 : -1;
        run->weight.at[r] = (float)(2 * random_uniform(random));
        for (size_t d = 0; d < P; d++)
            run->x[d / OCTET][r][d % OCTET] = (float)(32 * random_uniform(random) - 11);
    }
    SIMD_PICK(run_prepare)(run, OCTETS);
    return run;
}

// Returns how many rows pushed. Each step is as long as the margin is wide, yet w stays in its
// ball.
static size_t check(Random *random, size_t rows) {
    Run *run = random_run(random, rows);
    Plain plain = {.b = random_uniform(random) - 0.5, .t = 1000};
    Octet rounded[OCTETS] = {0};
    double total[P] = {0};
    Descent descent = {.rows = rows,
                       .rows_per_run = RUN_ROWS,
                       .run_count = 1,
                       .octets = OCTETS,
                       .runs = (char *)run,
                       .bias_rate = BIAS_RATE,
                       .t = plain.t,
                       .b = plain.b,
                       .v = allocate_aligned(P, sizeof(double)),
                       .rounded = rounded,
                       .total = total};
    size_t violations = 0;
    for (size_t step = 0; step < 2 * rows; step++)
        violations += takes_step(&plain, run, step % rows);
    SIMD_PICK(descent_epoch)(&descent, 0, 0);
    SIMD_PICK(descent_epoch)(&descent, 0, 0);
    EXPECT(descent.t == plain.t && fabs(descent.b - plain.b) < 1e-5, "the bias is %g, not %g",
           descent.b, plain.b);
    for (size_t d = 0; d < P; d++)
        EXPECT(fabs(descent.v[d] - plain.v[d]) < 1e-5 * sqrt(BIAS_RATE), "v is %g, not %g",
               descent.v[d], plain.v[d]);
    FREE(descent.v);
    FREE(run);
    return violations;
}

int main(void) {
    Random *random = random_new(1);
    size_t violations = 0, steps = 0;
    for (size_t trial = 0; trial < 400; trial++) {
        const size_t rows = 1 + trial % RUN_ROWS;
        violations += check(random, rows);
        steps += 2 * rows;
    }
    EXPECT(10 * violations > steps && 2 * violations < steps, "%zu of %zu steps pushed", violations,
           steps);
    random_free(random);
    return failures > 0;
}
