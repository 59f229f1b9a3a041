// Each round grows one tree on a sample of the rows, and gives its leaves a Newton step from all of
// them. With many classes a leaf has a value for each. The splits of more than three are chosen on
// three random projections of the gradients (Iosipoi and Vakhrushev 2022).
#include "model/boosting.h"

#include "base/memory.h"
#include "numeric/array.h"

#include <string.h>

// Of a Newton step in log odds or a log rate, which overshoots where the curvature is small.
static const double LONGEST_STEP = 2;
// Added to each class and to the counts, so that one that a fold lacks starts from a finite score.
static const double PRIOR_WEIGHT = 0.5;

// The absolute error is rounded off within this many of the target's sds. Its curvature is taken
// from the parabola that lies above it, so that a step cannot overshoot.
static const double ROUNDED_WITHIN = 0.05;

// A rate that rises gives small steps to a noisy table, which stops soon, and long ones to a table
// that would need thousands of rounds.
static const double ROUNDS_TO_DOUBLE_RATE = 120, MOST_RATE_FACTOR = 5;

double boosting_rate(const TreeSettings *settings, size_t round) {
    return settings->rate * fmin(1 + (double)round / ROUNDS_TO_DOUBLE_RATE, MOST_RATE_FACTOR);
}

static size_t outputs_of(const Boosting *run) {
    return score_count(run->data.classes);
}

static double base_of_values(const Boosting *run) {
    Data fitted = run->data;
    fitted.n = run->fitted;
    if (run->settings->fits_median && fitted.n > 0)
        return weighted_quantile(fitted.y, fitted.weight, fitted.n, 0.5);
    const double total = dot(fitted.weight, fitted.y, fitted.n);
    if (fitted.are_counts && total > 0)
        return data_log_rate(&fitted);
    double exposure = 0;
    for (size_t i = 0; i < fitted.n; i++)
        exposure += fitted.weight[i] * exp(offset_of(&fitted, i));
    if (fitted.are_counts)
        return log(PRIOR_WEIGHT / exposure);
    return exposure > 0 ? total / exposure : 0;
}

static double *base_scores(const Boosting *run) {
    const Data *data = &run->data;
    if (!data->classes)
        return filled(1, base_of_values(run));
    double *base = filled(data->classes, PRIOR_WEIGHT);
    for (size_t i = 0; i < run->fitted; i++)
        base[(size_t)fmax(data->y[i], 0)] += data->weight[i];
    const double total = sum(base, data->classes);
    if (data->classes == 2)
        base[0] = log(base[1] / base[0]);
    else
        for (size_t c = 0; c < data->classes; c++)
            base[c] = log(base[c] / total);
    return base;
}

static double loss_of_row(const Boosting *run, size_t row) {
    const Data *data = &run->data;
    const double *f = run->scores + row * outputs_of(run), y = data->y[row];
    if (data->classes > 2)
        return log_sum_exp(f, data->classes) - f[(size_t)y];
    if (data->classes == 2)
        return softplus(-y * *f);
    if (run->settings->fits_median)
        return fabs(y - *f);
    return data->are_counts ? half_deviance(y, *f + offset_of(data, row), data_power(data))
                            : square(y - *f);
}

static double held_out_loss(const Boosting *run) {
    double total = 0;
    for (size_t i = run->fitted; i < run->data.n; i++)
        total += run->data.weight[i] * loss_of_row(run, i);
    return total;
}

static double *repeated_base(const Boosting *run, size_t rows) {
    const size_t outputs = outputs_of(run);
    double *scores = NEW(double, rows *outputs);
    for (size_t i = 0; i < rows; i++)
        memcpy(scores + i * outputs, run->base, outputs * sizeof *scores);
    return scores;
}

void boosting_start(Boosting *run) {
    run->base = base_scores(run);
    run->grower = grower_new(&run->binned, run->shapes, run->settings, &run->random);
    run->scores = repeated_base(run, run->data.n);
    run->gradients = NEW(double, run->fitted *outputs_of(run));
    run->curvatures = NEW(double, run->fitted *outputs_of(run));
    run->leaves = NEW(uint16_t, run->data.n);
    run->held_out_loss = filled(1, held_out_loss(run));
}

static void differentiate_softmax(Boosting *run) {
    const size_t classes = run->data.classes;
    memcpy(run->gradients, run->scores, run->fitted * classes * sizeof(double));
    for (size_t i = 0; i < run->fitted; i++) {
        const double weight = run->data.weight[i];
        double *gradient = run->gradients + i * classes;
        softmax(gradient, classes);
        for (size_t c = 0; c < classes; c++) {
            run->curvatures[i * classes + c] = weight * gradient[c] * (1 - gradient[c]);
            gradient[c] *= weight;
        }
        gradient[(size_t)run->data.y[i]] -= weight;
    }
}

static void differentiate_deviance(Boosting *run) {
    const Data *data = &run->data;
    for (size_t i = 0; i < run->fitted; i++) {
        const DevianceDerivatives own = half_deviance_derivatives(
            data->y[i], run->scores[i] + offset_of(data, i), data_power(data));
        run->gradients[i] = data->weight[i] * own.slope;
        run->curvatures[i] = data->weight[i] * own.curvature;
    }
}

static void differentiate_absolute(Boosting *run) {
    for (size_t i = 0; i < run->fitted; i++) {
        const double error = run->scores[i] - run->data.y[i];
        run->curvatures[i] = run->data.weight[i] / sqrt(square(error) + square(ROUNDED_WITHIN));
        run->gradients[i] = run->curvatures[i] * error;
    }
}

static void differentiate(Boosting *run) {
    const Data *data = &run->data;
    if (data->classes > 2) {
        differentiate_softmax(run);
        return;
    }
    if (data->are_counts) {
        differentiate_deviance(run);
        return;
    }
    if (run->settings->fits_median) {
        differentiate_absolute(run);
        return;
    }
    for (size_t i = 0; i < run->fitted; i++) {
        double mean = run->scores[i], variance = 1, y = data->y[i];
        if (data->classes == 2) {
            mean = 1 / (1 + expf((float)-mean));
            variance = mean * (1 - mean);
            y = (y + 1) / 2;
        }
        run->gradients[i] = data->weight[i] * (mean - y);
        run->curvatures[i] = data->weight[i] * variance;
    }
}

// What each output's gradient adds to those that the splits are chosen on.
static SplitSums *draw_projection(Boosting *run) {
    const size_t outputs = outputs_of(run);
    SplitSums *projection = allocate_aligned(outputs, sizeof *projection);
    for (size_t c = 0; c < outputs; c++)
        for (size_t k = 0; k < SPLIT_GRADIENTS; k++)
            projection[c][FIRST_GRADIENT + k] = outputs <= SPLIT_GRADIENTS
                                                    ? (float)(c == k)
                                                    : (float)(2 * quick_uniform(&run->random) - 1);
    return projection;
}

// Returns the sample's size.
static size_t draw_sample(Boosting *run) {
    const size_t outputs = outputs_of(run);
    const TreeSample sample = grower_sample(run->grower);
    const double share = run->settings->row_share;
    QuickRandom random = run->random;
    size_t count = 0;
    for (size_t i = 0; i < run->fitted; i++) {
        sample.rows[count] = (uint32_t)i;
        count += quick_uniform(&random) < share;
    }
    run->random = random;
    SplitSums *projection = draw_projection(run);
    SplitSums per_curvature = {0};
    per_curvature[CURVATURE] = 1 / (float)outputs;
    for (size_t k = 0; k < count; k++) {
        const size_t first = sample.rows[k] * outputs;
        SplitSums own = {0};
        for (size_t c = 0; c < outputs; c++)
            own += (float)run->gradients[first + c] * projection[c] +
                   (float)run->curvatures[first + c] * per_curvature;
        sample.sums[k] = own;
    }
    FREE(projection);
    return count;
}

static void fit_leaves(const Boosting *run, DecisionTree *tree) {
    const size_t outputs = outputs_of(run), size = tree->count * outputs;
    double *values = NEW(double, 2 * size), *curvatures = values + size;
    for (size_t c = 0; c < outputs; c++)
        for (size_t i = 0; i < run->fitted; i++) {
            values[run->leaves[i] * outputs + c] -= run->gradients[i * outputs + c];
            curvatures[run->leaves[i] * outputs + c] += run->curvatures[i * outputs + c];
        }
    const double rate = boosting_rate(run->settings, run->rounds);
    const bool is_quadratic = !run->data.classes && !run->data.are_counts;
    for (size_t k = 0; k < size; k++) {
        double step = values[k] / (curvatures[k] + LEAF_PENALTY);
        if (!is_quadratic && fabs(step) > LONGEST_STEP)
            step = copysign(LONGEST_STEP, step);
        values[k] = rate * step;
    }
    tree_set_values(tree, values, outputs);
    FREE(values);
}

void boosting_advance(Boosting *run, size_t rounds) {
    const size_t end = run->rounds + rounds;
    run->trees = RESIZE(DecisionTree, run->trees, end);
    run->held_out_loss = RESIZE(double, run->held_out_loss, end + 1);
    while (run->rounds < end) {
        differentiate(run);
        DecisionTree tree = grow_tree(run->grower, draw_sample(run));
        tree_find_leaves(&tree, &run->binned, run->leaves);
        fit_leaves(run, &tree);
        tree_add_values(&tree, run->leaves, run->data.n, outputs_of(run), run->scores);
        run->trees[run->rounds++] = tree;
        run->held_out_loss[run->rounds] = held_out_loss(run);
    }
}

double *boosting_held_out(const Boosting *run, size_t rounds) {
    const size_t count = run->data.n - run->fitted, columns = run->binned.columns;
    const BinnedRows held_out = {
        .rows = count, .columns = columns, .bin = NEW(uint8_t, count * columns)};
    for (size_t d = 0; d < columns; d++)
        memcpy(held_out.bin + d * count, run->binned.bin + d * run->data.n + run->fitted, count);
    double *scores = repeated_base(run, count);
    for (size_t round = 0; round < rounds; round++) {
        tree_find_leaves(&run->trees[round], &held_out, run->leaves);
        tree_add_values(&run->trees[round], run->leaves, count, outputs_of(run), scores);
    }
    FREE(held_out.bin);
    return scores;
}

void boosting_free(Boosting *run) {
    for (size_t round = 0; round < run->rounds; round++)
        tree_free(&run->trees[round]);
    data_free(&run->data);
    grower_free(run->grower);
    FREE(run->binned.bin);
    FREE(run->base);
    FREE(run->trees);
    FREE(run->held_out_loss);
    FREE(run->scores);
    FREE(run->gradients);
    FREE(run->curvatures);
    FREE(run->leaves);
}
