#include "stage/schema.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/whole.h"
#include "stage/stage.h"

void schema_measure(Schema *schema, const Data *train, const Bulk *bulks) {
    const size_t p = schema->names.p;
    schema->low = NEW(double, p);
    schema->high = NEW(double, p);
    whole_ranges(train, schema->low, schema->high);
    schema->sd = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        schema->sd[d] = bulks[d].near.sd;
}

Names schema_names(const Schema *schema) {
    Names names = schema->names;
    if (schema->signs > 0) {
        names.classes = schema->signs;
        names.labels = schema->sign_labels;
    }
    return names;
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
    }
}

void schema_free(Schema *schema) {
    names_free(&schema->names);
    texts_free(schema->sign_labels, schema->signs);
    free(schema->low);
    free(schema->high);
    free(schema->sd);
}
