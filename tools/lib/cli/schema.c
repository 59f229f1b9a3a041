#include "cli/schema.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/fitter.h"
#include "cli/role_options.h"
#include "numeric/bulk.h"
#include "numeric/team.h"
#include "table/cells.h"

void schema_measure(Schema *schema, const Data *train) {
    const size_t p = schema->p;
    double *own = NEW(double, 2 * p); // the lows, then the highs
    for (size_t d = 0; d < p; d++) {
        own[d] = INFINITY;
        own[p + d] = -INFINITY;
    }
    for (size_t i = 0; i < train->n; i++)
        for (size_t d = 0; d < p; d++) {
            const double x = train->x[i * p + d];
            own[d] = x < own[d] ? x : own[d];
            own[p + d] = x > own[p + d] ? x : own[p + d];
        }
    double *all = team_gather(own, 2 * p, team_place(1));
    schema->low = COPY(double, own, p);
    schema->high = COPY(double, own + p, p);
    for (size_t rank = 0; rank < team_size(); rank++)
        for (size_t d = 0; d < p; d++) {
            schema->low[d] = fmin(schema->low[d], all[2 * p * rank + d]);
            schema->high[d] = fmax(schema->high[d], all[2 * p * rank + p + d]);
        }
    schema->sd = NEW(double, p);
    for (size_t d = 0; d < p; d++)
        schema->sd[d] = bulk_of(train->x + d, train->n, p).near.sd;
    free(own);
    free(all);
}

void schema_store(Archive *file, Schema *schema) {
    store_features(file, &schema->features, &schema->p);
    store_texts(file, "classes", &schema->labels, &schema->classes);
    archive_check(file, schema->classes != 1 && schema->classes <= MOST_CLASSES, "classes");
    if (file->version < 2)
        return;
    store_texts(file, "signs", &schema->sign_labels, &schema->signs);
    archive_check(file, schema->signs == 0 || schema->signs == 2, "signs");
    recoding_store(file, &schema->recoding);
    given_recoder()->saved = &schema->recoding;
    bool has_ranges = schema->low != NULL;
    store_flag(file, "has-ranges", &has_ranges);
    if (has_ranges) {
        store_numbers(file, "low", &schema->low, 1, schema->p);
        store_numbers(file, "high", &schema->high, 1, schema->p);
        store_numbers(file, "sd", &schema->sd, 1, schema->p);
    }
}

void schema_free(Schema *schema) {
    texts_free(schema->features, schema->p);
    texts_free(schema->labels, schema->classes);
    texts_free(schema->sign_labels, schema->signs);
    free(schema->recoding.positive);
    free(schema->low);
    free(schema->high);
    free(schema->sd);
}

static bool is_among(const char *label, char *const *labels, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (labels_match(label, labels[k]))
            return true;
    return false;
}

static char *const *known_labels(const Schema *schema) {
    return schema->signs ? schema->sign_labels : schema->labels;
}

static void add_labels(Departures *departures, const Schema *schema, const Table *batch) {
    const Column *y = table_find(batch, ".y");
    const size_t known = schema->classes + schema->signs;
    if (!y || known == 0)
        return;
    Levels levels = column_levels(y, NULL, batch->rows);
    for (size_t k = 0; k < levels.count; k++) {
        const char *label = levels.names[k];
        if (!departures->foreign && !is_among(label, known_labels(schema), known))
            departures->foreign = text_copy(label);
        if (departures->label_count < LENGTH(departures->labels) &&
            !is_among(label, departures->labels, departures->label_count))
            departures->labels[departures->label_count++] = text_copy(label);
    }
    levels_free(&levels);
}

// Far outside a range is further from it than it is wide.
void departures_add(Departures *departures, const Schema *schema, const Table *batch,
                    const double *x) {
    add_labels(departures, schema, batch);
    if (!schema->low)
        return;
    if (!departures->outside) {
        departures->outside = NEW(size_t, schema->p);
        departures->sums = NEW(double, schema->p);
        departures->squares = NEW(double, schema->p);
    }
    departures->rows += batch->rows;
    for (size_t i = 0; i < batch->rows; i++)
        for (size_t d = 0; d < schema->p; d++) {
            const double low = schema->low[d], high = schema->high[d], value = x[i * schema->p + d];
            departures->sums[d] += value - low;
            departures->squares[d] += square(value - low);
            departures->outside[d] +=
                high > low && (low - value > high - low || value - high > high - low);
        }
}

// Shares from 0 to 1 lie inside the range of z-scores, and show only by their narrow spread.
static bool are_most_narrow(const Departures *departures, const Schema *schema) {
    const double n = (double)departures->rows;
    size_t varying = 0, narrow = 0;
    for (size_t d = 0; d < schema->p; d++) {
        const double variance = departures->squares[d] / n - square(departures->sums[d] / n);
        if (variance <= square(1e-6 * schema->sd[d]))
            continue;
        varying++;
        narrow += variance < square(0.4 * schema->sd[d]);
    }
    return departures->rows >= 20 && 3 * narrow > 2 * varying;
}

static void judge_features(const Departures *departures, const Schema *schema) {
    size_t worst = 0;
    for (size_t d = 1; d < schema->p; d++)
        if (departures->outside[d] > departures->outside[worst])
            worst = d;
    if (2 * departures->outside[worst] > departures->rows)
        warn(
            "column '%.200s': %zu of %zu rows lie far outside the train rows' range, %.4g to %.4g; "
            "check its unit, and that each stage before this one, such as standardize --load, is "
            "there",
            schema->features[worst], departures->outside[worst], departures->rows,
            schema->low[worst], schema->high[worst]);
    else if (are_most_narrow(departures, schema))
        warn("most features vary far less than in the train rows; check their units, and that each "
             "stage before this one, such as standardize --load, is there");
}

static void judge_two_labels(const Departures *departures, char *const *known) {
    Levels found = levels_of((const char *const *)departures->labels, 2);
    const bool are_aligned =
        labels_match(found.names[0], known[0]) || labels_match(found.names[1], known[1]);
    const bool are_codes = labels_match(found.names[0], "0") && labels_match(found.names[1], "1");
    if (!are_aligned && !are_codes)
        fail("column '.y' has the labels '%.80s' and '%.80s', which are not the model's, '%.80s' "
             "and "
             "'%.80s'; name the positive one with --positive",
             found.names[0], found.names[1], known[0], known[1]);
    warn("column '.y' has labels that are not the model's; '%.80s' will be scored as its positive "
         "class, '%.80s'",
         found.names[1], known[1]);
    levels_free(&found);
}

static void judge_labels(const Departures *departures, const Schema *schema) {
    const bool has_two = schema->classes + schema->signs == 2;
    char *const *known = known_labels(schema);
    const char *positive = recoder_label(given_recoder());
    if (has_two && positive) {
        if (departures->foreign && labels_match(positive, known[0]))
            fail("--positive names '%.80s', but the model's scores are for '%.80s'; fit it again "
                 "with that --positive",
                 positive, known[1]);
    } else if (departures->foreign && has_two && departures->label_count == 2) {
        judge_two_labels(departures, known);
    } else if (departures->foreign) {
        warn("column '.y' has the label '%.80s', which is not one of the model's classes",
             departures->foreign);
    }
}

void departures_judge(const Departures *departures, const Schema *schema) {
    judge_labels(departures, schema);
    if (departures->outside)
        judge_features(departures, schema);
}

void departures_free(Departures *departures) {
    for (size_t k = 0; k < departures->label_count; k++)
        free(departures->labels[k]);
    free(departures->foreign);
    free(departures->outside);
    free(departures->sums);
    free(departures->squares);
}
