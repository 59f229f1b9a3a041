#include "learn/svm.h"

#include "base/memory.h"
#include "learn/dual.h"
#include "numeric/array.h"

typedef struct {
    Svm *svm;
    const Data *data;
    const Kernel *kernel;
    const SvmSettings *settings;
} Job;

// Solves one machine, writing β for its rows, and returns the bias.
static double solve_machine(const Job *job, const Data *data, double *beta) {
    const size_t n = data->n;
    const double epsilon = data->classes ? 0 : job->settings->epsilon;
    Dual dual = {n,
                 data->p,
                 COPY(double, data->x, n * data->p),
                 NEW(double, n),
                 NEW(double, n),
                 NEW(double, n),
                 COPY(double, data->y, n)};
    for (size_t i = 0; i < n; i++) {
        const double cost = job->settings->cost * data->weight[i];
        dual.lower[i] = data->classes && data->y[i] > 0 ? 0 : -cost;
        dual.upper[i] = data->classes && data->y[i] < 0 ? 0 : cost;
    }
    DualSolver solver = {.kernel = *job->kernel,
                         .epsilon = epsilon,
                         .tolerance = job->settings->tolerance,
                         .cache_bytes = fmin(job->settings->cache_megabytes * 1e6,
                                             n > 1000 ? memory_available() / 2 : INFINITY),
                         .most_iterations = max_size(10000000, 500 * n)};
    const double bias = dual_solve(&dual, &solver);
    for (size_t i = 0; i < n; i++) {
        beta[i] = dual.beta[i];
        job->svm->objective +=
            epsilon * fabs(beta[i]) - beta[i] * (data->y[i] + dual.residual[i]) / 2;
    }
    job->svm->iterations += solver.iterations;
    dual_free(&dual);
    return bias;
}

// A part from the rows that have a coefficient, in one class or, if that is NaN, in any.
static Expansion part_of(const Job *job, Matrix beta, double only_class, const double *bias) {
    const Data *data = job->data;
    size_t *rows = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++) {
        bool is_used = false;
        for (size_t c = 0; c < beta.columns; c++)
            is_used |= *entry(beta, i, c) != 0;
        if (is_used && (isnan(only_class) || data->y[i] == only_class))
            rows[count++] = i;
    }
    const Expansion part = expansion_new(job->kernel, gather(data->x, data->p, rows, count), count,
                                         data->p, beta.columns);
    for (size_t c = 0; c < beta.columns; c++) {
        part.bias[c] = bias[c];
        for (size_t k = 0; k < count; k++)
            part.coefficients[c * count + k] = *entry(beta, rows[k], c);
    }
    job->svm->support_vectors += count;
    free(rows);
    return part;
}

// Which of a class's outputs belongs to its machine against `rival`.
static size_t output_against(size_t own, size_t rival) {
    return rival - (rival > own);
}

// The machine for classes a < b, in which b is positive.
static double solve_pair(const Job *job, size_t a, size_t b, Matrix beta) {
    const Data *data = job->data;
    size_t *rows = NEW(size_t, data->n), count = 0;
    for (size_t i = 0; i < data->n; i++)
        if (data->y[i] == (double)a || data->y[i] == (double)b)
            rows[count++] = i;
    Data pair = data_subset(data, rows, count);
    for (size_t k = 0; k < count; k++)
        pair.y[k] = pair.y[k] == (double)b ? 1 : -1;
    double *found = NEW(double, count);
    // A fold may lack a class. The bias is then infinite, and the class that is there wins.
    const double bias = count > 0 ? solve_machine(job, &pair, found) : 0;
    for (size_t k = 0; k < count; k++)
        *entry(beta, rows[k], pair.y[k] > 0 ? output_against(b, a) : output_against(a, b)) =
            found[k];
    free(found);
    free(rows);
    data_free(&pair);
    return bias;
}

void svm_fit(Svm *svm, const Data *data, const Kernel *kernel, const SvmSettings *settings) {
    const Job job = {svm, data, kernel, settings};
    const size_t parts = data->classes > 2 ? data->classes : 1, outputs = max_size(parts - 1, 1);
    *svm = (Svm){.part_count = parts, .parts = NEW(Expansion, parts)};
    const Matrix beta = matrix_new(data->n, outputs), bias = matrix_new(outputs, parts);
    if (parts == 1)
        *bias.at = solve_machine(&job, data, beta.at);
    for (size_t a = 0; a < parts; a++)
        for (size_t b = a + 1; b < parts; b++)
            *entry(bias, output_against(a, b), a) = solve_pair(&job, a, b, beta);
    for (size_t c = 0; c < parts; c++)
        svm->parts[c] = part_of(&job, beta, parts == 1 ? NAN : (double)c, entry(bias, 0, c));
    free(beta.at);
    free(bias.at);
}

// Adds to each row's classes the share of their machines that they win.
static void vote(const Svm *svm, const double *x, size_t rows, double *shares) {
    const size_t classes = svm->part_count, outputs = classes - 1;
    double **half = NEW(double *, classes);
    for (size_t c = 0; c < classes; c++)
        half[c] = expansion_predict(&svm->parts[c], x, rows);
    for (size_t i = 0; i < rows; i++)
        for (size_t a = 0; a < classes; a++)
            for (size_t b = a + 1; b < classes; b++) {
                const double f = half[a][i * outputs + output_against(a, b)] +
                                 half[b][i * outputs + output_against(b, a)];
                shares[i * classes + (f >= 0 ? b : a)] += 1 / (double)outputs;
            }
    for (size_t c = 0; c < classes; c++)
        free(half[c]);
    free(half);
}

Prediction svm_predict(const Svm *svm, const double *x, size_t rows) {
    enum { BLOCK = 1024 };
    const size_t classes = svm->part_count;
    if (classes == 1)
        return (Prediction){.pred = expansion_predict(svm->parts, x, rows)};
    double *shares = NEW(double, rows *classes);
    for (size_t i = 0; i < rows; i += BLOCK)
        vote(svm, x + i * svm->parts->dim, min_size(BLOCK, rows - i), shares + i * classes);
    const Prediction prediction = prediction_of_shares(shares, rows, classes);
    free(shares);
    return prediction;
}

void svm_free(Svm *svm) {
    for (size_t c = 0; c < svm->part_count; c++)
        expansion_free(&svm->parts[c]);
    free(svm->parts);
}
