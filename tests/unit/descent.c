// The gradient that `auto` descends, from the warps to the link, against central differences.
#include "base/memory.h"
#include "expect.h"
#include "gp/auto/link.h"
#include "gp/auto/merging.h"
#include "gp/auto/search.h"
#include "numeric/array.h"

enum { ROWS = 45, P = 7 };

// A measurement, a skewed one, a count, two levels of one column, a category, and a constant.
static Data problem(Random *random, size_t classes, bool has_groups) {
    static const size_t SOURCE[P] = {0, 1, 2, 3, 3, 4, 5}, LEVELS[P] = {[5] = 4};
    const Data data = {ROWS,
                       P,
                       normals(random, (size_t)ROWS * P),
                       normals(random, ROWS),
                       NEW(double, ROWS),
                       classes,
                       .source = SOURCE,
                       .levels = LEVELS,
                       .group = has_groups ? NEW(size_t, ROWS) : NULL};
    for (size_t i = 0; i < ROWS; i++) {
        double *x = data.x + i * P;
        x[1] = exp(x[1]);
        x[2] = round(x[2]);
        x[3] = x[3] > 0;
        x[4] = 1 - x[3];
        x[5] = (double)random_below(random, LEVELS[5]);
        x[6] = 7;
        const double f = x[0] + x[3] + data.y[i] / 2;
        data.y[i] = classes == 0 ? f : classes == 2 ? copysign(1, f) : (double)((f > 0) + (f > 1));
        data.weight[i] = 0.5 + random_uniform(random);
        if (has_groups)
            data.group[i] = (size_t)sqrt((double)i); // of 1 row to 11
    }
    return data;
}

static double objective(const Parameterisation *par, const TrainRows *train, const double *theta,
                        double *gradient) {
    const RowList batch = {.count = ROWS,
                           .rows = train->cluster ? code_order(train->cluster, ROWS)
                                                  : first_numbers(ROWS)};
    const double loss = minibatch_loss(par, train, theta, batch, 0.01, gradient);
    FREE(batch.rows);
    return loss;
}

static void check(Random *random, Style style, size_t classes, bool has_groups) {
    Data data = problem(random, classes, has_groups);
    TrainRows train = {0};
    Data merged = merge_copies(&data, 0, &train);
    train_rows_prepare(&train, &merged);
    const RowList pool = {.count = 8, .rows = (size_t[]){0, 1, 2, 3, 4, 5, 6, 7}};
    Parameterisation par = parameterisation_new(&train, pool, style, 2);
    const size_t size = par.size + link_size(classes);
    double *theta = normals(random, size), *gradient = NEW(double, size),
           *unused = NEW(double, size);
    scale_by(theta, 0.3, size);
    objective(&par, &train, theta, gradient);
    for (size_t j = 0; j < size; j++) {
        const double h = 1e-5, at = theta[j];
        theta[j] = at + h;
        const double up = objective(&par, &train, theta, unused);
        theta[j] = at - h;
        const double slope = (up - objective(&par, &train, theta, unused)) / (2 * h);
        theta[j] = at;
        EXPECT(fabs(slope - gradient[j]) < 1e-7, "%s, %zu classes, θ %zu: %.9g, not %.9g",
               style_traits(style)->name, classes, j, gradient[j], slope);
    }
    FREE(unused);
    FREE(gradient);
    FREE(theta);
    parameterisation_free(&par);
    train_rows_free(&train);
    data_free(&merged);
    data_free(&data);
}

int main(void) {
    Random *random = random_new(2);
    for (int has_groups = 0; has_groups <= 1; has_groups++) {
        check(random, STYLE_ROUGH, 0, has_groups);
        check(random, STYLE_ROUGH, 2, has_groups);
        check(random, STYLE_ROUGH, 3, has_groups);
    }
    check(random, STYLE_SMOOTH, 0, false);
    random_free(random);
    return failures > 0;
}
