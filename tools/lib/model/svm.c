#include "model/svm.h"

#include "base/memory.h"
#include "numeric/bulk.h"
#include "solve/basis.h"
#include "solve/dual.h"

typedef struct {
    Svm *svm;
    const Data *data;
    const Kernel *kernel;
    const SvmSettings *settings;
    const double *origin;           // that has been taken off the data's features, or NULL
    size_t *by_class, *class_start; // the rows, class by class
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
    // As Σβ = 0, an offset of the target only moves the bias. Without it the residuals keep their
    // digits.
    const double offset = data->classes ? 0 : bulk_of(data->y, n, 1).near.mean;
    for (size_t i = 0; i < n; i++) {
        dual.residual[i] -= offset;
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
    const double bias = offset + dual_solve(&dual, &solver);
    for (size_t i = 0; i < n; i++) {
        beta[i] = dual.beta[i];
        job->svm->objective +=
            epsilon * fabs(beta[i]) - beta[i] * (data->y[i] - offset + dual.residual[i]) / 2;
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
    Expansion part = expansion_new(job->kernel, gather(data->x, data->p, rows, count), count,
                                   data->p, beta.columns);
    for (size_t c = 0; c < beta.columns; c++) {
        part.bias[c] = bias[c];
        for (size_t k = 0; k < count; k++)
            part.coefficients[c * count + k] = *entry(beta, rows[k], c);
    }
    part.origin = job->origin ? COPY(double, job->origin, data->p) : NULL;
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
    const size_t *start = job->class_start, in_a = start[a + 1] - start[a];
    const size_t count = in_a + start[b + 1] - start[b];
    size_t *rows = NEW(size_t, count);
    for (size_t k = 0; k < count; k++)
        rows[k] = job->by_class[k < in_a ? start[a] + k : start[b] + k - in_a];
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

static void solve_pairs(Job job, Matrix beta, Matrix bias) {
    const Data *data = job.data;
    job.by_class = sort_order(data->y, data->n);
    job.class_start = NEW(size_t, data->classes + 1);
    for (size_t i = 0; i < data->n; i++)
        job.class_start[(size_t)data->y[i] + 1]++;
    for (size_t c = 0; c < data->classes; c++)
        job.class_start[c + 1] += job.class_start[c];
    for (size_t a = 0; a < data->classes; a++)
        for (size_t b = a + 1; b < data->classes; b++)
            *entry(bias, output_against(a, b), a) = solve_pair(&job, a, b, beta);
    free(job.by_class);
    free(job.class_start);
}

// With a free bias the linear kernel's problem is the same about any origin, and about the
// data's own its products keep their digits.
void svm_fit(Svm *svm, const Data *given, const Kernel *kernel, const SvmSettings *settings) {
    double *origin = kernel->kind == KERNEL_LINEAR ? basis_center(given) : NULL;
    Data seen = *given;
    if (origin)
        seen.x = less_origin(given->x, given->n, given->p, origin);
    const Data *data = &seen;
    const Job job = {svm, data, kernel, settings, .origin = origin};
    const size_t parts = data->classes > 2 ? data->classes : 1, outputs = max_size(parts - 1, 1);
    *svm = (Svm){.part_count = parts, .parts = NEW(Expansion, parts)};
    const Matrix beta = matrix_new(data->n, outputs), bias = matrix_new(outputs, parts);
    if (parts == 1)
        *bias.at = solve_machine(&job, data, beta.at);
    else
        solve_pairs(job, beta, bias);
    for (size_t c = 0; c < parts; c++)
        svm->parts[c] = part_of(&job, beta, parts == 1 ? NAN : (double)c, entry(bias, 0, c));
    free(beta.at);
    free(bias.at);
    if (origin)
        free(seen.x);
    free(origin);
}

double svm_bias(const Svm *svm) {
    const Expansion *f = svm->parts;
    if (!f->origin)
        return *f->bias;
    double *zero = NEW(double, f->dim), *value = expansion_predict(f, zero, 1);
    const double bias = *value;
    free(zero);
    free(value);
    return bias;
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
    enum { SCORES_AT_ONCE = 1 << 20 };
    const size_t classes = svm->part_count, block = SCORES_AT_ONCE / (classes * classes);
    if (classes == 1)
        return (Prediction){.pred = expansion_predict(svm->parts, x, rows)};
    double *shares = NEW(double, rows *classes);
    for (size_t i = 0; i < rows; i += block)
        vote(svm, x + i * svm->parts->dim, min_size(block, rows - i), shares + i * classes);
    const Prediction prediction = prediction_of_shares(shares, rows, classes);
    free(shares);
    return prediction;
}

void svm_free(Svm *svm) {
    for (size_t c = 0; c < svm->part_count; c++)
        expansion_free(&svm->parts[c]);
    free(svm->parts);
}
