// The heaviest loops of `gp --kernel auto` on one thread, at their sizes for California, and the
// share of dgemm's rate that each reaches.
#include "base/memory.h"
#include "base/message.h"
#include "cli/blas.h"
#include "kernel/tabular.h"
#include "model/perceptron.h"
#include "model/tree_growth.h"
#include "numeric/array.h"
#include "numeric/strips.h"

#include <omp.h>
#include <stdio.h>

enum { FEATURES = 8, BATCH = 500, REPEATS = 30 };

// Does some work once, and returns the floating-point operations that it is credited with. `start`
// is for it to set when its preparations are over.
typedef double Loop(QuickRandom *random, double *start);

static Matrix uniforms(QuickRandom *random, size_t rows, size_t columns) {
    const Matrix a = matrix_new(rows, columns);
    for (size_t k = 0; k < rows * columns; k++)
        a.at[k] = quick_uniform(random);
    return a;
}

static double dgemm(QuickRandom *random, double *start) {
    enum { N = 1000 };
    const Matrix a = uniforms(random, N, N), product = uniforms(random, N, N);
    *start = omp_get_wtime();
    multiply(1, a, a, 0, product);
    matrix_free(a);
    matrix_free(product);
    return 2 * pow(N, 3);
}

// A step of the search inverts its minibatch's covariance, and takes one product with the inverse.
static double search_algebra(QuickRandom *random, double *start) {
    const Matrix a = uniforms(random, BATCH, BATCH), inverse = uniforms(random, BATCH, BATCH);
    for (size_t i = 0; i < BATCH; i++)
        *entry(a, i, i) = BATCH;
    *start = omp_get_wtime();
    if (!invert_in_strips(a, inverse))
        fail("the test matrix is not positive definite");
    multiply_lower(1, inverse, inverse, 0, a);
    matrix_free(a);
    matrix_free(inverse);
    return 2 * pow(BATCH, 3);
}

// A pair takes 13 operations for each feature, 31 for each of three exponentials, and 15 more.
static double kernel_values(QuickRandom *random, double *start) {
    const Matrix x = uniforms(random, FEATURES, BATCH), out = uniforms(random, BATCH, BATCH),
                 parameters = uniforms(random, tabular_parameter_count(FEATURES), 1);
    *start = omp_get_wtime();
    Tabular kernel = tabular_new((TabularShape){0}, parameters.at, x.at, BATCH, FEATURES);
    tabular_fill(&kernel, 0, x.at, out);
    tabular_free(&kernel);
    matrix_free(x);
    matrix_free(out);
    matrix_free(parameters);
    return square(BATCH) * (13 * FEATURES + 3 * 31 + 15);
}

// Each level adds the four floats of each row to a histogram for each column.
static double histograms(QuickRandom *random, double *start) {
    enum { ROWS = 8000, DEPTH = 7 };
    const TreeSettings settings = {.depth = DEPTH, .least_depth = DEPTH, .column_share = 1};
    const BinnedRows rows = {ROWS, FEATURES, NEW(uint8_t, (size_t)ROWS * FEATURES)};
    ColumnShape shapes[FEATURES];
    for (size_t k = 0; k < (size_t)ROWS * FEATURES; k++) {
        rows.bin[k] = (uint8_t)quick_below(random, MOST_BINS);
        shapes[k % FEATURES] = (ColumnShape){.bins = MOST_BINS};
    }
    Grower *grower = grower_new(&rows, shapes, &settings, random);
    for (uint32_t i = 0; i < ROWS; i++) {
        grower_sample(grower).rows[i] = i;
        grower_sample(grower).sums[i] = (SplitSums){1, (float)quick_uniform(random) - 0.5F};
    }
    *start = omp_get_wtime();
    DecisionTree tree = grow_tree(grower, ROWS);
    tree_free(&tree);
    grower_free(grower);
    FREE(rows.bin);
    return 4.0 * ROWS * DEPTH * FEATURES;
}

// Three products with each weight, in single precision.
static double network_step(QuickRandom *random, double *start) {
    enum { ROWS = 256, KNOTS = 48 };
    size_t first_entry[FEATURES + 1];
    for (size_t d = 0; d <= FEATURES; d++)
        first_entry[d] = d * KNOTS;
    const Architecture a = {FEATURES, 8, 96, 2, 1, first_entry, (bool[FEATURES]){0}};
    Lookup lookups[ROWS * FEATURES];
    for (size_t k = 0; k < LENGTH(lookups); k++)
        lookups[k] = (Lookup){(uint32_t)(k % FEATURES * KNOTS + quick_below(random, KNOTS - 1)), 0};
    float *parameters = parameters_at_random(&a, random),
          *gradient = NEW(float, parameter_count(&a));
    Pass *pass = pass_new(&a, ROWS);
    *start = omp_get_wtime();
    pass_forward(pass, parameters, lookups, NULL);
    pass_backward(pass, parameters, lookups, gradient);
    pass_free(pass);
    FREE(parameters);
    FREE(gradient);
    return 6.0 * ROWS * (double)(parameter_count(&a) - first_weight(&a));
}

// The median, in GFLOP/s.
static double rate_of(Loop *loop) {
    QuickRandom random = {0};
    double rates[REPEATS], start = 0;
    for (size_t k = 0; k < REPEATS; k++) {
        const double operations = loop(&random, &start);
        rates[k] = operations / (omp_get_wtime() - start) / 1e9;
    }
    return weighted_quantile(rates, NULL, REPEATS, 0.5);
}

int main(int argc, char **argv) {
    (void)argc;
    blas_correct_kernels(argv);
    omp_set_num_threads(1);
    static const struct {
        const char *name;
        Loop *loop;
    } LOOPS[] = {{"search-algebra", search_algebra},
                 {"kernel-values", kernel_values},
                 {"histograms", histograms},
                 {"network-step", network_step}};
    const double peak = rate_of(dgemm);
    printf("loop\tgflops\tdgemm_share\ndgemm\t%.1f\t1\n", peak);
    for (size_t k = 0; k < LENGTH(LOOPS); k++) {
        const double rate = rate_of(LOOPS[k].loop);
        printf("%s\t%.1f\t%.2f\n", LOOPS[k].name, rate, rate / peak);
    }
    return EXIT_SUCCESS;
}
