#include "model/perceptron.h"

#include "base/memory.h"
#include "numeric/matrix.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

static const double RISE = 3; // how far a number's table moves, against its parameters
// Where the tables start. Many levels get a smaller sd.
static const double FREQUENCY_SD = 3, WAVE_HEIGHT = 0.5, LEVEL_SD = 0.5;

struct Pass {
    const Architecture *a;
    size_t rows;
    float *tables, *by_tables;
    float *value[MOST_LAYERS + 2]; // what goes into each layer, and last the outputs
    float *slope[MOST_LAYERS + 1]; // of the activation that gave each hidden value
};

static size_t inputs_of(const Architecture *a, size_t layer) {
    return layer == 0 ? a->p * a->embedding : layer <= a->layers ? a->width : a->outputs;
}

// A layer has a row of weights for each of its inputs, and then a row of biases.
static size_t layer_start(const Architecture *a, size_t layer) {
    size_t start = first_weight(a);
    for (size_t l = 0; l < layer; l++)
        start += (inputs_of(a, l) + 1) * inputs_of(a, l + 1);
    return start;
}

size_t parameter_count(const Architecture *a) {
    return layer_start(a, a->layers + 1);
}

// With a variance of 1.
static float centred_uniform(QuickRandom *random) {
    return (float)(sqrt(12) * (quick_uniform(random) - 0.5));
}

static size_t entry_count(const Architecture *a, size_t d) {
    return a->first_entry[d + 1] - a->first_entry[d];
}

// A table moves about as fast, however many rises it has.
static float rise_scale(const Architecture *a, size_t d) {
    return (float)(RISE / sqrt((double)entry_count(a, d)));
}

// A number's vector starts as its rank, and some slow waves of that.
static void start_rises(const Architecture *a, size_t d, QuickRandom *random, float *rises) {
    const size_t count = entry_count(a, d);
    for (size_t e = 0; e < a->embedding; e++) {
        const double frequency = FREQUENCY_SD * centred_uniform(random),
                     phase = 2 * M_PI * quick_uniform(random);
        double last = 0;
        for (size_t k = 0; k < count; k++) {
            const double rank = (double)k / (double)(count - 1) - 0.5;
            const double height =
                e == 0 ? sqrt(12) * rank : WAVE_HEIGHT * sin(frequency * rank + phase);
            rises[k * a->embedding + e] = k == 0 ? 0 : (float)(height - last) / rise_scale(a, d);
            last = height;
        }
    }
}

float *parameters_at_random(const Architecture *a, QuickRandom *random) {
    float *parameters = NEW(float, parameter_count(a));
    for (size_t d = 0; d < a->p; d++) {
        float *table = parameters + a->p + a->first_entry[d] * a->embedding;
        parameters[d] = 1;
        if (!a->is_category[d])
            start_rises(a, d, random, table);
        for (size_t k = 0; a->is_category[d] && k < entry_count(a, d) * a->embedding; k++)
            table[k] = (float)(LEVEL_SD / sqrt(1 + (double)entry_count(a, d) / 8)) *
                       centred_uniform(random);
    }
    for (size_t l = 0; l <= a->layers; l++) {
        const size_t count = inputs_of(a, l) * inputs_of(a, l + 1);
        const float sd = (l < a->layers ? 1 : 0.1F) / sqrtf((float)inputs_of(a, l));
        float *weights = parameters + layer_start(a, l);
        for (size_t k = 0; k < count; k++)
            weights[k] = sd * centred_uniform(random);
    }
    return parameters;
}

Pass *pass_new(const Architecture *a, size_t rows) {
    const size_t table_size =
        (a->first_entry[a->p] + 1) * a->embedding; // a lookup reads two entries
    Pass *pass = NEW(Pass, 1);
    *pass = (Pass){.a = a,
                   .rows = rows,
                   .tables = NEW(float, table_size),
                   .by_tables = NEW(float, table_size)};
    for (size_t l = 0; l <= a->layers + 1; l++)
        pass->value[l] = NEW(float, rows *inputs_of(a, l));
    for (size_t l = 1; l <= a->layers; l++)
        pass->slope[l] = NEW(float, rows * a->width);
    return pass;
}

void pass_free(Pass *pass) {
    for (size_t l = 0; l < LENGTH(pass->value); l++)
        FREE(pass->value[l]);
    for (size_t l = 0; l < LENGTH(pass->slope); l++)
        FREE(pass->slope[l]);
    FREE(pass->tables);
    FREE(pass->by_tables);
    FREE(pass);
}

// A number's table is 0 at its middle knot, and the rises run out from there.
static void add_up_tables(const Architecture *a, const float *parameters, float *tables) {
    const size_t width = a->embedding;
    memcpy(tables, parameters + a->p, a->first_entry[a->p] * width * sizeof *tables);
    for (size_t d = 0; d < a->p; d++) {
        if (a->is_category[d])
            continue;
        const size_t count = entry_count(a, d), middle = count / 2 * width;
        const float *rise = parameters + a->p + a->first_entry[d] * width, scale = rise_scale(a, d);
        float *table = tables + a->first_entry[d] * width;
        memset(table + middle, 0, width * sizeof *table);
        for (size_t k = middle + width; k < count * width; k++)
            table[k] = table[k - width] + scale * rise[k];
        for (size_t k = middle; k-- > 0;)
            table[k] = table[k + width] - scale * rise[k + width];
    }
}

// It destroys `by_tables`.
static void tables_gradient(const Architecture *a, float *by_tables, float *gradient) {
    const size_t width = a->embedding;
    memcpy(gradient + a->p, by_tables, a->first_entry[a->p] * width * sizeof *gradient);
    for (size_t d = 0; d < a->p; d++) {
        if (a->is_category[d])
            continue;
        const size_t count = entry_count(a, d), middle = count / 2 * width;
        float *by_rise = gradient + a->p + a->first_entry[d] * width,
              *by_table = by_tables + a->first_entry[d] * width;
        const float scale = rise_scale(a, d);
        memset(by_rise, 0, width * sizeof *by_rise);
        for (size_t k = count * width; k-- > middle + width;) {
            by_rise[k] = scale * by_table[k];
            by_table[k - width] += by_table[k];
        }
        for (size_t k = 0; k < middle; k++) {
            by_rise[k + width] = -scale * by_table[k];
            by_table[k + width] += by_table[k];
        }
    }
}

static void embed(Pass *pass, const float *gains, const Lookup *lookups) {
    const size_t p = pass->a->p, width = pass->a->embedding;
    float *out = pass->value[0];
    for (size_t i = 0; i < pass->rows; i++)
        for (size_t d = 0; d < p; d++, out += width) {
            const Lookup at = *lookups++;
            const float *low = pass->tables + at.entry * width, *high = low + width;
#pragma omp simd
            for (size_t e = 0; e < width; e++)
                out[e] = gains[d] * (low[e] + at.along * (high[e] - low[e]));
        }
}

static void embedding_gradient(Pass *pass, const float *gains, const Lookup *lookups,
                               float *gradient) {
    const Architecture *a = pass->a;
    const size_t width = a->embedding;
    memset(pass->by_tables, 0, (a->first_entry[a->p] + 1) * width * sizeof *gradient);
    const float *by_input = pass->value[0];
    for (size_t k = 0; k < pass->rows * a->p; k++, by_input += width) {
        const Lookup at = lookups[k];
        float *low = pass->by_tables + at.entry * width, *high = low + width;
#pragma omp simd
        for (size_t e = 0; e < width; e++) {
            low[e] += (1 - at.along) * by_input[e];
            high[e] += at.along * by_input[e];
        }
    }
    for (size_t d = 0; d < a->p; d++) {
        gradient[d] = 0;
        for (size_t k = a->first_entry[d] * width; k < a->first_entry[d + 1] * width; k++) {
            gradient[d] += pass->by_tables[k] * pass->tables[k];
            pass->by_tables[k] *= gains[d];
        }
    }
    tables_gradient(a, pass->by_tables, gradient);
}

// x times a smooth step, (1 + x/√(1 + x²))/2. That is much like GELU, without an exponential.
static void activate(float *values, float *slopes, size_t count) {
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        const float x = values[k], root = 1 / sqrtf(1 + x * x), step = 0.5F + 0.5F * x * root;
        values[k] = x * step;
        slopes[k] = step + 0.5F * x * root * root * root;
    }
}

static void multiply_floats(float *values, const float *factors, size_t count) {
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        values[k] *= factors[k];
}

float *pass_forward(Pass *pass, const float *parameters, const Lookup *lookups, const float *kept) {
    const Architecture *a = pass->a;
    const size_t rows = pass->rows;
    add_up_tables(a, parameters, pass->tables);
    embed(pass, parameters, lookups);
    for (size_t l = 0; l <= a->layers; l++) {
        const size_t in = inputs_of(a, l), out = inputs_of(a, l + 1);
        const float *weights = parameters + layer_start(a, l);
        float *next = pass->value[l + 1];
        for (size_t i = 0; i < rows; i++)
            memcpy(next + i * out, weights + in * out, out * sizeof *next);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, (int)out, (int)in, 1,
                    pass->value[l], (int)in, weights, (int)out, 1, next, (int)out);
        if (l < a->layers)
            activate(next, pass->slope[l + 1], rows * out);
        if (l < a->layers && kept) {
            multiply_floats(next, kept + l * rows * out, rows * out);
            multiply_floats(pass->slope[l + 1], kept + l * rows * out, rows * out);
        }
    }
    return pass->value[a->layers + 1];
}

static Matrix in_double(const float *values, size_t rows, size_t columns) {
    const Matrix wide = matrix_new(rows, columns);
    for (size_t k = 0; k < rows * columns; k++)
        wide.at[k] = values[k];
    return wide;
}

// Here each row of the batch is a column of the values.
double *perceptron_outputs(const Architecture *a, const float *parameters, const Lookup *lookups,
                           size_t rows) {
    Pass *pass = pass_new(a, rows);
    add_up_tables(a, parameters, pass->tables);
    embed(pass, parameters, lookups);
    Matrix values = in_double(pass->value[0], inputs_of(a, 0), rows);
    pass_free(pass);
    for (size_t l = 0; l <= a->layers; l++) {
        const size_t in = inputs_of(a, l), out = inputs_of(a, l + 1);
        const Matrix layer = in_double(parameters + layer_start(a, l), out, in + 1),
                     next = matrix_new(out, rows);
        for (size_t i = 0; i < rows; i++)
            memcpy(entry(next, 0, i), entry(layer, 0, in), out * sizeof *next.at);
        multiply(1, submatrix(layer, 0, 0, out, in), values, 1, next);
        const size_t hidden = l < a->layers ? out * rows : 0;
#pragma omp simd
        for (size_t k = 0; k < hidden; k++)
            next.at[k] *= 0.5 + 0.5 * next.at[k] / sqrt(1 + next.at[k] * next.at[k]);
        matrix_free(layer);
        matrix_free(values);
        values = next;
    }
    return values.at;
}

// Each layer's inputs are replaced by the derivatives by them.
void pass_backward(Pass *pass, const float *parameters, const Lookup *lookups, float *gradient) {
    const Architecture *a = pass->a;
    const size_t rows = pass->rows;
    for (size_t l = a->layers + 1; l-- > 0;) {
        const size_t in = inputs_of(a, l), out = inputs_of(a, l + 1);
        const float *by_next = pass->value[l + 1];
        float *by_weights = gradient + layer_start(a, l), *by_biases = by_weights + in * out;
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)in, (int)out, (int)rows, 1,
                    pass->value[l], (int)in, by_next, (int)out, 0, by_weights, (int)out);
        memset(by_biases, 0, out * sizeof *by_biases);
        for (size_t i = 0; i < rows; i++)
#pragma omp simd
            for (size_t j = 0; j < out; j++)
                by_biases[j] += by_next[i * out + j];
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)rows, (int)in, (int)out, 1,
                    by_next, (int)out, parameters + layer_start(a, l), (int)out, 0, pass->value[l],
                    (int)in);
        if (l > 0)
            multiply_floats(pass->value[l], pass->slope[l], rows * in);
    }
    embedding_gradient(pass, parameters, lookups, gradient);
}
