#include "stage/schema.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "numeric/whole.h"
#include "stage/stage.h"

// This part's share of the rows that are profiled, which do not depend on how the rows are shared.
static size_t *own_profile_rows(const Data *train, size_t *own, size_t *all) {
    const size_t first = whole_offset(train, train->n);
    size_t *rows = profile_rows(whole_count(train, train->n), all);
    *own = 0;
    for (size_t k = 0; k < *all; k++)
        if (rows[k] >= first && rows[k] < first + train->n)
            rows[(*own)++] = rows[k] - first;
    return rows;
}

static void take_profiles(Schema *schema, const Data *train) {
    size_t own = 0, all = 0, *rows = own_profile_rows(train, &own, &all);
    double *x = data_rows(train, rows, own);
    schema->profiles = NEW(Profile, train->p);
    for (size_t d = 0; all > 0 && d < train->p; d++) {
        double *part = column_of(x, own, train->p, d), *sample = whole_values(train, part, own);
        schema->profiles[d] = profile_of_sample(sample, all, schema->low[d], schema->high[d]);
        free(sample);
        free(part);
    }
    free(x);
    free(rows);
    if (train->offset)
        schema->offset_profile = profile_of_logarithms(train->offset, train->n);
}

void schema_measure(Schema *schema, const Data *train, const Bulk *bulks) {
    const size_t p = schema->names.p;
    schema->low = NEW(double, p);
    schema->high = NEW(double, p);
    whole_ranges(train, schema->low, schema->high);
    schema->sd = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        schema->sd[d] = bulks[d].near.sd;
    take_profiles(schema, train);
}

Names schema_names(const Schema *schema) {
    Names names = schema->names;
    if (schema->signs > 0) {
        names.classes = schema->signs;
        names.labels = schema->sign_labels;
    }
    return names;
}

static void store_profiles(Archive *file, Schema *schema) {
    if (file->is_loading)
        schema->profiles = NEW(Profile, schema->names.p);
    for (size_t d = 0; d < schema->names.p; d++) {
        if (file->version < 3)
            schema->profiles[d] = profile_of_range(schema->low[d], schema->high[d]);
        profile_store(file, &schema->profiles[d]);
    }
    if (schema->names.offset)
        profile_store(file, &schema->offset_profile);
}

void schema_store(Archive *file, Schema *schema) {
    store_features(file, &schema->names.features, &schema->names.p);
    store_labels(file, &schema->names);
    if (file->version < 2)
        return;
    store_optional_text(file, "offset", &schema->names.offset);
    store_texts(file, "signs", &schema->sign_labels, &schema->signs);
    archive_check(file, schema->signs == 0 || schema->signs == 2, "signs");
    bool has_ranges = schema->low != NULL;
    store_flag(file, "has-ranges", &has_ranges);
    if (has_ranges) {
        store_numbers(file, "low", &schema->low, 1, schema->names.p);
        store_numbers(file, "high", &schema->high, 1, schema->names.p);
        store_numbers(file, "sd", &schema->sd, 1, schema->names.p);
        store_profiles(file, schema);
    }
}

void schema_free(Schema *schema) {
    for (size_t d = 0; schema->profiles && d < schema->names.p; d++)
        profile_free(&schema->profiles[d]);
    free(schema->profiles);
    profile_free(&schema->offset_profile);
    names_free(&schema->names);
    texts_free(schema->sign_labels, schema->signs);
    free(schema->low);
    free(schema->high);
    free(schema->sd);
}
