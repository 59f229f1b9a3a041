#include "frame/indicators.h"

#include "base/dictionary.h"
#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "table/cells.h"

// Up to the first = that is neither inside brackets nor part of a comparison.
static char *stem_of(const char *name) {
    size_t length = 0;
    for (int depth = 0; name[length]; length++) {
        depth += (strchr("([{", name[length]) != NULL) - (strchr(")]}", name[length]) != NULL);
        if (name[length] == '=' && depth <= 0 && length > 0 && !strchr("<>!", name[length - 1]))
            break;
    }
    return text_format("%.*s", (int)length, name);
}

// Marks the rows that have the greater of two values. Returns false if there are more values, or if
// such a row was marked already.
static bool claim_rows(const double *x, size_t rows, bool *is_claimed) {
    const double low = smallest(x, rows), high = largest(x, rows);
    for (size_t i = 0; i < rows; i++) {
        if (x[i] == low)
            continue;
        if (x[i] != high || is_claimed[i])
            return false;
        is_claimed[i] = true;
    }
    return true;
}

// The features that share a stem.
typedef struct {
    size_t members;
    bool has_other_values; // so that they are not indicators
    bool *is_claimed;      // for each row
} Group;

static void check_member(Group *group, const Column *column, const Data *data, size_t feature) {
    const size_t rows = data ? data->n : column->table->rows;
    double *x = data ? data_feature(data, feature) : NEW(double, rows);
    for (size_t i = 0; !data && i < rows; i++)
        group->has_other_values |= !cell_number(column, i, &x[i]);
    if (!group->is_claimed)
        group->is_claimed = NEW(bool, rows);
    group->has_other_values |= rows > 0 && !claim_rows(x, rows, group->is_claimed);
    FREE(x);
}

Sources infer_sources(Column *const *features, size_t count, const Data *data) {
    char **stems = NEW(char *, count);
    Group *groups = NEW(Group, count);
    Dictionary by_stem = {0}, by_name = {0};
    for (size_t d = 0; d < count; d++) {
        stems[d] = stem_of(features[d]->name);
        Group *group = &groups[dictionary_add(&by_stem, stems[d])];
        group->members++;
        if (!text_equals(stems[d], features[d]->name) && !group->has_other_values)
            check_member(group, features[d], data, d);
    }
    Sources sources = {.names = NEW(char *, count), .of_feature = NEW(size_t, count)};
    for (size_t d = 0; d < count; d++) {
        const Group *group = &groups[dictionary_find(&by_stem, stems[d])];
        const char *own = features[d]->name, *rest = own + strlen(stems[d]);
        const bool is_indicator = group->members > 1 && !group->has_other_values && *rest;
        if (is_indicator)
            features[d]->schema = (ColumnSchema){.kind = COLUMN_INDICATOR, .level = rest + 1};
        const char *name = is_indicator ? stems[d] : own;
        sources.of_feature[d] = dictionary_add(&by_name, name);
        if (sources.of_feature[d] == sources.count)
            sources.names[sources.count++] = text_copy(name);
    }
    for (size_t k = 0; k < count; k++)
        FREE(groups[k].is_claimed);
    FREE(groups);
    dictionary_free(&by_stem);
    dictionary_free(&by_name);
    texts_free(stems, count);
    return sources;
}

void sources_free(Sources *sources) {
    texts_free(sources->names, sources->count);
    FREE(sources->of_feature);
}
