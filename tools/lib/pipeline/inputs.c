#include "pipeline/inputs.h"

#include "base/memory.h"
#include "frame/prediction_names.h"
#include "stage/learner.h"
#include "stage/offset.h"
#include "stage/standardize.h"

#include <math.h>
#include <string.h>

static const double SECONDS_A_YEAR = 365.2425 * 86400, EPOCH_YEAR = 1970;

static Encoding encoding_in(const Stage *stage, size_t feature) {
    if (stage_encoder(stage))
        return stage_encoder(stage)->encodings[feature];
    const Scaler *scalers = stage_scalers(stage);
    const Profile *learned = scalers ? NULL : learner_schema(stage)->profiles;
    return (Encoding){.kind = ENCODE_NUMBER,
                      .profile = scalers   ? scalers[feature].profile
                                 : learned ? learned[feature]
                                           : (Profile){0}};
}

static void add_input(Inputs *inputs, char *name, Encoding encoding) {
    inputs->names[inputs->count] = name;
    inputs->encodings[inputs->count++] = encoding;
}

// Every stage sees the user's own columns, up to the first that prepares them.
static Inputs features_of(const Chain *chain, Dictionary *known) {
    size_t most = 1;
    for (size_t k = 0; k < chain->count; k++)
        most += stage_names(&chain->stages[k]).p;
    Inputs inputs = {.names = NEW(char *, most), .encodings = NEW(Encoding, most)};
    for (const Stage *stage = chain->stages; stage < chain->stages + chain->count; stage++) {
        const Names names = stage_names(stage);
        for (size_t d = 0; d < names.p; d++) {
            const Encoding encoding = encoding_in(stage, d);
            if (encoding.kind != ENCODE_SET_ASIDE &&
                dictionary_add(known, names.features[d]) == inputs.count)
                add_input(&inputs, names.features[d], encoding);
        }
        if (part_of(stage) == PREPARES)
            break;
    }
    return inputs;
}

// In format 2 only a learner has ranges. They are followed back through the stages before it.
static Profile *traced_ranges(const Chain *chain, const Dictionary *known) {
    Profile *ranges = NEW(Profile, known->count);
    for (size_t k = chain->count; k-- > 0;) {
        const Stage *stage = &chain->stages[k];
        const Names names = stage_names(stage);
        for (size_t d = 0; d < names.p && !stage_encoder(stage); d++) {
            const size_t input = dictionary_find(known, names.features[d]);
            if (input != ABSENT)
                ranges[input] = stage_scalers(stage)
                                    ? scaler_range_before(&stage_scalers(stage)[d], &ranges[input])
                                    : encoding_in(stage, d).profile;
        }
    }
    return ranges;
}

static double moment_of(double year) {
    const double latest = 9999;
    return (fmax(fmin(year, latest), 0) - EPOCH_YEAR) * SECONDS_A_YEAR;
}

static void recover_ranges(Inputs *inputs, const Chain *chain, const Dictionary *known) {
    Profile *ranges = traced_ranges(chain, known);
    for (size_t d = 0; d < inputs->count; d++) {
        Encoding *encoding = &inputs->encodings[d];
        const double low = ranges[d].low, high = ranges[d].high;
        if (encoding->profile.is_known || !ranges[d].is_known)
            continue;
        encoding->profile = encoding->date_format
                                ? profile_of_range(moment_of(low), moment_of(high))
                                : profile_of_range(low, high);
        encoding->was_blank = encoding->fill && low == 0 && high == 0;
    }
    FREE(ranges);
}

// An offset that encode has passed on keeps its own donors, or its gaps.
static void add_offset(Inputs *inputs, const Chain *chain, const Dictionary *known) {
    const Stage *learner = last_of_part(chain, LEARNS);
    const TrainSummary *summary = learner ? learner_schema(learner) : NULL;
    if (!summary || !summary->offset_profile.is_known || !summary->names.offset)
        return;
    const Chain before = {.count = (size_t)(learner - chain->stages), .stages = chain->stages};
    if (last_of_part(&before, LEARNS) && is_prediction_name(summary->names.offset))
        return; // an earlier stage writes it, so new rows need not have it
    const size_t input = dictionary_find(known, summary->names.offset);
    if (summary->names.is_exposure)
        inputs->exposure = input == ABSENT ? summary->names.offset : inputs->names[input];
    if (input == ABSENT) {
        inputs->offset_learner = learner;
        add_input(inputs, summary->names.offset,
                  (Encoding){.kind = ENCODE_NUMBER, .profile = summary->offset_profile});
        return;
    }
    Profile *profile = &inputs->encodings[input].profile;
    // Equal ranges show that no stage has rescaled it.
    if (!inputs->exposure && profile->low == summary->offset_profile.low)
        profile->ceiling = summary->offset_profile.ceiling;
}

Inputs inputs_of(const Chain *chain) {
    Dictionary known = {0};
    Inputs inputs = features_of(chain, &known);
    recover_ranges(&inputs, chain, &known);
    add_offset(&inputs, chain, &known);
    dictionary_free(&known);
    return inputs;
}

void inputs_free(Inputs *inputs) {
    FREE(inputs->names);
    FREE(inputs->encodings);
}

const char *input_name(const Inputs *inputs, size_t input) {
    return inputs->names[input] + strspn(inputs->names[input], ".");
}

Column **input_columns(const Inputs *inputs, const Table *table) {
    const size_t features = feature_count(inputs);
    Column **columns = table_require_all(table, inputs->names, features);
    if (!inputs->offset_learner)
        return columns;
    columns = RESIZE(Column *, columns, inputs->count);
    columns[features] = saved_offset_column(table, &learner_schema(inputs->offset_learner)->names);
    return columns;
}
