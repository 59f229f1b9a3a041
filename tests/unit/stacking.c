// The weights of a blend meet the optimality conditions of the criteria in solve/stacking.h, which
// are written out again here and differenced.
#include "solve/stacking.h"
#include "base/memory.h"
#include "expect.h"
#include "numeric/array.h"

enum { ROWS = 80, MEMBERS = 4, CLASSES = 3 };

typedef struct {
    Data data;
    double *f[MEMBERS];
    double unit[MEMBERS]; // s for values, and each member's t for scores
} Problem;

// Members of unlike skill and scale. The last is the first again, with its error trebled.
static Problem problem_of(size_t classes, size_t seed) {
    Random *random = random_new(seed);
    const size_t width = score_count(classes), size = ROWS * width;
    double *truth = normals(random, size), *noisy = normals(random, size);
    add_multiple(noisy, 2, truth, size);
    Problem p = {.data = {.n = ROWS, .y = NEW(double, ROWS), .classes = classes}};
    for (size_t i = 0; i < ROWS; i++)
        p.data.y[i] = classes == 0   ? truth[i] + noisy[i] / 10
                      : classes == 2 ? copysign(1, noisy[i])
                                     : (double)argmax(noisy + i * width, width);
    for (size_t k = 0; k < MEMBERS; k++) {
        p.f[k] = normals(random, size);
        for (size_t i = 0; i < size; i++)
            p.f[k][i] = k + 1 < MEMBERS ? truth[i] + p.f[k][i] * (double)(k + 2) / 4
                                        : 3 * p.f[0][i] - 2 * truth[i];
    }
    for (size_t k = 0; classes > 0 && k < MEMBERS; k++)
        scale_by(p.f[k], pow(30, (double)k - 1), size);
    FREE(truth);
    FREE(noisy);
    random_free(random);
    return p;
}

static double row_loss(const Problem *p, const double *w, double bias, size_t i) {
    const size_t classes = p->data.classes, width = score_count(classes);
    double z[CLASSES] = {bias, 0, 0}, loss = 0;
    for (size_t k = 0; k < MEMBERS; k++)
        add_multiple(z, w[k], p->f[k] + i * width, width);
    if (classes == 0)
        return square((p->data.y[i] - z[0]) / p->unit[0]) / 2;
    const size_t actual = classes == 2 ? p->data.y[i] < 0 : (size_t)p->data.y[i];
    softmax(z, classes);
    for (size_t c = 0; c < classes; c++)
        loss -= (ROWS * (c == actual) + 1 / (double)classes) / (ROWS + 1) * log(z[c]);
    return loss;
}

// x holds the weights that the prior is on, and then the bias.
static double criterion(const Problem *p, const double *x) {
    double w[MEMBERS], total = 0;
    for (size_t k = 0; k < MEMBERS; k++) {
        w[k] = p->data.classes ? x[k] * p->unit[k] : x[k];
        total += STACKING_PRECISION * square(x[k] - sum(x, MEMBERS) / MEMBERS) / 2;
    }
    for (size_t i = 0; i < ROWS; i++)
        total += row_loss(p, w, x[MEMBERS], i);
    return total / ROWS;
}

static double slope(const Problem *p, double *x, size_t k) {
    const double at = x[k], step = 1e-5;
    x[k] = at + step;
    const double above = criterion(p, x);
    x[k] = at - step;
    const double below = criterion(p, x);
    x[k] = at;
    return (above - below) / (2 * step);
}

// The slope along each weight is `level`, or more where the weight is 0. Returns how many are.
static size_t expect_level(const Problem *p, double *x, double level) {
    size_t zeros = 0;
    for (size_t k = 0; k < MEMBERS; k++) {
        const double excess = slope(p, x, k) - level;
        EXPECT(x[k] >= 0 && excess > -1e-5 && (x[k] == 0 || excess < 1e-5),
               "%zu classes: weight %zu is %g, at a slope of %g", p->data.classes, k, x[k], excess);
        zeros += x[k] == 0;
    }
    return zeros;
}

static size_t check_values(Problem *p) {
    double x[MEMBERS + 1] = {0}, squares[MEMBERS] = {0};
    for (size_t k = 0; k < MEMBERS; k++)
        for (size_t i = 0; i < ROWS; i++)
            squares[k] += square(p->data.y[i] - p->f[k][i]);
    p->unit[0] = sqrt(smallest(squares, MEMBERS) / ROWS);
    stack_values(&p->data, (const double *const *)p->f, MEMBERS, x);
    EXPECT(fabs(sum(x, MEMBERS) - 1) < 1e-12, "the weights add up to %g", sum(x, MEMBERS));
    return expect_level(p, x, slope(p, x, argmax(x, MEMBERS)));
}

static size_t check_scores(Problem *p) {
    const double *const *f = (const double *const *)p->f;
    double x[MEMBERS + 1];
    x[MEMBERS] = stack_scores(&p->data, f, MEMBERS, x);
    for (size_t k = 0; k < MEMBERS; k++) {
        stack_scores(&p->data, f + k, 1, &p->unit[k]);
        x[k] /= p->unit[k];
    }
    if (p->data.classes == 2)
        EXPECT(fabs(slope(p, x, MEMBERS)) < 1e-5, "the bias is not the best");
    return expect_level(p, x, 0);
}

int main(void) {
    static const size_t KINDS[] = {0, 2, CLASSES};
    for (size_t kind = 0; kind < LENGTH(KINDS); kind++) {
        size_t zeros = 0;
        for (size_t seed = 0; seed < 30; seed++) {
            Problem p = problem_of(KINDS[kind], seed);
            zeros += p.data.classes ? check_scores(&p) : check_values(&p);
            for (size_t k = 0; k < MEMBERS; k++)
                FREE(p.f[k]);
            data_free(&p.data);
        }
        EXPECT(zeros > 0, "%zu classes: no weight met its bound", KINDS[kind]);
    }
    return failures > 0;
}
