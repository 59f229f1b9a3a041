#include "stage/conformal/values.h"

#include "base/memory.h"
#include "base/text.h"
#include "eval/conformity.h"
#include "frame/prediction_columns.h"
#include "frame/prediction_names.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "table/cells.h"

#include <gsl/gsl_cdf.h>

static const double LEAST_MEAN = 1e-9; // so that every count has a scale
static const double OVERDISPERSED = 3; // a ratio of variance to mean

static double *expected_counts(const Table *table, const HeldOut *of) {
    double *mean = held_out_predictions(table, of, "it must be a value");
    for (size_t k = 0; k < of->count; k++)
        mean[k] = fmax(mean[k], LEAST_MEAN);
    return mean;
}

// The unit in which each row's error is measured.
static double *scales_of(const Conformal *conformal, int measure, const Table *table,
                         const HeldOut *of) {
    if (measure == BY_ERROR)
        return filled(of->count, 1);
    if (measure == BY_ERROR_IN_SDS)
        return read_sds(held_out_sd(table, of), of->rows, of->count);
    double *scale = expected_counts(table, of);
    for (size_t k = 0; k < of->count; k++)
        scale[k] = pow(scale[k], conformal->power / 2);
    return scale;
}

static HeldOut train_rows_of(const Table *table) {
    size_t count = 0;
    FREE(labeled_rows(table, SET_TRAIN, &count));
    const Source source = table_find(table, ".cv") ? OUT_OF_FOLD : IN_SAMPLE;
    return count > 0 ? held_out_rows(table, source, (NameList){0}) : (HeldOut){0};
}

// The variance power comes from the train rows, as nothing may be fitted on calib rows.
static double power_for(const Table *table) {
    HeldOut train = train_rows_of(table);
    if (train.count == 0)
        return 1;
    double *y = target_counts(table, train.rows, train.count);
    double *mean = expected_counts(table, &train);
    const double power = variance_power(y, mean, train.weight, train.count);
    FREE(mean);
    FREE(y);
    held_out_free(&train);
    return power;
}

static const char *median_name(const HeldOut *of) {
    return of->source == OUT_OF_FOLD ? ".cv_median" : ".median";
}

static Residuals predictions_of(const Conformal *conformal, int measure, const Table *table,
                                const HeldOut *of) {
    Residuals rows = {.n = of->count,
                      .pred = held_out_predictions(table, of, "every row needs a value"),
                      .scale = scales_of(conformal, measure, table, of)};
    rows.center = conformal->has_median
                      ? column_numbers(needed_column(table, median_name(of), LOAD_THE_SAME_MEMBERS),
                                       of->rows, of->count, "every row needs a value")
                      : COPY(double, rows.pred, of->count);
    return rows;
}

Residuals residuals_of(const Conformal *conformal, int measure, const Table *table,
                       const HeldOut *rows) {
    const size_t n = rows->count;
    if (n == 0)
        return (Residuals){0};
    double *y = column_numbers(target_column(table), rows->rows, n, "it must be a value");
    Residuals residuals = predictions_of(conformal, measure, table, rows);
    for (size_t k = 0; k < n && measure == BY_ERROR_IN_SDS; k++)
        if (residuals.scale[k] == 0)
            fail_at_cell(held_out_sd(table, rows), rows->rows[k],
                         "is zero, so it cannot scale an error");
    residuals.y = y;
    residuals.weight = COPY(double, rows->weight, n);
    residuals.group = rows->group ? COPY(size_t, rows->group, n) : NULL;
    residuals.time = rows->time ? COPY(size_t, rows->time, n) : NULL;
    residuals.fold = rows->time ? held_out_folds(table, rows) : NULL;
    return residuals;
}

// Amounts are, and counts that vary by far more than Poisson's. Any other value is if the learner
// says so, or could have and the interval is to agree with quantiles. Without skew, one bound for
// both sides makes better use of the rows.
static bool is_skewed(const Conformal *conformal, const Residuals *rows) {
    double squares = 0;
    bool has_own_median = false;
    for (size_t i = 0; i < rows->n; i++) {
        squares += square(rows->y[i] - rows->pred[i]);
        has_own_median |= rows->center[i] != rows->pred[i];
    }
    if (!conformal->is_of_counts)
        return has_own_median || (conformal->has_median && conformal->quantiles.count > 0);
    return !conformal->are_whole || squares > OVERDISPERSED * sum(rows->pred, rows->n);
}

Residuals held_out_residuals(Conformal *conformal, const Table *table, const HeldOut *held) {
    const bool has_sd = table_find(table, ".sd") && held_out_sd(table, held);
    if (!has_sd && table_find(table, ".sd") && !conformal->is_of_counts)
        note("the table has no '.cv_sd' beside '.cv', so every interval has the same width");
    conformal->measure = has_sd ? BY_ERROR_IN_SDS : conformal->is_of_counts ? BY_PEARSON : BY_ERROR;
    conformal->has_median = !conformal->is_of_counts && table_find(table, ".median") &&
                            table_find(table, median_name(held));
    if (conformal->is_of_counts)
        conformal->power = power_for(table);
    const Residuals residuals = residuals_of(conformal, conformal->measure, table, held);
    conformal->are_whole = conformal->is_of_counts;
    for (size_t k = 0; k < residuals.n; k++)
        conformal->are_whole &= residuals.y[k] == floor(residuals.y[k]);
    conformal->is_skewed = is_skewed(conformal, &residuals);
    return residuals;
}

// An sd at a row that was fitted is not in the unit of a new row's.
HeldOut shaping_rows(const Conformal *conformal, const Table *table) {
    const HeldOut out_of_fold = {.source = OUT_OF_FOLD};
    const bool lacks_sd =
        distribution_measure(conformal) == BY_ERROR_IN_SDS && !held_out_sd(table, &out_of_fold);
    const bool lacks_median =
        conformal->has_median && !table_find(table, median_name(&out_of_fold));
    return lacks_sd || lacks_median ? (HeldOut){0} : train_rows_of(table);
}

// It is rounded, so that the ends at the level 0.9 are the quantiles 0.05 and 0.95 as typed.
double tail_level(const Conformal *conformal, double side) {
    const double digits = 1e15;
    return round((1 + side * conformal->level) / 2 * digits) / digits;
}

// The same rows in the unit of the measure, and in that of the distributions.
typedef struct {
    Residuals measured, distributed;
} NewRows;

// A skewed interval is stretched to hold .pred.
static double interval_end(const Conformal *conformal, const Stratum *own, const NewRows *rows,
                           size_t row, double side) {
    const double pred = rows->measured.pred[row];
    const double end = own->has_equal_tails
                           ? distribution_quantile(&own->distribution, &rows->distributed, row,
                                                   tail_level(conformal, side))
                           : pred + side * own->quantile * rows->measured.scale[row];
    const double inside = conformal->are_whole ? round(pred) : pred;
    const double holding = side * fmax(side * end, side * inside);
    return conformal->is_of_counts ? fmax(holding, 0) : holding;
}

static void put_interval(const Conformal *conformal, const size_t *stratum_of_row,
                         const NewRows *rows, Table *table) {
    double *low = NEW(double, table->rows), *high = NEW(double, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        low[i] = interval_end(conformal, conformal->stratum + stratum_of_row[i], rows, i, -1);
        high[i] = interval_end(conformal, conformal->stratum + stratum_of_row[i], rows, i, 1);
    }
    if (table_find(table, ".low") || table_find(table, ".high"))
        fail("the table has a '.low' or '.high' of its own, which would be replaced; rename it");
    table_adopt_numbers(table, ".low", low);
    table_adopt_numbers(table, ".high", high);
    table_move_last(table, ".median"); // so the interval has the same place after any learner
    table_move_last(table, ".cv_median");
}

static double quantile_of(const Conformal *conformal, const Stratum *own, const NewRows *rows,
                          size_t row, double level) {
    if (has_distribution(own))
        return distribution_quantile(&own->distribution, &rows->distributed, row, level);
    const double sd = own->quantile * rows->measured.scale[row] /
                      gsl_cdf_ugaussian_Pinv(tail_level(conformal, 1));
    const double quantile = rows->measured.pred[row] + gsl_cdf_ugaussian_Pinv(level) * sd;
    return conformal->is_of_counts ? fmax(quantile, 0) : quantile;
}

static void put_quantiles(const Conformal *conformal, const size_t *stratum_of_row,
                          const NewRows *rows, Table *table) {
    for (size_t l = 0; l < conformal->quantiles.count; l++) {
        const double level = conformal->quantiles.at[l];
        double *quantiles = NEW(double, table->rows);
        for (size_t i = 0; i < table->rows; i++)
            quantiles[i] =
                quantile_of(conformal, conformal->stratum + stratum_of_row[i], rows, i, level);
        char text[NUMBER_TEXT];
        number_print(level, text);
        char *name = text_format(".q=%s", text);
        table_adopt_numbers(table, name, quantiles);
        FREE(name);
    }
}

static void put_chance_above(const Conformal *conformal, const size_t *stratum_of_row,
                             const Residuals *rows, Table *table) {
    double *prob = NEW(double, rows->n);
    for (size_t i = 0; i < rows->n; i++)
        prob[i] = distribution_above(&conformal->stratum[stratum_of_row[i]].distribution, rows, i,
                                     conformal->limit);
    table_adopt_numbers(table, "." PROB_ABOVE, prob);
}

void put_values(const Conformal *conformal, const size_t *stratum_of_row, Table *table) {
    if (conformal->measure == BY_ERROR_IN_SDS)
        needed_column(table, ".sd", conformal->is_assumed ? ADD_CONFORMAL : LOAD_THE_SAME_MEMBERS);
    const HeldOut all = {.source = IN_SAMPLE, .count = table->rows};
    NewRows rows = {.measured = predictions_of(conformal, conformal->measure, table, &all)};
    rows.distributed = rows.measured;
    rows.distributed.scale = scales_of(conformal, distribution_measure(conformal), table, &all);
    put_interval(conformal, stratum_of_row, &rows, table);
    put_quantiles(conformal, stratum_of_row, &rows, table);
    if (conformal->has_limit)
        put_chance_above(conformal, stratum_of_row, &rows.distributed, table);
    FREE(rows.distributed.scale);
    residuals_free(&rows.measured);
}
