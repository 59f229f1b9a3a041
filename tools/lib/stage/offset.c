#include "stage/offset.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "numeric/array.h"
#include "table/cells.h"

// No exposure is beyond e⁴⁰ or e⁻⁴⁰, and the ratio of those two still fits XGBoost's floats.
static const double LARGEST_OFFSET = 40;
static const double WIDEST_SPAN = 20; // exposures that differ 500-million-fold
static const double CLEAR_GAIN = 5;   // in nats

// The commonest exposure is a spike if it is this many times as common as the next, among at least
// so many distinct ones.
enum { SPIKE_RATIO = 3, FEWEST_DISTINCT = 10 };

// Standardising makes some exposures negative, or all of them 0.
static double *log_exposures(const Column *column) {
    const size_t n = column->table->rows;
    double *values = column_numbers(column, NULL, n, "every row needs an exposure");
    const bool may_be_rescaled =
        n > 0 && (smallest(values, n) < 0 || (n > 1 && largest(values, n) == 0));
    for (size_t i = 0; i < n; i++) {
        if (values[i] <= 0)
            fail_at_cell_with(may_be_rescaled ? KEEP_THE_EXPOSURE_RAW : DROP_UNEXPOSED_ROWS, column,
                              i, "is not above 0, so it is not an exposure");
        values[i] = log(values[i]);
        if (fabs(values[i]) > LARGEST_OFFSET)
            fail_at_cell(
                column, i,
                text_format("is too far from 1 for an exposure, which must be from %.0e to %.0e",
                            exp(-LARGEST_OFFSET), exp(LARGEST_OFFSET)));
    }
    return values;
}

double *offset_values(const Column *column, bool is_exposure) {
    if (is_exposure)
        return log_exposures(column);
    double *offset = column_numbers(column, NULL, column->table->rows, "every row needs an offset");
    for (size_t i = 0; i < column->table->rows; i++)
        if (fabs(offset[i]) > LARGEST_OFFSET)
            fail_at_cell_with(
                LOG_THE_EXPOSURE, column, i,
                text_format("is further than %g from 0, too far for an offset", LARGEST_OFFSET));
    return offset;
}

// A feature cannot stand in for its own copy, as an earlier stage may have scaled it.
Column *saved_offset_column(const Table *table, const Names *names) {
    Column *column = table_find(table, names->offset);
    if (column)
        return column;
    const char *role = names->is_exposure ? "the model's exposure" : "the model's offset";
    const char *bare = names->offset + (names->offset[0] == '.');
    for (size_t d = 0; d < names->p; d++)
        if (text_equals(names->features[d], bare))
            fail_with(COPY_THE_OFFSET, "the table has no column '%.200s', %s", names->offset, role);
    return sole_column(table, (NameList){role, 1, &bare});
}

double *saved_offset_values(const Table *table, const Names *names) {
    return names->offset ? offset_values(saved_offset_column(table, names), names->is_exposure)
                         : NULL;
}

static bool is_standardized(const Table *table, const Column *column) {
    size_t count = 0, *rows = train_rows(table, &count);
    double *offset = column_numbers(column, rows, count, "");
    const Moments m = moments(offset, count, 1);
    FREE(offset);
    FREE(rows);
    return fabs(m.mean) < 1e-9 && fabs(m.sd - 1) < 1e-9;
}

// Half the deviance of one rate for all rows.
static double common_rate_loss(const Data *data) {
    const double log_rate = data_log_rate(data);
    double total = 0;
    for (size_t i = 0; i < data->n; i++)
        total += data->weight[i] *
                 half_deviance(data->y[i], log_rate + data->offset[i], data_power(data));
    return total;
}

// The gain is in units of the dispersion, so that neither the counts' nor the weights' scale
// matters.
static bool fits_better_as_exposure(const Data *data) {
    Data logged = *data;
    logged.offset = NEW(double, data->n);
    for (size_t i = 0; i < data->n; i++)
        logged.offset[i] = log(data->offset[i]);
    const double loss = common_rate_loss(&logged), dispersion = 2 * loss / (double)data->n;
    FREE(logged.offset);
    return common_rate_loss(data) - loss > CLEAR_GAIN * dispersion;
}

static bool looks_like_exposure(const Data *data) {
    const double *offset = data->offset;
    const double least = smallest(offset, data->n), span = largest(offset, data->n) - least;
    if (least < 0 || span == 0)
        return false;
    bool are_whole = true;
    for (size_t i = 0; i < data->n; i++)
        are_whole = are_whole && offset[i] == floor(offset[i]);
    return are_whole || span > WIDEST_SPAN || (least > 0 && fits_better_as_exposure(data));
}

void offset_review(const Table *table, const Column *column, const Data *train) {
    if (is_standardized(table, column))
        warn_with(IGNORE_THE_OFFSET,
                  "column '%.200s' has mean 0 and sd 1, so it seems to have been "
                  "standardised, which spoils an offset",
                  column->name);
    else if (looks_like_exposure(train))
        warn_with(LOG_THE_EXPOSURE, "column '%.200s' looks like a raw exposure", column->name);
}

// Whether far more values are at the median than anywhere else. The least and the greatest are left
// out, as many exposures are a whole term.
static bool has_spike_at_median(const double *sorted, size_t n) {
    size_t distinct = 0, at_median = 0, elsewhere = 0;
    for (size_t first = 0, end = 0; first < n; first = end, distinct++) {
        while (end < n && sorted[end] == sorted[first])
            end++;
        if (first == 0 || end == n)
            continue;
        if (sorted[first] == sorted[n / 2])
            at_median = end - first;
        else
            elsewhere = max_size(elsewhere, end - first);
    }
    return distinct >= FEWEST_DISTINCT && at_median >= SPIKE_RATIO * elsewhere;
}

void exposure_review(const Column *column) {
    if (column->name[0] == '.')
        return;
    size_t count = 0, *rows = train_rows(column->table, &count);
    double *exposure = column_numbers(column, rows, count, ""),
           *sorted = sorted_copy(exposure, count);
    if (has_spike_at_median(sorted, count))
        warn_with(IGNORE_THE_OFFSET,
                  "column '%.200s' often has its median, %g, so encode may have filled gaps in the "
                  "exposure",
                  column->name, sorted[count / 2]);
    FREE(sorted);
    FREE(exposure);
    FREE(rows);
}
