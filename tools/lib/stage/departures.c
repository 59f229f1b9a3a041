#include "stage/departures.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/target.h"
#include "table/levels.h"

struct Departures {
    const Schema *schema;
    size_t rows;
    size_t *outside;        // for each feature, the rows far outside its range
    double *sums, *squares; // of its distance from the range's low end
    size_t label_count;     // distinct, counted only up to 3
    char *labels[3], *foreign;
};

Departures *departures_new(const Schema *schema) {
    const size_t p = schema->names.p;
    const Departures empty = {schema, .outside = NEW(size_t, p), .sums = NEW(double, p),
                              .squares = NEW(double, p)};
    return COPY(Departures, &empty, 1);
}

static void add_labels(Departures *departures, const Table *batch) {
    const Schema *schema = departures->schema;
    const Column *y = table_find(batch, ".y");
    const size_t known = schema_names(schema).classes;
    if (!y || known == 0)
        return;
    Levels levels = column_levels(y, NULL, batch->rows);
    for (size_t k = 0; k < levels.count; k++) {
        const char *label = levels.names[k];
        if (!departures->foreign && find_label(label, schema_names(schema).labels, known) == ABSENT)
            departures->foreign = text_copy(label);
        if (departures->label_count < LENGTH(departures->labels) &&
            find_label(label, departures->labels, departures->label_count) == ABSENT)
            departures->labels[departures->label_count++] = text_copy(label);
    }
    levels_free(&levels);
}

// Far outside a range is further from it than it is wide.
void departures_add(Departures *departures, const Table *batch, const double *x) {
    const Schema *schema = departures->schema;
    add_labels(departures, batch);
    if (!schema->low)
        return;
    departures->rows += batch->rows;
    for (size_t i = 0; i < batch->rows; i++)
        for (size_t d = 0; d < schema->names.p; d++) {
            const double low = schema->low[d], high = schema->high[d],
                         value = x[i * schema->names.p + d];
            departures->sums[d] += value - low;
            departures->squares[d] += square(value - low);
            departures->outside[d] +=
                high > low && (low - value > high - low || value - high > high - low);
        }
}

// Shares from 0 to 1 lie inside the range of z-scores, and show only by their narrow spread.
static bool are_most_narrow(const Departures *departures) {
    const Schema *schema = departures->schema;
    const double n = (double)departures->rows;
    size_t varying = 0, narrow = 0;
    for (size_t d = 0; d < schema->names.p; d++) {
        const double variance = departures->squares[d] / n - square(departures->sums[d] / n);
        if (variance <= square(1e-6 * schema->sd[d]))
            continue;
        varying++;
        narrow += variance < square(0.4 * schema->sd[d]);
    }
    return departures->rows >= 20 && 3 * narrow > 2 * varying;
}

static void judge_features(const Departures *departures) {
    const Schema *schema = departures->schema;
    size_t worst = 0;
    for (size_t d = 1; d < schema->names.p; d++)
        if (departures->outside[d] > departures->outside[worst])
            worst = d;
    if (2 * departures->outside[worst] > departures->rows)
        warn_with(
            CHECK_EARLIER_STAGES,
            "column '%.200s': %zu of %zu rows lie far outside the train rows' range, %.4g to %.4g",
            schema->names.features[worst], departures->outside[worst], departures->rows,
            schema->low[worst], schema->high[worst]);
    else if (are_most_narrow(departures))
        warn_with(CHECK_EARLIER_STAGES, "most features vary far less than in the train rows");
}

static void judge_two_labels(const Departures *departures, char *const *known) {
    Levels found = levels_of((const char *const *)departures->labels, 2);
    const bool are_aligned =
        labels_match(found.names[0], known[0]) || labels_match(found.names[1], known[1]);
    const bool are_codes = labels_match(found.names[0], "0") && labels_match(found.names[1], "1");
    if (!are_aligned && !are_codes)
        fail_with(NAME_THE_MODELS_POSITIVE,
                  "column '.y' has the labels '%.80s' and '%.80s', which are not the model's, "
                  "'%.80s' and '%.80s'",
                  found.names[0], found.names[1], known[0], known[1]);
    warn("column '.y' has labels that are not the model's; '%.80s' will be scored as its positive "
         "class, '%.80s'",
         found.names[1], known[1]);
    levels_free(&found);
}

static void judge_labels(const Departures *departures, const char *positive) {
    const Schema *schema = departures->schema;
    const bool has_two = schema_names(schema).classes == 2;
    char *const *known = schema_names(schema).labels;
    if (has_two && positive) {
        if (departures->foreign && labels_match(positive, known[0]))
            fail_as_other_positive(positive, known[1]);
    } else if (departures->foreign && has_two && departures->label_count == 2) {
        judge_two_labels(departures, known);
    } else if (departures->foreign) {
        warn("column '.y' has the label '%.80s', which is not one of the model's classes",
             departures->foreign);
    }
}

void departures_judge(const Departures *departures, const char *positive) {
    judge_labels(departures, positive);
    if (departures->schema->low)
        judge_features(departures);
}

void departures_free(Departures *departures) {
    for (size_t k = 0; k < departures->label_count; k++)
        free(departures->labels[k]);
    free(departures->foreign);
    free(departures->outside);
    free(departures->sums);
    free(departures->squares);
    free(departures);
}
