// What the target means: whether it holds classes, and which class is positive. Every tool asks
// here.
#pragma once

#include "base/archive.h"
#include "table/levels.h"

// The rule: a target holds classes if it is mostly text, or has two values.
bool target_has_classes(Census census);

// Of two labels in the order of levels.h, the second is positive.
static inline double target_sign(size_t level) {
    return level == 1 ? 1 : -1;
}

// As a Data holds them: signs for two classes, and class numbers for more.
double *class_targets(const Levels *levels, size_t rows);

bool is_code(const char *label); // 0 or 1

// Refuses a label that the user named as positive, where the model has its own.
_Noreturn void fail_as_other_positive(const char *named, const char *own);

// How the target of a model's train rows was recoded.
typedef struct {
    char *positive; // or NULL, if it was not
    bool had_codes; // 0 or 1 was a label as typed, so it does not show that a table is recoded
} Recoding;

void recoding_store(Archive *file, Recoding *recoding);

// Recodes .y to 1 for one label and 0 for any other, in a table or in each batch of one.
typedef struct {
    const char *positive;  // as the user gave it, or NULL
    const Recoding *saved; // a loaded model's, which serves otherwise
    bool sees_all_rows;    // at once, and not a batch or a rank's part
    bool follows_learner;  // so that the label is only confirmed, if the table is settled
    bool saw_positive, saw_codes, saw_scores;
    bool found_codes; // and so left the target as it was
    char *other;      // the first label that is not the positive one
    bool saw_more_others;
} Recoder;

const char *recoder_label(const Recoder *recoder); // the positive one, or NULL
void recode(Recoder *recoder, Table *table);
void recoder_conclude(const Recoder *recoder); // after the last batch; some row needs the label
// Whether the label is the lesser of two, which a learner would take as negative.
bool recoder_has_reversed(const Recoder *recoder);
void recoder_free(Recoder *recoder);
Recoding recoder_recoding(const Recoder *recoder); // for a model to keep
