#include "stage/standardize.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"
#include "frame/roles.h"
#include "frame/rows.h"
#include "prep/scaler.h"

typedef struct {
    size_t p;
    char **features;
    Scaler *scalers;
} Scaling;

static Status overflow_at(const Scaling *scaling, const Table *table, size_t cell, double value) {
    return failure(NO_REMEDY,
                   "line %zu, column '%.60s': %g is too far from the train rows to standardise",
                   table->lines[cell / scaling->p], scaling->features[cell % scaling->p], value);
}

// Replaces the features, whose values are `x`.
static Status put_scaled(const Scaling *scaling, Table *table, const double *x) {
    const size_t p = scaling->p;
    Column **columns = table_require_all(table, scaling->features, p);
    for (size_t d = 0; d < p; d++)
        column_adopt_numbers(columns[d], NEW(double, table->rows));
    size_t overflow = SIZE_MAX;
#pragma omp parallel for reduction(min : overflow)
    for (size_t i = 0; i < table->rows; i++)
        for (size_t d = 0; d < p; d++) {
            columns[d]->numbers[i] = scaler_apply(&scaling->scalers[d], x[i * p + d]);
            if (!isfinite(columns[d]->numbers[i]))
                overflow = min_size(overflow, i * p + d);
        }
    FREE(columns);
    return overflow == SIZE_MAX ? SUCCESS : overflow_at(scaling, table, overflow, x[overflow]);
}

// The same for a projected table, whose features are on disk.
static Status write_scaled_to_disk(const Scaling *scaling, Table *table) {
    const size_t p = scaling->p;
    Column **columns = table_require_all(table, scaling->features, p);
    Status status = SUCCESS;
    for (size_t d = 0, rows = table->rows; d < p; d++) {
        double *values = disk_matrix_read(&table->disk, d, 0, rows);
        for (size_t i = 0; i < rows; i++) {
            const double scaled = scaler_apply(&scaling->scalers[d], values[i]);
            if (!isfinite(scaled)) {
                status = overflow_at(scaling, table, i * p + d, values[i]);
                rows = i; // only an earlier line can replace this one
            }
            values[i] = scaled;
        }
        disk_matrix_write(&table->disk, d, 0, rows, values);
        columns[d]->origin = 0;
        FREE(values);
    }
    FREE(columns);
    return status;
}

static void plan(const void *settings, Table *head) {
    (void)settings;
    column_need_text(table_find(head, ".set"));
    need_features(head);
}

static ColumnProjection *projection(const ModelType *model, const void *settings) {
    (void)model, (void)settings;
    return plan;
}

typedef struct {
    const Table *table;
    const double *x; // NULL if the features are on disk
    const size_t *rows;
    size_t count;
    size_t *profiled, profiled_count; // among those rows; drawing them takes a pass over all
    bool by_rank;
    Scaling *scaling;
    RobustStats *stats;
} Fitting;

static void fit_feature(void *context, size_t d) {
    const Fitting *f = context;
    double *values =
        f->x ? NEW(double, f->count) : disk_matrix_column(&f->table->disk, d, f->rows, f->count);
    for (size_t k = 0; f->x && k < f->count; k++)
        values[k] = f->x[f->rows[k] * f->scaling->p + d];
    f->scaling->scalers[d] = scaler_fit(values, f->count, f->by_rank);
    f->scaling->scalers[d].profile = profile_at(values, f->count, f->profiled, f->profiled_count);
    if (!f->by_rank)
        f->stats[d] = robust_stats_of(values, f->count, 1);
    FREE(values);
}

static Status fit(Stage *stage, const void *settings, Table *table, Report *report) {
    (void)report;
    const bool by_rank = ((const StandardizeSettings *)settings)->method == SCALE_RANKS;
    Scaling *scaling = stage->state;
    size_t count = 0, *rows = train_rows(table, &count), *lines = lines_of_rows(table, rows, count);
    scaling->features = feature_names(table, NULL, NULL, &scaling->p);
    const size_t p = scaling->p;
    double *x = table->is_projected ? NULL : feature_values(table, scaling->features, p);
    scaling->scalers = NEW(Scaler, p);
    Fitting fitting = {.table = table,
                       .x = x,
                       .rows = rows,
                       .count = count,
                       .by_rank = by_rank,
                       .scaling = scaling,
                       .stats = NEW(RobustStats, p)};
    fitting.profiled = profile_rows(count, &fitting.profiled_count);
    parallel_for(fit_feature, &fitting, p, x != NULL);
    warn_of_outliers(scaling->features, fitting.stats, p, lines);
    FREE(fitting.profiled);
    FREE(fitting.stats);
    FREE(lines);
    FREE(rows);
    const Status status = x ? put_scaled(scaling, table, x) : write_scaled_to_disk(scaling, table);
    FREE(x);
    return status;
}

static Status apply(const Stage *stage, Table *batch, void *tally) {
    (void)tally;
    const Scaling *scaling = stage->state;
    double *x = feature_values(batch, scaling->features, scaling->p);
    const Status status = put_scaled(scaling, batch, x);
    FREE(x);
    return status;
}

static Names names_of(const Stage *stage) {
    const Scaling *scaling = stage->state;
    return (Names){.p = scaling->p, .features = scaling->features};
}

static void store(Archive *file, Stage *stage) {
    Scaling *scaling = stage->state;
    store_features(file, &scaling->features, &scaling->p);
    if (file->is_loading)
        scaling->scalers = NEW(Scaler, scaling->p);
    for (size_t d = 0; d < scaling->p; d++) {
        Scaler *scaler = &scaling->scalers[d];
        store_number(file, "mean", &scaler->mean);
        store_number(file, "sd", &scaler->sd);
        archive_check(file, scaler->sd > 0, "sd");
        store_count(file, "ranked", &scaler->count);
        store_numbers(file, "values", &scaler->values, scaler->count > 0, scaler->count);
        store_numbers(file, "shares", &scaler->shares, scaler->count > 0, scaler->count);
        profile_store(file, &scaler->profile);
    }
}

static void release(Stage *stage) {
    Scaling *scaling = stage->state;
    for (size_t d = 0; d < scaling->p; d++)
        scaler_free(&scaling->scalers[d]);
    FREE(scaling->scalers);
    texts_free(scaling->features, scaling->p);
}

static const StageMethods METHODS = {.part = PREPARES,
                                     .size = sizeof(Scaling),
                                     .fit = fit,
                                     .projection = projection,
                                     .apply = apply,
                                     .names = names_of,
                                     .store = store,
                                     .release = release};

static const char *const METHOD_NAMES[] = {[SCALE_VALUES] = "z", [SCALE_RANKS] = "rank", NULL};

static const Option OPTIONS[] = {
    {"--method", "NAME", "scale the value itself, or its mid-rank quantile among the train rows",
     .into = FIELD(StandardizeSettings, method), .choices = METHOD_NAMES},
    {0}};

const StageType STANDARDIZE = {.tool = "standardize",
                               .methods = &METHODS,
                               .settings_size = sizeof(StandardizeSettings),
                               .defaults = &(const StandardizeSettings){.method = SCALE_VALUES},
                               .options = {{OPTIONS, 0}}};

const Scaler *stage_scalers(const Stage *stage) {
    return stage->type->methods == &METHODS ? ((const Scaling *)stage->state)->scalers : NULL;
}
