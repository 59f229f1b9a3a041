#include "base/memory.h"
#include "base/text.h"
#include "cli/fitter.h"
#include "cli/hazards.h"
#include "cli/role_options.h"
#include "prep/scaler.h"
#include "table/cells.h"

enum { METHOD_Z, METHOD_RANK };

static const char *const METHODS[] = {"z", "rank", NULL};
static int method = METHOD_Z;

static const Option OPTIONS[] = {
    {"method", "NAME", "scale the value itself, or its mid-rank quantile among the train rows",
     .choice = &method, .choices = METHODS},
    {0}};

static Tool tool = {
    .name = "standardize",
    .summary = "give each feature mean 0 and variance 1 on the train rows",
    .description =
        "Replaces the features in place, using the population sd. A feature that is "
        "constant on the train rows is only centred. Ranks tame long tails and outliers.",
    .example = "kp synth friedman | kp split | kp standardize --method rank",
    .groups = {OPTIONS}};

static size_t p;
static char **features;
static Scaler *scalers;
static double *fitted_x; // kept from fit to apply, to parse the table once

static void fit(const Table *table) {
    size_t count = 0, *rows = rows_in_set(table, SET_TRAIN, &count);
    if (count == 0)
        fail("the table has no train rows");
    features = feature_names(table, NULL, &p);
    fitted_x = feature_values(table, features, p);
    scalers = NEW(Scaler, p);
    Bulk *bulks = NEW(Bulk, p);
#pragma omp parallel for
    for (size_t d = 0; d < p; d++) {
        double *values = NEW(double, count);
        for (size_t k = 0; k < count; k++)
            values[k] = fitted_x[rows[k] * p + d];
        scalers[d] = scaler_fit(values, count, method == METHOD_RANK);
        if (method == METHOD_Z)
            bulks[d] = bulk_of(values, count, 1);
        free(values);
    }
    warn_of_far_values(table, rows, features, bulks, p);
    free(bulks);
    free(rows);
}

static void apply(Table *table) {
    double *x = fitted_x ? fitted_x : feature_values(table, features, p);
    Column **columns = table_require_all(table, features, p, "the model");
    for (size_t d = 0; d < p; d++)
        column_set_numbers(columns[d], NEW(double, table->rows));
    size_t overflow = SIZE_MAX;
#pragma omp parallel for reduction(min : overflow)
    for (size_t i = 0; i < table->rows; i++)
        for (size_t d = 0; d < p; d++)
            if (!isfinite(columns[d]->numbers[i] = scaler_apply(&scalers[d], x[i * p + d])))
                overflow = min_size(overflow, i * p + d);
    if (overflow != SIZE_MAX)
        fail("line %zu, column '%.200s': %g is too far from the train rows to standardise",
             table->lines[overflow / p], features[overflow % p], x[overflow]);
    free(columns);
    free(x);
    fitted_x = NULL;
}

static void store(Archive *file) {
    store_features(file, &features, &p);
    if (file->is_loading)
        scalers = NEW(Scaler, p);
    for (Scaler *scaler = scalers; scaler < scalers + p; scaler++) {
        store_number(file, "mean", &scaler->mean);
        store_number(file, "sd", &scaler->sd);
        archive_check(file, scaler->sd > 0, "sd");
        store_count(file, "ranked", &scaler->count);
        store_numbers(file, "values", &scaler->values, scaler->count > 0, scaler->count);
        store_numbers(file, "shares", &scaler->shares, scaler->count > 0, scaler->count);
    }
}

static void release(void) {
    for (size_t d = 0; d < p; d++)
        scaler_free(&scalers[d]);
    free(scalers);
    texts_free(features, p);
}

int main(int argc, char **argv) {
    fitter_start(&tool, argc, argv);
    return fitter_run(&tool, &(Fitter){fit, apply, store, release, NULL});
}
