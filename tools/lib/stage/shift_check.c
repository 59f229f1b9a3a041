#include "stage/shift_check.h"

#include "base/memory.h"
#include "base/text.h"
#include "frame/recoding.h"
#include "frame/schema.h"
#include "prep/cautions.h"
#include "stage/offset.h"
#include "table/levels.h"

enum { FEWEST_ROWS_FOR_SPREAD = 20 };
// As shares of a feature's sd in the train rows: below these it is constant, and narrow.
static const double CONSTANT_SD = 1e-6, NARROW_SD = 0.4;

struct ShiftCheck {
    const TrainSummary *summary;
    size_t rows;
    Cautions *cautions; // of each column that it reads; NULL if ranges go unchecked
    Cautions offset_cautions;
    double *sums, *squares; // of each feature's distance from its range's low end
    size_t label_count;     // distinct, counted only up to 3
    char *labels[3], *foreign;
    char *positive; // the label that the target was recoded by, or NULL
};

ShiftCheck *shift_check_new(const TrainSummary *summary, bool checks_ranges) {
    const size_t p = summary->names.p;
    const ShiftCheck empty = {
        .summary = summary,
        .cautions = checks_ranges ? NEW(Cautions, max_size(p, summary->encoder.p)) : NULL,
        .sums = NEW(double, p),
        .squares = NEW(double, p)};
    return COPY(ShiftCheck, &empty, 1);
}

static void add_labels(ShiftCheck *check, const Table *batch) {
    const TrainSummary *summary = check->summary;
    const Column *y = table_find(batch, ".y");
    const size_t known = train_summary_names(summary).classes;
    if (!y || known == 0)
        return;
    if (batch->labels.positive && !check->positive)
        check->positive = text_copy(batch->labels.positive);
    Levels levels = column_levels(y, NULL, batch->rows);
    for (size_t k = 0; k < levels.count; k++) {
        const char *label = levels.names[k];
        if (!check->foreign &&
            find_label(label, train_summary_names(summary).labels, known) == ABSENT)
            check->foreign = text_copy(label);
        if (check->label_count < LENGTH(check->labels) &&
            find_label(label, check->labels, check->label_count) == ABSENT)
            check->labels[check->label_count++] = text_copy(label);
    }
    levels_free(&levels);
}

static void count_out_of_range(Cautions *cautions, const TrainSummary *summary, const Table *batch,
                               const double *x) {
    const size_t p = summary->names.p;
    for (size_t i = 0; i < batch->rows; i++)
        for (size_t d = 0; d < p; d++)
            cautions[d].rows[CELL_OUT_OF_RANGE] +=
                !profile_holds(&summary->profiles[d], x[i * p + d]);
}

static void count_far_offsets(Cautions *cautions, const TrainSummary *summary, const Table *batch) {
    double *offset = saved_offset_values(batch, &summary->names);
    for (size_t i = 0; offset && i < batch->rows; i++)
        cautions->rows[CELL_OUT_OF_RANGE] += !profile_holds(
            &summary->offset_profile, summary->names.is_exposure ? exp(offset[i]) : offset[i]);
    FREE(offset);
}

void shift_check_add(ShiftCheck *check, const Table *batch, const double *x) {
    const TrainSummary *summary = check->summary;
    add_labels(check, batch);
    if (!summary->low)
        return;
    check->rows += batch->rows;
    for (size_t i = 0; i < batch->rows; i++)
        for (size_t d = 0; d < summary->names.p; d++) {
            const double distance = x[i * summary->names.p + d] - summary->low[d];
            check->sums[d] += distance;
            check->squares[d] += square(distance);
        }
    if (check->cautions && summary->encoder.p > 0)
        encoder_inspect(&summary->encoder, batch, check->cautions);
    else if (check->cautions)
        count_out_of_range(check->cautions, summary, batch, x);
    if (check->cautions)
        count_far_offsets(&check->offset_cautions, summary, batch);
}

// Shares from 0 to 1 lie inside the range of z-scores, and show only by their narrow spread. A
// short stretch of later dates is narrow too, but lies outside.
static bool are_most_narrow(const ShiftCheck *check) {
    const TrainSummary *summary = check->summary;
    const double n = (double)check->rows;
    size_t varying = 0, narrow = 0;
    for (size_t d = 0; d < summary->names.p; d++) {
        const double mean = check->sums[d] / n; // from the range's low end
        const double variance = check->squares[d] / n - square(mean);
        const bool holds_codes = summary->names.levels && summary->names.levels[d] > 0;
        if (holds_codes || variance <= square(CONSTANT_SD * summary->sd[d]))
            continue;
        varying++;
        narrow += variance < square(NARROW_SD * summary->sd[d]) && mean >= 0 &&
                  mean <= summary->high[d] - summary->low[d];
    }
    return check->rows >= FEWEST_ROWS_FOR_SPREAD && 3 * narrow > 2 * varying;
}

// Returns whether it warned of a feature.
static bool judge_ranges(const TrainSummary *summary, const Cautions *cautions) {
    if (summary->encoder.p > 0)
        return encoder_warn(&summary->encoder, cautions, CHECK_EARLIER_STAGES);
    const Names *names = &summary->names;
    MessageLimit limit = {0};
    for (size_t d = 0; d < names->p; d++)
        if (has_cautions(&cautions[d]) && message_is_due(&limit, names->features[d]))
            warn_of_cautions(names->features[d], &(Encoding){.profile = summary->profiles[d]},
                             &cautions[d], "", CHECK_EARLIER_STAGES);
    summarize_withheld(&limit, MESSAGE_WARNING, "values are far outside the train rows'");
    return limit.count > 0;
}

static void judge_two_labels(const ShiftCheck *check, char *const *known) {
    Levels found = levels_of((const char *const *)check->labels, 2);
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

static void judge_labels(const ShiftCheck *check) {
    const char *positive = check->positive;
    const TrainSummary *summary = check->summary;
    const bool has_two = train_summary_names(summary).classes == 2;
    char *const *known = train_summary_names(summary).labels;
    if (has_two && positive) {
        if (check->foreign && labels_match(positive, known[0]))
            fail_as_other_positive(positive, known[1]);
    } else if (check->foreign && has_two && check->label_count == 2) {
        judge_two_labels(check, known);
    } else if (check->foreign) {
        warn("column '.y' has the label '%.80s', which is not one of the model's classes",
             check->foreign);
    }
}

void shift_check_close(ShiftCheck *check) {
    const TrainSummary *summary = check->summary;
    judge_labels(check);
    const bool has_warned = check->cautions && judge_ranges(summary, check->cautions);
    if (has_cautions(&check->offset_cautions))
        warn_of_cautions(summary->names.offset, &(Encoding){.profile = summary->offset_profile},
                         &check->offset_cautions, "",
                         summary->names.is_exposure ? NO_REMEDY : LOG_THE_EXPOSURE);
    if (summary->low && !has_warned && are_most_narrow(check))
        warn_with(CHECK_EARLIER_STAGES, "most features vary far less than in the train rows");
    for (size_t k = 0; k < check->label_count; k++)
        FREE(check->labels[k]);
    FREE(check->foreign);
    FREE(check->positive);
    if (check->cautions)
        cautions_free(check->cautions, summary->encoder.p);
    FREE(check->sums);
    FREE(check->squares);
    FREE(check);
}
