#include "stage/departures.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/target.h"
#include "prep/encoded.h"
#include "stage/offset.h"
#include "table/levels.h"

struct Departures {
    const TrainSummary *summary;
    size_t rows;
    Cautions *cautions;     // of each feature and then the offset, unless ranges are not its job
    double *sums, *squares; // of each feature's distance from its range's low end
    size_t label_count;     // distinct, counted only up to 3
    char *labels[3], *foreign;
};

Departures *departures_of_spread(const TrainSummary *summary) {
    const size_t p = summary->names.p;
    const Departures empty = {
        .summary = summary, .sums = NEW(double, p), .squares = NEW(double, p)};
    return COPY(Departures, &empty, 1);
}

Departures *departures_new(const TrainSummary *summary) {
    Departures *departures = departures_of_spread(summary);
    departures->cautions = NEW(Cautions, summary->names.p + 1);
    return departures;
}

static void add_labels(Departures *departures, const Table *batch) {
    const TrainSummary *summary = departures->summary;
    const Column *y = table_find(batch, ".y");
    const size_t known = train_summary_names(summary).classes;
    if (!y || known == 0)
        return;
    Levels levels = column_levels(y, NULL, batch->rows);
    for (size_t k = 0; k < levels.count; k++) {
        const char *label = levels.names[k];
        if (!departures->foreign &&
            find_label(label, train_summary_names(summary).labels, known) == ABSENT)
            departures->foreign = text_copy(label);
        if (departures->label_count < LENGTH(departures->labels) &&
            find_label(label, departures->labels, departures->label_count) == ABSENT)
            departures->labels[departures->label_count++] = text_copy(label);
    }
    levels_free(&levels);
}

static void add_far_values(Cautions *cautions, const TrainSummary *summary, const Table *batch,
                           const double *x) {
    const size_t p = summary->names.p;
    double *offset = saved_offset_values(batch, &summary->names);
    for (size_t i = 0; i < batch->rows; i++) {
        for (size_t d = 0; d < p; d++)
            cautions[d].rows[CELL_OUT_OF_RANGE] +=
                !profile_holds(&summary->profiles[d], x[i * p + d]);
        cautions[p].rows[CELL_OUT_OF_RANGE] +=
            offset && !profile_holds(&summary->offset_profile, offset[i]);
    }
    FREE(offset);
}

void departures_add(Departures *departures, const Table *batch, const double *x) {
    const TrainSummary *summary = departures->summary;
    add_labels(departures, batch);
    if (!summary->low)
        return;
    departures->rows += batch->rows;
    for (size_t i = 0; i < batch->rows; i++)
        for (size_t d = 0; d < summary->names.p; d++) {
            const double distance = x[i * summary->names.p + d] - summary->low[d];
            departures->sums[d] += distance;
            departures->squares[d] += square(distance);
        }
    if (departures->cautions)
        add_far_values(departures->cautions, summary, batch, x);
}

// Shares from 0 to 1 lie inside the range of z-scores, and show only by their narrow spread. A
// short stretch of later dates is narrow too, but lies outside.
static bool are_most_narrow(const Departures *departures) {
    const TrainSummary *summary = departures->summary;
    const double n = (double)departures->rows;
    size_t varying = 0, narrow = 0;
    for (size_t d = 0; d < summary->names.p; d++) {
        const double mean = departures->sums[d] / n; // from the range's low end
        const double variance = departures->squares[d] / n - square(mean);
        if (variance <= square(1e-6 * summary->sd[d]))
            continue;
        varying++;
        narrow += variance < square(0.4 * summary->sd[d]) && mean >= 0 &&
                  mean <= summary->high[d] - summary->low[d];
    }
    return departures->rows >= 20 && 3 * narrow > 2 * varying;
}

static void warn_of_range(const char *name, const Profile *profile, const Cautions *cautions,
                          Remedy remedy) {
    char *words = encoding_cautions_in_words(&(Encoding){.profile = *profile}, cautions);
    warn_with(remedy, "column '%.200s': %s", name, words);
    FREE(words);
}

// Returns whether it warned of a feature.
static bool judge_ranges(const TrainSummary *summary, const Cautions *cautions) {
    const Names *names = &summary->names;
    Tally tally = {0};
    for (size_t d = 0; d < names->p; d++)
        if (has_cautions(&cautions[d]) && tally_column(&tally, names->features[d]))
            warn_of_range(names->features[d], &summary->profiles[d], &cautions[d],
                          CHECK_EARLIER_STAGES);
    tally_report(&tally, MESSAGE_WARNING, "values are far outside the train rows'");
    if (has_cautions(&cautions[names->p]))
        warn_of_range(names->offset, &summary->offset_profile, &cautions[names->p],
                      LOG_THE_EXPOSURE);
    return tally.count > 0;
}

static void judge_features(const Departures *departures) {
    const bool has_warned =
        departures->cautions && judge_ranges(departures->summary, departures->cautions);
    if (!has_warned && are_most_narrow(departures))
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
    const TrainSummary *summary = departures->summary;
    const bool has_two = train_summary_names(summary).classes == 2;
    char *const *known = train_summary_names(summary).labels;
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
    if (departures->summary->low)
        judge_features(departures);
}

void departures_free(Departures *departures) {
    for (size_t k = 0; k < departures->label_count; k++)
        FREE(departures->labels[k]);
    FREE(departures->foreign);
    FREE(departures->cautions);
    FREE(departures->sums);
    FREE(departures->squares);
    FREE(departures);
}
