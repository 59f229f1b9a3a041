// The encodings of a table's features. The stage encode has them, and so has a learner whose model
// takes categories.
#pragma once

#include "frame/roles.h"
#include "prep/cautions.h"

typedef struct {
    NameList categorical;   // whatever they look like
    EncodingOptions common; // to all columns
} EncoderSettings;

typedef struct Encoder {
    int method; // for its categories
    size_t p;
    char **features; // the user's columns, including any that are set aside
    Encoding *encodings;
} Encoder;

// Fits an encoding to each of the features, which the encoder has already, on the listed rows.
void encoder_fit(Encoder *encoder, const EncoderSettings *settings, const Table *table,
                 const size_t *rows, size_t count);
void encoder_store(Archive *file, Encoder *encoder); // all but the method, which the caller sets
void encoder_free(Encoder *encoder);

// It then reads dates in this format, or in its own if that is NULL. It always reads ISO 8601 too.
void encoder_read_dates_as(const Encoder *encoder, const char *format);

// A table of the encoded features alone, which borrows the text of this one.
Table *encoded_features(const Encoder *encoder, const Table *table);
void require_distinct_names(const Table *encoded);
// For each of the named encoded features, its number of levels if it holds codes, and else 0.
size_t *encoded_levels(const Encoder *encoder, char *const *names, size_t count);

// Counts the cells that are unlike the train rows', in one Cautions for each feature.
void encoder_inspect(const Encoder *encoder, const Table *table, Cautions *cautions);
// New cautions, of the categories alone. The effect of other unusual test cells shows in the
// scores.
Cautions *unseen_levels(const Encoder *encoder, const Table *table);
// The remedy is for values out of range. Returns whether it warned.
bool encoder_warn(const Encoder *encoder, const Cautions *cautions, Remedy remedy);
