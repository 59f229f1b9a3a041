#include "stage/train_summary.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/text.h"
#include "data/allreduce.h"
#include "numeric/array.h"
#include "stage/stage.h"

// This part's share of the rows that are profiled, which do not depend on how the rows are shared.
static size_t *own_profile_rows(const Data *train, size_t *own, size_t *all) {
    const size_t first = global_offset(train, train->n);
    size_t *rows = profile_rows(global_count(train, train->n), all);
    *own = 0;
    for (size_t k = 0; k < *all; k++)
        if (rows[k] >= first && rows[k] < first + train->n)
            rows[(*own)++] = rows[k] - first;
    return rows;
}

typedef struct {
    TrainSummary *summary;
    double *x; // the rows that are profiled, from all ranks
    size_t count;
} Profiling;

static void profile_feature(void *context, size_t d) {
    const Profiling *job = context;
    TrainSummary *summary = job->summary;
    double *sample = column_of(job->x, job->count, summary->names.p, d);
    summary->profiles[d] = profile_of_sample(sample, job->count, summary->low[d], summary->high[d]);
    FREE(sample);
}

// It has no donors, as a missing exposure is an error.
static Profile profile_of_exposures(const Data *train) {
    double *exposure = NEW(double, train->n);
    for (size_t i = 0; i < train->n; i++)
        exposure[i] = exp(train->offset[i]);
    Profile profile = profile_of(exposure, train->n);
    profile_free(&profile);
    FREE(exposure);
    return profile;
}

static void take_profiles(TrainSummary *summary, const Data *train) {
    size_t own = 0, all = 0, *rows = own_profile_rows(train, &own, &all);
    double *x = data_rows(train, rows, own);
    Profiling job = {
        .summary = summary, .x = global_values(train, x, own * train->p), .count = all};
    summary->profiles = NEW(Profile, train->p);
    parallel_for(profile_feature, &job, all > 0 ? train->p : 0, deserves_threads(all, train->p));
    FREE(job.x);
    FREE(x);
    FREE(rows);
    if (train->offset)
        summary->offset_profile = summary->names.is_exposure
                                      ? profile_of_exposures(train)
                                      : profile_of_logarithms(train->offset, train->n);
}

void train_summary_measure(TrainSummary *summary, const Data *train,
                           const RobustStats *robust_stats) {
    const size_t p = summary->names.p;
    summary->low = NEW(double, p);
    summary->high = NEW(double, p);
    global_ranges(train, summary->low, summary->high);
    summary->sd = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        summary->sd[d] = robust_stats[d].inliers.sd;
    take_profiles(summary, train);
}

Names train_summary_names(const TrainSummary *summary) {
    Names names = summary->names;
    if (summary->signs > 0) {
        names.classes = summary->signs;
        names.labels = summary->sign_labels;
    }
    return names;
}

double *train_summary_features(const TrainSummary *summary, const Table *table) {
    Table *encoded = summary->encoder.p > 0 ? encoded_features(&summary->encoder, table) : NULL;
    double *x =
        feature_values(encoded ? encoded : table, summary->names.features, summary->names.p);
    if (encoded)
        table_free(encoded);
    return x;
}

static void store_encoder(Archive *file, TrainSummary *summary) {
    Names *names = &summary->names;
    bool encodes = summary->encoder.p > 0;
    store_optional_flag(file, "encodes", &encodes);
    if (!encodes)
        return;
    if (file->is_loading)
        summary->encoder.method = AS_CODES;
    encoder_store(file, &summary->encoder);
    if (file->is_loading)
        names->levels = encoded_levels(&summary->encoder, names->features, names->p);
}

static void store_profiles(Archive *file, TrainSummary *summary) {
    if (file->is_loading)
        summary->profiles = NEW(Profile, summary->names.p);
    for (size_t d = 0; d < summary->names.p; d++) {
        if (file->version < 3)
            summary->profiles[d] = profile_of_range(summary->low[d], summary->high[d]);
        profile_store(file, &summary->profiles[d]);
    }
    if (summary->names.offset)
        profile_store(file, &summary->offset_profile);
}

void train_summary_store(Archive *file, TrainSummary *summary) {
    store_features(file, &summary->names.features, &summary->names.p);
    store_labels(file, &summary->names);
    if (file->version < 2)
        return;
    store_optional_text(file, "offset", &summary->names.offset);
    if (summary->names.offset)
        store_optional_flag(file, "is-exposure", &summary->names.is_exposure);
    store_texts(file, "signs", &summary->sign_labels, &summary->signs);
    archive_check(file, summary->signs == 0 || summary->signs == 2, "signs");
    bool has_ranges = summary->low != NULL;
    store_flag(file, "has-ranges", &has_ranges);
    if (has_ranges) {
        store_numbers(file, "low", &summary->low, 1, summary->names.p);
        store_numbers(file, "high", &summary->high, 1, summary->names.p);
        store_numbers(file, "sd", &summary->sd, 1, summary->names.p);
        store_profiles(file, summary);
    }
    store_encoder(file, summary);
}

void train_summary_free(TrainSummary *summary) {
    for (size_t d = 0; summary->profiles && d < summary->names.p; d++)
        profile_free(&summary->profiles[d]);
    FREE(summary->profiles);
    profile_free(&summary->offset_profile);
    names_free(&summary->names);
    encoder_free(&summary->encoder);
    texts_free(summary->sign_labels, summary->signs);
    FREE(summary->low);
    FREE(summary->high);
    FREE(summary->sd);
}
