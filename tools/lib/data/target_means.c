// A level's mean is shrunk towards the overall mean, as if it had some more rows that lay there.
// Under a random intercept for each level, their best number is the variance within levels over
// that between them. One-way analysis of variance estimates both (empirical Bayes).
#include "data/target_means.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

// Bounds on that number. The upper keeps the means of a weak category in their order.
static const double FEWEST_PRIOR_ROWS = 0.5, MOST_PRIOR_ROWS = 100;

typedef struct {
    double rows, weight, squared_weight;
} LevelSize;

// Sums over some rows, for each level.
typedef struct {
    size_t levels, outputs;
    LevelSize *size, whole;
    double *total; // of the weighted targets, for each level and output
    double *mean;  // over all levels, for each output
} LevelSums;

static double target_of(const Data *data, size_t row, size_t output) {
    if (data->classes > 2)
        return data->y[row] == (double)output;
    if (data->classes == 2)
        return data->y[row] > 0;
    return data->offset ? data->y[row] / exp(data->offset[row]) : data->y[row];
}

static double weight_of(const Data *data, size_t row) {
    return weight_at(data->weight, row) * (data->offset ? exp(data->offset[row]) : 1);
}

static void add_row(LevelSize *size, double weight) {
    size->rows++;
    size->weight += weight;
    size->squared_weight += square(weight);
}

// Kish's: how many rows of equal weight would give as precise a mean.
static double effective_rows(const LevelSize *size) {
    return size->squared_weight > 0 ? square(size->weight) / size->squared_weight : size->rows;
}

static LevelSums level_sums(const Data *data, const size_t *codes, size_t levels,
                            const size_t *rows, size_t count) {
    const size_t outputs = score_count(data->classes);
    LevelSums sums = {.levels = levels,
                      .outputs = outputs,
                      .size = NEW(LevelSize, levels),
                      .total = NEW(double, levels *outputs),
                      .mean = NEW(double, outputs)};
    for (size_t k = 0; k < count; k++) {
        const size_t row = rows[k];
        const double weight = weight_of(data, row);
        add_row(&sums.size[codes[row]], weight);
        add_row(&sums.whole, weight);
        for (size_t c = 0; c < outputs; c++) {
            const double share = weight * target_of(data, row, c);
            sums.total[codes[row] * outputs + c] += share;
            sums.mean[c] += share;
        }
    }
    for (size_t c = 0; c < outputs; c++)
        sums.mean[c] /= sums.whole.weight;
    return sums;
}

static double squares_about_mean(const Data *data, const LevelSums *sums, const size_t *rows,
                                 size_t count) {
    double total = 0;
    for (size_t k = 0; k < count; k++)
        for (size_t c = 0; c < sums->outputs; c++)
            total += weight_of(data, rows[k]) * square(target_of(data, rows[k], c) - sums->mean[c]);
    return total;
}

// Equates the sums of squares within and between the levels to their expectations.
static double prior_rows(const LevelSums *sums, double all_squares) {
    const double weight = sums->whole.weight;
    double between = 0, noise_in_means = 0, spread = weight;
    for (size_t l = 0; l < sums->levels; l++) {
        const LevelSize *size = &sums->size[l];
        if (size->rows == 0)
            continue;
        for (size_t c = 0; c < sums->outputs; c++)
            between += size->weight *
                       square(sums->total[l * sums->outputs + c] / size->weight - sums->mean[c]);
        noise_in_means += size->squared_weight / size->weight;
        spread -= square(size->weight) / weight;
    }
    const double freedom = weight - noise_in_means, negligible = 1e-9 * weight;
    if (!(freedom > negligible && spread > negligible))
        return MOST_PRIOR_ROWS;
    const double noise = fmax(all_squares - between, 0) / freedom;
    const double signal =
        (between - noise * (noise_in_means - sums->whole.squared_weight / weight)) / spread;
    return signal > 0 ? fmin(fmax(noise / signal, FEWEST_PRIOR_ROWS), MOST_PRIOR_ROWS)
                      : MOST_PRIOR_ROWS;
}

static TargetMeans fit_rows(const Data *data, const size_t *codes, size_t levels,
                            const size_t *rows, size_t count) {
    const LevelSums sums = level_sums(data, codes, levels, rows, count);
    const double prior = prior_rows(&sums, squares_about_mean(data, &sums, rows, count));
    const size_t outputs = sums.outputs, width = target_means_width(data->classes);
    double *encodings = NEW(double, (levels + 1) * width);
    memcpy(encodings, sums.mean, outputs * sizeof *encodings);
    for (size_t l = 0; l < levels; l++) {
        const LevelSize *size = &sums.size[l];
        const double own = effective_rows(size), trust = own / (own + prior);
        double *encoding = encodings + (l + 1) * width;
        for (size_t c = 0; c < outputs; c++) {
            const double raw = size->rows > 0 ? sums.total[l * outputs + c] / size->weight : 0;
            encoding[c] = sums.mean[c] + trust * (raw - sums.mean[c]);
        }
        encoding[outputs] = size->rows;
    }
    FREE(sums.size);
    FREE(sums.total);
    FREE(sums.mean);
    return (TargetMeans){.levels = levels, .width = width, .encodings = encodings};
}

TargetMeans target_means_fit(const Data *data, const size_t *codes, size_t levels) {
    size_t *rows = first_numbers(data->n);
    const TargetMeans means = fit_rows(data, codes, levels, rows, data->n);
    FREE(rows);
    return means;
}

// Counts are scaled up to the size of the whole table, which is what new rows are counted in.
static void encode_fold(const Data *data, const size_t *codes, size_t levels, const Folds *folds,
                        size_t fold, double *encodings) {
    size_t count = 0, *fitted = fold_rows(folds, data->n, fold, false, &count);
    TargetMeans means = count > 0 ? fit_rows(data, codes, levels, fitted, count)
                                  : target_means_fit(data, codes, levels);
    for (size_t i = 0; i < data->n; i++) {
        if (folds->of_row[i] != fold)
            continue;
        double *encoding = encodings + i * means.width;
        memcpy(encoding, target_means_of(&means, count > 0 ? (double)codes[i] : UNSEEN_LEVEL),
               means.width * sizeof *encoding);
        encoding[means.width - 1] *= (double)data->n / (double)max_size(count, 1);
    }
    target_means_free(&means);
    FREE(fitted);
}

// A count gives no target away, so an independent row can count all the others, as a new row does.
static void count_other_rows(const size_t *codes, size_t n, size_t levels, size_t width,
                             double *encodings) {
    double *rows = NEW(double, levels);
    for (size_t i = 0; i < n; i++)
        rows[codes[i]]++;
    for (size_t i = 0; i < n; i++)
        encodings[i * width + width - 1] = rows[codes[i]] - 1;
    FREE(rows);
}

double *target_means_out_of_fold(const Data *data, const size_t *codes, size_t levels,
                                 const Folds *folds) {
    const size_t width = target_means_width(data->classes);
    double *encodings = NEW(double, data->n *width);
    for (size_t fold = 0; fold < folds->count; fold++)
        encode_fold(data, codes, levels, folds, fold, encodings);
    if (!data->group && !folds->look_forward)
        count_other_rows(codes, data->n, levels, width, encodings);
    return encodings;
}

void target_means_store(Archive *file, TargetMeans *means, size_t classes) {
    means->width = target_means_width(classes);
    store_count(file, "encoded-levels", &means->levels);
    store_numbers(file, "target-means", &means->encodings, 1, (means->levels + 1) * means->width);
}

void target_means_free(TargetMeans *means) {
    FREE(means->encodings);
    *means = (TargetMeans){0};
}
